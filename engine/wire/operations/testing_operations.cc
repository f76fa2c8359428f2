// The operations behind the Python and Node packages' requests, budgets, chaos, interleaving and
// stream handlers. They are private to those packages, and may change in any release.

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/errors/testing_errors.h"
#include "engine/sim/diff.h"
#include "engine/sim/orders.h"
#include "engine/sim/request_log.h"
#include "engine/sim/simulation.h"
#include "engine/sim/triggers.h"
#include "engine/wire/chaos.h"
#include "engine/wire/lambda_event.h"
#include "engine/wire/operation.h"
#include "engine/wire/session.h"
#include "engine/wire/shape.h"

namespace stator::wire {

// The shapes of engine/wire/operations/testing_operations.cc.

// Requests and budgets.

struct RequestsWanted {
  int64_t latest = RequestLog::kKeptRequests;
};

void Describe(auto& shape, RequestsWanted& wanted) { shape.Optional("Latest", wanted.latest); }

void Describe(auto& shape, Usage& usage) {
  shape.Required("Requests", usage.requests);
  shape.Required("Scans", usage.scans);
  shape.Required("ReadUnits", usage.read_units);
  shape.Required("WriteUnits", usage.write_units);
}

void Describe(auto& shape, LoggedRequest& request) {
  shape.Required("Operation", request.operation);
  shape.Optional("TableName", request.table_name);
  shape.Optional("IndexName", request.index_name);
  shape.Required("Usage", request.usage);
  shape.Optional("Error", request.error);
  std::string text = InWords(request);
  shape.Required("Text", text);
}

void Describe(auto& shape, Budget& budget) {
  shape.Required("Since", budget.since);
  shape.Optional("Requests", budget.requests);
  shape.Optional("Scans", budget.scans);
  shape.Optional("ReadUnits", budget.read_units);
  shape.Optional("WriteUnits", budget.write_units);
}

// Diff.

void Describe(auto& shape, ItemDifference& difference) {
  shape.Required("TableName", difference.table_name);
  shape.Required("Key", difference.key);
  shape.Optional("Old", difference.old_item);
  shape.Optional("New", difference.new_item);
}

// Chaos.

template <>
inline constexpr auto kSpellings<ChaosFault> = std::to_array<Spelling<ChaosFault>>({
    {ChaosFault::kErrorAfterWrite, "ErrorAfterWrite"},
    {ChaosFault::kPartialBatch, "PartialBatch"},
    {ChaosFault::kShortPage, "ShortPage"},
    {ChaosFault::kStaleRead, "StaleRead"},
    {ChaosFault::kTransactionConflict, "TransactionConflict"},
});

void Describe(auto& shape, ChaosRequest& request) {
  shape.Required("Target", request.target);
  shape.Required("Body", request.body);
  shape.Required("Action", request.action);
  shape.Optional("Fault", request.fault);
}

struct FittingFault {
  ChaosFault fault{};
  std::string explanation{};
};

void Describe(auto& shape, FittingFault& fitting) {
  shape.Required("Fault", fitting.fault);
  shape.Required("Explanation", fitting.explanation);
}

void Describe(auto& shape, ChaosReply& reply) {
  shape.Required("Status", reply.status);
  shape.Required("Body", reply.body);
  std::vector<FittingFault> fits;
  fits.reserve(reply.fits.size());
  for (const ChaosFault fault : reply.fits)
    fits.push_back({fault, std::string(Explanation(fault))});
  shape.Required("Fits", fits);
}

// Orders.

void Describe(auto& shape, OrderBounds& bounds) {
  shape.Optional("Orders", bounds.in_turn);
  shape.Optional("RandomOrders", bounds.random);
  shape.Optional("Seed", bounds.seed);
}

struct OrderProgress {
  bool begun{};
  bool tried_all{};
};

void Describe(auto& shape, OrderProgress& progress) {
  shape.Required("Begun", progress.begun);
  shape.Required("TriedAll", progress.tried_all);
}

struct ReadyFunctions {
  std::vector<int64_t> ready{};
};

void Describe(auto& shape, ReadyFunctions& waiting) { shape.Required("Ready", waiting.ready); }

// Triggers. Events, filters and responses travel as JSON in a string, as they are the user's own.

struct TriggerWanted {
  TriggerSettings settings{.retries = 2};
  std::vector<std::string> filters{};
};

void Describe(auto& shape, TriggerWanted& wanted) {
  shape.Required("TableName", wanted.settings.table_name);
  shape.Optional("BatchSize", wanted.settings.batch_size);
  shape.Optional("Retries", wanted.settings.retries);
  shape.Optional("Filters", wanted.filters);
}

struct InvocationToMake {
  int64_t trigger{};
  std::string event{};
};

void Describe(auto& shape, InvocationToMake& invocation) {
  shape.Required("Trigger", invocation.trigger);
  shape.Required("Event", invocation.event);
}

struct InvocationMade {
  int64_t trigger{};
  std::optional<std::string> response{};  // None if the handler threw.
};

void Describe(auto& shape, InvocationMade& invocation) {
  shape.Required("Trigger", invocation.trigger);
  shape.Optional("Response", invocation.response);
}

namespace {

Result<RequestLog*> StartedLog(Exchange& exchange) {
  RequestLog& log = Simulation::Of(exchange.database).request_log;
  if (!log.is_on()) return errors::kNoRequestLog();
  return &log;
}

Status StartRequestLog(Exchange& exchange) {
  STATOR_TRY(exchange.Read<Nothing>().status());
  Simulation::Of(exchange.database).request_log.Start();
  return exchange.Reply(Nothing{});
}

Status ListRequests(Exchange& exchange) {
  STATOR_ASSIGN(const RequestsWanted wanted, exchange.Read<RequestsWanted>());
  STATOR_ASSIGN(RequestLog* const log, StartedLog(exchange));
  return exchange.Reply("Requests", log->Latest(std::max<int64_t>(wanted.latest, 0)));
}

Status TotalUsage(Exchange& exchange) {
  STATOR_TRY(exchange.Read<Nothing>().status());
  STATOR_ASSIGN(RequestLog* const log, StartedLog(exchange));
  return exchange.Reply(log->total());
}

Status CheckBudget(Exchange& exchange) {
  STATOR_ASSIGN(const Budget budget, exchange.Read<Budget>());
  STATOR_ASSIGN(RequestLog* const log, StartedLog(exchange));
  STATOR_ASSIGN(std::string report, log->Check(budget));
  return exchange.Reply("Report", report);
}

Status RunUnderChaos(Exchange& exchange) {
  STATOR_ASSIGN(ChaosRequest request, exchange.Read<ChaosRequest>());
  request.region = exchange.origin.region;
  STATOR_ASSIGN(ChaosReply reply, CallUnderChaos(exchange.database, request));
  return exchange.Reply(reply);
}

Status NextOrder(Exchange& exchange) {
  STATOR_ASSIGN(const OrderBounds bounds, exchange.Read<OrderBounds>());
  OrderSearch& search = Simulation::Of(exchange.database).orders.GetOrMake();
  STATOR_ASSIGN(const bool begun, search.NextOrder(bounds));
  return exchange.Reply(OrderProgress{begun, !begun && search.is_exhausted()});
}

Status ChooseTurn(Exchange& exchange) {
  STATOR_ASSIGN(const ReadyFunctions waiting, exchange.Read<ReadyFunctions>());
  OrderSearch& search = Simulation::Of(exchange.database).orders.GetOrMake();
  STATOR_ASSIGN(int64_t function, search.ChooseTurn(waiting.ready));
  return exchange.Reply("Function", function);
}

Triggers& TriggersOf(Exchange& exchange) {
  return Simulation::Of(exchange.database).triggers.GetOrMake();
}

Status AddTrigger(Exchange& exchange) {
  STATOR_ASSIGN(TriggerWanted wanted, exchange.Read<TriggerWanted>());
  STATOR_ASSIGN(wanted.settings.filter, CompileFilters(wanted.filters));
  STATOR_ASSIGN(int64_t number,
                TriggersOf(exchange).Add(exchange.database, std::move(wanted.settings)));
  return exchange.Reply("Trigger", number);
}

Status NextInvocation(Exchange& exchange) {
  STATOR_TRY(exchange.Read<Nothing>().status());
  STATOR_ASSIGN(const std::optional<Invocation> next, TriggersOf(exchange).Next(exchange.database));
  if (!next) return exchange.Reply(Nothing{});
  return exchange.Reply(InvocationToMake{next->trigger, LambdaEvent(next->records)});
}

Status FinishInvocation(Exchange& exchange) {
  STATOR_ASSIGN(const InvocationMade made, exchange.Read<InvocationMade>());
  const InvocationOutcome outcome =
      made.response ? OutcomeIn(*made.response) : InvocationOutcome{.failed = true};
  STATOR_ASSIGN(const std::vector<TriggerRecord> dropped,
                TriggersOf(exchange).Finish(made.trigger, outcome));
  return dropped.empty() ? exchange.Reply(Nothing{})
                         : exchange.Reply("Dropped", LambdaEvent(dropped));
}

constexpr auto kTestingOperations = std::to_array<Operation>({
    {"Private.StartRequestLog", StartRequestLog},
    {"Private.Requests", ListRequests},
    {"Private.Usage", TotalUsage},
    {"Private.CheckBudget", CheckBudget},
    {"Private.Chaos", RunUnderChaos},
    {"Private.NextOrder", NextOrder},
    {"Private.ChooseTurn", ChooseTurn},
    {"Private.AddTrigger", AddTrigger},
    {"Private.NextInvocation", NextInvocation},
    {"Private.FinishInvocation", FinishInvocation},
});

}  // namespace

Operations TestingOperations() { return kTestingOperations; }

std::string DiffAsJson(Database& before, Database& after) { return ToJson(Diff(before, after)); }

}  // namespace stator::wire
