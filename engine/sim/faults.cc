#include "engine/sim/faults.h"

#include <absl/algorithm/container.h>

#include <array>
#include <cmath>
#include <list>
#include <mutex>
#include <random>
#include <variant>
#include <vector>

#include "core/try.h"
#include "engine/errors/capacity_errors.h"
#include "engine/errors/control_errors.h"
#include "engine/ops/call.h"
#include "engine/ops/cancellation.h"
#include "engine/ops/constraints.h"
#include "engine/ops/partiql/statement.h"
#include "engine/ops/table_lookup.h"
#include "engine/sim/capacity/table_model.h"

namespace stator {
namespace {

constexpr size_t kMaxFaultsAtOnce = 1000;
constexpr std::chrono::seconds kLongestLatency{60};

#define STATOR_TRAITS(Name, ...) k##Name##Traits,
constexpr std::array kAllOperations = {STATOR_OPERATIONS(STATOR_TRAITS)};
#undef STATOR_TRAITS

bool Fits(FaultKind kind, const OperationTraits& operation) {
  switch (kind) {
    case FaultKind::kThrottling:
    case FaultKind::kInternalError:
    case FaultKind::kLatency:
      return true;
    case FaultKind::kTransactionConflict:
      // BatchWriteItem has no way to report one.
      return operation.form == OperationTraits::kTransaction ||
             (operation.is_on_items() && operation.may_write() &&
              operation.name != "BatchWriteItem");
    case FaultKind::kPartialBatch:
      return operation.form == OperationTraits::kBatch;
    case FaultKind::kErrorAfterWrite:
      return operation.may_write();
  }
  return false;
}

std::string OperationsThatFit(FaultKind kind) {
  std::string names;
  for (const OperationTraits& traits : kAllOperations) {
    if (Fits(kind, traits)) names.append(names.empty() ? "" : ", ").append(traits.name);
  }
  return names;
}

Status CheckFaultTarget(const Fault& fault) {
  if (fault.table_name) STATOR_TRY(CheckTableName(*fault.table_name));
  const std::string fitting = OperationsThatFit(fault.kind);
  if (fitting.empty()) return errors::kUnknownFaultKind();
  if (!fault.operation) return {};
  const auto traits = absl::c_find_if(
      kAllOperations, [&](const OperationTraits& each) { return each.name == *fault.operation; });
  if (traits == kAllOperations.end())
    return errors::kNoFaultsInOperation(*fault.operation, fitting);
  if (!Fits(fault.kind, *traits)) return errors::kFaultDoesNotFit(traits->name, fitting);
  if (fault.table_name && !traits->is_on_items() && traits->form != OperationTraits::kOnTable) {
    return errors::kFaultCannotNameTable(traits->name);
  }
  return {};
}

// The ranges are written so that NaN is outside them.
Status CheckFaultAmounts(const Fault& fault) {
  if (fault.count && *fault.count < 1) return errors::kBadFaultCount(*fault.count);
  const double rate = fault.rate.value_or(1);
  const bool is_chance = rate > 0 && rate <= 1;
  if (!is_chance) return errors::kBadFaultRate();
  if (fault.seed && !fault.rate) return errors::kSeedWithoutRate();
  if (fault.kind != FaultKind::kLatency) {
    return fault.latency ? errors::kLatencyOfOtherFault() : Status();
  }
  const Seconds latency = fault.latency.value_or(Seconds::zero());
  const bool in_range = latency.count() > 0 && latency <= kLongestLatency;
  return in_range ? Status() : errors::kBadLatency(kLongestLatency.count());
}

// The operation has parsed it already. Doing so again keeps faults off the path of other calls.
template <typename Member>
CallPart PartOfStatement(const Member& member) {
  const Result<Statement> statement = PrepareStatement(member.statement, member.parameters);
  if (!statement.ok()) return {};
  return {.table = std::string(statement->table),
          .index = std::optional<std::string>(statement->index),
          .is_select = statement->kind == StatementKind::kSelect};
}

template <typename Member>
CallParts PartsOfStatements(const std::vector<Member>& members) {
  CallParts parts;
  for (const Member& member : members) parts.push_back(PartOfStatement(member));
  return parts;
}

CallParts PartsOf(const BatchGetItemRequest& request) {
  CallParts parts;
  for (const auto& [table, reads] : request.request_items) {
    parts.insert(parts.end(), reads.keys.size(), CallPart{table});
  }
  return parts;
}

CallParts PartsOf(const BatchWriteItemRequest& request) {
  CallParts parts;
  for (const auto& [table, writes] : request.request_items) {
    parts.insert(parts.end(), writes.size(), CallPart{table});
  }
  return parts;
}

CallParts PartsOf(const TransactGetItemsRequest& request) {
  CallParts parts;
  for (const Get& get : request.transact_items) parts.push_back({get.table_name});
  return parts;
}

CallParts PartsOf(const TransactWriteItemsRequest& request) {
  CallParts parts;
  for (const TransactWriteItem& action : request.transact_items) {
    std::visit([&](const auto& write) { parts.push_back({write.table_name}); }, action);
  }
  return parts;
}

CallParts PartsOf(const ExecuteStatementRequest& request) { return {PartOfStatement(request)}; }

CallParts PartsOf(const BatchExecuteStatementRequest& request) {
  return PartsOfStatements(request.statements);
}

CallParts PartsOf(const ExecuteTransactionRequest& request) {
  return PartsOfStatements(request.transact_statements);
}

template <typename Request>
CallParts PartsOf([[maybe_unused]] const Request& request) {
  CallPart part;
  if constexpr (requires { part.table = request.table_name; }) part.table = request.table_name;
  if constexpr (requires { request.index_name; }) part.index = request.index_name;
  return {part};
}

template <typename Request>
CallParts PartsOf(const Request* request) {
  return PartsOf(*request);
}

// What the capacity model would answer, had the table or its global index run out.
Error ShortOfCapacity(const TableDescription& table, const CallPart& part, Lane lane) {
  const bool on_demand = table.provisioned_throughput.read_capacity_units == 0;
  Throttle throttle{.lane = lane, .limit = on_demand ? Limit::kKeyRange : Limit::kProvisioned};
  for (size_t i = 0; i < table.global_secondary_indexes.size(); ++i) {
    if (table.global_secondary_indexes[i].index_name == part.index) throttle.resource = i + 1;
  }
  return ThrottleError(throttle, table, on_demand);
}

// Which parts of one call a fault would hit, and what they would be told.
class FaultTarget {
 public:
  explicit FaultTarget(const Call& call)
      : traits_(call.operation()), parts_(PartsOfRequest(call.request())) {
    OperationContext context(call.store());
    context.set_caller(&call.caller());
    for (const CallPart& part : parts_) {
      const Table* table = FindUserTable(context, part.table);
      tables_.push_back(table != nullptr ? table->version() : nullptr);
    }
  }

