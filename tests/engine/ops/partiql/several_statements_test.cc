#include "tests/engine/ops/partiql/orders.h"

namespace stator {
namespace {

using testing::ElementsAre;
using BatchExecuteTest = ShopOrdersTest;
using ExecuteTransactionTest = ShopOrdersTest;

constexpr const char* kSelectA1 = "SELECT total FROM orders WHERE pk = 'a' AND sk = 1";
constexpr const char* kRaiseA1 = "UPDATE orders SET total = total + 1 WHERE pk = 'a' AND sk = 1";
constexpr const char* kDeleteB1 = "DELETE FROM orders WHERE pk = 'b' AND sk = 1";
constexpr const char* kInsertC1 = "INSERT INTO orders VALUE {'pk': 'c', 'sk': 1}";

std::vector<std::string> MemberCodes(const BatchExecuteStatementResponse& batch) {
  std::vector<std::string> codes;
  codes.reserve(batch.responses.size());
  for (const auto& member : batch.responses) {
    codes.push_back(member.error ? member.error->code : "");
  }
  return codes;
}

TEST_F(BatchExecuteTest, ReadsAnswerInOrderAndFailAlone) {
  const auto batch = *db.BatchExecuteStatement(
      {{{kSelectA1},
        {"SELECT * FROM orders WHERE pk = 'a' AND sk = ? AND total = 0", {2}},
        {"SELECT * FROM orders WHERE pk = 'a'"},
        {"SELECT * FROM gone WHERE pk = 'a'"},
        {"SELECT"}}});
  EXPECT_THAT(MemberCodes(batch),
              ElementsAre("", "", "ValidationError", "ResourceNotFound", "ValidationError"));
  EXPECT_EQ(batch.responses[0].item, Item({{"total", 10}}));
  EXPECT_EQ(batch.responses[0].table_name, "orders");
  EXPECT_EQ(batch.responses[1].item, std::nullopt);
}

TEST_F(BatchExecuteTest, WritesThatFailDoNotStopTheOthers) {
  const auto batch =
      *db.BatchExecuteStatement({{{kInsertC1},
                                  {"UPDATE orders REMOVE note WHERE pk = 'd' AND sk = 1"},
                                  {std::string(kDeleteB1) + " RETURNING ALL OLD *"}}});
  EXPECT_THAT(MemberCodes(batch), ElementsAre("DuplicateItem", "ConditionalCheckFailed", ""));
  EXPECT_EQ(batch.responses[2].item, Order("b", 1));
  EXPECT_EQ(Stored("b", 1), std::nullopt);
}

TEST_F(BatchExecuteTest, ABadlyFormedBatchDoesNothing) {
  EXPECT_THAT(db.BatchExecuteStatement({{{kDeleteB1}, {kSelectA1}}}), IsRefused("Read and write"));
  EXPECT_THAT(db.BatchExecuteStatement({{{kDeleteB1}, {kDeleteB1}}}), IsRefused("duplicates"));
  EXPECT_THAT(db.BatchExecuteStatement({}), IsRefused("greater than or equal to 1"));
  EXPECT_THAT(db.BatchExecuteStatement({std::vector<BatchStatementRequest>(26, {kDeleteB1})}),
              IsRefused("less than or equal to 25"));
  EXPECT_EQ(Stored("b", 1), Order("b", 1));
}

TEST_F(BatchExecuteTest, EachReadIsChargedAtItsOwnConsistency) {
  const auto batch = *db.BatchExecuteStatement(
      {{{kSelectA1}, {"SELECT * FROM orders WHERE pk = 'a' AND sk = 2", {}, true}},
       ReturnConsumedCapacity::kTotal});
  EXPECT_EQ(batch.consumed_capacity.at(0).capacity_units, 1.5);
}

TEST_F(ExecuteTransactionTest, OneFailureCancelsEveryStatement) {
  EXPECT_THAT(db.ExecuteTransaction({{{kDeleteB1}, {kInsertC1}}}),
              FailsWith(ErrorCode::kTransactionCanceled, "[None, DuplicateItem]"));
  EXPECT_THAT(db.ExecuteTransaction({{{kDeleteB1}, {"DELETE FROM orders WHERE pk = 'a'"}}}),
              FailsWith(ErrorCode::kTransactionCanceled, "[None, ValidationError]"));
  EXPECT_EQ(Stored("b", 1), Order("b", 1));
}

TEST_F(ExecuteTransactionTest, ExistsChecksAnItemWithoutWritingIt) {
  const std::string exists = "EXISTS(SELECT * FROM orders WHERE pk = 'a' AND sk = 1 AND total = ?)";
  EXPECT_THAT(db.ExecuteTransaction({{{exists, {11}}, {kDeleteB1}}}),
              FailsWith(ErrorCode::kTransactionCanceled, "[ConditionalCheckFailed, None]"));
  EXPECT_THAT(db.ExecuteTransaction({{{exists, {10}}, {kDeleteB1}}}), Succeeds());
  EXPECT_EQ(Stored("a", 1), Order("a", 1));
  EXPECT_EQ(Stored("b", 1), std::nullopt);
}

TEST_F(ExecuteTransactionTest, ReadsGiveARowOrNothingForEachStatement) {
  const auto read = *db.ExecuteTransaction(
      {.transact_statements = {{kSelectA1}, {"SELECT * FROM orders WHERE pk = 'd' AND sk = 1"}},
       .return_consumed_capacity = ReturnConsumedCapacity::kTotal});
  EXPECT_THAT(read.responses, ElementsAre(Item{{"total", 10}}, std::nullopt));
  EXPECT_EQ(read.consumed_capacity.at(0).capacity_units, 4);
}

TEST_F(ExecuteTransactionTest, ATokenMakesARepeatDoNothing) {
  EXPECT_THAT(db.ExecuteTransaction({{{kRaiseA1}}, "once"}), Succeeds());
  EXPECT_THAT(db.ExecuteTransaction({{{kRaiseA1}}, "once"}), Succeeds());
  EXPECT_EQ(Stored("a", 1).value()["total"].AsInteger(), 11);
  EXPECT_THAT(db.ExecuteTransaction({{{kDeleteB1}}, "once"}),
              FailsWith(ErrorCode::kIdempotentParameterMismatch, ""));
}

TEST_F(ExecuteTransactionTest, ABadlyFormedTransactionIsRefused) {
  EXPECT_THAT(db.ExecuteTransaction({}), IsRefused("at 'transactStatements'"));
  EXPECT_THAT(db.ExecuteTransaction({{{kSelectA1}, {kDeleteB1}}}),
              IsRefused("both read and write"));
  EXPECT_THAT(db.ExecuteTransaction({{{kRaiseA1}, {kRaiseA1}}}), IsRefused("multiple operations"));
  EXPECT_THAT(
      db.ExecuteTransaction({{{kRaiseA1}, {std::string(kDeleteB1) + " RETURNING ALL OLD *"}}}),
      IsRefused("Validation failed in TransactStatements[1]: RETURNING clause"));
  EXPECT_THAT(db.ExecuteTransaction({{{"SELECT * FROM orders.by_total"}}}), IsRefused("indices"));
}

}  // namespace
}  // namespace stator
