#include "engine/sim/simulation.h"

#include <variant>

#include "engine/ops/call.h"
#include "engine/ops/constraints.h"
#include "engine/sim/capacity/capacity_model.h"
#include "engine/sim/recorder.h"

namespace stator {

Simulation::Simulation(Engine& engine)
    : status_delay(std::chrono::round<Timestamp::duration>(engine.options.status_delay)),
      engine_(engine) {}
Simulation::~Simulation() = default;

void Simulation::InheritSettings(const Simulation& parent) {
  if (parent.read_lag.is_on()) read_lag.Set(parent.read_lag.lag()).ThrowIfError();
  status_delay = parent.status_delay.load();
  if (parent.request_log.is_on()) request_log.Start();
  if (Triggers* inherited = parent.triggers.get()) triggers.GetOrMake().CopyFrom(*inherited);
}

Status Simulation::BeforeCall(Call& call) {
  if (faults.any()) STATOR_TRY(faults.StrikeBefore(call));
  Steering& steering = call.steering();
  if (!call.operation().is_on_items()) {
    steering.status_delay = status_delay;
    return {};
  }

  steering.reads_may_lag = read_lag.is_on();
  if (steering.reads_may_lag && call.operation().may_write()) read_lag.RememberBefore(call);
  steering.sample_weight = sampler.Weigh();
  if (steering.sample_weight > 0 || engine_.options.capacity || request_log.is_on()) {
    call.meter().AskBeforeCharging();
  }
  return {};
}

Status Simulation::AfterCall(Call& call, const Status& outcome) {
  if (RequestInProgress* request = RequestInProgress::For(request_log)) request->NoteTarget(call);
  if (!outcome.ok()) return {};
  if (call.steering().held_at) AwaitHold(*call.steering().held_at);
  if (const auto* deleted = std::get_if<const DeleteTableRequest*>(&call.request())) {
    if (Recorder* history = recorder.get()) history->Forget(TableNameIn((*deleted)->table_name));
  }
  return faults.any() ? faults.StrikeAfter(call) : Status();
}

void Simulation::BeforeCommit(std::optional<Timestamp> due) {
  if (read_lag.is_on()) read_lag.Remember(*engine_.store, clock(), due);
}

std::shared_ptr<const Table> Simulation::ChooseSnapshot(const Table& table) {
  return read_lag.Recall(table, engine_.Now());
}

Status Simulation::Admit(Call& call, std::span<const Bill> bills, Billing billing) {
  CapacityModel::Throttlers throttlers;
  Status verdict =
      engine_.options.capacity ? AskCapacityModel(call, bills, billing, throttlers) : Status();
  if (const int64_t weight = call.steering().sample_weight; weight > 0) {
    for (const Bill& bill : bills) {
      const auto throttler = throttlers.find(&bill);
      sampler.Record(bill, weight, throttler != throttlers.end() ? &throttler->second : nullptr);
    }
  }
  RequestInProgress* const request = RequestInProgress::For(request_log);
  if (request != nullptr && verdict.ok()) request->NoteBills(bills);
  return verdict;
}

CapacityModel* Simulation::capacity_model() {
  const Options& options = engine_.options;
  return options.capacity ? &capacity_model_.GetOrMake(*options.capacity, *options.clock) : nullptr;
}

Status Simulation::AskCapacityModel(Call& call, std::span<const Bill> bills, Billing billing,
                                    CapacityModel::Throttlers& throttlers) {
  using enum CapacityModel::Holding;
  CapacityModel& model = *capacity_model();
  if (billing == Billing::kAlone) return model.Admit(bills.front(), throttlers);
  if (billing == Billing::kReplay) return model.AdmitTransaction(bills, kIgnoreHolds, throttlers);
  // On a frozen clock a hold would never end, and a lone client would conflict with itself.
  if (billing != Billing::kTransactWrite || clock().frozen()) {
    return model.AdmitTransaction(bills, kRespectHolds, throttlers);
  }
  STATOR_TRY(model.AdmitTransaction(bills, kTakeHolds, throttlers));
  call.steering().held_at = engine_.Now();
  return {};
}

// DynamoDB answers a transaction only once its items are free, so a lone client never meets its
// own hold. There is no use in waiting for a clock that stands still.
void Simulation::AwaitHold(Timestamp held_at) const {
  const Timestamp now = engine_.Now();
  const Timestamp end = held_at + engine_.options.capacity.value().transaction_hold;
  if (held_at < now && now < end) clock().Sleep(end - now);
}

}  // namespace stator
