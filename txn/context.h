#pragma once

// How an operation uses a store. There are three ideas.
//
// The operation context is what one operation holds from its start to its end.
//
// The catalog latch guards the list of tables and their definitions. Every context holds it shared,
// so no table comes, goes or changes its definition under an operation. Only a SchemaChange holds
// it exclusively, and only to swap an entry of the catalog or to copy the roots of the trees.
//
// Early lock release: a commit lets its latches go once its record is in the log's buffer, before
// that is on the disk. Otherwise each write to a hot item would need a sync of its own. Whoever
// takes such a latch next may see a write that a crash would still undo, and so has a commit
// dependency on it: that operation must not reply until the write is durable. Each latch keeps the
// number of the last record written under it, a context keeps the highest of those that it has
// met, and Finish waits for that one. txn/journal.h has a picture.

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "index/table.h"
#include "txn/latch_set.h"
#include "txn/memory_limit.h"
#include "txn/store.h"

namespace stator {

class RecordWriter;
// Who is asking, and from where. Only the engine can read it (engine/ops/arn.h).
struct Caller;

// A thread may have one context on a store at a time.
//
// Each read here takes its latch and lets it go again. A visitor runs under the latch, so it must
// be brief and must not come back into the store. To write, see txn/commit.h.
class OperationContext {
 public:
  // `catch_up_to` is what Store::BeforeOperation gave. Without it, tables are shown as they are.
  explicit OperationContext(Store& store, std::optional<Timestamp> catch_up_to = std::nullopt)
      : OperationContext(store, catch_up_to, Mode::kShared) {}
  OperationContext(const OperationContext&) = delete;
  OperationContext& operator=(const OperationContext&) = delete;
  ~OperationContext() { ReleaseCatalog(); }

  // Null if there is none. Valid until the context ends. If the table is behind with its
  // maintenance, this catches it up first, so hold no latch of a shard.
  Table* FindTable(std::string_view name) {
    if (catch_up_to_) [[unlikely]] {
      CatchUp(name);
    }
    has_lent_tables_ = true;
    return FindTableAsItIs(name);
  }
  // An operation on several tables calls this before it finds any. `find` looks up the table of one
  // of `parts` and keeps nothing, so each table can catch up with the catalog latch let go.
  template <typename Parts, typename Find>
  void CatchUpOnEach(const Parts& parts, const Find& find) {
    if (!catch_up_to_ || has_lent_tables_) return;
    for (const auto& part : parts) {
      find(part);
      has_lent_tables_ = false;
    }
  }
  Table* FindTableAsItIs(std::string_view name);
  // Hidden ones too, and all as they are.
  const Catalog& tables() const {
    has_lent_tables_ = true;
    return store_.tables_;
  }

  // Empty if there is none.
  Item Get(const Table& table, KeyView key);
  // The same for each of `keys`. Their waits for memory overlap: see Lookup.
  std::vector<Item> GetMany(const Table& table, std::span<const KeyView> keys);
  // These two return false if `visit` stopped them. For `expected`, see Cursor.
  template <typename Visitor>
  bool Query(const Index& index, PartitionKey partition, const KeyRange& range, Direction direction,
             const Visitor& visit, int64_t expected = Cursor::kAll) {
    return Holding(LatchOf(index, partition), Mode::kShared, [&] {
      const Partition* items = index.FindPartition(partition);
      return items == nullptr || items->Walk(range, direction, visit, expected);
    });
  }
  // Holds one shard at a time, so it sees no single instant. `after` need not exist any more.
  bool Scan(const Index& index, HashRange hashes, const std::optional<Key>& after,
            ItemVisitor visit);
  Totals TotalsOf(const Index& index);
  // A snapshot of one table. Only the writers of that table wait while its roots are copied.
  Table CopyOf(const Table& table);

  // Does one batch of Table::Backfill under the latches that it needs, and gives its size.
  // Nothing is logged: recovery builds every index from its table's items.
  size_t Backfill(Table& table, const Index& index, size_t limit);

  // What a Commit must hold to write under this key.
  static Latch LatchesToWrite(const Table& table, KeyView key) {
    return LatchOf(table.primary(), key.partition);
  }

