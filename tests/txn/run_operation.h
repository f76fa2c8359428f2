#pragma once

// For tests that work on a store with no engine above it, and so have no Call.

#include <utility>

#include "txn/schema_change.h"

namespace stator {

// Runs one operation, a function from OperationContext& to a Status or a Result.
template <typename Operation>
auto RunOperation(Store& store, Operation&& operation) {
  return CatchingOutOfMemory([&] {
    OperationContext context(store, store.BeforeOperation());
    auto result = operation(context);
    if (Status finished = context.Finish(); !finished.ok()) result = std::move(finished);
    return result;
  });
}

// Like RunOperation, for an operation that takes a SchemaChange&.
template <typename Operation>
auto RunSchemaChange(Store& store, Operation&& operation) {
  SchemaChange change(store, store.BeforeOperation());
  using Outcome = decltype(operation(change));
  const Status writable = change.CheckWritable();
  Outcome result = writable.ok() ? operation(change) : Outcome(writable);
  if (Status left = change.Finish(); !left.ok()) result = std::move(left);
  return result;
}

}  // namespace stator
