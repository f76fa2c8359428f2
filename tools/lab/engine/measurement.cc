// Making up a request takes about as long as serving it. So the threads work in rounds: all make a
// batch, then all send theirs, and only the sending is timed.

#include "tools/lab/engine/measurement.h"

#include <absl/algorithm/container.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <barrier>
#include <chrono>
#include <cmath>
#include <ctime>
#include <numeric>
#include <thread>
#include <utility>
#include <vector>

#include "core/prefetch.h"
#include "core/try.h"
#include "engine/tooling/tooling.h"
#include "tools/lab/traffic/traffic.h"

namespace stator::app::lab {
namespace {

using Stopwatch = std::chrono::steady_clock;

constexpr double kYcsbSkew = 0.99;
constexpr int64_t kRecordsInAGroup = 100;

// The subject's design, with the point's indexes and skew.
Design DesignAt(const EnginePoint& point) {
  Design design = point.subject->design;
  for (int number = 1; number <= point.gsis; ++number) {
    const std::string attribute = absl::StrCat("_g", number);
    design.table.resources.push_back({absl::StrCat("Added", number), {attribute}});
    for (Stream& stream : design.streams) {
      for (Action& action : stream.actions) {
        if (action.verb == Verb::kUpdate) {
          action.set.push_back(design.items[action.item].patterns.size());
        }
      }
    }
    for (ItemKind& item : design.items) {
      item.patterns.push_back({.attribute = attribute,
                               .type = ScalarAttributeType::kS,
                               .shape = Pattern::Shape::kUniform,
                               .keys = 1000});
    }
  }
  for (ItemKind& item : design.items) {
    for (Pattern& pattern : item.patterns) pattern.skew = point.skew.value_or(pattern.skew);
  }
  return design;
}

// Makes up one thread's requests.
class Author {
 public:
  Author(const Design& design, const EnginePoint& point, int thread, uint64_t seed)
      : design_(design),
        point_(point),
        thread_(thread),
        random_(Scramble(design.seed + seed) + static_cast<uint64_t>(thread)),
        moment_(design.BusiestMoment()),
        record_(design.items[0], random_.Bits()),
        records_(design.items[0].count),
        ranks_(std::max<int64_t>(records_, 1), point.skew.value_or(kYcsbSkew)) {
    for (const Stream& stream : design.streams) {
      clients_.emplace_back(design, stream, random_.Bits());
      rates_so_far_.push_back(rate_ += stream.rate.At(moment_));
    }
  }

  Result<std::vector<Call>> Next(Database& database) {
    if (const Mix* mix = point_.subject->mix) {
      return std::vector{CallFor(random_.Fraction() < mix->other_share ? mix->other : mix->usual)};
    }
    const auto chosen = absl::c_upper_bound(rates_so_far_, random_.Fraction() * rate_);
    const Seconds time = moment_ + Seconds(static_cast<double>(Interleaved(made_++)) / rate_);
    return clients_[static_cast<size_t>(chosen - rates_so_far_.begin())].Next(time, database);
  }

 private:
  // The threads take turns at the numbers.
  int64_t Interleaved(int64_t number) const { return number * point_.threads + thread_; }

  // Popular records lie all over the table. A prime that does not divide their count permutes them.
  int64_t Popular() { return ranks_.Draw(random_) * 2'654'435'761 % records_; }

  Call CallFor(Mix::Step step) {
    using enum Mix::Step;
    if (step == kInsert) return On(Verb::kPut, records_ + Interleaved(made_++));
    if (step == kReadLatest) {
      const int64_t age = ranks_.Draw(random_);
      return On(Verb::kGet,
                age <= made_ ? records_ + Interleaved(made_ - age) : records_ - (age - made_));
    }
    const int64_t number = Popular();
    if (step == kRead || step == kScan)
      return On(step == kRead ? Verb::kGet : Verb::kQuery, number);
    Call update = On(Verb::kUpdate, number);
    if (step == kUpdate) return update;
    if (step == kReadModifyWrite) return ReadModifyWrite{std::get<UpdateItemRequest>(update)};
    const int64_t other = Popular();
    return AsTransaction(
        {std::move(update), On(Verb::kUpdate, other != number ? other : (other + 1) % records_)});
  }

  Call On(Verb verb, int64_t number) {
    Action action{.verb = verb, .limit = 1 + random_.Below(kRecordsInAGroup)};
    action.set = design_.streams[0].actions[0].set;
    record_.BecomeStored(number, records_);
    record_.Change(action.set, Seconds());
    return MakeCall(design_, action, record_, record_.kind().least_bytes);
  }

  const Design& design_;
  const EnginePoint& point_;
  int thread_;
  Random random_;
  int64_t made_ = 0;  // Requests or, for a mix, inserts.

  Seconds moment_;
  double rate_ = 0;
  std::vector<double> rates_so_far_;
  std::vector<Client> clients_;

  ItemSource record_;
  int64_t records_;
  Zipf ranks_;
};

Seconds CpuTimeOfThisThread() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// Counts of latencies, in steps of 2%.
struct LatencyHistogram {
  static constexpr double kStepsToDouble = 32;

