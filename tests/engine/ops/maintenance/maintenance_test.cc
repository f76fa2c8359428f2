#include "engine/ops/maintenance/maintenance.h"

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "engine/sim/simulation.h"
#include "engine/storage/hidden_tables.h"
#include "engine/storage/stored_definition.h"
#include "index/check.h"
#include "tests/engine/ops/tables/table_fixture.h"
#include "tests/wal/simulated_folder.h"
#include "txn/commit.h"
#include "txn/journal.h"
#include "txn/schema_change.h"

namespace stator {
namespace {

class MaintenanceTest : public TableTest {
 protected:
  static constexpr int kItems = 120;
  static constexpr std::chrono::seconds kLife{100};

  static Store& StoreOf(Database& database) { return *Engine::Of(database).store; }

  // Makes "large" a table that is large for the pace, and "other" one to stand by.
  void Start(bool use_thread) {
    Maintenance::Of(StoreOf(db))
        .set_pace({.batch_items = 2,
                   .first_items = 2,
                   .small_table_items = 10,
                   .use_thread = use_thread});
    Create(HashTable("other"));
    Create(Streamed(HashTable("large")));
    for (int i = 0; i < kItems; ++i) Write("large", Numbered(i, "old"));
  }

  static Item Numbered(int number, const std::string& colour) {
    return {{"pk", std::to_string(number)}, {"colour", colour}, {"expires", After(kLife)}};
  }

  Status AddIndex(const std::string& attribute) {
    return db.UpdateTable({"large", {{attribute}}, {IndexOn(attribute)}}).status();
  }

  static Result<Page> ScanIndex(Database& database) {
    return database.Scan({.table_name = "large", .index_name = "by-colour"});
  }

  static int64_t CountOnceFilled(Database& database) {
    for (;; std::this_thread::yield()) {
      const Result<Page> page = ScanIndex(database);
      if (page.ok()) return page->count;
      if (!page.error().message.starts_with("Cannot read from backfilling"))
        page.status().ThrowIfError();
    }
  }

  // Without catching the table up.
  int64_t StoredItems(const std::string& table) {
    return OperationContext(StoreOf(db)).FindTable(table)->primary().totals().items;
  }
  std::string StreamTable() {
    return "$stream/large/" + Describe("large").latest_stream_label.value();
  }

  static void ExpectSound(Database& database) {
    const Snapshot snapshot = StoreOf(database).TakeSnapshot();
    for (const auto& [name, table] : snapshot.tables()) EXPECT_THAT(CheckTable(table), Succeeds());
  }

  // Whether the catalog latch can be had while `read` is half way through the expiry of "large".
  // That is up to the scheduler, so it is tried on one fork after another.
  bool LetsASchemaChangeIn(const std::function<void(Database&)>& read) {
    constexpr int kMostAttempts = 5000;
    bool came_between = false;
    for (int attempt = 0; attempt < kMostAttempts && !came_between; ++attempt) {
      Database fork = db.Fork();
      std::atomic<bool> done = false;
      std::thread reader([&] {
        read(fork);
        done = true;
      });
      for (; !done; std::this_thread::yield()) {
        SchemaChange change(StoreOf(fork));
        const int64_t left = change.FindTableAsItIs("large")->primary().totals().items;
        came_between |= left > 0 && left < kItems / 2;
      }
      reader.join();
    }
    return came_between;
  }

