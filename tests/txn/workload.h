#pragma once

#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "core/try.h"
#include "engine/storage/stored_definition.h"
#include "index/check.h"
#include "tests/index/sample_tables.h"
#include "tests/matchers.h"
#include "tests/txn/run_operation.h"
#include "tests/wal/simulated_folder.h"
#include "txn/commit.h"
#include "txn/journal.h"
#include "txn/schema_change.h"

namespace stator {

// Puts the items in one commit. An item of only two attributes, its key, is deleted instead.
inline Status CommitItems(OperationContext& context, const std::string& name,
                          const std::vector<Item>& items) {
  Table& table = *context.FindTable(name);
  LatchSet latches;
  for (const Item& item : items) latches |= context.LatchesToWrite(table, table.KeyOf(item.view()));
  Commit commit(context, latches);
  for (const Item& item : items) {
    const KeyView key = table.KeyOf(item.view());
    commit.Stage(table, key, commit.Read(table, key),
                 item.view().AsMap().size() == 2 ? Item() : item);
  }
  return commit.Apply();
}

inline Status CommitItems(Store& store, const std::string& name, const std::vector<Item>& items) {
  return RunOperation(store,
                      [&](OperationContext& context) { return CommitItems(context, name, items); });
}

inline Status DefineTable(Store& store, const TableDefinition& definition) {
  return RunSchemaChange(store, [&](SchemaChange& change) {
    change.CreateTable(definition);
    return Status();
  });
}

// All that the tables hold, as bytes to compare. The structure checker must pass.
inline std::string StateOf(Store& store) {
  std::string state;
  const OperationContext context(store);
  for (const auto& [name, table] : context.tables()) {
    EXPECT_THAT(CheckTable(table), Succeeds());
    state += Payload(PackDefinition(table.definition()).view());
    table.primary().ScanAll([&](const Blob& item) {
      state += item.attributes();
      return true;
    });
  }
  return state;
}

// Makes one random commit or schema change. Stores in the same state get the same from one seed.
class RandomOperation {
 public:
  explicit RandomOperation(uint64_t seed) : dice_(seed) {}

  Status RunOn(Store& store) {
    const std::string name = PickName();
    const bool exists = OperationContext(store).FindTable(name) != nullptr;
    if (exists) ContinueBackfill(store, name);
    if (exists && !dice_.OneIn(8)) return CommitItems(store, name, PickItems());
    return RunSchemaChange(store, [&](SchemaChange& change) {
      if (exists) {
        Alter(change, *change.FindTable(name));
        return Status();
      }
      // Three things in one record: the table, its first items, and an idempotency token.
      change.CreateTable(IndexedTable(name));
      STATOR_TRY(CommitItems(change, name, PickItems()));
      return CommitItems(change, std::string(kTokenTable), {{{kTokenAttribute, name}}});
    });
  }

 private:
  // One item at a time, so that most crashes find it half done.
  static void ContinueBackfill(Store& store, const std::string& name) {
    OperationContext context(store);
    Table& table = *context.FindTable(name);
    if (const Index* index = table.building_index()) context.Backfill(table, *index, 1);
  }

  std::string PickName() { return dice_.OneIn(10) ? "$backup" : dice_.OneIn(2) ? "a" : "b"; }

  std::vector<Item> PickItems() {
    std::vector<Item> items;
    for (uint64_t sk = dice_.Below(8); sk < 8; sk += 1 + dice_.Below(4)) {
      std::vector<Attribute> attributes = {{"pk", std::to_string(dice_.Below(3))},
                                           {"sk", std::to_string(sk)}};
      if (!dice_.OneIn(4)) {
        attributes.emplace_back("rank", dice_.Below(100));
        attributes.emplace_back(dice_.OneIn(2) ? "colour" : "note", std::to_string(dice_.Roll()));
      }
      items.emplace_back(attributes);
    }
    return items;
  }

  void Alter(SchemaChange& change, Table& table) {
    TableDefinition definition = IndexedTable(table.name());
    definition.description.global_secondary_indexes.resize(dice_.Below(4));
    if (dice_.OneIn(2)) definition.ttl_attribute = "rank";

    if (const std::string other = PickName(); change.FindTable(other) == nullptr) {
      definition.description.table_name = other;
      change.CopyTable(table, definition);
    } else if (dice_.OneIn(2)) {
      change.Redefine(table, definition);
    } else if (dice_.OneIn(4)) {
      change.Reset();
    } else {
      change.DropTable(table);
    }
  }

  wal::Dice dice_;
};

}  // namespace stator
