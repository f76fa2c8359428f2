#pragma once

// What the handlers in engine/wire/operations/ have to work with.

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <type_traits>

#include "core/try.h"
#include "engine/ops/arn.h"
#include "engine/wire/session.h"
#include "engine/wire/shape_reader.h"
#include "engine/wire/shape_writer.h"
#include "stator/database.h"

namespace stator {
class Recording;
struct OperationTraits;
}  // namespace stator

namespace stator::wire {

// One request being answered.
struct Exchange {
  Database& database;
  Host* host;  // Null outside a server.
  std::string_view operation;
  Json body;
  ShapeReader& reader;
  JsonWriter& reply;
  Recording& recording;
  Origin& origin;

  template <typename Request>
  Result<Request> Read() {
    Request request;
    STATOR_TRY(reader.Read(body, request));
    return request;
  }
  Status Reply(auto&& response) {
    ShapeWriter(reply).Write(response);
    return {};
  }
  // Replies {name: response}.
  Status Reply(std::string_view name, auto&& response) {
    reply.OpenObject();
    ShapeWriter(reply).Required(name, response);
    reply.CloseObject();
    return {};
  }
};

// The request of an operation that takes nothing, or the reply of one that gives nothing.
struct Nothing {};
void Describe(auto& /*shape*/, Nothing& /*nothing*/) {}

struct Operation {
  std::string_view name;
  Status (*run)(Exchange& exchange);
  // Its row in engine/ops/operations.h. Null if it has none.
  const OperationTraits* traits = nullptr;
};

// A string that can be a template's argument.
template <size_t kSize>
struct MemberName {
  constexpr MemberName(const char (&literal)[kSize]) { std::copy_n(literal, kSize, text.begin()); }
  std::array<char, kSize> text{};
};

using Operations = std::span<const Operation>;

// Under the targets DynamoDB_20120810 and DynamoDBStreams_20120810.
Operations DynamoDbOperations();
Operations AbsentFeatureOperations();
// Under Stator.
Operations ControlOperations();
Operations TestingOperations();

// Null if there is none.
const Operation* FindIn(Operations operations, std::string_view name);

}  // namespace stator::wire
