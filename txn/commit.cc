#include "txn/commit.h"

#include <new>

#include "core/invariant.h"
#include "core/try.h"
#include "txn/journal.h"
#include "wal/storage_errors.h"

namespace stator {

Commit::Commit(OperationContext& context, const LatchSet& base_latches) : context_(context) {
  held_.reserve(base_latches.end() - base_latches.begin());
  for (const Latch& latch : base_latches) context_.store_.starvation_guard_.GiveWay(latch);
  for (const Latch& latch : base_latches) {
    STATOR_INVARIANT(!latch.is_index_latch);
    Take(latch);
  }
}

bool Commit::Holds(Latch latch) const {
  for (const Latch& held : held_) {
    if (held.row == latch.row && held.shard == latch.shard) return true;
  }
  return false;
}

const Blob* Commit::Read(const Table& table, KeyView key) const {
  return table.primary().Find(key);
}

const Change& Commit::Stage(Table& table, KeyView key, const Blob* old_item, Item new_item) {
  STATOR_INVARIANT(!prepared_ && Holds(LatchOf(table.primary(), key.partition)));
  return changes_.emplace_back(table.Plan(key, old_item, std::move(new_item)));
}

const Change& Commit::Stage(Table& table, const Lookup& lookup, Item new_item) {
  STATOR_INVARIANT(changes_.empty());
  Stage(table, lookup.key(), lookup.item(), std::move(new_item));
  changes_.front().lookup = &lookup;
  return changes_.front();
}

void Commit::StagePut(Table& table, Item item) {
  const KeyView key = table.KeyOf(item.view());
  Stage(table, key, Read(table, key), std::move(item));
}

void Commit::StageDelete(Table& table, const Blob& stored_item) {
  Stage(table, table.KeyOf(stored_item.view()), &stored_item, {});
}

void Commit::Prepare(LatchSet more) {
  for (const Change& change : changes_) {
    for (const IndexChange& step : change.index_changes) {
      if (step.old_key) more |= LatchOf(*step.index, step.old_key->view().partition);
      if (!step.new_key || (step.old_key && step.old_key->hash == step.new_key->hash)) continue;
      more |= LatchOf(*step.index, step.new_key->view().partition);
    }
  }
  for (const Latch& latch : more) Take(latch);
  if (StoreListener* listener = context_.store_.listener()) listener->OnCommit(*this);
  prepared_ = true;
}

void Commit::TakeLast(const LatchSet& latches) {
  for (const Latch& latch : latches) Take(latch);
}

Status Commit::Apply() {
  if (!prepared_) Prepare();
  STATOR_TRY(context_.store_.CheckIntact());
  if (!context_.reserved_memory_ && !maintenance_time_) {
    STATOR_TRY(context_.memory_limit().CheckRoomFor(changes_));
  }
  if (context_.store_.journal_) STATOR_TRY(Log());
  if (!maintenance_time_ && context_.store_.commit_observer_) [[unlikely]] {
    context_.store_.commit_observer_(changes_);
  }
  try {
    for (Change& change : changes_) change.table->Apply(change);
  } catch (const std::bad_alloc&) {
    AbandonShards();
    return context_.store_.CheckIntact();
  }
  Release();
  return {};
}

Status Commit::Log() {
  if (context_.joint_record_ != nullptr) return context_.joint_record_->AddChanges(changes_);
  STATOR_ASSIGN(const wal::Lsn record, context_.store_.journal_->AppendCommit(changes_));
  if (record == 0) return {};
  for (const Latch& latch : held_) context_.Wrote(record, latch);
  return {};
}

// Even the reserve for nodes has run out (see core/allocator.h), and a tree may be in pieces. Those
// who are waiting for our latches must not walk into it. They will be refused as they finish.
void Commit::AbandonShards() {
  context_.store_.broken_ = true;
  for (const Change& change : changes_) change.table->Abandon(change);
}

void Commit::Release() {
  for (; !held_.empty(); held_.pop_back()) held_.back().row->Unlock(held_.back().shard);
}

// The last step of a write, with no latch held. A read that has seen the write waits here too.
Status OperationContext::AwaitDurable() {
  STATOR_TRY(store_.CheckIntact());
  Status status = store_.journal_->Await(dependency_);
  return status.ok() || wrote_ ? status : errors::kReadWasNotDurable();
}

}  // namespace stator
