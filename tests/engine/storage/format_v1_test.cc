// tests/fixtures/format_v1 is a data folder in format version 1, which every later build must
// open. If this test fails, mend the code: users' folders cannot be written again, so nor may this.
//
// It has every kind of frame, step, value and hidden table. To see them:
//
//   stator wal --checkpoint --full tests/fixtures/format_v1

#include <filesystem>

#include "engine/storage/data_folder.h"
#include "tests/engine/fixture.h"
#include "tests/wal/scratch_folder.h"

namespace stator {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

// The parameter says whether to take the data through a new checkpoint first.
class FormatV1Test : public EngineTest, public testing::WithParamInterface<bool> {
 protected:
  FormatV1Test() {
    std::filesystem::copy(STATOR_SOURCE_DIR "/tests/fixtures/format_v1", scratch_.path(),
                          std::filesystem::copy_options::recursive);
    clock->Advance(std::chrono::minutes(2));  // The time of its last write.
    if (GetParam()) Database(options_).Checkpoint().ThrowIfError();
    db = Database(options_);
  }
  ~FormatV1Test() override { db = Database(); }

  const Item every_type_ = {
      {"pk", "a"},
      {"sk", 1},
      {"placed", "2026-01-01"},
      {"colour", "red"},
      {"binary", Value::Binary("\xFF\x01")},
      {"flag", true},
      {"nothing", Value::Null()},
      {"list", Value::List({0, "é", Value::Map({{"price", Value::Number("-1234.5")}})})},
      {"strings", Value::StringSet({"x", "y"})},
      {"numbers", Value::NumberSet({"1e-130", "1234.5"})},
      {"binaries", Value::BinarySet({"\x80"})}};
  const Item expired_ = {{"pk", "b"}, {"sk", 1}, {"expires", 1'767'225'660}};
  const Item expiring_ = {{"pk", "c"}, {"sk", 1}, {"expires", 1'767'229'200}};

  ScratchFolder scratch_;
  const Options options_{.clock = clock, .data_dir = scratch_.path()};
};

INSTANTIATE_TEST_SUITE_P(AsItIsAndRewritten, FormatV1Test, testing::Bool());

TEST_P(FormatV1Test, HasItsItemsAndIndexes) {
  EXPECT_THAT(db.ListTables()->table_names, ElementsAre("orders", "restored"));
  EXPECT_THAT(ReadAll({.table_name = "orders"}), UnorderedElementsAre(every_type_, expiring_));
  EXPECT_THAT(ReadAll({.table_name = "orders", .index_name = "by_date"}),
              ElementsAre(Item{{"pk", "a"}, {"sk", 1}, {"placed", "2026-01-01"}}));
  EXPECT_THAT(
      ReadAll({.table_name = "orders", .index_name = "by_colour"}),
      ElementsAre(Item{{"pk", "a"}, {"sk", 1}, {"placed", "2026-01-01"}, {"colour", "red"}}));
}

TEST_P(FormatV1Test, HasItsSettings) {
  const TableDescription orders = db.DescribeTable({"orders"}).value();
  EXPECT_EQ(orders.creation_date_time, kStart);
  EXPECT_EQ(orders.table_status, TableStatus::kActive);
  EXPECT_EQ(orders.provisioned_throughput.write_capacity_units, 7);
  EXPECT_EQ(orders.global_secondary_indexes.at(0).provisioned_throughput.write_capacity_units, 2);
  EXPECT_EQ(orders.warm_throughput.value().read_units_per_second, 13'000);
  EXPECT_EQ(orders.table_class_summary.value().table_class, TableClass::kStandardInfrequentAccess);
  EXPECT_EQ(orders.sse_description.value().sse_type, SseType::kKms);
  EXPECT_TRUE(orders.deletion_protection_enabled);
  EXPECT_EQ(db.ListTagsOfResource({orders.table_arn})->tags.at(0).value, "kites");
}

TEST_P(FormatV1Test, ItsItemsGoOnExpiring) {
  clock->Advance(std::chrono::hours(1));
  EXPECT_THAT(ReadAll({.table_name = "orders"}), ElementsAre(every_type_));
}

TEST_P(FormatV1Test, ItsStreamGoesOnWhereItStopped) {
  Write("orders", {{"pk", "d"}, {"sk", 1}});
  const std::string arn = db.ListStreams()->streams.at(0).stream_arn;
  const std::string shard = db.DescribeStream({arn})->shards.at(0).shard_id;
  const std::string start = db.GetShardIterator({arn, shard})->shard_iterator;
  const std::vector<StreamEvent> events = db.GetRecords({start})->records;

  ASSERT_EQ(events.size(), 8);
  EXPECT_EQ(events[0].event_name, OperationType::kInsert);
  EXPECT_EQ(events[0].dynamodb.new_image, every_type_);
  EXPECT_EQ(events[0].dynamodb.approximate_creation_date_time, kStart);
  EXPECT_EQ(events[4].event_name, OperationType::kRemove);
  EXPECT_EQ(events[4].dynamodb.old_image, expired_);
  EXPECT_TRUE(events[4].user_identity.has_value());
  EXPECT_GT(events[7].dynamodb.sequence_number, events[6].dynamodb.sequence_number);
}

TEST_P(FormatV1Test, ItsBackupCanBeRestored) {
  const BackupSummary backup = db.ListBackups()->backup_summaries.at(0);
  EXPECT_EQ(backup.backup_name, "new-year");
  EXPECT_EQ(backup.table_name, "orders");
  ASSERT_THAT(db.RestoreTableFromBackup({"again", backup.backup_arn}), Succeeds());
  for (const char* table : {"restored", "again"}) {
    EXPECT_THAT(ReadAll({.table_name = table}),
                UnorderedElementsAre(every_type_, expired_, Item{{"pk", "a"}, {"sk", 2}},
                                     Item{{"pk", "c"}, {"sk", 1}}));
  }
}

TEST_P(FormatV1Test, ItsTokensAreStillTaken) {
  for (const char* token : {"in-checkpoint", "in-log"}) {
    const Put other_write{.table_name = "orders", .item = {{"pk", "z"}, {"sk", 1}}};
    EXPECT_THAT(db.TransactWriteItems({{other_write}, token}),
                FailsWith(ErrorCode::kIdempotentParameterMismatch, ""));
  }
}

TEST_P(FormatV1Test, HasANamedDatabaseThatWasReset) {
  ASSERT_THAT(*ListNamedDatabases(options_), ElementsAre("other"));
  db = OpenNamedDatabase(options_, "other").value();
  EXPECT_THAT(db.ListTables()->table_names, ElementsAre("after_reset"));
  EXPECT_THAT(ReadAll({.table_name = "after_reset"}),
              ElementsAre(Item{{"pk", Value::Binary("\x01")}}));
}

// Release 0.1.0 wrote this one: a table of 20 KB with a stream and a time to live, three backups
// that its checkpoint holds whole, and a database with a capital in its name.
TEST(FormatV1Backups, ComeBackAsTheyWereAndAreStoredOnceFromThenOn) {
  const ScratchFolder scratch;
  std::filesystem::copy(STATOR_SOURCE_DIR "/tests/fixtures/format_v1_backups", scratch.path(),
                        std::filesystem::copy_options::recursive);
  const auto clock = std::make_shared<ManualClock>(Timestamp(std::chrono::seconds(1'798'680'000)));
  const Options options{.clock = clock, .data_dir = scratch.path()};
  {
    Database db(options);
    ASSERT_THAT(db.PutItem({"notes", {{"pk", "added"}}}), Succeeds());
    ASSERT_THAT(db.Checkpoint(), Succeeds());
  }
  EXPECT_LT(std::filesystem::file_size(scratch.path() + "/00000000000000000030.checkpoint"),
            35'000);

  Database db(options);
  EXPECT_EQ(db.Scan({"notes"})->items.size(), 21);
  EXPECT_EQ(db.ListStreams()->streams.size(), 1);
  EXPECT_EQ(db.DescribeTimeToLive({"notes"})->attribute_name, "expires");
  int version = 0;
  for (const BackupSummary& backup : db.ListBackups().value().backup_summaries) {
    ASSERT_THAT(db.RestoreTableFromBackup({backup.backup_name, backup.backup_arn}), Succeeds());
    EXPECT_EQ(db.Scan({backup.backup_name})->items.size(), 20);
    EXPECT_EQ(db.GetItem({backup.backup_name, {{"pk", "0"}}})->item.value()["version"],
              Value(++version).view());
  }
  EXPECT_EQ(version, 3);
  EXPECT_THAT(OpenNamedDatabase(options, "shop")->ListTables()->table_names, ElementsAre());
  EXPECT_EQ(OpenNamedDatabase(options, "Shop")->Scan({"notes"})->items.size(), 1);
}

}  // namespace
}  // namespace stator
