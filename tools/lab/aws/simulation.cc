#include <absl/container/flat_hash_map.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>
#include <queue>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/hash.h"
#include "core/key_encoding.h"
#include "core/packed.h"
#include "core/try.h"
#include "tools/lab/aws/forecast.h"
#include "tools/lab/traffic/random.h"
#include "tools/output/wording.h"

namespace stator::app::lab {
namespace {

using Holding = CapacityModel::Holding;

// A Draw that outlives its request.
struct Touch {
  size_t resource{};  // Its place in Forecast::resources.
  Access access{};
  Bill::Reach reach{};
  StoredPosition position{};
  std::string partition_key{};
  double units{};
  int64_t added_bytes{};
  bool key_is_hot{};
  bool item_is_hot{};
};

// What is admitted or refused whole: a transaction, a page, or one item of a batch.
struct Part {
  Holding holding{};
  std::vector<Touch> touches{};
};

// The first attribute of an encoded partition key.
std::string KeyAsText(std::span<const KeyAttribute> key, std::string_view bytes) {
  if (bytes.empty()) return "";  // A scan that found nothing.
  const std::string payload = key.size() == 1 ? std::string(bytes) : TakeKeyComponent(bytes);
  if (key[0].type == Type::kNumber) return Packed::View(Type::kNumber, payload).AsNumber();
  return key[0].type == Type::kBinary ? absl::Base64Escape(payload) : payload;
}

// A few seconds in which requests are being refused, with a sample of all that was asked in them,
// from which to tell who is to blame.
class Episode {
 public:
  struct Kept {
    Touch touch;
    size_t partition;
    const std::string* kind;
  };

  explicit Episode(Seconds start) : start_(start), last_refusal_(start), last_offer_(start) {}

  const std::map<Cause, int64_t>& refusals() const { return refusals_; }

  void Refuse(const Cause& cause, Seconds time) {
    ++refusals_[cause];
    last_refusal_ = time;
  }

  // Whether to Keep the next touch. When the sample is full, it drops half and takes half as many.
  bool Wants(Seconds time) {
    constexpr size_t kMostKept = 8000;
    ++offered_;
    last_offer_ = time;
    if (kept_.size() == kMostKept) {
      std::erase_if(kept_, [&](const Kept&) { return random_.Below(2) == 0; });
      weight_ *= 2;
    }
    return random_.Below(weight_) == 0;
  }
  void Keep(Kept kept) { kept_.push_back(std::move(kept)); }

  bool IsOver(Seconds time) const {
    return time - last_refusal_ > Seconds(2) || (time - start_ >= kEnough && offered_ >= 2000);
  }

  // Null if the sample has nothing for that cause. The episode ended at `end`.
  std::optional<Bottleneck> Blame(const Cause& cause, const ResourceForecast& resource,
                                  Seconds end) const;

 private:
  using Suspects = std::vector<const Kept*>;
  static constexpr Seconds kEnough{5};

  // Narrows `suspects` to the group that asks for most units, and gives those units.
  template <typename GroupOf>
  static double KeepBusiestGroup(Suspects& suspects, GroupOf group_of) {
    auto busiest = group_of(*suspects.front());
    absl::flat_hash_map<decltype(busiest), double> units;
    for (const Kept* kept : suspects) {
      const double so_far = units[group_of(*kept)] += kept->touch.units;
      if (so_far > units[busiest]) busiest = group_of(*kept);
    }
    std::erase_if(suspects, [&](const Kept* kept) { return group_of(*kept) != busiest; });
    return units[busiest];
  }

  // Whether all of the last quarter sort after all of the first.
  static bool SortKeyRises(const Suspects& suspects) {
    const auto quarter = std::ssize(suspects) / 4;
    const auto by_sort_key = [](const Kept* a, const Kept* b) {
      return a->touch.position.sort_key < b->touch.position.sort_key;
    };
    return quarter > 2 &&
           by_sort_key(*std::max_element(suspects.begin(), suspects.begin() + quarter, by_sort_key),
                       *std::min_element(suspects.end() - quarter, suspects.end(), by_sort_key));
  }

