// The stages of docs/course/3-transactions.md.

#include <chrono>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "core/try.h"
#include "engine/ops/engine.h"
#include "index/check.h"
#include "stator/stator.h"
#include "tests/course/stages.h"
#include "txn/optimistic_transaction.h"

namespace stator::course {
namespace transactions {
namespace {

// An account's name is its bank's letter and a number, and banks are partitions.
Item KeyOf(const std::string& name) { return {{"bank", name.substr(0, 1)}, {"name", name}}; }

Item Account(const std::string& name, int64_t balance) {
  return {{"bank", name.substr(0, 1)}, {"name", name}, {"has", balance}};
}

std::string Balance(const std::optional<Item>& item) {
  return item ? std::to_string((*item)["has"].AsInteger()) : "nothing";
}

// A scene in which the numbered transactions take turns, on one thread. Number 0 stands for single
// calls outside any transaction. Each step is told as a line of the history.
class History {
 public:
  explicit History(const std::string& title, Concurrency concurrency = Concurrency::kOptimistic)
      : db({.concurrency = concurrency}) {
    NewScene(title, "\nAt first a2, a4, a6 and b2 each have 10.");
    db.CreateTable({.table_name = "Accounts",
                    .attribute_definitions = {{"bank"}, {"name"}, {"has", ScalarAttributeType::kN}},
                    .key_schema = {{"bank"}, {"name", KeyType::kRange}},
                    .billing_mode = BillingMode::kPayPerRequest,
                    .global_secondary_indexes = {{"by_has", {{"has"}}, {ProjectionType::kAll}}}})
        .value();
    for (const char* name : {"a2", "a4", "a6", "b2"}) {
      db.PutItem({"Accounts", Account(name, 10)}).value();
    }
  }

  History& Reads(int who, const std::string& name, const std::string& expected) {
    Step(who, "read " + name);
    const GetItemRequest request{"Accounts", KeyOf(name)};
    return Got(Balance((who == 0 ? db.GetItem(request) : Open(who).GetItem(request))->item),
               expected);
  }

  History& Writes(int who, const std::string& name, int balance) {
    Step(who, "write " + name + " = " + std::to_string(balance));
    const PutItemRequest request{"Accounts", Account(name, balance)};
    (who == 0 ? db.PutItem(request) : Open(who).PutItem(request)).value();
    return *this;
  }

  History& Deletes(int who, const std::string& name) {
    Step(who, "delete " + name);
    const DeleteItemRequest request{"Accounts", KeyOf(name)};
    (who == 0 ? db.DeleteItem(request) : Open(who).DeleteItem(request)).value();
    return *this;
  }

  // Up to `limit` accounts of bank a, from a2 to a7.
  History& Lists(int who, const std::string& expected, int limit = 9, bool forward = true) {
    Step(who, "list a2 to a7, limit " + std::to_string(limit) + (forward ? "" : ", backward"));
    return Query(who, expected,
                 {.table_name = "Accounts",
                  .key_condition_expression = "bank = :a AND #name BETWEEN :low AND :high",
                  .expression_attribute_names = {{"#name", "name"}},
                  .expression_attribute_values = {{":a", "a"}, {":low", "a2"}, {":high", "a7"}},
                  .scan_index_forward = forward,
                  .limit = limit});
  }

  History& FindsWhoHas(int who, int balance, const std::string& expected) {
    Step(who, "ask an index who has " + std::to_string(balance));
    return Query(who, expected,
                 {.table_name = "Accounts",
                  .index_name = "by_has",
                  .key_condition_expression = "has = :has",
                  .expression_attribute_values = {{":has", balance}}});
  }

  History& Commits(int who, const std::string& expected) {
    Step(who, "commit");
    const Status status = Open(who).Commit();
    if (!status.ok() && status.error().code != ErrorCode::kTransactionConflict) {
      status.ThrowIfError();
    }
    CheckTable(table()).ThrowIfError();
    return Got(status.ok() ? "ok" : "conflict", expected);
  }

  Store& store() { return *Engine::Of(db).store; }
  Table& table() { return *OperationContext(store()).FindTable("Accounts"); }

