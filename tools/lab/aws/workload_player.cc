// Plays a workload: each stream's requests, in the order of their times.

#include <algorithm>
#include <utility>
#include <vector>

#include "core/memory_use.h"
#include "core/try.h"
#include "tools/lab/aws/forecast.h"
#include "tools/lab/traffic/traffic.h"

namespace stator::app::lab {
namespace {

constexpr Seconds kRetryDelay(0.01);
constexpr Seconds kPageDelay(0.05);
// What a run's own writes may take.
constexpr size_t kMostWrittenBytes = size_t{256} << 20;

struct Turn {
  const Stream* stream;
  Client client;
  Seconds arrival{};
  // When the calls that are left of the latest request are to be sent.
  Seconds time{};
  std::vector<Call> calls{};
};

// Leaves in `calls` those that were refused or have pages left.
Status SendCalls(Database& database, std::vector<Call>& calls) {
  Status failure;
  std::vector<Call> left;
  for (Call& call : calls) {
    const Result<bool> has_more = Send(database, call);
    if (!has_more.ok()) failure = has_more.status();
    if (!has_more.ok() || *has_more) left.push_back(std::move(call));
  }
  calls = std::move(left);
  return failure;
}

Status TakeTurn(const Design& design, Turn& turn, Random& random, Stage& stage) {
  const Stream& stream = *turn.stream;
  if (turn.calls.empty()) {
    STATOR_ASSIGN(turn.calls, turn.client.Next(turn.time, stage.database()));
  }
  const Result<bool> served =
      stage.Send(turn.time, stream.name, [&] { return SendCalls(stage.database(), turn.calls); });
  if (!served.ok()) stage.NoteInvalid(stream.actions[0].place, served.error());
  if (!served.ok() || (!*served && !stream.retries)) turn.calls.clear();
  if (!turn.calls.empty()) {
    turn.time += *served ? kPageDelay : kRetryDelay;
    return {};
  }
  // A client that retries falls behind for good. One that reads pages catches up.
  const Seconds after = stream.retries ? turn.time : turn.arrival;
  turn.arrival = NextArrival(stream.rate, after, design.duration, random);
  turn.time = std::max(turn.time, turn.arrival);
  return {};
}

Status PlayDesign(const Design& design, Stage& stage) {
  Random random(design.seed);
  std::vector<Turn> turns;
  for (const Stream& stream : design.streams) {
    const Seconds first = NextArrival(stream.rate, Seconds(), design.duration, random);
    turns.push_back({&stream, Client(design, stream, random.Bits()), first, first});
  }
  size_t memory_at_start = MemoryInUse();
  for (int64_t sent = 1; !stage.has_seen_enough(); ++sent) {
    Turn& turn = *std::min_element(turns.begin(), turns.end(),
                                   [](const Turn& a, const Turn& b) { return a.time < b.time; });
    if (turn.time >= design.duration) break;
    STATOR_TRY(TakeTurn(design, turn, random, stage));
    if (sent % 64 != 0 || MemoryInUse() < memory_at_start + kMostWrittenBytes) continue;
    stage.ForgetItems();
    memory_at_start = MemoryInUse();
  }
  return {};
}

}  // namespace

Result<Scenario> ScenarioOf(const Design& design) {
  Scenario scenario{Timestamp()};
  STATOR_TRY(BuildTable(design, scenario.initial));
  scenario.play = [&design](Stage& stage) { return PlayDesign(design, stage); };
  scenario.duration = design.duration;
  scenario.seed = design.seed;
  scenario.setup = {design.label, design.settings};
  const KeyDesign& table = design.table.primary();
  for (const KeyDesign& key : design.table.resources) {
    scenario.setup.resources[{table.name, &key == &table ? "" : key.name}] = {key.provisioning};
  }
  for (const Stream& stream : design.streams) {
    if (stream.cache) scenario.setup.caches[stream.name] = *stream.cache;
  }
  return scenario;
}

}  // namespace stator::app::lab
