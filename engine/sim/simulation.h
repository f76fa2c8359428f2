#pragma once

// Start reading engine/sim/ here. It holds what a test or an experiment can do to a database, or
// learn of it, that is no part of storing items:
//
//   clock.h      its time, moved on or held still
//   faults.h     calls that fail or wait
//   read_lag.h   stale reads
//   capacity/    throttling, and which keys are hot
//   history.h    what it has been asked
//
// For the tests that the Python and Node packages run:
//
//   request_log.h   each request's cost, and budgets
//   diff.h          the items that have changed
//   orders.h        the orders in which racing calls could come
//   triggers.h      a stream's records, in batches for a Lambda handler
//
// Operations know none of this. They call the hooks of engine/ops/engine.h, which are defined here.

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "core/made_once.h"
#include "engine/ops/engine.h"
#include "engine/sim/capacity/traffic_sampler.h"
#include "engine/sim/clock.h"
#include "engine/sim/faults.h"
#include "engine/sim/orders.h"
#include "engine/sim/read_lag.h"
#include "engine/sim/request_log.h"
#include "engine/sim/triggers.h"

namespace stator {

class CapacityModel;
class Recorder;

// What a stale read sees under chaos (engine/wire/chaos.h): a copy from before an action's writes.
struct ChaosPast {
  std::mutex mutex;
  int64_t action{};
  std::shared_ptr<Database> database;
};

// Each part is a few words until it is used, so a fork starts tiny.
class Simulation final : public Hooks {
 public:
  static Simulation& Of(Database& database) {
    return static_cast<Simulation&>(*Engine::Of(database).hooks);
  }

  explicit Simulation(Engine& engine);
  ~Simulation() override;

  // For a fork, before it is shared between threads.
  void InheritSettings(const Simulation& parent);

  Status BeforeCall(Call& call) override;
  Status AfterCall(Call& call, const Status& outcome) override;
  void BeforeCommit(std::optional<Timestamp> due) override;
  std::shared_ptr<const Table> ChooseSnapshot(const Table& table) override;
  Status Admit(Call& call, std::span<const Bill> bills, Billing billing) override;

  DatabaseClock& clock() const { return static_cast<DatabaseClock&>(*engine_.options.clock); }
  // Null if the database does not throttle.
  CapacityModel* capacity_model();

  Faults faults;
  ReadLag read_lag;
  std::atomic<Timestamp::duration> status_delay{};
  TrafficSampler sampler;
  MadeOnce<Recorder> recorder;
  RequestLog request_log;
  MadeOnce<Triggers> triggers;
  MadeOnce<OrderSearch> orders;
  MadeOnce<ChaosPast> chaos_past;

 private:
  Status AskCapacityModel(Call& call, std::span<const Bill> bills, Billing billing,
                          std::map<const Bill*, std::string>& throttlers);
  void AwaitHold(Timestamp held_at) const;

  Engine& engine_;
  MadeOnce<CapacityModel> capacity_model_;
};

// A database on a store that the caller has opened.
Database AssembleDatabase(const Options& options, std::unique_ptr<Store> store);

}  // namespace stator
