#pragma once

// Start reading engine/ops/ here. Every operation has a handler, which takes a Call and a request,
// and has the same three parts:
//
//   Result<Page> RunScan(Call& call, const ScanRequest& request) {
//     ...                          check what can be checked without a table
//     STATOR_TRY(call.Enter());    take the catalog latch
//     ...                          do the work, through call.context() and call.meter()
//   }
//
// Execute, at the end of this file, is all that stands between a method of Database and its
// handler.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/try.h"
#include "engine/ops/arn.h"
#include "engine/ops/engine.h"
#include "engine/ops/meter.h"
#include "engine/ops/operations.h"
#include "txn/schema_change.h"

namespace stator {

// What the hooks have decided for one call. Usually that is nothing.
struct Steering {
  // Whether to ask Hooks::ChooseSnapshot before an eventually consistent read.
  bool reads_may_lag = false;
  // The parts of a batch that are turned away, by their place in the request.
  std::vector<Status> refusals;
  // How long a change to a table is to seem to take. See engine/ops/tables/transition.h.
  Timestamp::duration status_delay{};
  // Notes from one hook to the next: how many calls this one stands for in the statistics, and
  // when its transaction took hold of its items.
  int64_t sample_weight = 0;
  std::optional<Timestamp> held_at;
};

// What a call is for. One that is none of DynamoDB's operations, such as Stats, has only a name and
// perhaps an origin. No hook hears of such a call, and it has no use for a meter.
struct CallPurpose {
  template <typename Request>
  static CallPurpose Of(const OperationTraits& operation, const Request& request, Origin* origin) {
    CallPurpose purpose{operation.name, origin, &operation, &request};
    if constexpr (requires { request.return_consumed_capacity; }) {
      purpose.wanted = request.return_consumed_capacity;
    }
    return purpose;
  }

  std::string_view name;
  Origin* origin = nullptr;
  const OperationTraits* operation = nullptr;
  AnyRequest request{};
  ReturnConsumedCapacity wanted = ReturnConsumedCapacity::kNone;
};

// One request being served.
class Call {
 public:
  Call(Engine& engine, const CallPurpose& purpose)
      : engine_(engine),
        caller_{engine.options, purpose.name, purpose.origin},
        operation_(purpose.operation),
        request_(purpose.request),
        meter_(*this, purpose.wanted) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  // Takes the catalog latch, so that no table comes, goes or is redefined until the call ends.
  [[gnu::always_inline]] Status Enter() {
    if (operation_ != nullptr) STATOR_TRY(engine_.hooks->BeforeCall(*this));
    context_ = &shared_.emplace(store(), store().BeforeOperation());
    context_->set_caller(&caller_);
    return {};
  }
  // Takes it exclusively, in order to do those things.
  Status EnterExclusive();

  // These need the call to have entered, and the second exclusively.
  OperationContext& context() { return *context_; }
  SchemaChange& change() { return *exclusive_; }

  // `table` as a read sees it: itself or, under a read lag, an older copy that has the same
  // indexes in the same order. A copy is valid until this is next called.
  const Table& AsSeen(const Table& table, bool consistent) {
    if (consistent || !steering_.reads_may_lag) return table;
    snapshot_ = engine_.hooks->ChooseSnapshot(table);
    return snapshot_ ? *snapshot_ : table;
  }

  // Whether a batch may carry out the part that has this place in its request.
  Status Admission(size_t part) const {
    return part < steering_.refusals.size() ? steering_.refusals[part] : Status();
  }

  Meter& meter() { return meter_; }
  Timestamp Now() const { return engine_.Now(); }
  // The region and the account in which the call is made.
  Account account() const { return caller_.account(); }
  const Caller& caller() const { return caller_; }
  Engine& engine() const { return engine_; }
  Store& store() const { return *engine_.store; }

  // For the hooks.
  const OperationTraits& operation() const { return *operation_; }
  const AnyRequest& request() const { return request_; }
  Steering& steering() { return steering_; }

  // For Execute. Lets the catalog latch go, and waits until all that the call saw or wrote is
  // durable. If this fails, the caller is told so in place of `outcome`.
  [[gnu::always_inline]] Status Finish(const Status& outcome) {
    Status durable = exclusive_ ? exclusive_->Finish() : shared_ ? shared_->Finish() : Status();
    if (operation_ == nullptr) return durable;
    Status told = engine_.hooks->AfterCall(*this, durable.ok() ? outcome : durable);
    if (!told.ok()) return told;
    return durable;
  }

 private:
  Engine& engine_;
  Caller caller_;
  const OperationTraits* operation_;
  AnyRequest request_;
  Meter meter_;
  Steering steering_;
  std::shared_ptr<const Table> snapshot_;
  // A call that has entered has one of these two, and `context_` points to it.
  std::optional<OperationContext> shared_;
  std::unique_ptr<SchemaChange> exclusive_;
  OperationContext* context_ = nullptr;
};

// The one way into a database, for typed calls and for the wire alike. `handler` takes a Call&, and
// gives a Status or a Result.
template <typename Handler, typename Outcome = std::invoke_result_t<const Handler&, Call&>>
Outcome Execute(Engine& engine, const CallPurpose& purpose, const Handler& handler) {
  const ProcessGuard::Scope scope(engine.store->process_guard());
  STATOR_TRY(scope.Check());
  return CatchingOutOfMemory([&] {
    Call call(engine, purpose);
    Outcome outcome = handler(call);
    Status told;
    if constexpr (std::is_same_v<Outcome, Status>) {
      told = call.Finish(outcome);
    } else {
      told = call.Finish(outcome.status());
    }
    if (!told.ok()) outcome = std::move(told);
    return outcome;
  });
}

}  // namespace stator
