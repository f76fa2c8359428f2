#pragma once

#include <chrono>
#include <cstdint>

namespace stator {

// The numbers behind the capacity model, which makes a database throttle as DynamoDB would:
//
//   Database db({.capacity = CapacitySettings{}});
//
// Every one must be positive, but for `burst`, `index_backlog` and `transaction_hold`, which may
// be zero. docs/capacity.md describes the model. A default changes if AWS does, or if we
// learn better, so set those that a test depends on.
struct CapacitySettings {
  // AWS publishes these.

  // Units a second that one partition serves.
  double partition_read_units{3'000};
  double partition_write_units{1'000};
  // A partition splits at this size, and an item collection under a local index stops growing.
  int64_t partition_bytes{int64_t{10} << 30};
  // How much unused provisioned capacity a table or an index banks.
  std::chrono::seconds burst{300};
  // Units a second that a new on-demand table or index is partitioned for.
  double on_demand_read_units{12'000};
  double on_demand_write_units{4'000};
  // The account's quota for one on-demand table or index, for reads and for writes.
  double account_units{40'000};

  // AWS does not publish these. They are assumptions.

  // Units a second that one partition serves to eventually consistent reads, as if three replicas
  // served 1,500 each.
  double partition_eventual_read_units{4'500};
  // How much of its own ceiling a partition banks.
  std::chrono::milliseconds partition_burst{1'000};
  // How far a global index may fall behind before its table's writes are throttled.
  std::chrono::milliseconds index_backlog{1'000};
  // Peaks and heat are averages over this long.
  std::chrono::seconds load_window{60};
  // How long after a new peak an on-demand table is partitioned for twice as much. AWS says
  // only that growing faster may throttle.
  std::chrono::seconds on_demand_growth_delay{1'800};
  // A partition is hot above this share of its ceiling, and splits once it has been for so long,
  // if that leaves at least `split_share` of its traffic on each side. One outside test saw a
  // split after about 8 minutes.
  double heat_threshold{0.8};
  std::chrono::seconds heat_split_delay{600};
  double split_share{0.1};
  // How long TransactWriteItems holds its items.
  std::chrono::microseconds transaction_hold{5'000};
};

}  // namespace stator
