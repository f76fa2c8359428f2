#include "bench/records.h"

#include <cstring>

#include "core/blob.h"

namespace stator::bench {
namespace {

// A number's digits in the top seven bytes of a word. All of a word's parts are divided at once,
// since every contender's time includes this.
uint64_t DigitsOf(uint32_t number) {
  const uint64_t fours = number / 10'000 | uint64_t{number % 10'000} << 32;
  const uint64_t hundreds = fours * 10'486 >> 20 & 0x7F'0000'007F;
  const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const uint64_t tens = twos * 103 >> 10 & 0x000F'000F'000F'000F;
  return (tens | (twos - 10 * tens) << 8 | 0x3030'3030'3030'3030) & ~uint64_t{0xFF};
}

// Overwrites a '#' and the digits after it, which end at `end`.
void WriteDigits(uint64_t digits, char* end) {
  digits |= '#';
  std::memcpy(end - sizeof digits, &digits, sizeof digits);
}

std::string GroupAttribute(size_t index) { return {'g', static_cast<char>('0' + index)}; }

}  // namespace

Record::Record(uint32_t items_per_partition, int indexes, size_t item_bytes)
    : items_per_partition_(items_per_partition), groups_at_(indexes) {
  text_.assign(item_bytes - WholeItem().size_bytes(), 'x');
  const Item item = WholeItem();
  const std::string_view packed = Blob::Of(item)->attributes();
  const auto offset_of = [&](std::string_view name) {
    return item[name].AsString().data() - packed.data();
  };
  value_ = packed;
  partition_at_ = offset_of("pk");
  sort_at_ = offset_of("sk");
  for (int i = 0; i < indexes; ++i) groups_at_[i] = offset_of(GroupAttribute(i));
}

const Record& Record::Set(uint32_t number, uint32_t group) {
  const uint64_t partition = DigitsOf(number / items_per_partition_);
  const uint64_t sort = DigitsOf(number);
  WriteDigits(partition, &key_[kPartitionSize]);
  WriteDigits(partition, &value_[partition_at_ + kPartitionSize]);
  WriteDigits(sort, &key_[key_.size()]);
  WriteDigits(sort, &value_[sort_at_ + sort_key().size()]);
  text_.back() = value_.back() = static_cast<char>('a' + ++rewrites_ % 26);
  if (!groups_at_.empty()) WriteDigits(DigitsOf(group), &group_[group_.size()]);
  for (const size_t at : groups_at_) group_.copy(&value_[at], group_.size());
  return *this;
}

Item Record::WholeItem() const {
  const Item::Field pk("pk", partition_key());
  const Item::Field sk("sk", sort_key());
  const Item::Field text("text", text_);
  const auto group = [&](std::string_view name) { return Item::Field(name, group_); };
  switch (groups_at_.size()) {
    case 0:
      return {pk, sk, text};
    case 1:
      return {pk, sk, text, group("g0")};
    case 3:
      return {pk, sk, text, group("g0"), group("g1"), group("g2")};
    default:
      return {pk, sk, text, group("g0"), group("g1"), group("g2"), group("g3"), group("g4")};
  }
}

std::string_view Record::SortKeyIn(std::string_view value) const {
  return value.substr(sort_at_, sort_key().size());
}

std::string_view Record::GroupIn(std::string_view value) const {
  return value.substr(groups_at_.at(0), group_.size());
}

void CreateRecordTable(Database& database, int indexes) {
  CreateTableRequest request{.table_name = kTable,
                             .attribute_definitions = {{"pk"}, {"sk"}},
                             .key_schema = {{"pk"}, {"sk", KeyType::kRange}},
                             .billing_mode = BillingMode::kPayPerRequest};
  for (int i = 0; i < indexes; ++i) {
    const std::string attribute = GroupAttribute(i);
    request.attribute_definitions.push_back({attribute});
    request.global_secondary_indexes.push_back({"by-" + attribute, {{attribute}}});
  }
  database.CreateTable(request).status().ThrowIfError();
}

}  // namespace stator::bench
