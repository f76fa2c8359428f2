#include "txn/store.h"

#include "core/error_text.h"
#include "txn/journal.h"
#include "txn/schema_change.h"

namespace stator {

Store::Store(Geometry geometry) : Store(geometry, BuiltInTables(geometry)) {}

Store::Store(Geometry geometry, Catalog tables) : geometry_(geometry), tables_(std::move(tables)) {}

Store::~Store() {
  if (listener_) listener_->Stop();
  if (journal_) journal_->Close();
}

Snapshot Store::TakeSnapshot() {
  Snapshot snapshot;
  const auto copy_roots = [&] {
    SchemaChange exclusive(*this);
    snapshot = exclusive.TakeSnapshot();
    return exclusive.Finish();
  };
  // A snapshot shows only what is durable, like any reply. If the wait for that fails, the store
  // has gone back to what the disk holds, and that is what there is to copy.
  if (!copy_roots().ok()) static_cast<void>(copy_roots());
  return snapshot;
}

std::unique_ptr<Store> Store::Fork() {
  auto fork = std::make_unique<Store>(geometry_, TakeSnapshot().Release());
  fork->broken_ = broken_.load();
  return fork;
}

Latches::Contention Store::latch_contention() {
  Latches::Contention sum = catalog_latch_.contention(0);
  const OperationContext context(*this);
  for (const auto& [name, table] : context.tables()) {
    for (const Index& index : table.all_indexes()) {
      for (const Latch& latch : LatchSet::AllOf(index)) {
        const auto [waits, waited] = latch.row->contention(latch.shard);
        sum.waits += waits;
        sum.waited += waited;
      }
    }
  }
  return sum;
}

Status Store::Broken() {
  constexpr errors::ErrorText kBroken{
      ErrorCode::kInternalServerError,
      "Memory ran out in the middle of a write, so this database refuses every request. One with a "
      "data folder is whole when it is opened again. Lower max_memory, or give the process more"};
  return kBroken();
}

}  // namespace stator