  size_t part_count() const { return parts_.size(); }

  // Whether `fault` is of one of `kinds`, and would hit some part.
  template <typename... Kinds>
  auto IsOpenTo(Kinds... kinds) const {
    return [=, this](const Fault& fault) {
      return ((fault.kind == kinds) || ...) && !Victims(fault).empty();
    };
  }

  // The parts that `fault` would hit. None, if it does not apply to this call.
  std::vector<size_t> Victims(const Fault& fault) const {
    const bool is_aimed_here =
        fault.operation ? *fault.operation == traits_.name : traits_.is_on_items();
    if (!is_aimed_here || !Fits(fault.kind, traits_)) return {};
    const bool needs_write = fault.kind == FaultKind::kErrorAfterWrite ||
                             (fault.kind == FaultKind::kTransactionConflict &&
                              traits_.form != OperationTraits::kTransaction);
    std::vector<size_t> victims;
    for (size_t part = 0; part < parts_.size(); ++part) {
      // A call on items of a missing table is left to fail as it should.
      if (traits_.is_on_items() && tables_[part] == nullptr) continue;
      if (fault.table_name && *fault.table_name != TableNameIn(parts_[part].table)) continue;
      if (!needs_write || Writes(part)) victims.push_back(part);
    }
    if (fault.kind == FaultKind::kPartialBatch) {
      // DynamoDB never hands back a whole batch, so a client that sends the rest again gets done.
      if (parts_.size() == 1) return {};
      victims.erase(victims.begin(), victims.begin() + std::ssize(victims) / 2);
    }
    return victims;
  }

