#include "fuzz/database/twin.h"

#include "fuzz/database/translation.h"
#include "fuzz/inspection.h"
#include "fuzz/narration.h"

namespace stator::fuzz {
namespace {

// The checker takes far longer than a write, and a broken structure stays broken.
constexpr int kWritesPerCheck = 8;

model::Answer RunOn(model::Database& model, const model::Call& call) {
  return std::visit([&](const auto& each) { return model.Run(each); }, call);
}

}  // namespace

void Twin::TakeStep(CallMaker& maker, Choices& choices) {
  const int kind = choices.Below(16);
  if (kind < 3) {
    Run(maker.MakeCall());
  } else if (kind < 6) {
    const std::vector<model::Write> writes = maker.MakeWrites();
    Tell("TransactWriteItems:");
    for (const model::Write& write : writes) {
      if (narrating) Tell("  ", Described(write));
    }
    Compare(Ask(database_, writes), model_.Run(writes));
    NoteWrite();
  } else if (kind < 8) {
    ReadOn(maker);
  } else if (kind < 10) {
    ScanOn(maker, choices);
  } else if (kind < 14) {
    CallWithin(transactions_[kind % 2], maker.MakeCall());
  } else if (kind < 15) {
    Commit(transactions_[choices.Below(2)]);
  } else {
    Toggle(maker.MakeToggle());
  }
}

void Twin::Toggle(const model::Toggle& toggle) {
  if (narrating) Tell(Described(toggle));
  Compare(Ask(database_, toggle), model_.Run(toggle));
  NoteWrite();
}

void Twin::AdvanceClock(int seconds) {
  Tell("the clock moves to ", now_ + seconds);
  database_.AdvanceClock(Seconds(seconds)).status().ThrowIfError();
  now_ += seconds;
  model_.Expire(now_);
  NoteWrite();
}

model::Answer Twin::Run(const model::Call& call) {
  if (narrating) Tell(Described(call));
  model::Answer answer = Ask(database_, call);
  Compare(answer, RunOn(model_, call));
  if (std::holds_alternative<model::Write>(call)) NoteWrite();
  return answer;
}

void Twin::ReadOn(CallMaker& maker) {
  if (!query_) query_ = maker.MakeQuery();
  query_->after = Run(*query_).last_key;
  if (!query_->after) query_.reset();
}

void Twin::ScanOn(CallMaker& maker, Choices& choices) {
  if (!scan_) {
    scan_.emplace(ScanPosition{.table = maker.MakeTable(),
                               .index = choices.Below(model::kIndexCount),
                               .limit = choices.Among(std::array{1, 3, 10}),
                               .total_segments = 1 + choices.Below(3)},
                  model_);
  }
  Tell("a scan reads a page");
  if (!scan_->ReadPage(database_, model_)) scan_.reset();
}

// While nobody else writes, each answer is known. After that it may be stale, and only Commit
// tells.
void Twin::CallWithin(std::optional<OpenTransaction>& open, const model::Call& call) {
  if (!open) open.emplace(OpenTransaction{database_.Begin(), {}, model_});
  if (narrating) Tell("T", &open - transactions_.data(), ": ", Described(call));
  model::Answer answer = Ask(open->transaction, call);
  if (narrating) Tell("  -> ", Described(answer));
  if (open->view) Compare(answer, RunOn(*open->view, call));
  if (answer.outcome == model::Answer::kConflict) return open.reset();
  if (answer.outcome != model::Answer::kRefused) {
    open->history.emplace_back(call, std::move(answer));
  }
}

// Serializable: if it commits, all its calls would have had the same answers at this instant.
void Twin::Commit(std::optional<OpenTransaction>& open) {
  if (!open) return;
  Tell("T", &open - transactions_.data(), ": commit");
  const model::Answer outcome = AnswerOf(open->transaction.Commit());
  if (narrating) Tell("  -> ", Described(outcome));
  if (outcome.outcome == model::Answer::kConflict) {
    Require(!open->view, "a transaction had a conflict, though nobody else had written");
  } else {
    for (const auto& [call, answer] : open->history) {
      if (narrating) Tell("  having committed, it must get the same now from: ", Described(call));
      Compare(answer, RunOn(model_, call));
    }
    Compare(outcome, {});
    NoteWrite();
  }
  open.reset();
}

void Twin::Compare(const model::Answer& answer, const model::Answer& expected) {
  broken_ |= answer.outcome == model::Answer::kBroken;
  if (broken_ || answer == expected) return;
  Fail("the database and its model answer differently\n  database: " + Described(answer) +
       "\n  model:    " + Described(expected));
}

void Twin::NoteWrite() {
  for (std::optional<OpenTransaction>& open : transactions_) {
    if (open) open->view.reset();
  }
  if (scan_) scan_->Forgive(model_);
  if (++writes_ % kWritesPerCheck == 0) CheckStructure(database_);
}

void Twin::CheckEverything() {
  while (scan_ && scan_->ReadPage(database_, model_)) {
  }
  scan_.reset();
  Require(!broken_, "a call failed with an internal error");
  if (const model::Database found = ReadBack(database_); found != model_) {
    Fail("the data is not the model's\nThe database has:" + Described(found) +
         "\nThe model has:" + Described(model_));
  }
  CheckStructure(database_);
}

}  // namespace stator::fuzz
