// A write that moves its item in three indexes, beside SQLite keeping three indexes of its own.

#include "bench/api/shared_store.h"
#include "bench/api/suites.h"
#include "bench/harness.h"
#include "bench/peers/sqlite.h"

namespace stator::bench {
namespace {

constexpr int kThreeIndexes = 3;

// Each contender counts an index's entries for a group, so that its upkeep can be checked.
class IndexedStator {
 public:
  IndexedStator() { CreateRecordTable(database_, kThreeIndexes); }

  void Put(const Record& record) {
    database_.PutItem({.table_name = kTable, .item = record.WholeItem()}).status().ThrowIfError();
  }
  int64_t Count(std::string_view group) {
    return database_
        .Query({.table_name = kTable,
                .index_name = "by-g2",
                .key_condition_expression = "g2 = :g",
                .expression_attribute_values = {{":g", group}}})
        ->count;
  }

 private:
  Database database_;
};

// No journal, and one transaction for the whole run.
class IndexedSqlite {
 public:
  void Put(const Record& record) {
    sqlite_.Run(put_, {record.key(), record.GroupIn(record.value()), record.value()}, [](auto) {});
  }
  int64_t Count(std::string_view group) {
    int64_t count = 0;
    sqlite_.Run(by_group_, {group}, [&](auto) { ++count; });
    return count;
  }

 private:
  Sqlite sqlite_{":memory:", R"(
      PRAGMA journal_mode = OFF; BEGIN;
      CREATE TABLE items (key BLOB PRIMARY KEY, g0, g1, g2, value) WITHOUT ROWID;
      CREATE INDEX by_g0 ON items (g0);
      CREATE INDEX by_g1 ON items (g1);
      CREATE INDEX by_g2 ON items (g2);)"};
  sqlite3_stmt* put_ = sqlite_.Prepare(
      "INSERT INTO items VALUES (?1, ?2, ?2, ?2, ?3) "
      "ON CONFLICT DO UPDATE SET g0 = ?2, g1 = ?2, g2 = ?2, value = ?3");
  sqlite3_stmt* by_group_ = sqlite_.Prepare("SELECT key FROM items WHERE g2 = ?");
};

template <typename Store>
void WriteWithIndexes(benchmark::State& state) {
  static Store store;
  static std::vector<uint32_t> groups;
  static Random random(1);
  Record record(kItemsPerPartition, kThreeIndexes);
  if (groups.empty()) {
    groups.resize(kSharedItems);
    for (const uint32_t n : Shuffled(kSharedItems)) {
      store.Put(record.Set(n, groups[n] = n % kGroups));
    }
  }
  while (state.KeepRunning()) {
    const uint32_t number = random.Below(kSharedItems);
    store.Put(record.Set(number, groups[number] = random.Below(kGroups)));
  }
  const std::string_view group = record.GroupIn(record.Set(0, groups[0]).value());
  Require(store.Count(group) == std::count(groups.begin(), groups.end(), groups[0]), "an index");
}

}  // namespace

void RegisterIndexedWrites() {
  Register("write, 3 GSIs", "Stator", WriteWithIndexes<IndexedStator>);
  Register("write, 3 GSIs", "SQLite", WriteWithIndexes<IndexedSqlite>);
}

}  // namespace stator::bench
