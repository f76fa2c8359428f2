// Putting a database together from a store and a simulation, and the methods that act on the whole.
// Those that are DynamoDB's operations are in engine/ops/call.cc.

#include "stator/database.h"

#include <algorithm>
#include <chrono>
#include <tuple>
#include <utility>

#include "core/try.h"
#include "core/utf8.h"
#include "engine/errors/control_errors.h"
#include "engine/errors/setting_errors.h"
#include "engine/ops/call.h"
#include "engine/ops/maintenance/maintenance.h"
#include "engine/ops/streams/stream_log.h"
#include "engine/sim/history.h"
#include "engine/sim/recorder.h"
#include "engine/sim/simulation.h"
#include "engine/storage/data_folder.h"
#include "txn/journal.h"

namespace stator {
namespace {

Database Assemble(const Options& options, std::shared_ptr<DatabaseClock> clock,
                  std::unique_ptr<Store> store) {
  store->set_max_memory(options.max_memory);
  store->set_concurrency(options.concurrency);
  const size_t share = options.max_memory != 0 ? options.max_memory / 8 : SIZE_MAX / 8;
  store->set_listener(
      std::make_unique<Maintenance>(clock, std::min(options.recovery_memory, share)));
  auto engine = std::make_unique<Engine>(options);
  engine->options.clock = std::move(clock);
  engine->store = std::move(store);
  engine->hooks = std::make_unique<Simulation>(*engine);
  return Engine::Wrap(std::move(engine));
}

// It has the parent's data, clock and options, and none of what its simulation has been told.
Database BareFork(Database& parent) {
  Store& store = *Engine::Of(parent).store;
  Database fork =
      Assemble(Engine::Of(parent).options, Simulation::Of(parent).clock().Fork(), store.Fork());
  Engine::Of(fork).options.data_dir.clear();
  Maintenance::Of(*Engine::Of(fork).store).InheritSettings(Maintenance::Of(store));
  return fork;
}

Status CheckStatusDelay(Seconds delay) {
  constexpr std::chrono::seconds kLongest = std::chrono::days(1);
  const bool in_range = delay.count() >= 0 && delay <= kLongest;  // NaN is not.
  return in_range ? Status() : errors::kBadStatusDelay(kLongest.count());
}

Status CheckOptions(const Options& options) {
  if (!IsUtf8(options.region) || !IsUtf8(options.account_id)) return errors::kAccountNotUtf8();
  STATOR_TRY(CheckStatusDelay(options.status_delay));
  if (options.shards < 1 || options.shards > kMaxShards) {
    return errors::kBadOption("shards", 1, kMaxShards, options.shards);
  }
  if (options.fanout < Node::kMinFanout || options.fanout > Node::kMaxFanout) {
    return errors::kBadOption("fanout", Node::kMinFanout, Node::kMaxFanout, options.fanout);
  }
  const bool is_known = options.concurrency == Concurrency::kOptimistic ||
                        options.concurrency == Concurrency::kLocking;
  return is_known ? Status() : errors::kUnknownConcurrency();
}

}  // namespace

Database AssembleDatabase(const Options& options, std::unique_ptr<Store> store) {
  return Assemble(options, std::make_shared<DatabaseClock>(options.clock), std::move(store));
}

Database UnobservedCopy(Database& database) {
  Database copy = BareFork(database);
  Engine::Of(copy).options.capacity.reset();
  return copy;
}

Result<Database> Database::Open(const Options& options) {
  STATOR_TRY(CheckOptions(options));
  STATOR_ASSIGN(auto store, OpenStore(options));
  if (!options.data_dir.empty()) ShareStreamImages(*store);
  return AssembleDatabase(options, std::move(store));
}

Database::Database(const Options& options) : Database(Open(options).value()) {}
Database::Database(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}
Database::Database(Database&& other) noexcept = default;

Database& Database::operator=(Database&& other) noexcept {
  std::unique_ptr<Engine> taken = std::move(other.engine_);
  const Database replaced(std::exchange(engine_, std::move(taken)));
  return *this;
}

Database::~Database() {
  // In the child of a fork(2) it may be the parent's, and is then left as it is.
  if (engine_ != nullptr && !engine_->store->process_guard().Check().ok())
    std::ignore = engine_.release();
}

Database Database::Fork() {
  const ProcessGuard::Scope scope(engine_->store->process_guard());
  scope.Check().ThrowIfError();
  Maintenance::Of(*engine_->store).BeforeFork(*engine_->store);
  Database fork = BareFork(*this);
  Simulation::Of(fork).InheritSettings(Simulation::Of(*this));
  return fork;
}

Status Database::Reset() {
  const ProcessGuard::Scope scope(engine_->store->process_guard());
  const auto drop_tables = [](Call& call) {
    STATOR_TRY(call.EnterExclusive());
    call.change().Reset();
    return Status();
  };
  STATOR_TRY(Execute(*engine_, {"Reset"}, drop_tables));
  if (Recorder* history = Simulation::Of(*this).recorder.get()) history->ForgetAll();
  Simulation::Of(*this).request_log.Forget();
  if (Triggers* triggers = Simulation::Of(*this).triggers.get()) triggers->Clear();
  ClearFaults();
  Simulation::Of(*this).clock().Reset();
  STATOR_TRY(SetExpiryLag(Seconds::zero()));
  STATOR_TRY(SetStatusDelay(engine_->options.status_delay));
  return SetReadLag(Seconds::zero());
}

Status Database::Checkpoint() {
  const ProcessGuard::Scope scope(engine_->store->process_guard());
  STATOR_TRY(scope.Check());
  Journal* journal = engine_->store->journal();
  return journal != nullptr ? journal->checkpointer().Checkpoint() : Status();
}

Result<Timestamp> Database::AdvanceClock(Seconds time) {
  const ProcessGuard::Scope scope(engine_->store->process_guard());
  STATOR_TRY(scope.Check());
  if (Triggers* triggers = Simulation::Of(*this).triggers.get()) triggers->Collect(*this);
  STATOR_ASSIGN(const Timestamp now, Simulation::Of(*this).clock().Advance(time));
  if (time > Seconds::zero()) Maintenance::Of(*engine_->store).EndGrace(*engine_->store);
  return now;
}

Timestamp Database::FreezeClock() {
  const ProcessGuard::Scope scope(engine_->store->process_guard());
  scope.Check().ThrowIfError();
  return Simulation::Of(*this).clock().Freeze();
}

Timestamp Database::UnfreezeClock() {
  const ProcessGuard::Scope scope(engine_->store->process_guard());
  scope.Check().ThrowIfError();
  return Simulation::Of(*this).clock().Unfreeze();
}

Status Database::InjectFault(const Fault& fault) {
  const ProcessGuard::Scope scope(engine_->store->process_guard());
  STATOR_TRY(scope.Check());
  return Simulation::Of(*this).faults.Inject(fault);
}

void Database::ClearFaults() {
  const ProcessGuard::Scope scope(engine_->store->process_guard());
  scope.Check().ThrowIfError();
  Simulation::Of(*this).faults.Clear();
}

Status Database::SetReadLag(Seconds lag) {
  const ProcessGuard::Scope scope(engine_->store->process_guard());
  STATOR_TRY(scope.Check());
  return Simulation::Of(*this).read_lag.Set(lag);
}

Status Database::SetExpiryLag(Seconds lag) {
  const ProcessGuard::Scope scope(engine_->store->process_guard());
  STATOR_TRY(scope.Check());
  return Maintenance::Of(*engine_->store).SetExpiryLag(*engine_->store, lag);
}

Status Database::SetStatusDelay(Seconds delay) {
  const ProcessGuard::Scope scope(engine_->store->process_guard());
  STATOR_TRY(scope.Check());
  STATOR_TRY(CheckStatusDelay(delay));
  Simulation::Of(*this).status_delay = std::chrono::round<Timestamp::duration>(delay);
  return {};
}

}  // namespace stator
