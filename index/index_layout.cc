#include "index/index_layout.h"

#include <algorithm>

#include "core/invariant.h"
#include "core/limits.h"
#include "core/measure.h"
#include "core/packer.h"

namespace stator {

bool IndexLayout::EncodeKey(ValueView item, std::string& partition, std::string& sort) const {
  for (size_t i = 0; i < key.size(); ++i) {
    const ValueView value = item[key[i].name];
    const bool in_partition = i < partition_count;
    const bool is_sort_attribute = !in_partition && i < partition_count + sort_count;
    const size_t size = Payload(value).size();
    const size_t limit = is_sort_attribute ? kMaxSortKeyBytes : kMaxPartitionKeyBytes;
    if (value.type() != key[i].type || size == 0 || size > limit) return false;
    const bool is_last = i + 1 == (in_partition ? partition_count : key.size());
    AppendKeyComponent(in_partition ? partition : sort, Payload(value), is_last);
  }
  return true;
}

std::string IndexLayout::EncodePartition(std::span<const ValueView> values) const {
  STATOR_INVARIANT(values.size() == partition_count);
  std::string partition;
  for (size_t i = 0; i < values.size(); ++i) {
    AppendKeyComponent(partition, Payload(values[i]), i + 1 == values.size());
  }
  return partition;
}

KeyRange IndexLayout::SortRange(std::span<const ValueView> values, SortTest test,
                                ValueView upper) const {
  STATOR_INVARIANT(!values.empty() && values.size() <= sort_count);
  std::string fixed;
  for (const ValueView value : values.first(values.size() - 1)) {
    AppendKeyComponent(fixed, Payload(value), false);
  }
  const bool is_last = partition_count + values.size() == key.size();
  // The keys in which the tested attribute has just this value. Each has an upper bound.
  const auto keys_with = [&](ValueView value) {
    std::string start = fixed;
    AppendKeyComponent(start, Payload(value), is_last);
    return is_last ? KeyRange::Only(start) : KeyRange::StartingWith(start);
  };

  KeyRange equal = keys_with(values.back());
  switch (test) {
    case SortTest::kEqual:
      break;
    case SortTest::kLess:
      return {fixed, equal.low};
    case SortTest::kLessOrEqual:
      return {fixed, equal.high};
    case SortTest::kGreater:
      return {equal.high.value(), KeyAfterPrefix(fixed)};
    case SortTest::kGreaterOrEqual:
      return {equal.low, KeyAfterPrefix(fixed)};
    case SortTest::kBetween:
      return {equal.low, keys_with(upper).high};
    case SortTest::kBeginsWith:
      if (is_last) return KeyRange::StartingWith(equal.low);
      AppendEscaped(fixed, Payload(values.back()));
      return KeyRange::StartingWith(fixed);
  }
  return equal;
}

bool IndexLayout::Projects(std::string_view attribute) const {
  return !projected || std::binary_search(projected->begin(), projected->end(), attribute);
}

Item IndexLayout::Project(const Blob& item) const {
  if (!projected) return item.Share();
  Packer packer;
  for (const auto& [attribute, value] : Entries(item.view())) {
    if (!Projects(attribute)) continue;
    packer.AddName(attribute);
    packer.Add(value);
  }
  return packer.FinishItem();
}

size_t IndexLayout::ProjectedBytes(const Blob& item) const {
  if (!projected) return item.size_bytes();
  size_t bytes = 0;
  for (const auto& [attribute, value] : Entries(item.view())) {
    if (Projects(attribute)) bytes += attribute.size() + MeasureValue(value).value();
  }
  return bytes;
}

bool IndexLayout::ProjectsAlike(const Blob& left, const Blob& right) const {
  if (!projected) return left.attributes() == right.attributes();
  return std::all_of(projected->begin(), projected->end(), [&](const std::string& attribute) {
    return left[attribute] == right[attribute];
  });
}

Item IndexLayout::KeyItem(const Blob& item) const {
  Packer packer;
  for (const KeyAttribute& attribute : key) {
    packer.AddName(attribute.name);
    packer.Add(item[attribute.name]);
  }
  return packer.FinishItem();
}

}  // namespace stator
