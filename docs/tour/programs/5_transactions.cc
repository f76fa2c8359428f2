#include <barrier>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

#include "docs/tour/programs/chapters.h"
#include "docs/tour/programs/tables.h"

namespace stator::tour {
namespace {

Item Shift(const std::string& night, const std::string& doctor) {
  return {{"night", night}, {"doctor", doctor}};
}

int64_t CountOnCall(Transaction& transaction, const std::string& who, const std::string& night) {
  const Result<Page> page = transaction.Query({.table_name = "Rota",
                                               .key_condition_expression = "night = :night",
                                               .expression_attribute_values = {{":night", night}}});
  std::cout << "  " << who << " counts " << page->count << " on " << night << '\n';
  return page->count;
}

// The rule: someone must stay.
void LeaveIfCovered(Transaction& transaction, const std::string& who, const std::string& night) {
  if (CountOnCall(transaction, who, night) < 2) return;
  transaction.DeleteItem({"Rota", Shift(night, who)}).value();
}

// The rule: one is enough.
void JoinIfEmpty(Transaction& transaction, const std::string& who, const std::string& night) {
  if (CountOnCall(transaction, who, night) > 0) return;
  transaction.PutItem({"Rota", Shift(night, who)}).value();
}

void CommitAndTell(Transaction& transaction, const std::string& who) {
  const Status outcome = transaction.Commit();
  std::cout << "  " << who
            << " commits: " << (outcome.ok() ? "ok" : ExceptionName(outcome.error().code)) << '\n';
}

// Both decide before either commits.
void Race(Database& db, decltype(JoinIfEmpty) act, const std::string& adas_night,
          const std::string& bos_night) {
  Transaction ada = db.Begin();
  Transaction bo = db.Begin();
  act(ada, "ada", adas_night);
  act(bo, "bo", bos_night);
  CommitAndTell(ada, "ada");
  CommitAndTell(bo, "bo");
}

constexpr int kThreads = 4;
constexpr int kRounds = 100;

// `target` is a Database or a Transaction.
int64_t ReadHours(auto& target) {
  return target.GetItem({"Rota", Shift("all", "all")})->item.value()["hours"].AsInteger();
}

Status WriteHours(auto& target, int64_t hours) {
  return target.PutItem({"Rota", {{"night", "all"}, {"doctor", "all"}, {"hours", hours}}}).status();
}

// Each thread adds an hour in each round. The barriers bring about the worst order, every time: all
// the threads read before any writes, and all finish a round before any starts the next.
int64_t CountOnThreads(Database& db, bool in_transactions) {
  WriteHours(db, 0).ThrowIfError();
  std::barrier all_have_read(kThreads);
  std::barrier all_have_written(kThreads);
  const auto add_hours = [&] {
    for (int round = 0; round < kRounds; ++round) {
      int attempts = 0;
      const auto add_one = [&](auto& target) {
        const int64_t hours = ReadHours(target);
        if (++attempts == 1) all_have_read.arrive_and_wait();
        return WriteHours(target, hours + 1);
      };
      (in_transactions ? db.RunTransaction(add_one) : add_one(db)).ThrowIfError();
      all_have_written.arrive_and_wait();
    }
  };
  std::vector<std::thread> threads(kThreads);
  for (std::thread& thread : threads) thread = std::thread(add_hours);
  for (std::thread& thread : threads) thread.join();
  return ReadHours(db);
}

}  // namespace

void Transactions() {
  Database db;
  db.CreateTable(SortedTable("Rota", "night", "doctor")).value();
  db.PutItem({"Rota", Shift("mon", "ada")}).value();
  db.PutItem({"Rota", Shift("mon", "bo")}).value();

  std::cout << "Write skew: each leaves, counting on the other\n";
  Race(db, LeaveIfCovered, "mon", "mon");
  std::cout << "A phantom: each fills the same empty night\n";
  Race(db, JoinIfEmpty, "tue", "tue");
  std::cout << "No conflict: each fills a different night\n";
  Race(db, JoinIfEmpty, "wed", "thu");

  std::cout << "The rota:\n";
  for (const Item& shift : db.Scan({"Rota"}).value().items) std::cout << "  " << shift << '\n';

  std::cout << kThreads << " threads each add 1 to a counter, " << kRounds << " times\n";
  std::cout << "  with GetItem and PutItem: " << CountOnThreads(db, false) << '\n';
  std::cout << "  with RunTransaction: " << CountOnThreads(db, true) << '\n';
}

}  // namespace stator::tour
