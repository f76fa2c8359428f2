#include "tests/engine/sim/capacity/capacity_fixture.h"

namespace stator {
namespace {

using namespace std::chrono_literals;

class ThrottlingTest : public CapacityTest {
 protected:
  static constexpr size_t kHundredUnits = size_t{100} * 1024;

  ThrottlingTest() { TurnModelOn(); }

  static CreateTableRequest Provisioned(int64_t units,
                                        CreateTableRequest request = SortedTable("Things")) {
    request.billing_mode = BillingMode::kProvisioned;
    request.provisioned_throughput = {units, units};
    return request;
  }

  Status TryPut(const Item& item) {
    return db.PutItem({.table_name = "Things", .item = item}).status();
  }

  // How many times `item` can be written before that is refused.
  int PutsAdmitted(const Item& item) {
    int count = 0;
    while (count < 5000 && TryPut(item).ok()) ++count;
    return count;
  }

  static std::string ReasonOf(const Status& status) {
    const ThrottlingReason& reason = status.error().throttling_reasons.at(0);
    return std::string(ExceptionName(status.error().code)) + " " + reason.reason + " " +
           reason.resource.substr(reason.resource.find("table/"));
  }

  static std::vector<std::string> CodesOf(const Error& error) {
    std::vector<std::string> codes;
    codes.reserve(error.cancellation_reasons.size());
    for (const CancellationReason& reason : error.cancellation_reasons) {
      codes.push_back(reason.code);
    }
    return codes;
  }

