#include "txn/optimistic_transaction.h"

#include "index/check.h"
#include "tests/index/sample_tables.h"
#include "tests/matchers.h"
#include "tests/txn/run_operation.h"

namespace stator {
namespace {

using testing::ElementsAre;

Item Red(const std::string& sk, int rank) {
  return {{"pk", "p"}, {"sk", sk}, {"colour", "red"}, {"rank", rank}};
}

class OptimisticTransactionTest : public testing::Test {
 protected:
  // Writes as another user would, outside the transaction.
  void PutOutside(OperationContext& context, const Item& item) {
    Commit commit(context, context.LatchesToWrite(table_, table_.KeyOf(item.view())));
    commit.StagePut(table_, item);
    ASSERT_THAT(commit.Apply(), Succeeds());
  }

  void Write(OperationContext& context, const Item& item) {
    transaction_.Write(context, table_, table_.KeyOf(item.view()), item);
  }

  // The sort keys of the first red items by rank, through a global index.
  std::vector<std::string> FirstReds(OperationContext& context, size_t limit) {
    const Index& index = *table_.FindIndex("all");
    std::vector<std::string> found;
    transaction_.Query(context, table_, index, index.Hashed("red"), {}, Direction::kForward,
                       [&](const Blob& item) {
                         found.emplace_back(item["sk"].AsString());
                         return found.size() < limit;
                       });
    return found;
  }

  static auto Conflicts() { return FailsWith(ErrorCode::kTransactionConflict, "t"); }

  Store store_;
  Table& table_ = *RunSchemaChange(store_, [](SchemaChange& change) {
                     return Result<Table*>(&change.CreateTable(IndexedTable("t")));
                   }).value();
  OptimisticTransaction transaction_;
};

TEST_F(OptimisticTransactionTest, AnIndexQuerySeesTheTransactionsOwnWrites) {
  OperationContext context(store_);
  for (const Item& item : {Red("a", 1), Red("b", 2), Red("c", 3)}) PutOutside(context, item);
  Write(context, Red("a", 9));
  Write(context, Red("new", 0));
  transaction_.Write(context, table_, table_.KeyOf(Red("b", 0).view()), {});
  EXPECT_THAT(FirstReds(context, 9), ElementsAre("new", "c", "a"));
  EXPECT_THAT(transaction_.TryCommit(context), Succeeds());
  EXPECT_THAT(CheckTable(table_), Succeeds());
}

TEST_F(OptimisticTransactionTest, EachQuerySeesOwnWritesOverTheLatestOfOthers) {
  OperationContext context(store_);
  Write(context, Red("a", 5));
  EXPECT_THAT(FirstReds(context, 1), ElementsAre("a"));
  Write(context, Red("b", 3));
  Write(context, Red("a", 1));
  EXPECT_THAT(FirstReds(context, 2), ElementsAre("a", "b"));
  PutOutside(context, Red("theirs", 9));
  Write(context, {{"pk", "p"}, {"sk", "b"}, {"colour", "blue"}, {"rank", 3}});
  EXPECT_THAT(FirstReds(context, 9), ElementsAre("a", "theirs"));
  EXPECT_THAT(transaction_.TryCommit(context), Succeeds());
  EXPECT_THAT(CheckTable(table_), Succeeds());
}

TEST(OptimisticTransaction, QueryingAfterEachWriteTakesLinearWork) {
  static int hashes = 0;
  const auto hashes_for = [](int writes) {
    Store store(Geometry{.hash = [](std::string_view bytes) {
      ++hashes;
      return Xxh3(bytes);
    }});
    SchemaChange context(store);
    Table& table = context.CreateTable(IndexedTable("t"));
    const Index& index = *table.FindIndex("all");
    OptimisticTransaction transaction;
    hashes = 0;
    for (int i = 0; i < writes; ++i) {
      const Item item = Red(std::to_string(i), i);
      transaction.Write(context, table, table.KeyOf(item.view()), item);
      transaction.Query(context, table, index, index.Hashed("red"), {}, Direction::kBackward,
                        [](const Blob& /*last*/) { return false; });
    }
    return hashes;
  };
  EXPECT_LE(hashes_for(200), 2 * hashes_for(100));
}

TEST_F(OptimisticTransactionTest, AnInsertIntoWhatAQueryExaminedIsAConflict) {
  OperationContext context(store_);
  PutOutside(context, Red("a", 5));
  FirstReds(context, 1);
  Write(context, {{"pk", "elsewhere"}, {"sk", "s"}});
  PutOutside(context, Red("before", 4));
  EXPECT_THAT(transaction_.TryCommit(context), Conflicts());
  EXPECT_EQ(context.TotalsOf(table_.primary()).items, 2);
}

TEST_F(OptimisticTransactionTest, AnInsertBeyondWhereAQueryStoppedIsNoConflict) {
  OperationContext context(store_);
  PutOutside(context, Red("a", 5));
  FirstReds(context, 1);
  PutOutside(context, Red("after", 6));
  EXPECT_THAT(transaction_.TryCommit(context), Succeeds());
}

TEST_F(OptimisticTransactionTest, FindingNothingIsAReadToo) {
  OperationContext context(store_);
  const Item item = Red("a", 1);
  EXPECT_EQ(transaction_.Read(context, table_, table_.KeyOf(item.view())), nullptr);
  PutOutside(context, item);
  EXPECT_THAT(transaction_.Validate(context), Conflicts());
}

TEST_F(OptimisticTransactionTest, RedefiningATableThatItUsedIsAConflict) {
  RunOperation(store_, [&](OperationContext& context) {
    FirstReds(context, 1);
    return transaction_.Resume(context);
  }).ThrowIfError();
  RunSchemaChange(store_, [&](SchemaChange& change) {
    change.Redefine(table_, PlainTable("t"));
    return Status();
  }).ThrowIfError();
  OperationContext context(store_);
  EXPECT_THAT(transaction_.Resume(context), Conflicts());
}

TEST_F(OptimisticTransactionTest, OneThatKeepsLosingFinishesUnderTheLatches) {
  OperationContext context(store_);
  const Item key_item = Red("a", 0);
  const KeyView key = table_.KeyOf(key_item.view());
  int attempts = 0;
  const Status status = OptimisticTransaction::RunToCompletion(
      context, context.LatchesToWrite(table_, key), [&](OptimisticTransaction& attempt) {
        attempt.Write(context, table_, key, Red("a", 100));
        if (++attempts <= 3) PutOutside(context, Red("a", attempts));
        return Status();
      });
  EXPECT_THAT(status, Succeeds());
  EXPECT_EQ(attempts, 4);
  EXPECT_EQ(context.Get(table_, key), Red("a", 100));
}

TEST_F(OptimisticTransactionTest, AFailureThatRestsOnAStaleReadIsNotReported) {
  OperationContext context(store_);
  const Item item = Red("a", 1);
  const KeyView key = table_.KeyOf(item.view());
  const Status status = OptimisticTransaction::RunToCompletion(
      context, context.LatchesToWrite(table_, key), [&](OptimisticTransaction& attempt) -> Status {
        if (attempt.Read(context, table_, key) != nullptr) return {};
        PutOutside(context, item);
        return Error{.code = ErrorCode::kConditionalCheckFailed};
      });
  EXPECT_THAT(status, Succeeds());
}

}  // namespace
}  // namespace stator