  void Add(Stopwatch::duration latency) {
    const double nanoseconds = std::max(1.0, Seconds(latency).count() * 1e9);
    ++counts[static_cast<size_t>(std::log2(nanoseconds) * kStepsToDouble)];
  }

  double MicrosecondsAt(double share, double total) const {
    size_t step = 0;
    for (double seen = counts[0]; seen < share * total;) seen += counts[++step];
    return std::exp2((static_cast<double>(step) + 0.5) / kStepsToDouble) / 1000;
  }

  std::vector<double> counts = std::vector<double>(64 * static_cast<size_t>(kStepsToDouble));
};

Status SendAll(Database& database, std::vector<Call>& calls) {
  for (Call& call : calls) {
    for (bool has_more = true; has_more;) {
      STATOR_ASSIGN(has_more, Send(database, call));
    }
  }
  return {};
}

// One thread's part of a pass.
struct alignas(kCacheLineBytes) Runner {
  Status MakeBatch(Database& database, size_t size) {
    const Stopwatch::time_point start = Stopwatch::now();
    const Seconds cpu_at_start = CpuTimeOfThisThread();
    batch.clear();
    for (size_t calls = 0; calls < size; calls += batch.back().size()) {
      STATOR_ASSIGN(batch.emplace_back(), author.Next(database));
    }
    cpu_time += CpuTimeOfThisThread() - cpu_at_start;
    wall_time += Stopwatch::now() - start;
    return {};
  }

  void SendBatch(Database& database) {
    // Each request of some workloads reads a whole table.
    constexpr std::chrono::milliseconds kLongestRound(250);
    ends.reserve(batch.size() + 1);
    ends.assign(1, Stopwatch::now());
    for (std::vector<Call>& calls : batch) {
      if (!SendAll(database, calls).ok()) ++failed;
      if (ends.emplace_back(Stopwatch::now()) - ends.front() > kLongestRound) break;
    }
  }

  void CountLatencies() {
    for (size_t at = 1; at < ends.size(); ++at) latencies.Add(ends[at] - ends[at - 1]);
  }

