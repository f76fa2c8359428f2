// A whole database and two forks, each beside a model (model.h) that must agree with every answer.
// The input chooses writes, queries, scans, transactions and schema changes (twin.h), and forks,
// checkpoints and crashes (durable_twin.h). Nodes are tiny and hashes collide, so that a few dozen
// items are enough for splits, merges and crowded buckets. Backfill and expiry take an item at a
// time, so that all of those meet them half way.

#include <array>
#include <memory>

#include "core/invariant.h"
#include "fuzz/database/durable_twin.h"
#include "fuzz/fuzzers.h"
#include "fuzz/narration.h"
#include "tests/index/sample_tables.h"

namespace stator::fuzz {
namespace {

// Keys that collide in full never make a directory branch. These do, at several levels.
uint64_t CrowdedHash(std::string_view bytes) { return Xxh3(bytes) & 0x0088'8888'0000'0000; }

JournalOptions ChooseOptions(Choices& choices) {
  return {
      .sync = choices.OneIn(3) ? SyncMode::kNever : SyncMode::kAlways,
      .geometry = {
          choices.OneIn(4) ? CrowdedHash : ThreeBitHash,
          choices.Among(std::array{4, 5, 4, 5, 4, 9, Node::kDefaultFanout, Node::kMaxFanout}),
          choices.OneIn(64) ? kMaxShards : choices.Among(std::array{2, 1, 3, 7, kDefaultShards})}};
}

}  // namespace

void FuzzDatabase(std::string_view input) {
  Choices choices(input);
  const JournalOptions options = ChooseOptions(choices);
  const Concurrency concurrency =
      choices.OneIn(3) ? Concurrency::kLocking : Concurrency::kOptimistic;
  Tell("Sync: ", options.sync == SyncMode::kAlways ? "always" : "never",
       ". Concurrency: ", concurrency == Concurrency::kLocking ? "locking" : "optimistic");
  DurableTwin durable(options, concurrency, choices.Below(256));
  std::array<std::unique_ptr<Twin>, 2> forks;
  CallMaker maker(choices);
  for (int table = 0; table < model::kTableCount; ++table) {
    durable.twin().Toggle({table, model::kTableItself});
    durable.Settle(choices);
    if (choices.OneIn(2)) durable.twin().Toggle({table, model::kTimeToLive});
    durable.Settle(choices);
  }

  while (!choices.done()) {
    const size_t chosen = choices.Below(4);
    const bool is_fork = chosen < forks.size() && forks[chosen];
    Twin& twin = is_fork ? *forks[chosen] : durable.twin();
    const int kind = choices.Below(24);
    if (is_fork && kind != 21 && kind != 22) Tell("(the next step is in fork ", chosen, ")");
    if (kind == 23) {
      std::unique_ptr<Twin>& fork = forks[choices.Below(forks.size())];
      Tell("fork, to make fork ", &fork - forks.data());
      if (fork) fork->CheckEverything();
      fork = std::make_unique<Twin>(twin.database().Fork(), twin.model(), twin.now());
    } else if (kind == 22) {
      durable.Checkpoint();
    } else if (kind == 21) {
      const auto mishap = static_cast<DurableTwin::Mishap>(choices.Below(3));
      durable.Arm(mishap, choices.Below(24));
    } else if (kind == 20) {
      if (is_fork || durable.may_advance_clock()) twin.AdvanceClock(1 + choices.Below(3));
    } else {
      twin.TakeStep(maker, choices);
      STATOR_INVARIANT(!is_fork || !twin.broken());
    }
    if (!is_fork || kind >= 21) durable.Settle(choices);
  }
  durable.twin().CheckEverything();
  for (const std::unique_ptr<Twin>& fork : forks) {
    if (fork) fork->CheckEverything();
  }
}

}  // namespace stator::fuzz
