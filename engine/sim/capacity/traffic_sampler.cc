#include "engine/sim/capacity/traffic_sampler.h"

#include <algorithm>
#include <utility>

#include "core/key_encoding.h"
#include "engine/sim/capacity/position.h"

namespace stator {
namespace {

constexpr int64_t kRequestsCountedExactly = 1000;
constexpr int64_t kWidestGap = 1024;
constexpr size_t kLongestBacklog = 256;

bool IsGlobal(const Charge& charge) { return charge.index->layout().kind == IndexKind::kGlobal; }

// Whether two charges of one bill fall on one partition key of one table or global index.
bool FallTogether(const Charge& left, const Charge& right) {
  if (!IsGlobal(left)) return !IsGlobal(right);
  return left.index == right.index && left.key.partition == right.key.partition;
}

}  // namespace

void TrafficSampler::Counts::CountBacklog() {
  for (const Sample& sample : std::exchange(backlog, {})) {
    const Key& key = sample.key;
    const auto add_to = [&](Keys& keys) {
      keys.traffic += sample.traffic;
      if (sample.is_scan) return;
      keys.requests_by_shard[ShardOf(key.hash, kDefaultShards)] += sample.traffic.requests;
      keys.partition_keys.Add(key.hash, sample.traffic,
                              [&](std::string& bytes) { bytes = key.partition; });
    };
    add_to(all);
    if (sample.second != 0) add_to(In(sample.second));
    if (key.sort.empty()) continue;
    const auto describe = [&](std::string& bytes) {
      AppendKey(bytes, std::array<std::string_view, 2>{key.partition, key.sort});
    };
    all.items.Add(Position{key.hash, key.sort}.Fingerprint(), sample.traffic, describe);
  }
}

TrafficSampler::Keys& TrafficSampler::Counts::In(int64_t second) {
  if (by_second.empty() || by_second.back().second != second) {
    std::erase_if(by_second, [&](const Keys& keys) {
      return keys.second <= second - kSecondsKept || keys.second > second + kSecondsKept;
    });
    by_second.push_back({.second = second});
  }
  return by_second.back();
}

// The requests that were skipped since the last one looked at go uncounted: a thousandth at most.
void TrafficSampler::StartSecond(Stripe& stripe, int64_t second) {
  const std::lock_guard lock(stripe.mutex);
  stripe.second.store(second, std::memory_order_relaxed);
  stripe.skip.store(0, std::memory_order_relaxed);
  stripe.gap = 1;
  stripe.requests = 0;
}

int64_t TrafficSampler::StartGap(Stripe& stripe) {
  const std::lock_guard lock(stripe.mutex);
  stripe.requests += stripe.gap;
  const auto widest =
      static_cast<uint64_t>(std::min(1 + stripe.requests / kRequestsCountedExactly, kWidestGap));
  const auto skip = static_cast<int64_t>(Scramble(static_cast<uint64_t>(stripe.requests)) % widest);
  stripe.skip.store(skip, std::memory_order_relaxed);
  return std::exchange(stripe.gap, skip + 1);
}

void TrafficSampler::Record(const Bill& bill, int64_t weight, const std::string* throttler) {
  Stripe& stripe = StripeOfThisThread();
  const std::lock_guard lock(stripe.mutex);
  std::map<std::string, Counts>& resources = stripe.tables[*bill.table];
  const int64_t second = stripe.second.load(std::memory_order_relaxed);
  const std::string of_table;
  for (const auto* next = bill.charges.begin(); next != bill.charges.end();) {
    const Charge& charge = *next;
    const std::string& name = IsGlobal(charge) ? charge.index->layout().name : of_table;
    const bool throttled = throttler != nullptr && *throttler == name;
    Traffic traffic{.requests = weight, .throttled_requests = throttled ? weight : 0};
    double& units = bill.access == Access::kWrite ? traffic.write_units : traffic.read_units;
    for (; next != bill.charges.end() && FallTogether(charge, *next); ++next) {
      units += next->units * static_cast<double>(weight);
    }
    const bool is_item = bill.reach == Bill::Reach::kItem && !IsGlobal(charge);
    Counts& counts = resources[name];
    counts.backlog.push_back({traffic,
                              Key::From({charge.key.partition, is_item ? charge.key.sort : ""}),
                              bill.reach == Bill::Reach::kManyKeys, second});
    if (counts.backlog.size() == kLongestBacklog) counts.CountBacklog();
  }
}

std::vector<TrafficSampler::Keys> TrafficSampler::Collect(const Table& table,
                                                          const std::string& index_name,
                                                          std::optional<int64_t> since) {
  std::vector<Keys> found;
  for (const MadeOnce<Stripe>& slot : stripes_) {
    if (slot.get() == nullptr) continue;
    Stripe& stripe = *slot.get();
    const std::lock_guard lock(stripe.mutex);
    const auto* resources = stripe.tables.Find(table);
    if (resources == nullptr || !resources->contains(index_name)) continue;
    Counts& counts = stripe.tables[table].at(index_name);
    counts.CountBacklog();
    if (!since) found.push_back(counts.all);
    for (const Keys& keys : counts.by_second) {
      if (since && keys.second >= *since) found.push_back(keys);
    }
  }
  return found;
}

void TrafficSampler::Reset() {
  for (const MadeOnce<Stripe>& slot : stripes_) {
    if (slot.get() == nullptr) continue;
    Stripe& stripe = *slot.get();
    const std::lock_guard lock(stripe.mutex);
    stripe.skip.store(0, std::memory_order_relaxed);
    stripe.gap = 1;
    stripe.requests = 0;
    stripe.tables = {};
  }
}

}  // namespace stator
