#include "engine/storage/data_folder.h"

#include <absl/strings/ascii.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <semaphore>
#include <set>
#include <thread>

#include "engine/ops/engine.h"
#include "tests/engine/fixture.h"
#include "tests/wal/scratch_folder.h"
#include "txn/schema_change.h"

namespace stator {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class DataFolderTest : public EngineTest {
 protected:
  DataFolderTest() { Reopen(); }
  ~DataFolderTest() override { db = Database(); }

  void Reopen() {
    db = Database();
    db = Database::Open(options_).value();
  }

  static std::vector<std::string> TablesOf(Database& database) {
    return database.ListTables()->table_names;
  }

  ScratchFolder scratch_;
  std::vector<std::string> notices_;
  Options options_{.clock = clock,
                   .data_dir = scratch_.path() + "/data",
                   .on_notice = [this](std::string_view notice) { notices_.emplace_back(notice); }};
};

TEST_F(DataFolderTest, KeepsTablesAndItemsInEverySyncMode) {
  Create(HashTable("things"));
  for (const SyncMode mode : {SyncMode::kAlways, SyncMode::kInterval, SyncMode::kNever}) {
    options_.sync = mode;
    Reopen();
    const Item item = {{"pk", "a"}, {"mode", static_cast<int>(mode)}};
    Write("things", {{"pk", "a"}});
    ASSERT_THAT(db.Checkpoint(), Succeeds());
    Write("things", item);
    Reopen();
    EXPECT_EQ(Read("things", {{"pk", "a"}}), item);
  }
}

TEST_F(DataFolderTest, OneDatabaseAtATimeHasAFolder) {
  EXPECT_THAT(Database::Open(options_), FailsWith(ErrorCode::kResourceInUse, "is in use"));
  EXPECT_THROW(Database{options_}, std::runtime_error);
}

TEST_F(DataFolderTest, AResetIsKeptAndSparesForks) {
  Create(HashTable("before"));
  Database fork = db.Fork();
  ASSERT_THAT(db.Reset(), Succeeds());
  Create(HashTable("after"));
  Reopen();
  EXPECT_THAT(TablesOf(db), ElementsAre("after"));
  EXPECT_THAT(TablesOf(fork), ElementsAre("before"));
}

TEST_F(DataFolderTest, NothingThatAForkDoesIsKept) {
  Create(HashTable("kept"));
  Database fork = db.Fork();
  ASSERT_THAT(fork.Reset(), Succeeds());
  ASSERT_THAT(fork.Checkpoint(), Succeeds());
  Reopen();
  EXPECT_THAT(TablesOf(db), ElementsAre("kept"));
}

TEST_F(DataFolderTest, NamedDatabasesAreSeparateWhateverTheirNames) {
  EXPECT_THAT(*ListNamedDatabases(options_), ElementsAre());
  for (const std::string name : {"..", "a.db", "a"}) {
    ASSERT_THAT(OpenNamedDatabase(options_, name)->CreateTable(HashTable("in_" + name)),
                Succeeds());
  }
  ASSERT_THAT(*ListNamedDatabases(options_), ElementsAre("..", "a", "a.db"));
  EXPECT_THAT(OpenNamedDatabase(options_, "..")->ListTables()->table_names, ElementsAre("in_.."));
  EXPECT_THAT(TablesOf(db), ElementsAre());
  for (const std::string& name : {std::string(), std::string("../up"), std::string(201, 'x')}) {
    EXPECT_THAT(OpenNamedDatabase(options_, name), IsRefused("1 to 200"));
    EXPECT_THAT(DropNamedDatabase(options_, name, db), IsRefused("1 to 200"));
  }
}

TEST_F(DataFolderTest, ADroppedDatabaseThatIsStillOpenCannotTouchItsSuccessor) {
  {
    Database dropped = OpenNamedDatabase(options_, "name").value();
    ASSERT_THAT(DropNamedDatabase(options_, "name", dropped), Succeeds());
    EXPECT_TRUE(std::filesystem::is_empty(options_.data_dir + "/databases"));
    ASSERT_THAT(OpenNamedDatabase(options_, "name")->CreateTable(HashTable("new")), Succeeds());
    ASSERT_THAT(dropped.CreateTable(HashTable("old")), Succeeds());
    EXPECT_THAT(dropped.Checkpoint(), Succeeds());
  }
  EXPECT_THAT(OpenNamedDatabase(options_, "name")->ListTables()->table_names, ElementsAre("new"));
  EXPECT_THAT(notices_, ElementsAre());
}

TEST_F(DataFolderTest, DroppingADatabaseWhileItIsCheckpointedRaisesNoAlarm) {
  options_.sync = SyncMode::kNever;
  for (int round = 0; round < 10; ++round) {
    Database busy = OpenNamedDatabase(options_, "busy").value();
    ASSERT_THAT(busy.CreateTable(HashTable("things")), Succeeds());
    std::atomic<bool> dropped = false;
    std::binary_semaphore started(0);
    std::thread writer([&] {
      started.release();
      for (int after_drop = 0; after_drop < 2; after_drop += dropped ? 1 : 0) {
        EXPECT_THAT(busy.PutItem({"things", {{"pk", "a"}}}), Succeeds());
        EXPECT_THAT(busy.Checkpoint(), Succeeds());
      }
    });
    started.acquire();
    EXPECT_THAT(DropNamedDatabase(options_, "busy", busy), Succeeds());
    dropped = true;
    writer.join();
  }
  EXPECT_THAT(notices_, ElementsAre());
}

TEST_F(DataFolderTest, NamesThatDifferOnlyInCaseHaveFoldersThatDifferInMore) {
  const std::vector<std::string> names = {"Shop", "shop", "SHOP", std::string(200, 'a'),
                                          std::string(200, 'A')};
  std::set<std::string> folders;
  for (const std::string& name : names) {
    ASSERT_THAT(OpenNamedDatabase(options_, name)->CreateTable(HashTable(name)), Succeeds());
    folders.insert(absl::AsciiStrToLower(*FolderOfNamedDatabase(options_, name)));
  }
  EXPECT_EQ(folders.size(), names.size());
  EXPECT_THAT(*ListNamedDatabases(options_), testing::UnorderedElementsAreArray(names));
  // The others must still be found once the first has gone.
  for (const std::string& name : names) {
    Database named = OpenNamedDatabase(options_, name).value();
    EXPECT_THAT(TablesOf(named), ElementsAre(name));
    EXPECT_THAT(DropNamedDatabase(options_, name, named), Succeeds());
  }
  EXPECT_TRUE(fs::is_empty(options_.data_dir + "/databases"));
}

TEST_F(DataFolderTest, ANamedFolderThatNeverGotItsFilesIsNoDatabase) {
  fs::create_directories(options_.data_dir + "/databases/x.db");
  std::ofstream(options_.data_dir + "/databases/x.db/unfinished.wal.tmp").close();
  EXPECT_THAT(*ListNamedDatabases(options_), ElementsAre());
  EXPECT_THAT(OpenNamedDatabase(options_, "x")->CreateTable(HashTable("made")), Succeeds());
  EXPECT_THAT(*ListNamedDatabases(options_), ElementsAre("x"));
}

TEST_F(DataFolderTest, NoWriteIsAcknowledgedOnceARestartWouldNotFindIt) {
  using Harm = std::function<void(const fs::path&)>;
  const std::vector<Harm> harms = {
      [](const fs::path& folder) { fs::remove_all(folder); },
      [](const fs::path& folder) { fs::remove(folder / "00000000000000000001.wal"); },
      [](const fs::path& folder) { fs::rename(folder, folder.string() + "-moved"); },
      [](const fs::path& folder) {
        fs::rename(folder, folder.string() + "-moved");
        fs::copy(folder.string() + "-moved", folder);
      }};
  for (const SyncMode mode : {SyncMode::kAlways, SyncMode::kNever}) {
    for (const Harm& harm : harms) {
      options_.sync = mode;
      options_.data_dir += "x";
      Reopen();
      Create(HashTable("things"));
      Write("things", {{"pk", "before"}});
      harm(options_.data_dir);
      EXPECT_THAT(db.PutItem({"things", {{"pk", "after"}}}),
                  FailsWith(ErrorCode::kInternalServerError, "deleted, moved or replaced"));
      EXPECT_THAT(CheckWritable(db), FailsWith(ErrorCode::kInternalServerError, "read-only"));
      EXPECT_THAT(ReadAll({.table_name = "things"}), testing::Contains(Item{{"pk", "before"}}));
    }
  }
}

TEST_F(DataFolderTest, TheLossOfAnIdleFolderIsFoundByWhoeverAsks) {
  EXPECT_THAT(SyncToDisk(db), Succeeds());
  fs::remove_all(options_.data_dir);
  EXPECT_THAT(SyncToDisk(db), FailsWith(ErrorCode::kInternalServerError, "deleted, moved"));
  EXPECT_FALSE(OpenNamedDatabase(options_, "late").ok());
  EXPECT_THAT(notices_, ElementsAre(testing::HasSubstr("read-only from now on")));
}

TEST_F(DataFolderTest, ARelativePathOutlivesAChangeOfDirectory) {
  const fs::path home = fs::current_path();
  fs::current_path(scratch_.path());
  Database relative({.data_dir = "relative"});
  fs::current_path(home);
  EXPECT_THAT(relative.CreateTable(HashTable("things")), Succeeds());
}

TEST_F(DataFolderTest, ACopyIsRefusedForWhatOpenRefusesAndNeverWritesTheFolder) {
  Create(HashTable("kept"));
  db = Database();
  ASSERT_THAT(OpenCopyOfFolder(options_)->CreateTable(HashTable("lost")), Succeeds());
  Reopen();
  EXPECT_THAT(TablesOf(db), ElementsAre("kept"));

  {
    SchemaChange change(*Engine::Of(db).store);
    TableDefinition definition = change.FindTable("kept")->definition();
    definition.description.table_arn = "no ARN";
    change.Redefine(*change.FindTable("kept"), definition);
  }
  db = Database();
  EXPECT_EQ(OpenCopyOfFolder(options_).error().message, Database::Open(options_).error().message);
}

}  // namespace
}  // namespace stator