  Status Transact(const std::string& first, const std::string& second) {
    return db.TransactWriteItems({{Put{"Things", KeyOf(first)}, Put{"Things", KeyOf(second)}}})
        .status();
  }
};

TEST_F(ThrottlingTest, NothingIsThrottledWithTheModelOff) {
  db = Database({.clock = clock});
  Create(Provisioned(1));
  for (int i = 0; i < 20; ++i) ASSERT_THAT(Transact("a", "b"), Succeeds());
}

TEST_F(ThrottlingTest, AProvisionedTableRefusesWhatIsOverAndWritesNoneOfIt) {
  Create(Provisioned(5));
  EXPECT_EQ(PutsAdmitted(KeyOf("a")), 5);
  EXPECT_EQ(ReasonOf(TryPut(KeyOf("b"))),
            "ProvisionedThroughputExceededException TableWriteProvisionedThroughputExceeded "
            "table/Things");
  EXPECT_FALSE(Read("Things", KeyOf("b")));
  clock->Advance(2s);
  EXPECT_EQ(PutsAdmitted(KeyOf("a")), 10);
}

TEST_F(ThrottlingTest, UnusedCapacityIsBankedForFiveMinutes) {
  Create(Provisioned(2));
  clock->Advance(1h);
  EXPECT_EQ(PutsAdmitted(KeyOf("a")), 600);
}

TEST_F(ThrottlingTest, BankedCapacityDoesNotLiftAPartitionsCeiling) {
  Create(Provisioned(900));
  clock->Advance(1h);
  EXPECT_EQ(PutsAdmitted(Sized(kHundredUnits, "a")), 10);
  EXPECT_EQ(
      ReasonOf(TryPut(KeyOf("a"))),
      "ProvisionedThroughputExceededException TableWriteKeyRangeThroughputExceeded table/Things");
}

TEST_F(ThrottlingTest, UpdateTableTakesEffectAtOnce) {
  Create(Provisioned(1));
  EXPECT_EQ(PutsAdmitted(KeyOf("a")), 1);
  ASSERT_THAT(db.UpdateTable({.table_name = "Things", .provisioned_throughput = {{1, 20}}}),
              Succeeds());
  EXPECT_EQ(PutsAdmitted(KeyOf("a")), 20);
}

TEST_F(ThrottlingTest, ANewTableOrAForkOwesNothing) {
  Create(Provisioned(3));
  EXPECT_EQ(PutsAdmitted(KeyOf("a")), 3);
  ASSERT_THAT(db.DeleteTable({"Things"}), Succeeds());
  Create(Provisioned(3));
  EXPECT_EQ(PutsAdmitted(KeyOf("a")), 3);
  db = db.Fork();
  EXPECT_EQ(PutsAdmitted(KeyOf("a")), 3);
}

TEST_F(ThrottlingTest, AHotKeyOnDemandLeavesOtherPartitionsAndItsOwnReadsAlone) {
  Create(SortedTable("Things"));
  EXPECT_EQ(PutsAdmitted(Sized(kHundredUnits, "a")), 10);
  EXPECT_EQ(ReasonOf(TryPut(KeyOf("a", "other"))),
            "ThrottlingException TableWriteKeyRangeThroughputExceeded table/Things");
  EXPECT_TRUE(Read("Things", KeyOf("a")));
  int admitted = 0;
  for (int i = 0; i < 200; ++i) admitted += TryPut(KeyOf(std::to_string(i))).ok() ? 1 : 0;
  EXPECT_NEAR(admitted, 150, 20);
}

TEST_F(ThrottlingTest, TheOnDemandMaximumAndTheAccountsQuotaHaveTheirOwnErrors) {
  TurnModelOn({.account_units = 10});
  CreateTableRequest request = SortedTable("Things");
  request.on_demand_throughput = {.max_write_request_units = 4};
  Create(request);
  EXPECT_EQ(PutsAdmitted(KeyOf("a")), 4);
  EXPECT_EQ(ReasonOf(TryPut(KeyOf("a"))),
            "ThrottlingException TableWriteMaxOnDemandThroughputExceeded table/Things");
  for (int i = 0; i < 20; ++i) ASSERT_THAT(db.Scan({"Things"}), Succeeds());
  EXPECT_EQ(ReasonOf(db.Scan({"Things"}).status()),
            "RequestLimitExceeded TableReadAccountLimitExceeded table/Things");
}

TEST_F(ThrottlingTest, AnOnDemandMaximumBanksWhatIsNotUsed) {
  TurnModelOn({});
  CreateTableRequest request = SortedTable("Things");
  request.on_demand_throughput = {.max_write_request_units = 4};
  Create(request);
  EXPECT_EQ(PutsAdmitted(KeyOf("a")), 4);
  ASSERT_THAT(db.AdvanceClock(std::chrono::seconds(10)), Succeeds());
  EXPECT_EQ(PutsAdmitted(KeyOf("a")), 40);
}

TEST_F(ThrottlingTest, AnIndexThatFallsBehindStopsEveryWriteToItsTable) {
  CreateTableRequest request = Provisioned(1000, IndexedTable());
  request.global_secondary_indexes[0].provisioned_throughput = {1, 1};
  Create(request);
  Write("Things", Sized(100, "a", "s", {{"g", "x"}}));
  Write("Things", Sized(100, "b", "s", {{"g", "x"}}));
  EXPECT_EQ(ReasonOf(TryPut(KeyOf("not in the index"))),
            "ProvisionedThroughputExceededException IndexWriteProvisionedThroughputExceeded "
            "table/Things/index/ByG");
  EXPECT_TRUE(Read("Things", KeyOf("a")));
  clock->Advance(1s);
  EXPECT_THAT(TryPut(KeyOf("not in the index")), Succeeds());
}

TEST_F(ThrottlingTest, AFailedConditionIsCharged) {
  Create(Provisioned(1));
  const PutItemRequest request{"Things", KeyOf("a"), "attribute_exists(pk)"};
  EXPECT_THAT(db.PutItem(request), FailsWith(ErrorCode::kConditionalCheckFailed, ""));
  EXPECT_THAT(db.PutItem(request), FailsWith(ErrorCode::kProvisionedThroughputExceeded, ""));
}

TEST_F(ThrottlingTest, ABatchHandsBackWhatIsOverAndFailsOnlyIfAllIs) {
  Create(Provisioned(1));
  const BatchWriteItemRequest writes{
      {{"Things", {PutRequest{KeyOf("a")}, PutRequest{KeyOf("b")}, PutRequest{KeyOf("c")}}}}};
  EXPECT_EQ(db.BatchWriteItem(writes)->unprocessed_items.at("Things").size(), 2);
  EXPECT_THAT(db.BatchWriteItem(writes), FailsWith(ErrorCode::kProvisionedThroughputExceeded, ""));
  const BatchGetItemRequest reads{{{"Things", {.keys = {KeyOf("a"), KeyOf("b"), KeyOf("c")}}}}};
  EXPECT_EQ(db.BatchGetItem(reads)->unprocessed_keys.at("Things").keys.size(), 1);
  EXPECT_THAT(db.BatchGetItem(reads), FailsWith(ErrorCode::kProvisionedThroughputExceeded, ""));
}

TEST_F(ThrottlingTest, AThrottledTransactionIsCancelledWhole) {
  Create(Provisioned(1));
  Create(SortedTable("Roomy"));
  Write("Things", KeyOf("a"));
  const auto result =
      db.TransactWriteItems({{Put{"Roomy", KeyOf("b")}, Put{"Things", KeyOf("b")}}});
  EXPECT_THAT(CodesOf(result.error()),
              testing::ElementsAre("None", "ProvisionedThroughputExceeded"));
  EXPECT_FALSE(Read("Roomy", KeyOf("b")));
}

TEST_F(ThrottlingTest, ATransactionHoldsItsItemsForAWhile) {
  Create(SortedTable("Things"));
  ASSERT_THAT(Transact("a", "b"), Succeeds());
  clock->Advance(4ms);
  EXPECT_THAT(CodesOf(Transact("c", "b").error()),
              testing::ElementsAre("None", "TransactionConflict"));
  EXPECT_THAT(TryPut(KeyOf("a")),
              FailsWith(ErrorCode::kTransactionConflict, "Transaction is ongoing"));
  EXPECT_THAT(CodesOf(db.TransactGetItems({{{"Things", KeyOf("a")}}}).error()),
              testing::ElementsAre("TransactionConflict"));
  EXPECT_TRUE(Read("Things", KeyOf("a")));
  EXPECT_THAT(TryPut(KeyOf("c")), Succeeds());
  clock->Advance(1ms);
  EXPECT_THAT(Transact("a", "b"), Succeeds());
}

TEST_F(ThrottlingTest, OnARunningClockALoneClientNeverMeetsItsOwnHold) {
  db = Database({.capacity = CapacitySettings{}});
  Create(SortedTable("Things"));
  for (int i = 0; i < 5; ++i) ASSERT_THAT(Transact("a", "b"), Succeeds());
}

TEST_F(ThrottlingTest, AnItemCollectionStopsGrowingAtThePartitionsSize) {
  TurnModelOn({.partition_bytes = 2500});
  Create(IndexedTable(/*with_local_index=*/true));
  Write("Things", Sized(1000, "a", "1"));
  Write("Things", Sized(1000, "a", "2"));
  EXPECT_THAT(TryPut(Sized(1000, "a", "3")),
              FailsWith(ErrorCode::kItemCollectionSizeLimitExceeded, ""));
  EXPECT_THAT(TryPut(Sized(500, "a", "3")), Succeeds());
  EXPECT_THAT(TryPut(Sized(1000, "b", "3")), Succeeds());
}

TEST_F(ThrottlingTest, ASettingOutOfRangeIsNamed) {
  TurnModelOn({.load_window = 0s});
  Create(SortedTable("Things"));
  EXPECT_THAT(TryPut(KeyOf("a")), IsRefused("load_window"));
}

}  // namespace
}  // namespace stator
