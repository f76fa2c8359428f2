#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/latches.h"
#include "index/catalog.h"
#include "stator/options.h"
#include "txn/process_guard.h"
#include "txn/starvation_guard.h"

namespace stator {

class Commit;
class Journal;
class OperationContext;
class Store;

// How the engine's maintenance follows what happens in a store. See engine/ops/maintenance/.
class StoreListener {
 public:
  virtual ~StoreListener() = default;

  // Called before each operation, with no latch held. It may enter the store itself. If some table
  // may still be behind with its maintenance, it gives the time to which tables must catch up.
  virtual std::optional<Timestamp> BeforeOperation(Store& store) = 0;
  // Whether the named table must catch up before it is used.
  virtual bool IsBehind(OperationContext& context, std::string_view table, Timestamp now) = 0;
  // Does one batch of that. False if there is no more, or it failed.
  virtual bool CatchUp(OperationContext& context, std::string_view table, Timestamp now) = 0;

  // Called with a commit's changes staged and latched. It may stage more, which stand or fall with
  // them: a stream's records.
  virtual void OnCommit(Commit& commit) = 0;
  // Called as a schema change adds or redefines `table`. `before` is null for one that is added.
  virtual void OnSchemaChange(Store& store, Table& table, const Table* before) = 0;

  // Called as a write is refused for the memory limit. It gives some sentences on what holds the
  // memory.
  virtual std::string OnMemoryFull(const Catalog& tables, size_t limit) = 0;
  // Ends all work in the background, for the store is about to go.
  virtual void Stop() = 0;
};

// A database's tables, and what lets threads share them. All use of the tables goes through an
// OperationContext (txn/context.h) or a SchemaChange (txn/schema_change.h).
class Store {
 public:
  // In memory. For one that is kept in a folder, see txn/journal.h.
  explicit Store(Geometry geometry = {});
  Store(Geometry geometry, Catalog tables);
  ~Store();

  // The tables as they are now, once all that they hold is durable. Other operations wait only
  // while the roots are copied.
  Snapshot TakeSnapshot();
  // A store in memory that starts from a snapshot, with this geometry and no other setting.
  std::unique_ptr<Store> Fork();

  // Call these three before the store is shared between threads.
  void set_listener(std::unique_ptr<StoreListener> listener) { listener_ = std::move(listener); }
  void set_max_memory(size_t bytes) { max_memory_ = bytes; }
  void set_concurrency(Concurrency concurrency) { concurrency_ = concurrency; }

  // For tracing a write: `observer` is shown the changes of each commit that is not maintenance's,
  // just before they are applied. Set it while no other thread is calling.
  void set_commit_observer(std::function<void(std::span<const Change>)> observer) {
    commit_observer_ = std::move(observer);
  }

  StoreListener* listener() const { return listener_.get(); }
  Concurrency concurrency() const { return concurrency_; }
  const Geometry& geometry() const { return geometry_; }
  // Null in memory.
  Journal* journal() const { return journal_.get(); }
  StarvationGuard& starvation_guard() { return starvation_guard_; }
  ProcessGuard& process_guard() { return process_guard_; }

  // Give the result to the operation's context.
  [[nodiscard]] std::optional<Timestamp> BeforeOperation() {
    return listener_ ? listener_->BeforeOperation(*this) : std::nullopt;
  }

  // Fails for good once memory has run out in the middle of a change, which is then half made.
  // From then on every operation is refused, and nothing more may be written to the folder.
  Status CheckIntact() const {
    return broken_.load(std::memory_order_relaxed) ? Broken() : Status();
  }

  // How many attempts of transactions have been lost to a conflict.
  uint64_t transaction_aborts() const { return aborts_.load(std::memory_order_relaxed); }
  void CountAbort() { aborts_.fetch_add(1, std::memory_order_relaxed); }
  // The sum over the catalog latch and the latches of the present tables.
  Latches::Contention latch_contention();

 private:
  friend class OperationContext;
  friend class SchemaChange;
  friend class Commit;
  friend class Journal;
  friend class MemoryLimit;

  static Status Broken();

  Latches catalog_latch_{1};
  Geometry geometry_;
  Catalog tables_;
  // A shortcut into `tables_`, by a few letters of the name. The first table to be found in a place
  // keeps it, so that readers do not go on writing here. A schema change empties it.
  std::array<std::atomic<Table*>, 16> tables_found_{};
  size_t max_memory_ = 0;
  Concurrency concurrency_ = Concurrency::kOptimistic;
  std::atomic<bool> broken_ = false;
  ProcessGuard process_guard_;
  std::unique_ptr<StoreListener> listener_;
  std::unique_ptr<Journal> journal_;
  std::function<void(std::span<const Change>)> commit_observer_;
  alignas(kCacheLineBytes) StarvationGuard starvation_guard_;
  alignas(kCacheLineBytes) std::atomic<uint64_t> aborts_ = 0;
};

}  // namespace stator
