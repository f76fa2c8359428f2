#include "engine/sim/stats.h"

#include <algorithm>
#include <map>

#include "core/try.h"
#include "engine/errors/capacity_errors.h"
#include "engine/ops/call.h"
#include "engine/ops/table_lookup.h"
#include "engine/sim/capacity/capacity_model.h"
#include "engine/sim/simulation.h"
#include "txn/context.h"

namespace stator {
namespace {

constexpr int64_t kMostHotKeys = 50;

// Adds up one list of keys over the stripes, and keeps the busiest.
std::vector<HotKey> HottestKeys(const std::vector<TrafficSampler::Keys>& stripes,
                                TopKeys TrafficSampler::Keys::*list,
                                std::span<const KeyAttribute> key, int64_t requests,
                                int64_t limit) {
  std::map<uint64_t, HotKey> by_fingerprint;
  for (const TrafficSampler::Keys& stripe : stripes) {
    for (const auto& seat : (stripe.*list).seats()) {
      HotKey& hot = by_fingerprint[seat.fingerprint];
      hot.key = DecodeKey(key, seat.key);
      hot.traffic += seat.traffic;
      hot.share = static_cast<double>(hot.traffic.requests) / static_cast<double>(requests);
    }
  }
  std::vector<HotKey> keys;
  keys.reserve(by_fingerprint.size());
  for (const auto& entry : by_fingerprint) keys.push_back(entry.second);
  std::stable_sort(keys.begin(), keys.end(),
                   [](const HotKey& a, const HotKey& b) { return a.share > b.share; });
  keys.resize(std::min(keys.size(), static_cast<size_t>(limit)));
  return keys;
}

void AddTableStats(Simulation& simulation, const Table& table, int64_t limit,
                   std::vector<KeyStats>& all) {
  const auto add = [&](const IndexLayout& layout) {
    all.push_back(KeyStatsOf(simulation.sampler.Collect(table, layout.name), table, layout, limit));
  };
  const size_t first = all.size();
  add(table.primary().layout());
  for (const auto& index : table.definition().description.global_secondary_indexes) {
    add(table.FindIndex(index.index_name)->layout());
  }
  CapacityModel* model = simulation.capacity_model();
  if (model == nullptr) return;
  const std::vector<size_t> counts = model->CountPartitions(table);
  for (size_t at = 0; at < counts.size(); ++at) all[first + at].partitions = counts[at];
}

}  // namespace

Item DecodeKey(std::span<const KeyAttribute> key, std::string_view bytes) {
  std::vector<Attribute> attributes;
  for (const KeyAttribute& attribute : key) {
    const std::string payload =
        &attribute == &key.back() ? std::string(bytes) : TakeKeyComponent(bytes);
    attributes.emplace_back(attribute.name, Packed::View(attribute.type, payload));
  }
  return Item(attributes);
}

KeyStats KeyStatsOf(const std::vector<TrafficSampler::Keys>& stripes, const Table& table,
                    const IndexLayout& layout, int64_t limit) {
  using Keys = TrafficSampler::Keys;
  KeyStats stats{.table_name = table.name()};
  if (layout.kind == IndexKind::kGlobal) stats.index_name = layout.name;
  for (const Keys& stripe : stripes) stats.traffic += stripe.traffic;
  stats.hot_partition_keys = HottestKeys(
      stripes, &Keys::partition_keys, layout.partition_attributes(), stats.traffic.requests, limit);
  if (layout.kind == IndexKind::kGlobal) return stats;
  stats.hot_items = layout.sort_count == 0 ? stats.hot_partition_keys
                                           : HottestKeys(stripes, &Keys::items, layout.key,
                                                         stats.traffic.requests, limit);
  return stats;
}

Result<StatsResponse> Database::Stats(const StatsRequest& request) {
  if (request.limit < 1 || request.limit > kMostHotKeys) {
    return errors::kBadStatsLimit(kMostHotKeys, request.limit);
  }
  Simulation& simulation = Simulation::Of(*this);
  return Execute(*engine_, {"Stats"}, [&](Call& call) -> Result<StatsResponse> {
    STATOR_TRY(call.Enter());
    OperationContext& context = call.context();
    StatsResponse response;
    if (request.table_name) {
      STATOR_ASSIGN(const Table* table, LookUpManagedTable(context, *request.table_name));
      AddTableStats(simulation, *table, request.limit, response.key_stats);
    } else {
      for (const auto& [name, table] : context.tables()) {
        if (!IsHiddenTable(name))
          AddTableStats(simulation, table, request.limit, response.key_stats);
      }
    }
    if (request.reset) simulation.sampler.Reset();
    return response;
  });
}

}  // namespace stator
