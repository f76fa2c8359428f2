#pragma once

// The data of every benchmark: numbered items of 200 bytes, spread over partitions.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bench/draws.h"
#include "stator/stator.h"

namespace stator::bench {

inline constexpr const char* kTable = "Bench";
inline constexpr int kMaxIndexes = 5;

// One item at a time, rewritten in place so that making it costs next to nothing:
//
//   {pk: "E#0000012", sk: "PAYRUN#0001234", g0 ... g4: "#0000077", text: "xx...xe"}
//
// The text's last letter keeps changing, since SQLite skips a write that changes nothing.
// Both keys are short enough to lie inside a std::string, which suits the maps among the peers.
class Record {
 public:
  // Item n belongs to partition n / `items_per_partition`. There may be 0, 1, 3 or 5 `indexes`.
  explicit Record(uint32_t items_per_partition, int indexes = 0, size_t item_bytes = 200);
  Record(const Record&) = delete;
  Record& operator=(const Record&) = delete;

  // `group` goes into the attributes that the indexes are keyed on.
  const Record& Set(uint32_t number, uint32_t group = 0);

  std::string_view partition_key() const {
    return std::string_view(key_).substr(0, kPartitionSize);
  }
  std::string_view sort_key() const { return std::string_view(key_).substr(kPartitionSize); }
  // The two together, for a store that has one key.
  std::string_view key() const { return key_; }
  // Packed attributes, which every contender stores as they are.
  std::string_view value() const { return value_; }

  // These two are built as a user would build them.
  Item KeyItem() const { return {{"pk", partition_key()}, {"sk", sort_key()}}; }
  Item WholeItem() const;

  // Each of these reads a field of a stored value.
  std::string_view SortKeyIn(std::string_view value) const;
  std::string_view GroupIn(std::string_view value) const;

 private:
  static constexpr size_t kPartitionSize = 9;

  uint32_t items_per_partition_;
  std::string key_ = "E#0000000PAYRUN#0000000";
  std::string group_ = "#0000000";
  std::string text_;
  std::string value_;
  uint32_t rewrites_ = 0;
  size_t partition_at_ = 0;
  size_t sort_at_ = 0;
  std::vector<size_t> groups_at_;
};

// The table that records go into, with that many global indexes.
void CreateRecordTable(Database& database, int indexes = 0);

}  // namespace stator::bench
