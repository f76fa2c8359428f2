#include <thread>

#include "engine/ops/engine.h"
#include "tests/engine/ops/items/orders_fixture.h"
#include "tests/txn/run_operation.h"

namespace stator {
namespace {

using std::chrono::minutes;
using std::chrono::seconds;

class Transact : public OrdersTest {
 protected:
  static Update Count(int step = 1) {
    return {.table_name = "orders",
            .key = KeyOf("counter"),
            .update_expression = "ADD n :step",
            .expression_attribute_values = {{":step", step}}};
  }
  int64_t Counted() { return Read("orders", KeyOf("counter")).value()["n"].AsInteger(); }

  int64_t TokensKept() {
    return RunOperation(*Engine::Of(db).store,
                        [](OperationContext& context) -> Result<int64_t> {
                          return context.TotalsOf(context.FindTable(kTokenTable)->primary()).items;
                        })
        .value();
  }
};

auto IsCancelled(const std::string& codes) {
  return FailsWith(ErrorCode::kTransactionCanceled, "[" + codes + "]");
}

TEST_F(Transact, WritesEverythingAtOnce) {
  Write("orders", Order("gone"));
  ASSERT_THAT(db.TransactWriteItems(
                  {{Put{"orders", Order("new")}, Delete{"orders", KeyOf("gone")},
                    ConditionCheck{"orders", KeyOf("x"), "attribute_not_exists(pk)"}, Count()}}),
              Succeeds());
  EXPECT_EQ(SortKeys(db.Query(AnnsOrders())->items), "counter new");
}

TEST_F(Transact, CancellationGivesEachPartsReasonAndWritesNothing) {
  Write("orders", Order("a"));
  Write("orders", Order("counter", {{"n", "text"}}));
  const Put taken = {
      .table_name = "orders",
      .item = Order("a", {{"x", 1}}),
      .condition_expression = "attribute_not_exists(pk)",
      .return_values_on_condition_check_failure = ReturnValuesOnConditionCheckFailure::kAllOld};
  const auto outcome = db.TransactWriteItems({{Put{"orders", Order("b")}, taken, Count()}});

  ASSERT_THAT(outcome, IsCancelled("None, ConditionalCheckFailed, ValidationError"));
  const std::vector<CancellationReason>& reasons = outcome.error().cancellation_reasons;
  EXPECT_EQ(reasons[0].message, std::nullopt);
  EXPECT_EQ(reasons[1].item, Order("a"));
  EXPECT_EQ(reasons[2].message, "An operand in the update expression has an incorrect data type");
  EXPECT_EQ(SortKeys(db.Query(AnnsOrders())->items), "a counter");
}

TEST_F(Transact, KeyOfTheWrongTypeCancelsButAnEmptyOneRefuses) {
  const auto put = [&](const Item& item) { return db.TransactWriteItems({{Put{"orders", item}}}); };
  EXPECT_THAT(put({{"pk", 1}, {"sk", "a"}}), IsCancelled("ValidationError"));
  EXPECT_THAT(put(Order("a", {{"stage", 1}})), IsCancelled("ValidationError"));
  EXPECT_THAT(put(Order("")), IsRefused("empty string value"));
  EXPECT_THAT(put(Order("a", {{"stage", ""}})), IsRefused("empty string value"));
  EXPECT_THAT(db.TransactGetItems({{{"orders", KeyOf("")}}}), IsCancelled("ValidationError"));
}

TEST_F(Transact, ShapeIsChecked) {
  EXPECT_THAT(db.TransactWriteItems({}), IsRefused("Value '[]' at 'transactItems'"));
  EXPECT_THAT(db.TransactWriteItems({std::vector<TransactWriteItem>(101, Count())}),
              IsRefused("less than or equal to 100"));
  EXPECT_THAT(db.TransactWriteItems({{Count(), Count()}}), IsRefused("multiple operations on one"));
  EXPECT_THAT(db.TransactWriteItems({{Count(), Update{"orders", KeyOf("a")}}}),
              IsRefused("Value null at 'transactItems.2.member.update.updateExpression'"));
  EXPECT_THAT(db.TransactWriteItems({{Count()}, std::string(37, 't')}),
              IsRefused("at 'clientRequestToken'"));
}

TEST_F(Transact, AnUpdateCountsTowardFourMegabytesByItsRequest) {
  TransactWriteItemsRequest small;
  TransactWriteItemsRequest large;
  const Value bytes = Value::Binary(std::string(400'000, 'x'));
  for (char name = 'a'; name <= 'k'; ++name) {
    Write("orders", Order({name}, {{"x", bytes}}));
    Update update{.table_name = "orders", .key = KeyOf({name}), .update_expression = "SET y = :v"};
    update.expression_attribute_values = {{":v", 1}};
    small.transact_items.emplace_back(update);
    update.expression_attribute_values = {{":v", bytes}};
    large.transact_items.emplace_back(update);
  }
  EXPECT_THAT(db.TransactWriteItems(small), Succeeds());
  EXPECT_THAT(db.TransactWriteItems(large), IsRefused("cannot exceed 4MB"));
}

TEST_F(Transact, AnUpdateMayNotCarryMoreThanAnItemEvenIfItStoresNoneOfIt) {
  Write("orders", Order("a", {{"x", 1}, {"y", 1}}));
  const auto update_with = [&](size_t bytes) {
    return db.UpdateItem(
        {.table_name = "orders",
         .key = KeyOf("a"),
         .update_expression = "SET x = if_not_exists(x, :v), y = if_not_exists(y, :v)",
         .expression_attribute_values = {{":v", std::string(bytes, 'v')}}});
  };
  EXPECT_THAT(update_with(204'799), Succeeds());
  EXPECT_THAT(update_with(204'800), IsRefused("Item size to update has exceeded"));
}

TEST_F(Transact, ItemsMayNotAddUpToMoreThanFourMegabytes) {
  TransactWriteItemsRequest writes;
  TransactGetItemsRequest reads;
  for (char name = 'a'; name <= 'k'; ++name) {
    const Item item = Order({name}, {{"x", Value::Binary(std::string(400'000, 'x'))}});
    Write("orders", item);
    writes.transact_items.emplace_back(Put{"orders", item});
    reads.transact_items.push_back({"orders", KeyOf({name})});
  }
  EXPECT_THAT(db.TransactWriteItems(writes), IsRefused("cannot exceed 4MB"));
  EXPECT_THAT(db.TransactGetItems(reads), IsRefused("Payload in response is too large"));
  writes.transact_items.pop_back();
  EXPECT_THAT(db.TransactWriteItems(writes), Succeeds());
}

TEST_F(Transact, GetAnswersInOrderAndLeavesOutAnEmptyProjection) {
  Write("orders", Order("a"));
  Write("orders", Order("b"));
  const auto read = db.TransactGetItems(
      {{{"orders", KeyOf("none")}, {"orders", KeyOf("b")}, {"orders", KeyOf("a"), "x"}}});
  EXPECT_THAT(read->responses, testing::ElementsAre(std::nullopt, Order("b"), std::nullopt));
}

TEST_F(Transact, TokenMakesARepeatDoNothingForTenMinutes) {
  ASSERT_THAT(db.TransactWriteItems({{Count()}, "token"}), Succeeds());
  clock->Advance(minutes(10) - seconds(1));
  EXPECT_THAT(db.TransactWriteItems({{Count()}, "token"}), Succeeds());
  EXPECT_THAT(db.TransactWriteItems({{Count(2)}, "token"}),
              FailsWith(ErrorCode::kIdempotentParameterMismatch, "different request"));
  EXPECT_EQ(Counted(), 1);
  clock->Advance(seconds(1));
  EXPECT_THAT(db.TransactWriteItems({{Count(2)}, "token"}), Succeeds());
  EXPECT_EQ(Counted(), 3);
}

TEST_F(Transact, CancelledTransactionDoesNotUseUpItsToken) {
  const TransactWriteItemsRequest request = {
      {ConditionCheck{"orders", KeyOf("a"), "attribute_exists(pk)"}, Count()}, "token"};
  ASSERT_THAT(db.TransactWriteItems(request), IsCancelled("ConditionalCheckFailed, None"));
  Write("orders", Order("a"));
  EXPECT_THAT(db.TransactWriteItems(request), Succeeds());
  EXPECT_EQ(Counted(), 1);
}

TEST_F(Transact, ForkKnowsTheTokens) {
  ASSERT_THAT(db.TransactWriteItems({{Count()}, "token"}), Succeeds());
  db = db.Fork();
  EXPECT_THAT(db.TransactWriteItems({{Count()}, "token"}), Succeeds());
  EXPECT_EQ(Counted(), 1);
}

TEST_F(Transact, ThreadsThatRaceWithTheSameTokensApplyEachOnce) {
  const auto send_all = [&] {
    for (int i = 0; i < 200; ++i) {
      EXPECT_THAT(db.TransactWriteItems({{Count()}, std::to_string(i)}), Succeeds());
    }
  };
  {
    const std::jthread first(send_all);
    const std::jthread second(send_all);
    send_all();
  }
  EXPECT_EQ(Counted(), 200);
}

TEST_F(Transact, ExpiredTokensAreSweptAway) {
  constexpr int kLive = 600;
  for (int i = 0; i < 5 * kLive; ++i) {
    ASSERT_THAT(db.TransactWriteItems({{Delete{"orders", KeyOf("a")}}, std::to_string(i)}),
                Succeeds());
    clock->Advance(seconds(1));
  }
  EXPECT_GE(TokensKept(), kLive);
  EXPECT_LT(TokensKept(), 2 * kLive);
}

}  // namespace
}  // namespace stator
