#pragma once

#include <memory>
#include <optional>
#include <span>

#include "engine/ops/table_definition.h"
#include "stator/database.h"
#include "txn/store.h"

namespace stator {

class Call;
struct Bill;
enum class Billing;

// All that an operation knows of simulation: faults, stale reads, throttling and statistics stand
// beside its path, in engine/sim/, and are told at these points.
class Hooks {
 public:
  virtual ~Hooks() = default;

  // The request is well formed, and the call is about to enter the store. It holds no latch.
  // If this fails, so does the call. Otherwise the call obeys what this leaves in its steering().
  virtual Status BeforeCall(Call& call) = 0;
  // Every call ends here, with no latch held, whether or not it got as far as BeforeCall.
  // If this fails, that is what the caller is told in place of `outcome`.
  virtual Status AfterCall(Call& call, const Status& outcome) = 0;
  // A Transaction, which is no call, is about to commit. It holds no latch. Its tables have caught
  // up to `due`, which Store::BeforeOperation gave.
  virtual void BeforeCommit(std::optional<Timestamp> due) = 0;

  // The older copy of `table` that an eventually consistent read is to see, or null.
  virtual std::shared_ptr<const Table> ChooseSnapshot(const Table& table) = 0;
  // Whether DynamoDB would have had the capacity for all of `bills`.
  virtual Status Admit(Call& call, std::span<const Bill> bills, Billing billing) = 0;
};

// What a Database is made of. engine/sim/database.cc puts one together.
struct Engine {
  // Default Options would ask the system for its memory limits, which takes longer than a fork.
  // NOLINTNEXTLINE(modernize-pass-by-value): a move of them costs as much as a copy.
  explicit Engine(const Options& given) : options(given) {}

  // For our own tools and tests, which need more than the public API shows.
  static Engine& Of(Database& database) { return *database.engine_; }
  static Database Wrap(std::unique_ptr<Engine> engine) { return Database(std::move(engine)); }

  Timestamp Now() const { return options.clock->Now(); }

  Options options;  // Its clock is never null.
  std::unique_ptr<Store> store;
  std::unique_ptr<Hooks> hooks;
};

}  // namespace stator
