// Stator's own operations, for tests and experiments. They are public: see docs/server.md.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/errors/wire_errors.h"
#include "engine/ops/call.h"
#include "engine/ops/table_lookup.h"
#include "engine/sim/history.h"
#include "engine/sim/recorder.h"
#include "engine/sim/simulation.h"
#include "engine/wire/operation.h"
#include "engine/wire/shape.h"
#include "engine/wire/shapes/history_shapes.h"
#include "stator/control.h"
#include "stator/stats.h"

namespace stator::wire {

struct TimeSpan {
  double seconds{};
};

void Describe(auto& shape, TimeSpan& span) { shape.Required("Seconds", span.seconds); }

template <>
inline constexpr auto kSpellings<FaultKind> = std::to_array<Spelling<FaultKind>>({
    {FaultKind::kThrottling, "Throttling"},
    {FaultKind::kInternalError, "InternalError"},
    {FaultKind::kTransactionConflict, "TransactionConflict"},
    {FaultKind::kPartialBatch, "PartialBatch"},
    {FaultKind::kLatency, "Latency"},
    {FaultKind::kErrorAfterWrite, "ErrorAfterWrite"},
});

// It is only ever read.
void Describe(auto& shape, Fault& fault) {
  shape.Required("Kind", fault.kind);
  shape.Optional("Operation", fault.operation);
  shape.Optional("TableName", fault.table_name);
  shape.Optional("Count", fault.count);
  shape.Optional("Rate", fault.rate);
  shape.Optional("Seed", fault.seed);
  std::optional<double> seconds;
  shape.Optional("Seconds", seconds);
  if (seconds) fault.latency = Seconds(*seconds);
}

// The shapes of stator/stats.h.

void Describe(auto& shape, StatsRequest& request) {
  shape.Optional("TableName", request.table_name);
  shape.Optional("Limit", request.limit);
  shape.Optional("Reset", request.reset);
}

void Describe(auto& shape, Traffic& traffic) {
  shape.Required("Requests", traffic.requests);
  shape.Required("ThrottledRequests", traffic.throttled_requests);
  shape.Required("ReadUnits", traffic.read_units);
  shape.Required("WriteUnits", traffic.write_units);
}

void Describe(auto& shape, HotKey& hot) {
  shape.Required("Key", hot.key);
  shape.Required("Share", hot.share);
  shape.Required("Traffic", hot.traffic);
}

void Describe(auto& shape, KeyStats& stats) {
  shape.Required("TableName", stats.table_name);
  shape.Optional("IndexName", stats.index_name);
  shape.Optional("Partitions", stats.partitions);
  shape.Required("Traffic", stats.traffic);
  shape.Required("HotPartitionKeys", stats.hot_partition_keys);
  shape.Required("HotItems", stats.hot_items);
}

void Describe(auto& shape, StatsResponse& response) {
  shape.Required("KeyStats", response.key_stats);
}

namespace {

struct ForkRequest {
  std::string name;
};

void Describe(auto& shape, ForkRequest& request) { shape.Required("Name", request.name); }

Status Fork(Exchange& exchange) {
  STATOR_ASSIGN(const ForkRequest request, exchange.Read<ForkRequest>());
  if (exchange.host == nullptr) return errors::kNeedsServer(exchange.operation);
  STATOR_TRY(exchange.host->Fork(request.name));
  return exchange.Reply(Nothing{});
}

Status Drop(Exchange& exchange) {
  STATOR_TRY(exchange.Read<Nothing>().status());
  if (exchange.host == nullptr) return errors::kNeedsServer(exchange.operation);
  STATOR_TRY(exchange.host->Drop());
  return exchange.Reply(Nothing{});
}

template <Status (Database::*kMethod)()>
Status Command(Exchange& exchange) {
  STATOR_TRY(exchange.Read<Nothing>().status());
  STATOR_TRY((exchange.database.*kMethod)());
  return exchange.Reply(Nothing{});
}

Status AdvanceClock(Exchange& exchange) {
  STATOR_ASSIGN(const TimeSpan span, exchange.Read<TimeSpan>());
  STATOR_ASSIGN(Timestamp now, exchange.database.AdvanceClock(Seconds(span.seconds)));
  return exchange.Reply("Now", now);
}

template <Timestamp (Database::*kMethod)()>
Status SwitchClock(Exchange& exchange) {
  STATOR_TRY(exchange.Read<Nothing>().status());
  Timestamp now = (exchange.database.*kMethod)();
  return exchange.Reply("Now", now);
}

Status ClearFaults(Exchange& exchange) {
  STATOR_TRY(exchange.Read<Nothing>().status());
  exchange.database.ClearFaults();
  return exchange.Reply(Nothing{});
}

template <Status (Database::*kSet)(Seconds)>
Status SetLag(Exchange& exchange) {
  STATOR_ASSIGN(const TimeSpan span, exchange.Read<TimeSpan>());
  STATOR_TRY((exchange.database.*kSet)(Seconds(span.seconds)));
  return exchange.Reply(Nothing{});
}

Status InjectFault(Exchange& exchange) {
  STATOR_ASSIGN(const Fault fault, exchange.Read<Fault>());
  STATOR_TRY(exchange.database.InjectFault(fault));
  return exchange.Reply(Nothing{});
}

Status Stats(Exchange& exchange) {
  STATOR_ASSIGN(const StatsRequest request, exchange.Read<StatsRequest>());
  STATOR_ASSIGN(StatsResponse response, exchange.database.Stats(request));
  return exchange.Reply(response);
}

// Runs DynamoDB's operation of the same name on a copy, where it meets no fault or capacity limit
// and shows in no statistics or history.
Status OnUnobservedCopy(Exchange& exchange) {
  const std::string_view name = exchange.operation.substr(exchange.operation.find('.') + 1);
  Database copy = UnobservedCopy(exchange.database);
  Recording recording(copy, name);
  Exchange on_copy{copy,           exchange.host, name,           exchange.body, exchange.reader,
                   exchange.reply, recording,     exchange.origin};
  return FindIn(DynamoDbOperations(), name)->run(on_copy);
}

Status ListAccessPatterns(Exchange& exchange) {
  STATOR_TRY(exchange.Read<Nothing>().status());
  return exchange.Reply(AccessPatternsOf(exchange.database));
}

// The ARNs of the tables that this request could not reach by their names.
Status ListTablesElsewhere(Exchange& exchange) {
  STATOR_TRY(exchange.Read<Nothing>().status());
  std::vector<std::string> arns;
  const auto list = [&](Call& call) {
    STATOR_TRY(call.Enter());
    OperationContext& context = call.context();
    for (const auto& [name, table] : context.tables()) {
      const TableDefinition& definition = table.definition();
      if (IsHiddenTable(name) || definition.is_remnant()) continue;
      if (FindUserTable(context, definition.description.table_name) != &table)
        arns.push_back(definition.arn());
    }
    return Status();
  };
  STATOR_TRY(Execute(Engine::Of(exchange.database), {exchange.operation, &exchange.origin}, list));
  return exchange.Reply("TablesElsewhere", arns);
}

constexpr auto kControlOperations = std::to_array<Operation>({
    {"Fork", Fork},
    {"Drop", Drop},
    {"Reset", Command<&Database::Reset>},
    {"Checkpoint", Command<&Database::Checkpoint>},
    {"Stats", Stats},
    {"AdvanceClock", AdvanceClock},
    {"FreezeClock", SwitchClock<&Database::FreezeClock>},
    {"UnfreezeClock", SwitchClock<&Database::UnfreezeClock>},
    {"InjectFault", InjectFault},
    {"ClearFaults", ClearFaults},
    {"SetReadLag", SetLag<&Database::SetReadLag>},
    {"SetExpiryLag", SetLag<&Database::SetExpiryLag>},
    {"SetStatusDelay", SetLag<&Database::SetStatusDelay>},
    // These are for our own commands, and may change in any release. If they are refused, a command
    // falls back on DynamoDB's own operations.
    {"Private.AccessPatterns", ListAccessPatterns},
    {"Private.TablesElsewhere", ListTablesElsewhere},
    {"Private.Scan", OnUnobservedCopy},
    {"Private.DescribeTable", OnUnobservedCopy},
    {"Private.ListTables", OnUnobservedCopy},
});

}  // namespace

Operations ControlOperations() { return kControlOperations; }

}  // namespace stator::wire
