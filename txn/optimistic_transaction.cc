#include "txn/optimistic_transaction.h"

#include "core/error_text.h"
#include "core/invariant.h"
#include "core/try.h"

namespace stator {
namespace {

constexpr int kOptimisticAttempts = 3;

constexpr errors::ErrorText kStaleRead{
    ErrorCode::kTransactionConflict,
    "Another writer changed what this transaction read from table {}. Nothing was written"};
constexpr errors::ErrorText kStaleTable{
    ErrorCode::kTransactionConflict,
    "Table {} was changed or deleted while this transaction used it. Nothing was written"};

}  // namespace

void IndexOverlay::Replace(const Item& before, const Item& after) {
  if (std::optional<Key> key = index_->KeyOf(before.view())) {
    drafts_[key->partition].edits.push_back({std::move(key->sort), Item()});
  }
  if (std::optional<Key> key = index_->KeyOf(after.view())) {
    const Item entry = IndexEntryFor(*index_, *Blob::Of(after));
    drafts_[key->partition].edits.push_back({std::move(key->sort), entry});
  }
}

const Partition& IndexOverlay::Over(PartitionKey key, const Partition& stored) {
  const auto found = drafts_.find(key.bytes);
  if (found == drafts_.end()) return stored;
  Draft& draft = found->second;
  if (!draft.original.IsCopyOf(stored)) {
    draft.original = stored;
    draft.edited = stored;
    draft.edits_made = 0;
  }
  const int fanout = index_->geometry().fanout;
  for (; draft.edits_made < draft.edits.size(); ++draft.edits_made) {
    const Edit& edit = draft.edits[draft.edits_made];
    if (edit.entry.empty()) {
      draft.edited.Erase(edit.sort_key, fanout);
    } else {
      draft.edited.Put(edit.sort_key, edit.entry, fanout);
    }
  }
  return draft.edited;
}

Status OptimisticTransaction::RunToCompletion(OperationContext& context, const LatchSet& latches,
                                              Body body, Admission admit) {
  const bool may_bet = context.store().concurrency() == Concurrency::kOptimistic;
  for (int attempt = 0; may_bet && attempt < kOptimisticAttempts; ++attempt) {
    OptimisticTransaction transaction;
    Status outcome = body(transaction);
    // A stale read is worth another attempt. A refusal by `body` or `admit` is not, and `admit` is
    // asked only once every read has been found to hold.
    bool was_valid = false;
    if (outcome.ok()) {
      outcome = transaction.TryCommit(context, [&](const Commit& commit) {
        was_valid = true;
        return admit(commit);
      });
    } else {
      was_valid = transaction.Validate(context).ok();
    }
    if (was_valid) return outcome;
    context.store().CountAbort();
  }

  // No more betting: with the latches taken first, nothing that `body` reads can change.
  OptimisticTransaction transaction;
  transaction.holds_latches_ = true;
  Commit commit(context, latches);
  STATOR_TRY(body(transaction));
  return transaction.Finish(commit, {}, admit);
}

Status OptimisticTransaction::Resume(OperationContext& context) const {
  context.CatchUpOnEach(tables_, [&](const ReadWriteSet& use) { context.FindTable(use.name); });
  for (const ReadWriteSet& use : tables_) {
    const Table* table = context.FindTable(use.name);
    if (table != use.table || table->serial() != use.serial) return kStaleTable(use.name);
  }
  return {};
}

OptimisticTransaction::ReadWriteSet& OptimisticTransaction::Use(Table& table) {
  for (ReadWriteSet& use : tables_) {
    if (use.table == &table) return use;
  }
  table_bits_ |= StarvationGuard::BitOf(LatchOf(table.primary(), 0));
  return tables_.emplace_back(ReadWriteSet{&table, table.name(), table.serial(), {}, {}, {}});
}

OptimisticTransaction::ItemAccess& OptimisticTransaction::Use(OperationContext& context,
                                                              Table& table, KeyView key) {
  auto& items = Use(table).items;
  if (const auto found = items.find(key); found != items.end()) return found->second;

  ItemAccess& use = items[Key::From(key)];
  const SharedHold hold(context,
                        holds_latches_ ? LatchSet() : LatchOf(table.primary(), key.partition));
  if (const Blob* item = table.primary().Find(key)) use.seen = item->Share();
  return use;
}

const Blob* OptimisticTransaction::Read(OperationContext& context, Table& table, KeyView key) {
  const ItemAccess& use = Use(context, table, key);
  return Blob::Of(use.written ? *use.written : use.seen);
}

void OptimisticTransaction::Write(OperationContext& context, Table& table, KeyView key, Item item) {
  ItemAccess& use = Use(context, table, key);
  for (auto& [index, overlay] : Use(table).overlays) {
    overlay.Replace(use.written.value_or(use.seen), item);
  }
  use.written = std::move(item);
}

bool OptimisticTransaction::Query(OperationContext& context, Table& table, const Index& index,
                                  PartitionKey partition, const KeyRange& range,
                                  Direction direction, ItemVisitor visitor) {
  STATOR_INVARIANT(!holds_latches_);
  ReadWriteSet& use = Use(table);
  RangeRead read{&index, Key::From({partition}), range, {}};
  {
    const SharedHold hold(context, LatchOf(index, partition));
    read.seen = index.CopyPartition(partition);
  }
  const Partition& ours = OverlayOf(use, index).Over(partition, read.seen);
  const bool reached_end = ours.Walk(range, direction, [&](const Blob& item) {
    if (visitor(item)) return true;
    // What lies beyond played no part, so others are free to change it.
    read.examined = RangeUpTo(range, index.KeyOf(item.view()).value().sort, direction);
    return false;
  });
  use.ranges.push_back(std::move(read));
  return reached_end;
}

IndexOverlay& OptimisticTransaction::OverlayOf(ReadWriteSet& use, const Index& index) {
  const auto [found, is_new] = use.overlays.try_emplace(&index, index);
  IndexOverlay& overlay = found->second;
  if (is_new) {
    for (const auto& [key, item] : use.items) {
      if (item.written) overlay.Replace(item.seen, *item.written);
    }
  }
  return overlay;
}

LatchSet OptimisticTransaction::LatchesRead() const {
  LatchSet latches;
  for (const ReadWriteSet& use : tables_) {
    for (const auto& [key, item] : use.items) {
      latches |= LatchOf(use.table->primary(), key.view().partition);
    }
    for (const RangeRead& read : use.ranges) {
      latches |= LatchOf(*read.index, read.partition.view().partition);
    }
  }
  return latches;
}

Status OptimisticTransaction::CheckItems() const {
  for (const ReadWriteSet& use : tables_) {
    for (const auto& [key, item] : use.items) {
      const Blob* now = use.table->primary().Find(key.view());
      if (now != Blob::Of(item.seen)) return kStaleRead(use.table->name());
    }
  }
  return {};
}

Status OptimisticTransaction::CheckRanges() const {
  for (const ReadWriteSet& use : tables_) {
    for (const RangeRead& read : use.ranges) {
      const Partition now = read.index->CopyPartition(read.partition.view().partition);
      if (!now.SameIn(read.examined, read.seen)) return kStaleRead(use.table->name());
    }
  }
  return {};
}

Status OptimisticTransaction::Validate(OperationContext& context) const {
  const SharedHold hold(context, LatchesRead());
  STATOR_TRY(CheckItems());
  return CheckRanges();
}

Status OptimisticTransaction::TryCommit(OperationContext& context, Admission admit) {
  bool writes = false;
  for (const ReadWriteSet& use : tables_) {
    for (const auto& [key, item] : use.items) writes |= item.written.has_value();
  }
  if (!writes) {
    STATOR_TRY(Validate(context));
    return admit(Commit(context, LatchSet()));
  }
  // What was only read is latched too, or it could change between its check and our write.
  LatchSet base_latches;
  LatchSet index_latches;
  for (const Latch& latch : LatchesRead())
    (latch.is_index_latch ? index_latches : base_latches) |= latch;
  Commit commit(context, base_latches);
  STATOR_TRY(CheckItems());
  return Finish(commit, std::move(index_latches), admit);
}

Status OptimisticTransaction::Finish(Commit& commit, LatchSet index_latches, Admission admit) {
  for (ReadWriteSet& use : tables_) {
    for (auto& [key, item] : use.items) {
      if (item.written) commit.Stage(*use.table, key.view(), Blob::Of(item.seen), *item.written);
    }
  }
  // A range may be in a secondary index, so it is checked last, once the index latches are held.
  commit.Prepare(std::move(index_latches));
  STATOR_TRY(CheckRanges());
  STATOR_TRY(admit(commit));
  // Our copies of partitions share the table's nodes. Without them, Apply can write in place.
  for (ReadWriteSet& use : tables_) {
    use.ranges.clear();
    use.overlays.clear();
  }
  return commit.Apply();
}

}  // namespace stator