  // Each commit asks this for itself.
  MemoryLimit memory_limit() const { return MemoryLimit(store_); }
  // For commits that must not be refused one by one: asks once, and lets the rest of them through.
  Status ReserveMemory(size_t bytes);

  Store& store() const { return store_; }
  // Null for the engine's own work.
  const Caller* caller() const { return caller_; }
  void set_caller(const Caller* caller) { caller_ = caller; }

  // Lets the catalog latch go, and then awaits the commit dependency: all that the operation saw
  // or wrote is durable. If this fails, so must the operation.
  Status Finish() {
    ReleaseCatalog();
    return dependency_ == 0 ? store_.CheckIntact() : AwaitDurable();
  }

 protected:
  enum class Mode { kShared, kExclusive };

  OperationContext(Store& store, std::optional<Timestamp> catch_up_to, Mode catalog_mode)
      : store_(store), catch_up_to_(catch_up_to), catalog_mode_(catalog_mode) {
    TakeCatalog();
  }

  Latch catalog_latch() const { return {false, &store_.catalog_latch_, 0}; }
  [[gnu::always_inline]] void TakeCatalog() {
    Lock(catalog_latch(), catalog_mode_);
    holds_catalog_ = true;
    if (catalog_mode_ == Mode::kExclusive) ForgetTablesFound();
  }
  void ReleaseCatalog() {
    if (std::exchange(holds_catalog_, false)) Unlock(catalog_latch(), catalog_mode_);
  }

  // Takes a commit dependency on the last record written under `latch`. Hold that latch, or the
  // catalog latch exclusively.
  void DependOn(Latch latch) {
    dependency_ = std::max(dependency_, latch.row->last_record(latch.shard));
  }
  uint64_t dependency() const { return dependency_; }
  // Notes that the operation has written this record under `latch`, which it holds exclusively.
  void Wrote(uint64_t record, Latch latch) {
    wrote_ = true;
    latch.row->last_record(latch.shard) = record;
    DependOn(latch);
  }
  // Until this is called again with null, commits go into `record`, and not into their own.
  void JoinCommitsTo(RecordWriter* record) { joint_record_ = record; }

 private:
  friend class Commit;
  friend class SharedHold;

  [[gnu::always_inline]] void Lock(Latch latch, Mode mode) {
    if (mode == Mode::kShared) {
      latch.row->LockShared(latch.shard);
    } else {
      latch.row->Lock(latch.shard);
    }
    DependOn(latch);
  }
  [[gnu::always_inline]] static void Unlock(Latch latch, Mode mode) {
    if (mode == Mode::kShared) return latch.row->UnlockShared(latch.shard);
    latch.row->Unlock(latch.shard);
  }
  // Calls `use` with one latch held.
  template <typename Use>
  [[gnu::always_inline]] auto Holding(Latch latch, Mode mode, const Use& use) {
    Lock(latch, mode);
    const absl::Cleanup unlock = [&] { Unlock(latch, mode); };
    return use();
  }
  void ForgetTablesFound();
  void CatchUp(std::string_view table);
  Status AwaitDurable();

  Store& store_;
  std::optional<Timestamp> catch_up_to_;
  Mode catalog_mode_;
  bool holds_catalog_ = false;
  mutable bool has_lent_tables_ = false;  // If so, the catalog latch cannot be let go for a while.
  bool wrote_ = false;
  bool reserved_memory_ = false;
  uint64_t dependency_ = 0;
  RecordWriter* joint_record_ = nullptr;
  const Caller* caller_ = nullptr;
};

// Holds latches for reading, all at once, while it lives.
class SharedHold {
 public:
  SharedHold(OperationContext& context, LatchSet latches) : latches_(std::move(latches)) {
    for (const Latch& latch : latches_) context.Lock(latch, OperationContext::Mode::kShared);
  }
  SharedHold(const SharedHold&) = delete;
  SharedHold& operator=(const SharedHold&) = delete;
  ~SharedHold() {
    for (const Latch& latch : latches_) latch.row->UnlockShared(latch.shard);
  }

 private:
  LatchSet latches_;
};

}  // namespace stator
