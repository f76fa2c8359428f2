#include "fuzz/database/durable_twin.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "core/clock.h"
#include "fuzz/database/translation.h"
#include "fuzz/inspection.h"
#include "fuzz/narration.h"

namespace stator::fuzz {

DurableTwin::DurableTwin(JournalOptions options, Concurrency concurrency, uint64_t seed)
    : options_(std::move(options)), concurrency_(concurrency) {
  Mount(std::make_shared<wal::SimulatedFolder>(seed));
  twin_.emplace(Open(0).value(), model::Database(), 0);
}

Result<Database> DurableTwin::Open(int now) const {
  const auto clock = std::make_shared<ManualClock>(Timestamp(std::chrono::seconds(now)));
  return OpenOn(folder_, options_, {.clock = clock, .concurrency = concurrency_});
}

void DurableTwin::Mount(std::shared_ptr<wal::SimulatedFolder> folder) {
  folder_ = std::move(folder);
  folder_->before_step = [this](wal::SimulatedFolder::Step step) {
    if (countdown_ == 0 || --countdown_ > 0) return true;
    Tell("  the disk is about to ", wal::SimulatedFolder::NameOf(step));
    Strike();
    return mishap_ != Mishap::kDiskFailure;
  };
}

void DurableTwin::Arm(Mishap mishap, int calls) {
  countdown_ = 0;
  if (mishap == Mishap::kDiskFailure) twin_->CheckEverything();  // Which finishes any expiry.
  mishap_ = mishap;
  countdown_ = calls;
  if (calls == 0) Strike();
}

// The database goes on to the end of its call, and does not know that the copy has been taken.
void DurableTwin::Strike() {
  constexpr std::array kMishaps = {"THE PROCESS IS KILLED", "THE POWER FAILS", "THE DISK FAILS"};
  Tell("  ", kMishaps[static_cast<int>(mishap_)]);
  struck_ = true;
  if (mishap_ == Mishap::kKill) wreck_ = folder_->AfterKill();
  if (mishap_ == Mishap::kPowerCut) wreck_ = folder_->AfterPowerCut();
}

void DurableTwin::Checkpoint() {
  Tell("checkpoint");
  const Status status = twin_->database().Checkpoint();
  if (!struck_ || wreck_) status.ThrowIfError();
  if (status.ok() && !wreck_) unsynced_ = {twin_->model()};
}

void DurableTwin::Settle(Choices& choices) {
  const bool acknowledged = !wreck_ && !twin_->broken();
  if (twin_->broken()) {
    Require(struck_ && !wreck_, "a call had an internal error, though the disk had not failed");
    Require(ReadBack(twin_->database()) == unsynced_.back(),
            "after the disk failed, reads must show just what had been acknowledged");
  }
  if (!struck_ && twin_->model() == unsynced_.back()) return;
  if (acknowledged && options_.sync == SyncMode::kAlways) unsynced_.clear();
  unsynced_.push_back(twin_->model());
  if (struck_) Restart(choices);
}

// Here the last of `unsynced_` is the state after the call that the mishap struck in.
void DurableTwin::Restart(Choices& choices) {
  const int now = twin_->now();
  twin_.reset();
  // A folder opens under any geometry.
  if (choices.OneIn(4)) options_.geometry.shards = 1 + choices.Below(40);
  bool lost_power = false;
  std::optional<Result<Database>> opened;
  while (std::exchange(struck_, false)) {
    opened.reset();
    lost_power |= mishap_ != Mishap::kKill;
    Mount(wreck_ ? std::move(wreck_) : folder_->AfterPowerCut());
    // Recovery writes too, and can be struck in its turn.
    if (choices.OneIn(4)) {
      mishap_ = static_cast<Mishap>(choices.Below(3));
      countdown_ = 1 + choices.Below(12);
    }
    Tell("restart");
    opened = Open(now);
    if (!struck_ || wreck_) opened->status().ThrowIfError();
  }
  if (!may_advance_clock()) countdown_ = 0;
  // A restart ends the grace of items that were written expired.
  for (model::Database& state : unsynced_) state.Expire(now);
  model::Database found = ReadBack(**opened);
  const auto oldest = lost_power ? unsynced_.begin() : unsynced_.end() - 2;
  if (std::find(oldest, unsynced_.end(), found) == unsynced_.end()) {
    Fail("the restart lost or invented a write\nIt found:" + Described(found) +
         "\nIt must find this, or a state that came after:" + Described(*oldest));
  }
  CheckStructure(**opened);
  unsynced_ = {found};
  twin_.emplace(std::move(**opened), std::move(found), now);
}

}  // namespace stator::fuzz