  Error ErrorFor(FaultKind kind, size_t part) const {
    if (kind == FaultKind::kTransactionConflict) return errors::kItemHeld();
    if (!traits_.is_on_items()) return errors::kRateExceeded();
    return ShortOfCapacity(tables_[part]->description, parts_[part],
                           Writes(part) ? kWrites : kReads);
  }

 private:
  bool Writes(size_t part) const { return traits_.may_write() && !parts_[part].is_select; }

  const OperationTraits& traits_;
  CallParts parts_;
  // Each part's table. Null if there is none.
  std::vector<std::shared_ptr<const TableDefinition>> tables_;
};

}  // namespace

CallParts PartsOfRequest(const AnyRequest& request) {
  return std::visit([](auto typed) { return PartsOf(typed); }, request);
}

struct PendingFault {
  // The standard fixes a generator's numbers, but not what a distribution makes of them.
  bool Roll() { return !fault.rate || std::ldexp(dice() >> 11, -53) < *fault.rate; }

  Fault fault;
  std::mt19937_64 dice;
};

struct Faults::List {
  std::mutex mutex;
  std::list<PendingFault> pending;
};

Faults::Faults() = default;
Faults::~Faults() = default;

Status Faults::Inject(Fault fault) {
  STATOR_TRY(CheckFaultTarget(fault));
  STATOR_TRY(CheckFaultAmounts(fault));
  if (fault.table_name) fault.table_name = std::string(TableNameIn(*fault.table_name));
  const std::mt19937_64 dice(fault.seed.value_or(0));

  List& list = list_.GetOrMake();
  const std::lock_guard lock(list.mutex);
  if (list.pending.size() == kMaxFaultsAtOnce) return errors::kTooManyFaults(kMaxFaultsAtOnce);
  list.pending.push_back({std::move(fault), dice});
  Summarize(list);
  return {};
}

void Faults::Clear() {
  List* list = list_.get();
  if (list == nullptr) return;
  const std::lock_guard lock(list->mutex);
  list->pending.clear();
  Summarize(*list);
}

Status Faults::StrikeBefore(Call& call) {
  using enum FaultKind;
  const FaultTarget target(call);
  if (const std::optional<Fault> delay = Draw(target.IsOpenTo(kLatency))) {
    const auto time = std::chrono::round<std::chrono::nanoseconds>(delay->latency.value());
    if (!call.engine().options.clock->Sleep(time)) return errors::kInternalFailure();
  }

  const std::optional<Fault> fault =
      Draw(target.IsOpenTo(kThrottling, kInternalError, kTransactionConflict, kPartialBatch));
  if (!fault) return {};
  if (fault->kind == kInternalError) return errors::kInternalFailure();

  const std::vector<size_t> victims = target.Victims(*fault);
  if (call.operation().form == OperationTraits::kBatch) {
    std::vector<Status>& refusals = call.steering().refusals;
    refusals.resize(target.part_count());
    for (const size_t part : victims) refusals[part] = target.ErrorFor(fault->kind, part);
    return {};
  }
  const Error error = target.ErrorFor(fault->kind, victims.front());
  if (call.operation().form != OperationTraits::kTransaction) return error;
  Cancellation cancellation(target.part_count());
  cancellation.Blame(victims.front(), error);
  return cancellation.status();
}

Status Faults::StrikeAfter(const Call& call) {
  if (!call.operation().may_write()) return {};
  const FaultTarget target(call);
  return Draw(target.IsOpenTo(FaultKind::kErrorAfterWrite)) ? errors::kInternalFailure() : Status();
}

std::optional<Fault> Faults::Draw(const std::function<bool(const Fault&)>& applies) {
  List& list = list_.GetOrMake();
  const std::lock_guard lock(list.mutex);
  for (auto each = list.pending.begin(); each != list.pending.end(); ++each) {
    if (!applies(each->fault) || !each->Roll()) continue;
    Fault hit = each->fault;
    if (hit.count && --*each->fault.count == 0) {
      list.pending.erase(each);
      Summarize(list);
    }
    return hit;
  }
  return std::nullopt;
}

void Faults::Summarize(const List& list) {
  any_ = !list.pending.empty();
  any_latency_ = absl::c_any_of(
      list.pending, [](const auto& each) { return each.fault.kind == FaultKind::kLatency; });
}

}  // namespace stator
