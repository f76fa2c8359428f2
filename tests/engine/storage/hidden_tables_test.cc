#include "engine/storage/hidden_tables.h"

#include "engine/ops/engine.h"
#include "engine/ops/streams/stream_catalog.h"
#include "engine/ops/streams/stream_log.h"
#include "tests/engine/fixture.h"
#include "tests/txn/run_operation.h"
#include "tests/wal/scratch_folder.h"

namespace stator {
namespace {

// Writes what the engine never would into a folder, so that every checksum is right.
class HiddenTablesTest : public EngineTest {
 protected:
  HiddenTablesTest() {
    db = Database(options_);
    CreateTableRequest table = HashTable("things");
    table.stream_specification = {true, StreamViewType::kNewImage};
    stream_ = StreamTableName("things", db.CreateTable(table)->latest_stream_label.value());
    for (const char* key : {"a", "b"}) {
      db.TransactWriteItems({{Put{"things", {{"pk", key}}}}, key}).status().ThrowIfError();
    }
  }
  ~HiddenTablesTest() override { db = Database(); }

  void Redefine(const std::string& name, void (*edit)(TableDefinition&)) {
    RunSchemaChange(*Engine::Of(db).store, [&](SchemaChange& change) {
      TableDefinition definition = change.FindTable(name)->definition();
      edit(definition);
      change.Redefine(*change.FindTable(name), definition);
      return Status();
    }).ThrowIfError();
  }

  // Stores the table's first item again, with one attribute changed.
  void Rewrite(std::string_view name, const Attribute& changed) {
    RunOperation(*Engine::Of(db).store, [&](OperationContext& context) {
      Table& table = *context.FindTable(name);
      std::vector<Attribute> attributes;
      table.primary().ScanAll([&](const Blob& item) {
        for (const auto& [attribute, value] : item.view().AsMap()) {
          attributes.emplace_back(attribute, value);
        }
        return false;
      });
      attributes.push_back(changed);
      Commit commit(context, LatchSet::AllOf(context.FindTable(name)->primary()));
      commit.StagePut(table, Item(attributes));
      return commit.Apply();
    }).ThrowIfError();
  }

  void ExpectRefusalOf(std::string_view table) {
    db = Database();
    EXPECT_THAT(Database::Open(options_),
                FailsWith(ErrorCode::kInternalServerError,
                          "every record is intact, but table '" + std::string(table) + "'"));
  }

  ScratchFolder scratch_;
  const Options options_{.clock = clock, .data_dir = scratch_.path()};
  std::string stream_;
};

TEST_F(HiddenTablesTest, AStreamRecordOfTheWrongFormIsRefusedAtTheStart) {
  Rewrite(stream_, {"keys", "not a binary"});
  ExpectRefusalOf(stream_);
}

TEST_F(HiddenTablesTest, AGapInAStreamIsRefused) {
  Rewrite(stream_, {kSequenceAttribute, SequenceNumberOf(4)});
  ExpectRefusalOf(stream_);
}

TEST_F(HiddenTablesTest, AStreamWithoutItsDefinitionIsRefused) {
  Redefine(stream_, [](TableDefinition& stream) { stream.stream.reset(); });
  ExpectRefusalOf(stream_);
}

TEST_F(HiddenTablesTest, ATableWhoseStreamIsNotThereIsRefused) {
  Redefine("things", [](TableDefinition& table) { table.description.latest_stream_label = "x"; });
  ExpectRefusalOf("things");
}

TEST_F(HiddenTablesTest, ATableWithAnothersArnIsRefused) {
  Redefine("things", [](TableDefinition& table) { table.description.table_arn += "2"; });
  ExpectRefusalOf("things");
}

TEST_F(HiddenTablesTest, AThroughputBelowZeroIsRefused) {
  Redefine("things", [](TableDefinition& table) {
    table.description.provisioned_throughput.read_capacity_units = INT64_MIN;
  });
  ExpectRefusalOf("things");
}

TEST_F(HiddenTablesTest, AThroughputThatNoRequestCouldSetIsRefused) {
  Redefine("things", [](TableDefinition& table) {
    table.description.warm_throughput->write_units_per_second = INT64_MAX;
  });
  ExpectRefusalOf("things");
}

TEST_F(HiddenTablesTest, NoRegionOrAccountMakesAFolderThatWillNotOpen) {
  db = Database();
  Options options = options_;
  options.region = "\xFF";
  EXPECT_THAT(Database::Open(options), FailsWith(ErrorCode::kValidation, "must be UTF-8"));
  options.region = options.account_id = "a:table/b";
  CreateTableRequest table = HashTable("more");
  table.stream_specification = {true, StreamViewType::kNewImage};
  ASSERT_TRUE(Database(options).CreateTable(table).ok());
  EXPECT_TRUE(Database::Open(options).ok());
}

TEST_F(HiddenTablesTest, ATokenThatNeverExpiresIsRefused) {
  Rewrite(kTokenTable, {"expires", "never"});
  ExpectRefusalOf(kTokenTable);
}

}  // namespace
}  // namespace stator
