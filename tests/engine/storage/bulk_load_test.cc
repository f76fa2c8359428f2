#include "engine/storage/bulk_load.h"

#include <future>

#include "core/try.h"
#include "engine/sim/simulation.h"
#include "tests/engine/fixture.h"
#include "tests/txn/workload.h"

namespace stator {
namespace {

class BulkLoadTest : public EngineTest {
 protected:
  static Database OpenOn(const std::shared_ptr<wal::SimulatedFolder>& folder) {
    auto store =
        Journal::OpenStore(folder, kDefinitionCodec, {.automatic_checkpoints = false}).value();
    return AssembleDatabase({}, std::move(store));
  }

  static Status LoadTwoTables(Database& database) {
    BulkLoad load(database);
    STATOR_TRY(load.draft().CreateTable(HashTable("new")).status());
    STATOR_TRY(load.Put("old", {{"pk", "a"}}, false).status());
    STATOR_TRY(load.Put("new", {{"pk", "b"}}, false).status());
    return load.Finish();
  }

  static int64_t ItemsIn(Database& database) {
    int64_t count = 0;
    for (const std::string& name : database.ListTables().value().table_names) {
      count += database.Scan({.table_name = name})->count;
    }
    return count;
  }
};

TEST_F(BulkLoadTest, APowerCutAtAnyStepLeavesAllOrNothing) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const auto folder = std::make_shared<wal::SimulatedFolder>(seed);
    Database database = OpenOn(folder);
    ASSERT_THAT(database.CreateTable(HashTable("old")), Succeeds());
    std::vector<int64_t> counts;
    const auto cut_power = [&] {
      Database recovered = OpenOn(folder->AfterPowerCut());
      counts.push_back(ItemsIn(recovered));
    };
    folder->before_step = [&](wal::SimulatedFolder::Step) { return cut_power(), true; };
    ASSERT_THAT(LoadTwoTables(database), Succeeds());
    folder->before_step = nullptr;
    cut_power();
    EXPECT_THAT(counts, testing::Each(testing::AnyOf(0, 2)));
    EXPECT_EQ(counts.front(), 0);
    EXPECT_EQ(counts.back(), 2);

    ASSERT_THAT(database.PutItem({"new", {{"pk", "later"}}}), Succeeds());
    cut_power();
    EXPECT_EQ(counts.back(), 3);
  }
}

TEST_F(BulkLoadTest, AnAbandonedLoadChangesNothing) {
  Database database;
  ASSERT_THAT(database.CreateTable(HashTable("old")), Succeeds());
  ASSERT_THAT(BulkLoad(database).Put("old", {{"pk", "a"}}, false), Succeeds());
  EXPECT_EQ(ItemsIn(database), 0);
}

TEST_F(BulkLoadTest, AWriteDuringALoadIsNotLost) {
  Database database;
  ASSERT_THAT(database.CreateTable(HashTable("old")), Succeeds());
  std::future<bool> written;
  {
    BulkLoad load(database);
    written = std::async(std::launch::async, [&] {
      return database.PutItem({"old", {{"pk", "other"}}}).ok();
    });
    ASSERT_THAT(load.Put("old", {{"pk", "a"}}, false), Succeeds());
    ASSERT_THAT(load.Finish(), Succeeds());
  }
  EXPECT_TRUE(written.get());
  EXPECT_EQ(ItemsIn(database), 2);
}

TEST_F(BulkLoadTest, LoadedItemsExpire) {
  Database database;
  const int64_t now = database.FreezeClock().time_since_epoch() / std::chrono::seconds(1);
  ASSERT_THAT(database.CreateTable(HashTable("old")), Succeeds());
  {
    BulkLoad load(database);
    ASSERT_THAT(load.draft().UpdateTimeToLive({"old", {true, "until"}}), Succeeds());
    ASSERT_THAT(load.Put("old", {{"pk", "a"}, {"until", now + 60}}, false), Succeeds());
    ASSERT_THAT(load.Finish(), Succeeds());
  }
  EXPECT_EQ(ItemsIn(database), 1);
  ASSERT_THAT(database.AdvanceClock(Seconds(61)), Succeeds());
  EXPECT_EQ(ItemsIn(database), 0);
}

}  // namespace
}  // namespace stator