  Database db;

 private:
  Transaction& Open(int who) {
    if (!open_.contains(who)) open_.emplace(who, db.Begin());
    return open_.at(who);
  }

  static void Step(int who, const std::string& what) {
    Tell(who == 0 ? "  outside" : "  T" + std::to_string(who) + "     ", "  ", what);
  }

  History& Got(const std::string& answer, const std::string& expected) {
    Tell("             -> ", answer);
    Require(answer == expected, "the last answer must be \"", expected, "\", not \"", answer, "\"");
    return *this;
  }

  History& Query(int who, const std::string& expected, const QueryRequest& request) {
    const Page page = Open(who).Query(request).value();
    std::string names;
    for (const Item& item : page.items) {
      names.append(names.empty() ? "" : " ").append(item["name"].AsString());
    }
    return Got(names.empty() ? "nobody" : names, expected);
  }

  std::map<int, Transaction> open_;
};

// clang-format off
void Sets() {
  History("A transaction reads the table").Reads(1, "a2", "10").Reads(1, "a3", "nothing");
  History("It sees its own writes")
      .Writes(1, "a2", 1).Reads(1, "a2", "1").Writes(1, "a2", 2).Reads(1, "a2", "2")
      .Deletes(1, "a2").Reads(1, "a2", "nothing").Writes(1, "a3", 3).Reads(1, "a3", "3");
  History("Nobody else sees them: no dirty read")
      .Writes(1, "a2", 1).Deletes(1, "a4").Reads(2, "a2", "10").Reads(0, "a4", "10");
  History("A second read comes from the read set: reads are repeatable")
      .Reads(1, "a2", "10").Reads(1, "a3", "nothing").Writes(0, "a2", 1).Writes(0, "a3", 1)
      .Reads(1, "a2", "10").Reads(1, "a3", "nothing");
}

void Commits() {
  History("A commit makes all of its writes")
      .Writes(1, "a2", 1).Deletes(1, "b2").Writes(1, "c1", 3).Reads(1, "a4", "10").Commits(1, "ok")
      .Reads(0, "a2", "1").Reads(0, "b2", "nothing").Reads(0, "c1", "3").Reads(0, "a4", "10");
  History("Transactions on different items both commit")
      .Writes(1, "a2", 1).Writes(2, "a4", 2).Commits(2, "ok").Commits(1, "ok");
  History("No lost update, and the loser writes nothing")
      .Reads(1, "a2", "10").Reads(2, "a2", "10").Writes(1, "a2", 11).Writes(2, "a2", 12)
      .Writes(2, "b2", 8).Commits(1, "ok").Commits(2, "conflict")
      .Reads(0, "a2", "11").Reads(0, "b2", "10");
  History("No write skew: what was only read is validated too")
      .Reads(1, "a2", "10").Reads(2, "b2", "10").Writes(1, "b2", 0).Writes(2, "a2", 0)
      .Commits(1, "ok").Commits(2, "conflict");
  History("Finding nothing is a read")
      .Reads(1, "a3", "nothing").Writes(1, "b2", 1).Writes(0, "a3", 1).Commits(1, "conflict");
  History("A write counts as a read of its key")
      .Writes(1, "a2", 1).Deletes(0, "a2").Commits(1, "conflict");
  History("No read skew: a transaction that only reads is validated too")
      .Reads(1, "a2", "10").Reads(3, "a4", "10").Writes(2, "a2", 5).Writes(2, "b2", 15)
      .Commits(2, "ok").Reads(1, "b2", "15").Commits(1, "conflict").Commits(3, "ok");
}

void Phantoms() {
  History("A query sees the transaction's own writes, from before the first query and after")
      .Writes(1, "a3", 1).Lists(1, "a2 a3 a4 a6").Deletes(1, "a4").Lists(1, "a2 a3 a6")
      .Lists(2, "a2 a4 a6").Commits(1, "ok");
  History("So does a query of an index")
      .FindsWhoHas(1, 1, "nobody").Writes(1, "a2", 1).FindsWhoHas(1, 1, "a2").Writes(1, "a2", 2)
      .FindsWhoHas(1, 1, "nobody").FindsWhoHas(1, 10, "a4 a6 b2").Commits(1, "ok");
  History("A phantom: an item appears in a range that was read")
      .Lists(1, "a2 a4 a6").Lists(2, "a2 a4 a6").Writes(1, "b2", 1).Writes(0, "a7", 1)
      .Commits(1, "conflict").Commits(2, "conflict").Reads(0, "b2", "10");
  History("An item of the range is changed")
      .Lists(1, "a2 a4 a6").Writes(0, "a4", 1).Commits(1, "conflict");
  History("A phantom in an index, where there had been no partition")
      .FindsWhoHas(1, 7, "nobody").FindsWhoHas(2, 7, "nobody").Writes(1, "a2", 7).Writes(2, "b2", 7)
      .Commits(1, "ok").Commits(2, "conflict");
  History("A write outside the range is no conflict")
      .Lists(1, "a2 a4 a6").Writes(0, "a1", 1).Writes(0, "a8", 1).Commits(1, "ok");
  History("A query that stops early has read only as far as it came")
      .Lists(1, "a2 a4", 2).Lists(2, "a6 a4", 2, false).Writes(0, "a5", 1)
      .Commits(1, "ok").Commits(2, "conflict");
  History("The same, backward")
      .Lists(1, "a2 a4", 2).Lists(2, "a6 a4", 2, false).Writes(0, "a3", 1)
      .Commits(2, "ok").Commits(1, "conflict");
  History("The item at which it stopped has been read")
      .Lists(1, "a2 a4", 2).Deletes(0, "a4").Commits(1, "conflict");
}
// clang-format on

struct Retry {
  std::string title;
  int spoiled = 0;  // So many attempts have their read made stale by another writer.
  bool body_refuses = false;
  bool admit_refuses = false;
  Concurrency concurrency = Concurrency::kOptimistic;
  int attempts = 0;
};

void ExpectRetries(const Retry& retry) {
  History history("RunToCompletion: " + retry.title, retry.concurrency);
  Table& table = history.table();
  const Item wanted = Account("a2", 99);
  const KeyView key = table.KeyOf(wanted.view());
  const Error refusal{.code = ErrorCode::kConditionalCheckFailed, .message = "refused"};
  const bool is_latched = retry.concurrency == Concurrency::kLocking;
  int attempts = 0;
  Status status;
  {
    OperationContext context(history.store());
    const auto body = [&](OptimisticTransaction& attempt) -> Status {
      Tell("  attempt ", ++attempts, " writes a2 = 99", retry.body_refuses ? ", and refuses" : "");
      Require(attempts <= retry.attempts, "the body must run ", retry.attempts, " time(s)");
      const bool is_last = is_latched || attempts == 4;
      if (is_last) Tell("  it holds the latches, so a read that takes one will wait for ever");
      attempt.Write(context, table, key, wanted);
      if (attempts <= retry.spoiled) {
        Tell("  another writer changes a2");
        Commit commit(context, context.LatchesToWrite(table, key));
        commit.StagePut(table, Account("a2", attempts));
        commit.Apply().ThrowIfError();
      }
      return retry.body_refuses ? refusal : Status();
    };
    const auto admit = [&](const Commit& /*commit*/) {
      Tell("  admit ", retry.admit_refuses ? "refuses" : "agrees");
      return retry.admit_refuses ? refusal : Status();
    };
    status = OptimisticTransaction::RunToCompletion(context, context.LatchesToWrite(table, key),
                                                    body, admit);
  }
  Tell("  it returns: ", status.ok() ? "ok" : status.error().message);
  Require(attempts == retry.attempts, "the body must run ", retry.attempts, " time(s)");
  const bool refuses = retry.body_refuses || retry.admit_refuses;
  Require(refuses ? !status.ok() && status.error().code == refusal.code : status.ok(),
          "it must return ", refuses ? "the refusal" : "ok");
  history.Reads(0, "a2", std::to_string(!refuses ? 99 : retry.spoiled > 0 ? retry.spoiled : 10));
}

void Retries() {
  ExpectRetries({.title = "with no conflict", .attempts = 1});
  ExpectRetries({.title = "after a conflict, it tries again", .spoiled = 1, .attempts = 2});
  ExpectRetries({.title = "the fourth attempt cannot lose", .spoiled = 3, .attempts = 4});
  ExpectRetries({.title = "a refusal is final", .body_refuses = true, .attempts = 1});
  ExpectRetries({.title = "so is one by admit", .admit_refuses = true, .attempts = 1});
  ExpectRetries({.title = "a refusal that rests on a stale read does not count",
                 .spoiled = 3,
                 .body_refuses = true,
                 .attempts = 4});
  ExpectRetries({.title = "under kLocking, admit is still asked",
                 .admit_refuses = true,
                 .concurrency = Concurrency::kLocking,
                 .attempts = 1});
}

// The transaction reads one thing and writes another. While it commits, another thread writes
// `rival`, which would spoil the read.
void ExpectLatched(bool reads_range, const Item& rival) {
  History history("Between validation and the write, nobody may change what was read");
  Table& table = history.table();
  std::future<void> rival_write;
  OperationContext context(history.store());
  OptimisticTransaction transaction;
  Tell("  T1       ", reads_range ? "ask an index who has 7" : "read b2", ", write a3, commit");
  if (reads_range) {
    const Index& index = *table.FindIndex("by_has");
    transaction.Query(context, table, index, index.KeyOf(rival.view()).value().view().partition, {},
                      Direction::kForward, [](const Blob& /*item*/) { return true; });
  } else {
    transaction.Read(context, table, table.KeyOf(rival.view()));
  }
  const Item written = KeyOf("a3");  // It is in no index, so it brings no latch but its own.
  transaction.Write(context, table, table.KeyOf(written.view()), written);
  const Status status = transaction.TryCommit(context, [&](const Commit& /*commit*/) {
    Tell("  outside  write ", rival, ", while T1 is in admit");
    rival_write = std::async(std::launch::async, [&] {
      history.db.PutItem({"Accounts", rival}).value();
    });
    Require(rival_write.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout,
            "that write did not have to wait, so T1 holds no latch on what it read");
    return Status();
  });
  status.ThrowIfError();
  Require(rival_write.valid(), "TryCommit must call admit");
}

Status MoveOne(Transaction& transaction, const std::string& from, const std::string& to) {
  for (const auto& [name, change] : {std::pair(from, -1), std::pair(to, 1)}) {
    STATOR_ASSIGN(const GetItemResponse read, transaction.GetItem({"Accounts", KeyOf(name)}));
    std::this_thread::yield();
    const Item changed = Account(name, read.item.value()["has"].AsInteger() + change);
    STATOR_TRY(transaction.PutItem({"Accounts", changed}).status());
  }
  return {};
}

void Threads() {
  ExpectLatched(/*reads_range=*/false, Account("b2", 1));
  ExpectLatched(/*reads_range=*/true, Account("c1", 7));

  History history("Four threads move money at once");
  Tell("  each moves 1 from a2 to b2, or from b2 to a4, 100 times, and retries on a conflict");
  std::vector<std::future<void>> threads;
  for (const bool is_first : {true, false, true, false}) {
    threads.push_back(std::async(std::launch::async, [&, is_first] {
      const auto move = [&](Transaction& transaction) {
        return is_first ? MoveOne(transaction, "a2", "b2") : MoveOne(transaction, "b2", "a4");
      };
      for (int i = 0; i < 100; ++i) history.db.RunTransaction(move, 10'000).ThrowIfError();
    }));
  }
  for (std::future<void>& thread : threads) thread.get();
  history.Reads(0, "a2", "-190").Reads(0, "b2", "10").Reads(0, "a4", "210");
}

}  // namespace
}  // namespace transactions

Stages TransactionStages() {
  return {{"sets", transactions::Sets},         {"commit", transactions::Commits},
          {"phantoms", transactions::Phantoms}, {"retries", transactions::Retries},
          {"threads", transactions::Threads},   {"fuzzer", RunDatabaseFuzzer}};
}

}  // namespace stator::course
