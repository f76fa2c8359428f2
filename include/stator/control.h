#pragma once

// What a test can do to a database that it cannot do to DynamoDB: move its clock, make its calls
// fail, and make its reads stale. The calls are at the end of Database.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace stator {

// Any std::chrono duration converts to it.
using Seconds = std::chrono::duration<double>;

enum class FaultKind {
  // What DynamoDB answers when the table is short of capacity. A batch hands back the parts that
  // were throttled unless they all were, and a transaction is cancelled.
  kThrottling,
  // InternalServerError, and nothing is written.
  kInternalError,
  // A write fails with TransactionConflictException, and a transaction is cancelled.
  kTransactionConflict,
  // The later half of a batch is left unprocessed. A batch of one is never hit.
  kPartialBatch,
  // The call waits, in real time, and then runs.
  kLatency,
  // The write is made, and the caller gets InternalServerError all the same.
  kErrorAfterWrite,
};

//   db.InjectFault({.kind = FaultKind::kThrottling, .operation = "PutItem", .count = 2});
struct Fault {
  FaultKind kind{};
  // DynamoDB's name for it. If unset, every operation on items that the kind fits.
  std::optional<std::string> operation{};
  // If unset, every table. The table need not exist yet.
  std::optional<std::string> table_name{};
  // How many calls it hits before it is gone. If unset, it stays until it is cleared.
  std::optional<int64_t> count{};
  // The chance that it hits a call, above 0 and up to 1. If unset, it hits every one.
  std::optional<double> rate{};
  // Goes with `rate`. The same seed hits the same calls of a sequence, on any machine.
  std::optional<int64_t> seed{};
  // For kLatency, up to a minute.
  std::optional<Seconds> latency{};
};

}  // namespace stator
