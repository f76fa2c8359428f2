#include "engine/storage/bulk_load.h"

#include <mutex>
#include <utility>

#include "core/try.h"
#include "engine/ops/engine.h"
#include "engine/ops/items/item_write.h"
#include "engine/ops/table_lookup.h"
#include "engine/storage/data_folder.h"
#include "engine/storage/folder_contents.h"
#include "txn/commit.h"
#include "txn/journal.h"
#include "txn/schema_change.h"

namespace stator {
namespace {

std::unique_lock<std::mutex> PauseCheckpoints(Store& store) {
  if (store.journal() == nullptr) return {};
  return store.journal()->checkpointer().Pause();
}

}  // namespace

// What keeps everyone else out of the database.
struct BulkLoad::Hold {
  explicit Hold(Store& store) : no_checkpoints(PauseCheckpoints(store)), alone(store) {}

  std::unique_lock<std::mutex> no_checkpoints;
  SchemaChange alone;
};

BulkLoad::BulkLoad(Database& database)
    : hold_(std::make_unique<Hold>(*Engine::Of(database).store)),
      draft_(DatabaseHolding(hold_->alone.tables(), Engine::Of(database).options)) {}

BulkLoad::~BulkLoad() = default;

Status BulkLoad::Check(Database& database, std::string_view table, const Item& item) {
  ItemWrite write;
  write.kind = WriteKind::kPut;
  write.table_name = table;
  write.item = &item;
  STATOR_TRY(CheckWrite(write));
  OperationContext context(*Engine::Of(database).store);
  return Bind(context, write);
}

Result<BulkLoad::Earlier> BulkLoad::Put(std::string_view table, const Item& item, bool overwrite) {
  OperationContext context(*Engine::Of(draft_).store);
  const Caller caller{Engine::Of(draft_).options};
  context.set_caller(&caller);
  Table& target = *FindUserTable(context, table);
  const KeyView key = target.KeyOf(item.view());
  Commit commit(context, context.LatchesToWrite(target, key));

  Earlier earlier;
  const Blob* old_item = commit.Read(target, key);
  if (old_item != nullptr) {
    // A blob never changes, so its address tells whether the load has replaced it.
    const Table* original = hold_->alone.FindTable(target.name());
    earlier = {old_item->Share(), original == nullptr || original->primary().Find(key) != old_item};
    if (earlier.is_from_load || (!overwrite && earlier.item != item)) return earlier;
  }
  commit.Stage(target, key, old_item, item);
  STATOR_TRY(commit.Apply());
  return earlier;
}

Status BulkLoad::Finish() {
  Catalog tables = SchemaChange(*Engine::Of(draft_).store).tables();
  if (Journal* journal = hold_->alone.store().journal())
    STATOR_TRY(journal->checkpointer().WriteInstead(tables));
  hold_->alone.ReplaceTables(std::move(tables));
  return {};
}

}  // namespace stator
