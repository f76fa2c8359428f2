// Finding streams, moving through them, and how long they last.

#include "engine/ops/engine.h"
#include "engine/ops/streams/stream_catalog.h"
#include "tests/engine/ops/tables/table_fixture.h"

namespace stator {
namespace {

// The stream starts with the insertions of "a", "b" and "c", an hour apart.
class StreamReadingTest : public TableTest {
 protected:
  StreamReadingTest() {
    Create(Streamed(HashTable("orders")));
    arn = StreamArn("orders");
    for (const char* key : {"a", "b", "c"}) {
      Write("orders", {{"pk", key}});
      clock->Advance(std::chrono::hours(1));
    }
  }

  GetShardIteratorRequest Place(ShardIteratorType type, std::optional<std::string> sequence = {}) {
    return {arn, StartOf(arn).shard_id, type, std::move(sequence)};
  }

  static std::string KeysIn(const Result<GetRecordsResponse>& page) {
    std::string keys;
    for (const StreamEvent& event : page->records) keys += event.dynamodb.keys["pk"].AsString();
    return keys;
  }

  std::string arn;
};

TEST_F(StreamReadingTest, DescribesOneOpenShard) {
  const StreamDescription stream = *db.DescribeStream({arn});
  EXPECT_EQ(arn, Describe("orders").table_arn + "/stream/2026-01-01T00:00:00.000");
  EXPECT_EQ(stream.stream_status, StreamStatus::kEnabled);
  EXPECT_EQ(stream.table_name, "orders");
  EXPECT_EQ(stream.key_schema, HashTable("orders").key_schema);
  ASSERT_EQ(stream.shards.size(), 1);
  const StreamShard& shard = stream.shards[0];
  EXPECT_EQ(shard.sequence_number_range.starting_sequence_number,
            AllRecords(arn).at(0).dynamodb.sequence_number);
  EXPECT_FALSE(shard.sequence_number_range.ending_sequence_number);
  EXPECT_THAT(
      db.DescribeStream({.stream_arn = arn, .exclusive_start_shard_id = shard.shard_id})->shards,
      testing::IsEmpty());
}

TEST_F(StreamReadingTest, ListsByTableAndInPages) {
  Create(Streamed(HashTable("orders2")));
  Create(HashTable("plain"));
  EXPECT_EQ(db.ListStreams({"orders"})->streams.size(), 1);
  EXPECT_EQ(db.ListStreams({"plain"})->streams.size(), 0);
  const ListStreamsResponse first = *db.ListStreams({.limit = 1});
  EXPECT_EQ(first.last_evaluated_stream_arn, arn);
  const ListStreamsResponse second =
      *db.ListStreams({.limit = 1, .exclusive_start_stream_arn = arn});
  EXPECT_EQ(second.streams.at(0).table_name, "orders2");
  EXPECT_FALSE(second.last_evaluated_stream_arn);
}

TEST_F(StreamReadingTest, ATablesNewStreamIsListedLastWhateverTheClockDoes) {
  std::vector<std::string> made = {arn};
  for (const int hours : {0, 0, -1}) {
    clock->Advance(std::chrono::hours(hours));
    ASSERT_THAT(db.DeleteTable({"orders"}), Succeeds());
    Create(Streamed(HashTable("orders")));
    made.push_back(StreamArn("orders"));
  }
  const ListStreamsResponse response = *db.ListStreams({"orders"});
  std::vector<std::string> listed;
  listed.reserve(response.streams.size());
  for (const auto& stream : response.streams) listed.push_back(stream.stream_arn);
  EXPECT_EQ(listed, made);
}

TEST_F(StreamReadingTest, WorksInARegionWithAnOddName) {
  db = Database({.clock = clock, .region = "localhost:8000"});
  Create(Streamed(HashTable("orders")));
  Write("orders", {{"pk", "a"}});
  const std::string listed = db.ListStreams()->streams.at(0).stream_arn;
  EXPECT_EQ(AllRecords(listed).at(0).aws_region, "localhost:8000");
}

TEST_F(StreamReadingTest, EachIteratorTypeStartsWhereItSays) {
  const std::string b = AllRecords(arn).at(1).dynamodb.sequence_number;
  EXPECT_EQ(KeysIn(RecordsAt(Place(ShardIteratorType::kTrimHorizon))), "abc");
  EXPECT_EQ(KeysIn(RecordsAt(Place(ShardIteratorType::kAtSequenceNumber, b))), "bc");
  EXPECT_EQ(KeysIn(RecordsAt(Place(ShardIteratorType::kAfterSequenceNumber, b))), "c");

  GetShardIteratorRequest timed = Place(ShardIteratorType::kAtTimestamp);
  timed.timestamp = kStart + std::chrono::hours(1);
  EXPECT_EQ(KeysIn(RecordsAt(timed)), "bc");
  timed.timestamp = kStart + std::chrono::hours(4);
  EXPECT_THAT(db.GetShardIterator(timed), IsRefused("future"));

  const std::string latest = db.GetShardIterator(Place(ShardIteratorType::kLatest))->shard_iterator;
  Write("orders", {{"pk", "d"}});
  EXPECT_EQ(KeysIn(db.GetRecords({latest})), "d");
}

TEST_F(StreamReadingTest, AnOpenShardAlwaysGivesANextIterator) {
  const auto first = db.GetRecords({db.GetShardIterator(StartOf(arn))->shard_iterator, 2});
  const auto second = db.GetRecords({first->next_shard_iterator.value()});
  const auto empty = db.GetRecords({second->next_shard_iterator.value()});
  Write("orders", {{"pk", "d"}});
  const auto last = db.GetRecords({empty->next_shard_iterator.value()});
  EXPECT_EQ(KeysIn(first) + "/" + KeysIn(second) + "/" + KeysIn(empty) + "/" + KeysIn(last),
            "ab/c//d");
}

TEST_F(StreamReadingTest, RefusesAPlaceThatIsNotInTheStream) {
  EXPECT_THAT(db.DescribeStream({arn + "1"}), FailsWith(ErrorCode::kResourceNotFound, "Stream: "));
  EXPECT_THAT(db.DescribeStream({Describe("orders").table_arn}), IsRefused("Invalid StreamArn"));
  EXPECT_THAT(db.GetShardIterator({arn, std::string(30, '1')}),
              FailsWith(ErrorCode::kResourceNotFound, "Shard"));
  EXPECT_THAT(db.GetShardIterator(Place(ShardIteratorType::kAtSequenceNumber)),
              IsRefused("Must specify a SequenceNumber"));
  for (const char* sequence :
       {"100000000000000000099", "109999999999999999999", "10000000000000000000x"}) {
    EXPECT_THAT(db.GetShardIterator(Place(ShardIteratorType::kAtSequenceNumber, sequence)),
                IsRefused("Invalid SequenceNumber"));
  }
  for (const std::string& iterator : {arn, arn + "|0|0", arn + "|99|9000000000000000000"}) {
    EXPECT_THAT(db.GetRecords({iterator}), IsRefused("Invalid ShardIterator"));
  }
}

TEST_F(StreamReadingTest, AnIteratorLastsFifteenMinutes) {
  const std::string iterator = db.GetShardIterator(StartOf(arn))->shard_iterator;
  clock->Advance(std::chrono::minutes(15));
  const std::string renewed = db.GetRecords({iterator})->next_shard_iterator.value();
  clock->Advance(std::chrono::seconds(1));
  EXPECT_THAT(db.GetRecords({iterator}), FailsWith(ErrorCode::kExpiredIterator, "expired"));
  EXPECT_THAT(db.GetRecords({renewed}), Succeeds());
}

TEST_F(StreamReadingTest, ARecordLastsADay) {
  const std::string a = AllRecords(arn).at(0).dynamodb.sequence_number;
  clock->Advance(std::chrono::hours(21) - std::chrono::seconds(1));
  const std::string iterator = db.GetShardIterator(StartOf(arn))->shard_iterator;
  EXPECT_EQ(KeysIn(db.GetRecords({iterator})), "abc");

  clock->Advance(std::chrono::seconds(1));
  EXPECT_THAT(db.GetRecords({iterator}), FailsWith(ErrorCode::kTrimmedDataAccess, "trimmed"));
  EXPECT_THAT(db.GetShardIterator(Place(ShardIteratorType::kAtSequenceNumber, a)),
              FailsWith(ErrorCode::kTrimmedDataAccess, "trimmed"));
  EXPECT_EQ(KeysIn(RecordsAt(StartOf(arn))), "bc");
  clock->Advance(std::chrono::hours(1));
  EXPECT_EQ(KeysIn(RecordsAt(StartOf(arn))), "c");
}

TEST_F(StreamReadingTest, TrimmingFreesTheRecordsAndTheNumberingGoesOn) {
  for (int i = 0; i < 1200; ++i) Write("orders", {{"pk", "n"}, {"n", i}});
  const std::string last = AllRecords(arn).back().dynamodb.sequence_number;
  clock->Advance(std::chrono::hours(24));
  Write("orders", {{"pk", "d"}});
  EXPECT_EQ(KeysIn(RecordsAt(Place(ShardIteratorType::kAfterSequenceNumber, last))), "d");

  OperationContext context(*Engine::Of(db).store);
  const TableDefinition& orders = context.FindTable("orders")->definition();
  EXPECT_EQ(context.TotalsOf(OpenStreamOf(context, orders).primary()).items,
            2);  // The stub, and "d".
}

TEST_F(StreamReadingTest, ADisabledStreamGetsNoMoreAndEnds) {
  ASSERT_THAT(
      db.UpdateTable({.table_name = "orders", .stream_specification = StreamSpecification{false}}),
      Succeeds());
  Write("orders", {{"pk", "d"}});
  const auto page = RecordsAt(StartOf(arn));
  EXPECT_EQ(KeysIn(page), "abc");
  EXPECT_FALSE(page->next_shard_iterator);
  const StreamDescription stream = *db.DescribeStream({arn});
  EXPECT_EQ(stream.stream_status, StreamStatus::kDisabled);
  EXPECT_EQ(stream.shards.at(0).sequence_number_range.ending_sequence_number,
            page->records.back().dynamodb.sequence_number);
}

TEST_F(StreamReadingTest, OutlivesItsTableByADay) {
  Create(Streamed(HashTable("empty")));
  ASSERT_THAT(db.DeleteTable({"orders"}), Succeeds());
  ASSERT_THAT(db.DeleteTable({"empty"}), Succeeds());
  EXPECT_EQ(KeysIn(RecordsAt(StartOf(arn))), "abc");
  clock->Advance(std::chrono::hours(24) - std::chrono::seconds(1));
  EXPECT_EQ(db.ListStreams()->streams.size(), 2);
  clock->Advance(std::chrono::seconds(1));
  EXPECT_EQ(db.ListStreams()->streams.size(), 0);
}

}  // namespace
}  // namespace stator