  Seconds start_;
  Seconds last_refusal_;
  Seconds last_offer_;
  std::map<Cause, int64_t> refusals_;
  Random random_{1};
  int64_t offered_ = 0;
  int64_t weight_ = 1;
  std::vector<Kept> kept_;
};

std::optional<Bottleneck> Episode::Blame(const Cause& cause, const ResourceForecast& resource,
                                         Seconds end) const {
  const Seconds length = std::max(Seconds(1), std::min(end, last_offer_ + Seconds(1)) - start_);
  const double per_second = static_cast<double>(weight_) / length.count();
  Bottleneck found{.cause = cause, .refused = refusals_.at(cause)};
  found.refusal_rate = static_cast<double>(found.refused) / std::max(length, kEnough).count();
  found.time = found.from = start_;
  found.until = last_refusal_;
  Suspects suspects;
  for (const Kept& kept : kept_) {
    if (kept.touch.resource != cause.resource || LaneOf(kept.touch.access) != cause.lane) continue;
    found.demand += kept.touch.units * per_second;
    suspects.push_back(&kept);
  }
  if (suspects.empty()) return std::nullopt;

  const auto key_of = [](const Kept& kept) { return kept.touch.position.hash; };
  const auto item_of = [](const Kept& kept) { return kept.touch.position.view().Fingerprint(); };
  if (cause.limit == Limit::kKeyRange) {
    KeepBusiestGroup(suspects, [](const Kept& kept) { return kept.partition; });
  }
  const double key_units =
      cause.limit ? KeepBusiestGroup(suspects, key_of) : KeepBusiestGroup(suspects, item_of);
  found.key_demand = key_units * per_second;
  found.key_requests = static_cast<double>(suspects.size()) * per_second;
  Suspects one_item = suspects;
  found.item_share = KeepBusiestGroup(one_item, item_of) / key_units;

  KeepBusiestGroup(suspects, [](const Kept& kept) { return kept.kind; });
  const Kept& example = *suspects.front();
  found.sort_key_rises = SortKeyRises(suspects);
  found.key = KeyAsText(resource.partition_key, example.touch.partition_key);
  found.kind = *example.kind;
  found.access = example.touch.access;
  found.reach = example.touch.reach;
  return found;
}

// Adds a later sight of the same trouble to `known`, which keeps the rates of the worse.
void MergeSights(Bottleneck& known, Bottleneck later) {
  later.refused += known.refused;
  later.from = known.from;
  known.refused = later.refused;
  known.until = later.until;
  if (later.refusal_rate > known.refusal_rate) known = std::move(later);
}

// Follows one table or global index through a simulation.
struct Followed {
  ResourceModel& model() const { return table->resources[number]; }

  // Notes what each partition did in the slice that has just ended, which is number `slice`.
  void EndSlice(size_t slice, Seconds length) {
    const std::vector<StoragePartition>& partitions = model().map().partitions();
    if (by_id.empty()) {  // It was idle until its first request.
      by_id.resize(partitions.size(),
                   {.load = std::vector<double>(slice), .throttled = std::vector<int64_t>(slice)});
    }
    by_id.resize(partitions.size(), {.first_slice = slice});
    PerLane<double>& units = units_by_slice.emplace_back();
    for (const StoragePartition& partition : partitions) {
      PartitionForecast& history = by_id[partition.id()];
      double& load = history.load.emplace_back();
      int64_t& throttled = history.throttled.emplace_back();
      for (const Lane lane : kLanes) {
        const Tally& tally = partition.tally(lane);
        const Tally before = std::exchange(history.total[lane], tally);
        load = std::max(load, (tally.busy_seconds - before.busy_seconds) / length.count());
        throttled += tally.throttled - before.throttled;
        units[lane] += tally.units - before.units;
      }
    }
  }

  // `minute` is the number of slices that a peak is taken over.
  void Finish(Seconds slice, size_t minute, ResourceForecast& resource) const {
    for (const StoragePartition& partition : model().map().partitions()) {
      PartitionForecast& history = resource.partitions.emplace_back(by_id[partition.id()]);
      history.id = partition.id();
      history.start = static_cast<double>(partition.start().hash) * 0x1p-64;
      for (const Lane lane : kLanes) {
        resource.total[lane].admitted += history.total[lane].admitted;
        resource.total[lane].throttled += history.total[lane].throttled;
        resource.total[lane].units += history.total[lane].units;
      }
    }
    resource.splits = model().map().splits();
    for (const Lane lane : kLanes) {
      double units = 0;
      for (size_t at = 0; at < units_by_slice.size(); ++at) {
        units += units_by_slice[at][lane] - (at < minute ? 0 : units_by_slice[at - minute][lane]);
        const double per_second = units / (slice.count() * static_cast<double>(minute));
        resource.peak[lane] = std::max(resource.peak[lane], per_second);
      }
    }
  }