  Author author;
  Status status{};
  std::vector<std::vector<Call>> batch{};
  std::vector<Stopwatch::time_point> ends{};
  LatencyHistogram latencies{};
  double failed{};
  Seconds cpu_time{};
  Seconds wall_time{};
};

// Runs rounds until `deadline`, and at least one. Gives the time that was spent in sending.
Seconds RunRounds(Database& database, std::vector<Runner>& runners, size_t batch_size,
                  Stopwatch::time_point deadline, Pass& pass) {
  Seconds sending{};
  bool is_sending = false;
  bool is_over = false;
  Stopwatch::time_point began;
  Contention before;
  std::barrier turn(std::ssize(runners), [&]() noexcept {
    const Contention after = ContentionOf(database);
    const Stopwatch::time_point now = Stopwatch::now();
    if (std::exchange(is_sending, !is_sending)) {
      sending += now - began;
      pass.transaction_aborts +=
          static_cast<double>(after.transaction_aborts - before.transaction_aborts);
      pass.latch_waits += static_cast<double>(after.latch_waits - before.latch_waits);
      pass.latch_wait_us += (after.latch_wait_time - before.latch_wait_time).count() * 1e6;
      is_over = now >= deadline ||
                absl::c_any_of(runners, [](const Runner& each) { return !each.status.ok(); });
    }
    began = now;
    before = after;
  });
  std::vector<std::thread> threads;
  threads.reserve(runners.size());
  for (Runner& runner : runners) {
    threads.emplace_back([&, self = &runner] {
      size_t size = batch_size / 16;  // Small at first, so that a pass can be short.
      while (!is_over) {
        self->status = self->MakeBatch(database, size);
        size = std::min(2 * size, batch_size);
        turn.arrive_and_wait();
        self->SendBatch(database);
        turn.arrive_and_wait();
        self->CountLatencies();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  return sending;
}

size_t BatchSizeFor(const Design& design) {
  constexpr int64_t kMostRequests = 8192;
  constexpr int64_t kMostBytes = 16 << 20;
  int64_t size = kMostRequests;
  for (const ItemKind& item : design.items) size = std::min(size, kMostBytes / item.most_bytes);
  return static_cast<size_t>(size);
}

// The highest skew among the design's patterns, if any has one.
std::optional<double> OwnSkew(const Subject& subject) {
  if (subject.mix != nullptr) return kYcsbSkew;
  std::optional<double> skew;
  for (const ItemKind& item : subject.design.items) {
    for (const Pattern& pattern : item.patterns) {
      if (pattern.shape == Pattern::Shape::kZipf) skew = std::max(skew.value_or(0), pattern.skew);
    }
  }
  return skew;
}

}  // namespace

Subject Subject::Of(const Mix& mix, int64_t records) {
  constexpr int64_t kRecordBytes = 200;
  const auto numbered = [](const char* attribute, int64_t run) {
    return Pattern{.attribute = attribute,
                   .type = ScalarAttributeType::kS,
                   .shape = Pattern::Shape::kSorted,
                   .keys = 9'999'999'999,
                   .run = run};
  };
  Design design{.label = std::string(mix.name), .table_place = std::string(mix.name)};
  design.table.resources.push_back({"Records", {"group"}, {"id"}});
  design.items.push_back({"record",
                          {numbered("group", kRecordsInAGroup), numbered("id", 1)},
                          kRecordBytes,
                          kRecordBytes,
                          records});
  // It stands for what the mix's updates set.
  design.streams.push_back({.actions = {{.verb = Verb::kUpdate}}, .rate = {{{Seconds(), 1}}}});
  return {std::move(design), &mix};
}

Status CheckPoint(const EnginePoint& point) {
  if (point.skew && !OwnSkew(*point.subject)) {
    return Error{.message =
                     point.subject->design.label + " has no `zipf` pattern for --skew to change"};
  }
  STATOR_TRY(Database::Open(point.options).status());
  return CheckDesign(DesignAt(point));
}

EngineSettings SettingsOf(const EnginePoint& point) {
  const std::optional<double> skew = point.skew ? point.skew : OwnSkew(*point.subject);
  const bool locks = point.options.concurrency == Concurrency::kLocking;
  return {{"workload", point.subject->design.label},
          {"shards", absl::StrCat(point.options.shards)},
          {"fanout", absl::StrCat(point.options.fanout)},
          {"gsis", absl::StrCat(point.gsis)},
          {"threads", absl::StrCat(point.threads)},
          {"skew", skew ? absl::StrCat(*skew) : ""},
          {"concurrency", locks ? "locking" : "optimistic"}};
}

Result<Pass> Measure(const EnginePoint& point, PassLength length, uint64_t seed) {
  const Stopwatch::time_point start = Stopwatch::now();
  const Design design = DesignAt(point);
  STATOR_ASSIGN(Database database, Database::Open(point.options));
  STATOR_TRY(BuildTable(design, database));
  std::vector<Runner> runners;
  runners.reserve(point.threads);
  for (int thread = 0; thread < point.threads; ++thread) {
    runners.push_back({Author(design, point, thread, seed)});
  }
  constexpr Seconds kShortestPass(0.05);
  const Seconds time =
      length.includes_loading
          ? std::max<Seconds>(kShortestPass, length.time - (Stopwatch::now() - start))
          : length.time;
  const auto deadline = Stopwatch::now() + std::chrono::round<Stopwatch::duration>(time);
  Pass pass{.threads = static_cast<double>(point.threads)};
  const Seconds sending = RunRounds(database, runners, BatchSizeFor(design), deadline, pass);
  LatencyHistogram latencies;
  for (const Runner& runner : runners) {
    STATOR_TRY(runner.status);
    pass.failed += runner.failed;
    pass.cpu_share += runner.cpu_time / runner.wall_time / point.threads;
    for (size_t at = 0; at < latencies.counts.size(); ++at) {
      latencies.counts[at] += runner.latencies.counts[at];
    }
  }
  pass.requests = std::accumulate(latencies.counts.begin(), latencies.counts.end(), 0.0);
  pass.requests_per_second = (pass.requests - pass.failed) / sending.count();
  pass.p50_us = latencies.MicrosecondsAt(0.5, pass.requests);
  pass.p90_us = latencies.MicrosecondsAt(0.9, pass.requests);
  pass.p99_us = latencies.MicrosecondsAt(0.99, pass.requests);
  pass.p999_us = latencies.MicrosecondsAt(0.999, pass.requests);
  pass.aborts_per_1000 = 1000 * pass.transaction_aborts / pass.requests;
  pass.latch_waits_per_1000 = 1000 * pass.latch_waits / pass.requests;
  return pass;
}

Spread Measurement::SpreadOf(double Pass::*member) const {
  std::vector<double> values;
  values.reserve(passes.size());
  for (const Pass& pass : passes) values.push_back(pass.*member);
  absl::c_sort(values);
  return {(values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2, values.front(),
          values.back()};
}

}  // namespace stator::app::lab