  Database OpenOn(std::shared_ptr<wal::Folder> folder) {
    return AssembleDatabase(
        {.clock = clock},
        Journal::OpenStore(
            std::move(folder), kDefinitionCodec,
            {.vet = CheckHiddenTables, .automatic_checkpoints = false, .geometry = {.shards = 3}})
            .value());
  }
};

TEST_F(MaintenanceTest, AnIndexThatIsBackfillingSaysSoTakesWritesAndRefusesReads) {
  Start(/*use_thread=*/false);
  ASSERT_THAT(AddIndex("colour"), Succeeds());
  const GlobalSecondaryIndexDescription index = Describe("large").global_secondary_indexes.at(0);
  EXPECT_EQ(index.index_status, TableStatus::kCreating);
  EXPECT_EQ(index.backfilling, true);
  const std::string refusal = "Cannot read from backfilling global secondary index: by-colour";
  EXPECT_THAT(ScanIndex(db), IsRefused(refusal));
  EXPECT_THAT(db.ExecuteStatement({R"(SELECT * FROM large."by-colour")"}), IsRefused(refusal));
  EXPECT_EQ(AddIndex("size").error().code, ErrorCode::kLimitExceeded);

  for (int i = 0; i < 10; ++i) {
    Write("large", Numbered(i, "new"));
    ASSERT_THAT(db.DeleteItem({"large", {{"pk", std::to_string(10 + i)}}}), Succeeds());
    ExpectSound(db);
  }
  ASSERT_THAT(ScanIndex(db), IsRefused(refusal));
  EXPECT_EQ(CountOnceFilled(db), kItems - 10);
  EXPECT_EQ(Describe("large").global_secondary_indexes.at(0).index_status, TableStatus::kActive);
  EXPECT_EQ(Describe("large").global_secondary_indexes.at(0).backfilling, std::nullopt);
  ExpectSound(db);
}

TEST_F(MaintenanceTest, AForkAndARestoreFromHalfWayFinishTheBackfillThemselves) {
  Start(/*use_thread=*/false);
  ASSERT_THAT(AddIndex("colour"), Succeeds());
  for (int i = 0; i < 20; ++i) Read("other", {{"pk", "a"}});
  const std::string backup = db.CreateBackup({"large", "half-way"})->backup_arn;
  Database fork = db.Fork();
  ASSERT_FALSE(ScanIndex(fork).ok());
  ASSERT_THAT(db.DeleteTable({"large"}), Succeeds());
  EXPECT_EQ(CountOnceFilled(fork), kItems);
  ASSERT_THAT(db.RestoreTableFromBackup({"large", backup}), Succeeds());
  EXPECT_EQ(CountOnceFilled(db), kItems);
  ExpectSound(fork);
  ExpectSound(db);
}

TEST_F(MaintenanceTest, ATestSizedTablesIndexIsActiveByTheNextCall) {
  Create(HashTable("large"));
  for (int i = 0; i < 2000; ++i) Write("large", Numbered(i, "old"));
  ASSERT_THAT(db.SetReadLag(std::chrono::seconds(1)), Succeeds());
  ASSERT_THAT(AddIndex("colour"), Succeeds());
  EXPECT_EQ(ScanIndex(db)->count, 2000);
}

TEST_F(MaintenanceTest, ALargeBackfillNeedsNoFurtherCall) {
  Start(/*use_thread=*/true);
  ASSERT_THAT(AddIndex("colour"), Succeeds());
  while (OperationContext(StoreOf(db)).FindTable("large")->building_index() != nullptr) {
    std::this_thread::yield();
  }
  EXPECT_EQ(ScanIndex(db)->count, kItems);
}

TEST_F(MaintenanceTest, ABystanderDoesOneBatchOfAMassExpiryAndTheTablesReaderSeesNoItem) {
  Start(/*use_thread=*/false);
  ExpireBy("large", "expires");
  ASSERT_THAT(db.AdvanceClock(std::chrono::seconds(1)), Succeeds());
  const std::string stream = StreamArn("large");
  ASSERT_THAT(db.AdvanceClock(kLife), Succeeds());
  Read("other", {{"pk", "a"}});
  EXPECT_EQ(StoredItems("large"), kItems - 2);
  EXPECT_EQ(db.Fork().Scan({"large"})->count, 0);
  EXPECT_EQ(AllRecords(stream).size(), 2 * kItems);
}

TEST_F(MaintenanceTest, NoWayOfNamingATableHoldsTheCatalogLatchThroughItsExpiry) {
  Start(/*use_thread=*/false);
  ExpireBy("large", "expires");
  const Item key = {{"pk", "0"}};
  const std::string arn = Describe("large").table_arn;
  EXPECT_TRUE(LetsASchemaChangeIn([&](Database& fork) {
    fork.AdvanceClock(kLife).value();
    EXPECT_FALSE(fork.GetItem({arn, key})->item);
  }));
  EXPECT_TRUE(LetsASchemaChangeIn([&](Database& fork) {
    fork.AdvanceClock(kLife).value();
    EXPECT_THAT(fork.SetExpiryLag(kLife), Succeeds());
  }));
  for (const bool has_used_it : {false, true}) {
    EXPECT_TRUE(LetsASchemaChangeIn([&](Database& fork) {
      Transaction transaction = fork.Begin();
      transaction.GetItem({"other", key}).value();
      if (has_used_it) transaction.GetItem({"large", key}).value();
      fork.AdvanceClock(kLife).value();
      EXPECT_THAT(transaction.GetItem({has_used_it ? "other" : "large", key}), Succeeds());
    }));
  }
}

TEST_F(MaintenanceTest, UnderAReadLagAWriteWaitsOnlyForItsOwnTablesExpiry) {
  Start(/*use_thread=*/false);
  ExpireBy("large", "expires");
  ASSERT_THAT(db.SetReadLag(std::chrono::seconds(1)), Succeeds());
  Transaction open = db.Begin();
  ASSERT_THAT(open.PutItem({"large", {{"pk", "by a transaction"}}}), Succeeds());
  Database fork = db.Fork();
  ASSERT_THAT(db.AdvanceClock(kLife), Succeeds());
  Write("other", {{"pk", "a"}});
  ASSERT_THAT(db.RunTransaction([](Transaction& each) {
    return each.PutItem({"other", {{"pk", "b"}}}).status();
  }),
              Succeeds());
  EXPECT_GT(StoredItems("large"), kItems / 2);
  EXPECT_EQ(db.Scan({"other"})->count, 0);

  // A stale read sees neither the write nor the items that had expired before it.
  ASSERT_THAT(open.Commit(), Succeeds());
  EXPECT_EQ(db.Scan({"large"})->count, 0);
  ASSERT_THAT(fork.AdvanceClock(kLife), Succeeds());
  ASSERT_THAT(fork.PutItem({"large", {{"pk", "by a call"}}}), Succeeds());
  EXPECT_EQ(fork.Scan({"large"})->count, 0);
  EXPECT_EQ(fork.Scan({.table_name = "large", .consistent_read = true})->count, 1);
}

TEST_F(MaintenanceTest, ABystanderDoesOneBatchOfATrim) {
  Start(/*use_thread=*/false);
  const std::string records = StreamTable();
  clock->Advance(std::chrono::hours(24));
  Read("other", {{"pk", "a"}});
  EXPECT_EQ(StoredItems(records), kItems - 1);  // Two have gone, and left a stub.
  EXPECT_TRUE(AllRecords(StreamArn("large")).empty());
}

TEST_F(MaintenanceTest, FullMemoryStopsNeitherTrimNorExpiry) {
  Start(/*use_thread=*/false);
  Create(Streamed(HashTable("a-single-record")));
  Write("a-single-record", {{"pk", "a"}});
  ExpireBy("large", "expires");
  StoreOf(db).set_max_memory(1);
  clock->Advance(std::chrono::hours(24));
  EXPECT_EQ(Describe("large").item_count, 0);
  EXPECT_TRUE(AllRecords(StreamArn("a-single-record")).empty());
}

// The test would never end if one of these calls needed a latch that it holds.
TEST_F(MaintenanceTest, AWriterKeepsOutNeitherOtherTablesNorTheOtherShardsOfItsOwn) {
  Start(/*use_thread=*/false);
  ExpireBy("large", "expires");
  OperationContext context(StoreOf(db));
  const Index& items = context.FindTable("large")->primary();
  const int shard = items.ShardOf(items.Hashed("0").hash);
  ASSERT_NE(shard, items.ShardOf(items.Hashed("1").hash));
  ASSERT_THAT(db.AdvanceClock(std::chrono::seconds(1)), Succeeds());
  std::thread([&] { Describe("large"); }).join();

  const Commit writer(context, LatchOf(items, shard));
  std::thread([&] {
    Write("other", Numbered(0, "new"));
    Write("large", Numbered(1, "new"));
  }).join();
  EXPECT_EQ(StoredItems("other"), 1);
}

TEST_F(MaintenanceTest, WritersForksAndReadersRaceBackfillExpiryAndTrim) {
  Start(/*use_thread=*/true);
  std::atomic<bool> done = false;
  std::vector<std::jthread> threads;
  threads.reserve(2);
  for (int writer = 0; writer < 2; ++writer) {
    threads.emplace_back([&, writer] {
      for (int i = 0; i < 50 || (!done && i < 2000); ++i) {
        const std::string key = "kept" + std::to_string(writer * 50 + i % 50);
        Write("large", {{"pk", key}, {"colour", std::to_string(i)}});
        Write("other", {{"pk", key}});
      }
    });
  }
  threads.emplace_back([&] {
    for (int i = 0; i < 20 && !done; ++i) ExpectSound(db);
  });
  EXPECT_THAT(AddIndex("colour"), Succeeds());
  ExpireBy("large", "expires");
  Database fork = db.Fork();
  EXPECT_THAT(db.AdvanceClock(kLife), Succeeds());
  for (int i = 0; i < kItems; ++i) EXPECT_FALSE(Read("large", {{"pk", std::to_string(i)}}));
  EXPECT_THAT(db.AdvanceClock(std::chrono::hours(24)), Succeeds());
  for (const StreamEvent& event : AllRecords(StreamArn("large"))) {
    EXPECT_NE(event.event_name, OperationType::kRemove);
  }
  done = true;
  threads.clear();
  EXPECT_EQ(CountOnceFilled(db), 100);
  EXPECT_GE(CountOnceFilled(fork), kItems);
  ExpectSound(db);
  ExpectSound(fork);
}

TEST_F(MaintenanceTest, AfterACrashAtAnyStepEachItemExpiresOnceAndTheIndexIsWhole) {
  const auto folder = std::make_shared<wal::SimulatedFolder>(1);
  db = OpenOn(folder);
  Start(/*use_thread=*/false);
  Write("large", {{"pk", "kept"}, {"colour", "old"}});
  ExpireBy("large", "expires");
  ASSERT_THAT(AddIndex("colour"), Succeeds());
  std::vector<std::shared_ptr<wal::Folder>> wrecks;
  folder->before_step = [&](wal::SimulatedFolder::Step /*step*/) {
    wrecks.push_back(folder->AfterPowerCut());
    return true;
  };
  clock->Advance(kLife);
  for (int i = 0; StoredItems("large") > 1; ++i) {
    Read("other", {{"pk", "a"}});
    if (i % 16 == 0) Write("other", {{"pk", std::to_string(i)}});
    if (i == 100) {
      ASSERT_THAT(db.Checkpoint(), Succeeds());
    }
  }
  folder->before_step = [](wal::SimulatedFolder::Step /*step*/) { return true; };

  std::set<int64_t> left_at_crash;
  for (const std::shared_ptr<wal::Folder>& wreck : wrecks) {
    db = OpenOn(wreck);
    left_at_crash.insert(StoredItems("large"));
    EXPECT_EQ(ScanIndex(db)->count, 1);
    EXPECT_EQ(AllRecords(StreamArn("large")).size(), 2 * kItems + 1);
  }
  EXPECT_GT(left_at_crash.size(), 2);
}

}  // namespace
}  // namespace stator