  TableModel* table;
  size_t number;  // In `table`.
  Adjustment adjustment;
  std::vector<PartitionForecast> by_id{};
  std::vector<PerLane<double>> units_by_slice{};
};

// As AWS bills storage, each item and each index entry has this much beyond its own size.
constexpr int64_t kOverheadBytes = 100;

int64_t StoredBytes(const TableDescription& table, const ResourceName& resource) {
  int64_t bytes = 0;
  if (!resource.is_index()) {
    bytes += table.table_size_bytes + kOverheadBytes * table.item_count;
    for (const auto& index : table.local_secondary_indexes) {
      bytes += index.index_size_bytes + kOverheadBytes * index.item_count;
    }
  }
  for (const auto& index : table.global_secondary_indexes) {
    if (index.index_name != resource.index) continue;
    bytes += index.index_size_bytes + kOverheadBytes * index.item_count;
  }
  return bytes;
}

Timestamp ClockAt(Seconds time) { return Timestamp(std::chrono::round<Timestamp::duration>(time)); }

class Simulator final : public Stage {
 public:
  Simulator(Scenario& scenario, const Setup& setup, const SimulateOptions& options)
      : scenario_(scenario), setup_(setup), options_(options), random_(~scenario.seed) {
    constexpr double kMostSlices = 120;
    slices_ = static_cast<size_t>(std::clamp(scenario.duration.count(), 1.0, kMostSlices));
    forecast_.duration = scenario.duration;
    forecast_.slice = scenario.duration / slices_;
    forecast_.timeline.emplace_back();
    Begin();
  }

  Database& database() override { return database_; }
  bool has_seen_enough() const override { return has_recurred_; }
  Result<bool> Send(Seconds time, const std::string& kind,
                    absl::FunctionRef<Status()> send) override;

  void NoteInvalid(const std::string& place, const Error& error) override {
    if (invalid_++ == 0) first_invalid_ = place + ": " + error.message;
  }

  void ForgetItems() override {
    if (!forgot_at_) forgot_at_ = now_;
    CountStorage(1);
    Begin();
    CountStorage(-1);
  }

  std::optional<Forecast> Finish();

 private:
  using Kind = std::pair<const std::string, Outcomes>;
  struct Request {
    Kind* kind{};
    std::vector<Part> parts{};
  };
  // One sending of a request: the real one, a copy or a retry.
  struct Attempt {
    Seconds time{};
    std::shared_ptr<Request> request{};
    int64_t copy{};
    int retries{};
    Outcomes outcome{};

    bool operator<(const Attempt& other) const { return time > other.time; }
  };
  struct KnownTable {
    TableModel model{};
    std::shared_ptr<const TableDefinition> definition{};
    // The place in Forecast::resources of each that the definition has, and each that `model` has.
    std::vector<size_t> defined{};
    std::vector<size_t> modelled{};
  };
  struct Cached {
    uint64_t fingerprint{};
    Seconds until{};
  };

  void Begin() {
    database_ = scenario_.Begin();
    scenario_.clock->elapsed = now_;
    JudgeBills(database_, [this](auto bills, Holding holding) { return Judge(bills, holding); });
  }

  Status Judge(std::span<const Bill> bills, Holding holding);
  const KnownTable& Know(const Table& table);
  void Offer(const Part& part, Attempt& attempt);
  void Adjust(Touch& touch, int64_t copy, std::optional<int64_t> way) const;
  std::optional<Cause> Admit(const Part& part);
  void Settle(const Attempt& attempt);
  void AdvanceTo(Seconds time);
  void MoveClock(Seconds time);
  void EndSlice();
  void EndEpisode();
  void CountStorage(int sign);

  // Some transactions always collide. A few such conflicts are not a bottleneck.
  bool Matters(const Cause& cause, int64_t refused) const {
    return cause.limit || (refused >= 20 && refused * 100 > transactions_);
  }

