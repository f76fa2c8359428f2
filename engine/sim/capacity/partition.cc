#include "engine/sim/capacity/partition.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include "core/key_encoding.h"
#include "engine/sim/capacity/position.h"

namespace stator {

void PositionSample::Add(Position position) {
  ++added_;
  const size_t slot =
      positions_.size() < kSize
          ? positions_.size()
          : static_cast<size_t>(Fraction(Scramble(added_)) * static_cast<double>(added_));
  if (slot >= kSize) return;
  if (slot == positions_.size()) positions_.emplace_back();
  positions_[slot].hash = position.hash;
  positions_[slot].sort_key = position.sort_key;
}

PositionSample PositionSample::SplitOff(Position cut) {
  PositionSample after;
  after.added_ = static_cast<uint64_t>(static_cast<double>(added_) * (1 - ShareBefore(cut)));
  added_ -= after.added_;
  const auto is_after = [&](const StoredPosition& position) { return position.view() >= cut; };
  std::copy_if(positions_.begin(), positions_.end(), std::back_inserter(after.positions_),
               is_after);
  std::erase_if(positions_, is_after);
  return after;
}

double PositionSample::ShareBefore(Position cut) const {
  if (positions_.empty()) return 0.5;
  const auto before = std::count_if(positions_.begin(), positions_.end(),
                                    [&](const StoredPosition& each) { return each.view() < cut; });
  return static_cast<double>(before) / static_cast<double>(positions_.size());
}

std::optional<StoredPosition> PositionSample::ChooseCut(const PositionSample& later,
                                                        double min_share,
                                                        bool may_split_key) const {
  if (positions_.empty() || later.positions_.empty()) return std::nullopt;
  std::vector<Position> sorted;
  sorted.reserve(positions_.size());
  for (const StoredPosition& position : positions_) sorted.push_back(position.view());
  std::sort(sorted.begin(), sorted.end());
  const Position median = sorted[sorted.size() / 2];

  // Just before and just after the median's partition key, then the same for its item.
  std::vector<StoredPosition> cuts = {{median.hash, ""}, {median.hash + 1, ""}};
  if (may_split_key) {
    cuts.push_back({median.hash, std::string(median.sort_key)});
    cuts.push_back({median.hash, KeyAfter(median.sort_key)});
  }
  const auto smaller_side = [&](const StoredPosition& cut) {
    const double before = later.ShareBefore(cut.view());
    return std::min(before, 1 - before);
  };
  const auto best = std::max_element(cuts.begin(), cuts.end(), [&](const auto& a, const auto& b) {
    return smaller_side(a) < smaller_side(b);
  });
  if (smaller_side(*best) < min_share) return std::nullopt;
  return *best;
}

StoragePartition::StoragePartition(size_t id, uint64_t start_hash, Seconds write_backlog,
                                   const CapacitySettings& settings, Timestamp now)
    : id_(id), start_{start_hash, ""} {
  for (const Lane lane : kLanes) {
    const Seconds depth = settings.partition_burst + (lane == kWrites ? write_backlog : Seconds());
    lanes_[lane].time = TokenBucket(1, depth, depth, now);
  }
}

void StoragePartition::Take(const Draw& draw, const CapacitySettings& settings, Timestamp now) {
  Load& load = lanes_[LaneOf(draw.access)];
  const double seconds = draw.units / PartitionCeiling(draw.access, settings);
  load.time.Take(seconds, now);
  ++load.tally.admitted;
  load.tally.units += draw.units;
  load.tally.busy_seconds += seconds;
  load.this_window.Add(draw.position);
  bytes_ += draw.added_bytes;
  if (draw.added_bytes > 0) stored_.Add(draw.position);
}

std::optional<StoredPosition> StoragePartition::CloseWindow(const CapacitySettings& settings,
                                                            bool may_split_key) {
  std::optional<StoredPosition> cut;
  for (Load& load : lanes_) {
    const Seconds busy(load.tally.busy_seconds - load.busy_before_window);
    const bool hot = busy / settings.load_window >= settings.heat_threshold;
    load.hot_for = hot ? load.hot_for + settings.load_window : std::chrono::seconds();
    if (!cut && load.hot_for >= settings.heat_split_delay) {
      cut = load.last_window.ChooseCut(load.this_window, settings.split_share, may_split_key);
    }
    load.busy_before_window = load.tally.busy_seconds;
    load.last_window = std::exchange(load.this_window, {});
  }
  return cut;
}

std::optional<StoredPosition> StoragePartition::CutForSize(const CapacitySettings& settings,
                                                           bool may_split_key) const {
  if (bytes_ <= settings.partition_bytes) return std::nullopt;
  return stored_.ChooseCut(stored_, settings.split_share, may_split_key);
}

StoragePartition StoragePartition::SplitOff(StoredPosition cut, size_t new_id) {
  StoragePartition upper = *this;
  upper.id_ = new_id;
  bytes_ = static_cast<int64_t>(static_cast<double>(bytes_) * stored_.ShareBefore(cut.view()));
  upper.bytes_ -= bytes_;
  upper.stored_ = stored_.SplitOff(cut.view());
  for (const Lane lane : kLanes) {
    lanes_[lane].hot_for = {};
    lanes_[lane].last_window = {};
    lanes_[lane].this_window = {};
    upper.lanes_[lane] = {.time = lanes_[lane].time};
  }
  upper.start_ = std::move(cut);
  return upper;
}

namespace {

constexpr uint64_t kLastHash = std::numeric_limits<uint64_t>::max();

}  // namespace

PartitionMap::PartitionMap(size_t count, Seconds write_backlog, const CapacitySettings& settings,
                           Timestamp now) {
  for (size_t id = 0; id < count; ++id) {
    partitions_.emplace_back(id, kLastHash / count * id, write_backlog, settings, now);
  }
}

size_t PartitionMap::PlaceOf(Position position) const {
  const auto next = std::partition_point(
      partitions_.begin(), partitions_.end(),
      [&](const StoragePartition& partition) { return partition.start() <= position; });
  return static_cast<size_t>(next - partitions_.begin()) - 1;
}

void PartitionMap::SpreadOver(size_t count, Timestamp now) {
  for (size_t at = 0; at < partitions_.size();) {
    const uint64_t start = partitions_[at].start().hash;
    const uint64_t end = at + 1 < partitions_.size() ? partitions_[at + 1].start().hash : kLastHash;
    // Equal ranges differ by the remainder of a division, which is less than their number.
    const bool too_wide = end - start > kMaxPartitions + kLastHash / std::max<size_t>(count, 2);
    if (count == 1 || !too_wide) {
      ++at;
    } else if (!Split(at, {start + (end - start) / 2, ""}, SplitCause::kThroughput, now)) {
      return;
    }
  }
}

void PartitionMap::CloseWindow(const CapacitySettings& settings, bool may_split_key,
                               Timestamp now) {
  for (size_t at = 0; at < partitions_.size(); ++at) {
    auto cut = partitions_[at].CloseWindow(settings, may_split_key);
    if (cut && Split(at, std::move(*cut), SplitCause::kHeat, now)) ++at;
  }
  for (size_t at = 0; at < partitions_.size();) {
    auto cut = partitions_[at].CutForSize(settings, may_split_key);
    if (!cut || !Split(at, std::move(*cut), SplitCause::kSize, now)) ++at;
  }
}

bool PartitionMap::Split(size_t at, StoredPosition cut, SplitCause cause, Timestamp now) {
  if (partitions_.size() == kMaxPartitions) return false;
  splits_.push_back({.time = now,
                     .cause = cause,
                     .partition = partitions_[at].id(),
                     .new_partition = partitions_.size(),
                     .inside_key = !cut.sort_key.empty()});
  StoragePartition upper = partitions_[at].SplitOff(std::move(cut), partitions_.size());
  partitions_.insert(partitions_.begin() + static_cast<ptrdiff_t>(at) + 1, std::move(upper));
  return true;
}

}  // namespace stator