  Scenario& scenario_;
  const Setup& setup_;
  const SimulateOptions& options_;
  Random random_;
  Database database_;
  size_t slices_;
  Seconds now_{};
  Forecast forecast_;

  std::map<std::string, KnownTable> tables_;
  std::vector<Followed> followed_;  // Beside forecast_.resources.
  std::optional<Attempt> sending_;
  std::priority_queue<Attempt> waiting_;
  std::vector<Cached> cache_;
  std::optional<Seconds> held_at_;
  Part adjusted_;
  std::vector<Draw> draws_;

  std::optional<Episode> episode_;
  std::map<Cause, Bottleneck> bottlenecks_;
  std::map<std::tuple<Cause, std::string>, Bottleneck> hot_keys_;
  int64_t transactions_ = 0;
  bool has_recurred_ = false;
  int64_t invalid_ = 0;
  std::string first_invalid_;
  std::optional<Seconds> forgot_at_;
};

Result<bool> Simulator::Send(Seconds time, const std::string& kind,
                             absl::FunctionRef<Status()> send) {
  AdvanceTo(time);
  scenario_.clock->elapsed = time;
  sending_ = {time, std::make_shared<Request>(Request{&*forecast_.kinds.try_emplace(kind).first})};
  const Status sent = send();
  Attempt attempt = std::exchange(sending_, std::nullopt).value();
  const bool refused = attempt.outcome.requests() > 0;
  if (!attempt.request->parts.empty()) Settle(attempt);
  if (!refused) STATOR_TRY(sent);
  return !refused;
}

Status Simulator::Judge(std::span<const Bill> bills, Holding holding) {
  if (!sending_) return {};
  Part& part = sending_->request->parts.emplace_back(Part{holding});
  for (const Bill& bill : bills) {
    const KnownTable& table = Know(*bill.table);
    const Draws draws = DrawsOf(bill);
    part.touches.reserve(draws.size() * bills.size());
    for (const Draw& draw : draws) {
      const bool scales = scenario_.scale > 1;
      part.touches.push_back({table.defined[draw.resource],
                              draw.access,
                              bill.reach,
                              {draw.position.hash, std::string(draw.position.sort_key)},
                              std::string(draw.partition_key),
                              draw.units,
                              draw.added_bytes,
                              scales && scenario_.hot.contains(KeyPrint(bill, draw)),
                              scales && scenario_.hot.contains(ItemPrint(bill, draw))});
    }
  }
  const Outcomes before = sending_->outcome;
  Offer(part, *sending_);
  // The database must go on as if a request were served if a copy or a retry of it may be.
  const bool is_lost =
      sending_->outcome.throttled > before.throttled ||
      (sending_->outcome.conflicts > before.conflicts && setup_.conflict_retries == 0);
  return is_lost && scenario_.scale == 1 ? Error{ErrorCode::kThrottling} : Status();
}

const Simulator::KnownTable& Simulator::Know(const Table& table) {
  KnownTable& known = tables_[table.name()];
  if (known.definition == table.version()) return known;
  known.definition = table.version();
  known.defined.clear();
  const TableDescription& description = table.definition().description;
  for (const Provisioning& defined : ProvisioningsOf(description)) {
    const size_t at = known.defined.size();
    const ResourceName name{table.name(),
                            at == 0 ? "" : description.global_secondary_indexes[at - 1].index_name};
    const auto adjusted = setup_.resources.find(name);
    const Adjustment adjustment =
        adjusted != setup_.resources.end() ? adjusted->second : Adjustment();
    const ResourceSpec spec{
        .provisioning = adjustment.provisioning.value_or(defined),
        .created = ClockAt(now_),
        .is_index = name.is_index(),
        .has_local_index = at == 0 && !description.local_secondary_indexes.empty()};
    size_t place = 0;
    while (place < followed_.size() && forecast_.resources[place].name != name) ++place;
    if (place == followed_.size()) {
      followed_.push_back({&known.model, known.model.resources.size(), adjustment});
      forecast_.resources.push_back({.name = name, .has_local_index = spec.has_local_index});
      known.model.resources.emplace_back(spec, setup_.settings, ClockAt(now_));
      known.modelled.push_back(place);
    }
    followed_[place].model().Provision(spec.provisioning, ClockAt(now_));
    const auto key =
        (at == 0 ? table.primary() : *table.FindIndex(name.index)).layout().partition_attributes();
    forecast_.resources[place].partition_key.assign(key.begin(), key.end());
    forecast_.resources[place].provisioning = spec.provisioning;
    known.defined.push_back(place);
  }
  return known;
}

// Counts each refusal in the attempt's outcome.
void Simulator::Offer(const Part& part, Attempt& attempt) {
  constexpr size_t kCacheSlots = 1 << 16;
  const Touch& first = part.touches.front();
  const std::string& kind = attempt.request->kind->first;
  const auto keeps = setup_.caches.find(kind);
  const bool is_query = first.reach == Bill::Reach::kPartitionKey;
  for (int64_t way = 0; way < (is_query ? followed_[first.resource].adjustment.shards : 1); ++way) {
    adjusted_ = part;
    for (Touch& touch : adjusted_.touches) {
      Adjust(touch, attempt.copy, is_query ? std::optional(way) : std::nullopt);
    }
    const Position read = adjusted_.touches.front().position.view();
    uint64_t print = 0;
    if (keeps != setup_.caches.end()) {
      print = (is_query ? read.hash : read.Fingerprint()) ^ Xxh3(kind);
      cache_.resize(kCacheSlots);
      const Cached& cached = cache_[print % kCacheSlots];
      if (cached.fingerprint == print && now_ < cached.until) continue;
    }
    const std::optional<Cause> refusal = Admit(adjusted_);
    if (!refusal && print != 0) cache_[print % kCacheSlots] = {print, now_ + keeps->second};
    if (refusal) ++(refusal->limit ? attempt.outcome.throttled : attempt.outcome.conflicts);
    if (refusal && (refusal->limit || attempt.retries == setup_.conflict_retries)) {
      if (!episode_) episode_.emplace(now_);
      episode_->Refuse(*refusal, now_);
      has_recurred_ |= refusal->limit && refusal == options_.unless;
    }
    for (const Touch& touch : adjusted_.touches) {
      attempt.outcome.asked[LaneOf(touch.access)] += touch.units;
      if (!refusal) attempt.outcome.units[LaneOf(touch.access)] += touch.units;
      if (attempt.retries > 0 || !episode_ || !episode_->Wants(now_)) continue;
      const size_t partition =
          followed_[touch.resource].model().map().Find(touch.position.view()).id();
      episode_->Keep({touch, partition, &kind});
    }
  }
}

// Gives a copy its own key, then makes the setup's changes. A query is sent each `way`.
void Simulator::Adjust(Touch& touch, int64_t copy, std::optional<int64_t> way) const {
  const Adjustment& adjustment = followed_[touch.resource].adjustment;
  StoredPosition& position = touch.position;
  if (copy > 0 && touch.key_is_hot && !touch.item_is_hot) absl::StrAppend(&position.sort_key, copy);
  if (adjustment.shards > 1 && touch.reach != Bill::Reach::kManyKeys) {
    const uint64_t suffix = way ? *way : Xxh3(position.sort_key) % adjustment.shards;
    position.hash =
        Xxh3(absl::StrCat(touch.partition_key, "#", absl::Dec(suffix, absl::kZeroPad3)));
  }
  if (copy > 0 && !touch.key_is_hot) position.hash = Scramble(position.hash + copy);

  const bool is_index = followed_[touch.resource].number > 0;
  if (adjustment.size == 1 || (is_index && touch.access != Access::kWrite)) return;
  const bool doubles = !is_index && adjusted_.holding == Holding::kTakeHolds;
  const double step = Units(touch.access, 1) * (doubles ? kTransactionFactor : 1);
  touch.units = step * std::max(1.0, std::ceil(touch.units * adjustment.size / step));
}

// Takes the capacity, or says why not.
std::optional<Cause> Simulator::Admit(const Part& part) {
  const Timestamp now = ClockAt(now_);
  draws_.clear();
  for (const Touch& touch : part.touches) {
    draws_.push_back({followed_[touch.resource].number, touch.access, touch.position.view(),
                      touch.units, touch.added_bytes});
  }
  for (size_t start = 0, end = 0; start < draws_.size(); start = end) {
    const size_t first = part.touches[start].resource;
    TableModel& table = *followed_[first].table;
    while (end < draws_.size() && followed_[part.touches[end].resource].table == &table) ++end;
    if (const auto throttle = table.Check(std::span(draws_).subspan(start, end - start), now)) {
      const KnownTable& known = tables_.at(forecast_.resources[first].name.table);
      return Cause{known.modelled[throttle->resource], throttle->lane, throttle->limit};
    }
  }
  // Requests that share an instant had a frozen or a coarse clock, and need not have overlapped.
  const bool may_conflict = part.holding != Holding::kIgnoreHolds && held_at_ != now_;
  for (const Touch& touch : part.touches) {
    const Followed& resource = followed_[touch.resource];
    if (!may_conflict || resource.number > 0) continue;
    if (resource.table->holds.IsHeld(touch.position.view(), now)) {
      return Cause{touch.resource, LaneOf(touch.access), std::nullopt};
    }
  }
  for (size_t at = 0; at < draws_.size(); ++at) {
    const size_t resource = part.touches[at].resource;
    TableModel& table = *followed_[resource].table;
    table.Take({&draws_[at], 1}, now);
    forecast_.resources[resource].added_bytes += static_cast<double>(draws_[at].added_bytes);
    if (part.holding == Holding::kTakeHolds && draws_[at].resource == 0) {
      table.holds.Hold(draws_[at].position, now + setup_.settings.transaction_hold);
      held_at_ = now_;
    }
  }
  return std::nullopt;
}

// Counts an attempt whose parts have all been offered, and lines up whatever follows it.
void Simulator::Settle(const Attempt& attempt) {
  constexpr Seconds kFirstBackoff(0.025);
  constexpr int kMostDoublings = 5;
  const std::vector<Part>& parts = attempt.request->parts;
  if (attempt.retries == 0 && parts.front().holding == Holding::kTakeHolds) ++transactions_;
  if (attempt.retries == 0 && attempt.copy + 1 < scenario_.scale) {
    const Seconds gap = -std::log(1 - random_.Fraction()) * scenario_.spread / scenario_.scale;
    waiting_.push({now_ + gap, attempt.request, attempt.copy + 1});
  }
  Outcomes outcome = attempt.outcome;
  outcome.throttled = outcome.throttled > 0 ? 1 : 0;
  outcome.conflicts = outcome.throttled == 0 && outcome.conflicts > 0 ? 1 : 0;
  outcome.admitted = 1 - outcome.throttled - outcome.conflicts;
  if (outcome.conflicts > 0 && attempt.retries < setup_.conflict_retries) {
    const Seconds pause =
        kFirstBackoff * std::ldexp(random_.Fraction(), std::min(attempt.retries, kMostDoublings));
    return waiting_.push({now_ + pause, attempt.request, attempt.copy, attempt.retries + 1});
  }
  forecast_.timeline.back() += outcome;
  attempt.request->kind->second += outcome;
}

void Simulator::AdvanceTo(Seconds time) {
  while (!waiting_.empty() && waiting_.top().time <= time && !has_recurred_) {
    Attempt attempt = waiting_.top();
    waiting_.pop();
    MoveClock(attempt.time);
    for (const Part& part : attempt.request->parts) Offer(part, attempt);
    Settle(attempt);
  }
  MoveClock(time);
}

// Copies and retries that come after the end get slices of their own.
void Simulator::MoveClock(Seconds time) {
  now_ = std::max(now_, time);
  if (episode_ && episode_->IsOver(now_)) EndEpisode();
  while (now_ >= forecast_.slice * forecast_.timeline.size()) {
    EndSlice();
    forecast_.timeline.emplace_back();
  }
}

void Simulator::EndSlice() {
  const size_t ended = forecast_.timeline.size();
  forecast_.total += forecast_.timeline.back();
  for (Followed& resource : followed_) resource.EndSlice(ended - 1, forecast_.slice);
  options_.progress(std::min(1.0, static_cast<double>(ended) / static_cast<double>(slices_)));
}

void Simulator::EndEpisode() {
  constexpr size_t kMostHotKeys = 1000;
  const Episode episode = std::exchange(episode_, std::nullopt).value();
  for (const auto& [cause, refused] : episode.refusals()) {
    std::optional<Bottleneck> found =
        episode.Blame(cause, forecast_.resources[cause.resource], now_);
    if (!found) continue;
    const ResourceModel& model = followed_[cause.resource].model();
    found->overall_limit = model.limit(cause.lane);
    found->partitions = model.map().partitions().size();
    found->ceiling = PartitionCeiling(found->access, setup_.settings);
    const auto note = [&](auto& sights, const auto& key) {
      const auto [known, is_new] = sights.try_emplace(key, *found);
      if (!is_new) MergeSights(known->second, *found);
    };
    note(bottlenecks_, cause);
    const bool is_hot =
        !cause.limit || (cause.limit == Limit::kKeyRange && found->key_demand > found->ceiling / 2);
    if (is_hot && hot_keys_.size() < kMostHotKeys) note(hot_keys_, std::tuple(cause, found->key));
  }
}

void Simulator::CountStorage(int sign) {
  for (ResourceForecast& resource : forecast_.resources) {
    const Result<TableDescription> table = database_.DescribeTable({resource.name.table});
    if (!table.ok()) continue;
    resource.stored_bytes +=
        static_cast<double>(sign * scenario_.scale * StoredBytes(*table, resource.name));
  }
}

std::optional<Forecast> Simulator::Finish() {
  while (!waiting_.empty() && !has_recurred_) AdvanceTo(waiting_.top().time);
  if (has_recurred_) return std::nullopt;
  MoveClock(scenario_.duration - forecast_.slice / 2);
  EndSlice();
  now_ = std::max(now_, scenario_.duration);
  if (episode_) EndEpisode();
  CountStorage(1);
  const auto minute = static_cast<size_t>(std::ceil(Seconds(60) / forecast_.slice));
  for (size_t at = 0; at < followed_.size(); ++at) {
    followed_[at].Finish(forecast_.slice, std::min(minute, slices_), forecast_.resources[at]);
  }
  std::erase_if(forecast_.kinds, [](const Kind& kind) { return kind.second.requests() == 0; });
  for (const auto& [cause, found] : bottlenecks_) {
    if (!Matters(cause, found.refused)) continue;
    if (cause == options_.unless) return std::nullopt;
    if (!forecast_.bottleneck || found.refused > forecast_.bottleneck->refused) {
      forecast_.bottleneck = found;
    }
  }
  for (const auto& [key, found] : hot_keys_) {
    if (Matters(found.cause, found.refused)) forecast_.hot_keys.push_back(found);
  }
  std::stable_sort(forecast_.hot_keys.begin(), forecast_.hot_keys.end(),
                   [](const Bottleneck& a, const Bottleneck& b) { return a.from < b.from; });
  if (invalid_ > 0) {
    forecast_.notes.push_back("Left out as invalid: " + CountOf(invalid_, "request") +
                              ". The first is at " + first_invalid_);
  }
  if (forgot_at_) {
    forecast_.notes.push_back(
        "To bound its memory the lab drops the items that a run has written, first after " +
        TimeSpan(*forgot_at_) + ". A query that would have read them is priced too low.");
  }
  return std::move(forecast_);
}

}  // namespace

Scenario::Scenario(Timestamp start)
    : clock(std::make_shared<VirtualClock>()),
      initial({.clock = clock, .capacity = CapacitySettings{}}) {
  clock->start = start;
  JudgeBills(initial, [](auto /*bills*/, auto /*holding*/) { return Status(); });
}

Database Scenario::Begin() {
  clock->elapsed = {};
  return initial.Fork();
}

uint64_t KeyPrint(const Bill& bill, const Draw& draw) {
  return Scramble(Xxh3(bill.table->name()) + draw.resource) ^ draw.position.hash;
}

uint64_t ItemPrint(const Bill& bill, const Draw& draw) {
  return Position{KeyPrint(bill, draw), draw.position.sort_key}.Fingerprint();
}

Outcomes& Outcomes::operator+=(const Outcomes& more) {
  admitted += more.admitted;
  throttled += more.throttled;
  conflicts += more.conflicts;
  for (const Lane lane : kLanes) {
    units[lane] += more.units[lane];
    asked[lane] += more.asked[lane];
  }
  return *this;
}

Result<std::optional<Forecast>> Simulate(Scenario& scenario, const Setup& setup,
                                         const SimulateOptions& options) {
  Simulator simulator(scenario, setup, options);
  STATOR_TRY(scenario.play(simulator));
  return simulator.Finish();
}

}  // namespace stator::app::lab
