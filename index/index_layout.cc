#include "index/index_layout.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "core/byte_buffer.h"
#include "core/bytes.h"
#include "core/invariant.h"
#include "core/limits.h"
#include "core/measure.h"
#include "core/packer.h"
#include "index/key.h"
#include "index/vectors.h"

namespace stator {
namespace {

// The attributes of `item` whose names pass `keep`, as its keys do. They are in order, packed and
// valid already.
template <typename Keep>
Item Excerpt(const Blob& item, const Keep& keep) {
  ByteBuffer kept;
  size_t size_bytes = 0;
  const std::string_view attributes = item.attributes();
  for (const char* at = attributes.data(); at != attributes.data() + attributes.size();) {
    const char* const start = at;
    const auto [name, value] = ReadNamedValue(at);
    if (!keep(name)) continue;
    kept.Append({start, at});
    const bool is_text = value.type() == Type::kString;
    size_bytes += name.size() + (is_text ? Payload(value).size() : MeasureValue(value).value());
  }
  return kept.size() != 0 ? Blob::MakeMeasured(kept.view(), size_bytes) : Item();
}

Item VectorEntry(const IndexLayout& layout, const Blob& item) {
  Packer packer;
  for (const auto& [attribute, value] : Entries(item.view())) {
    if (!layout.Projects(attribute)) continue;
    packer.AddName(attribute);
    if (attribute == layout.vector_attribute) {
      packer.AddBinary(PackVector(value));
    } else {
      packer.Add(value);
    }
  }
  return packer.FinishItem();
}

}  // namespace

bool IndexLayout::Admits(ValueView item) const {
  return kind != IndexKind::kVector || IsVector(item[vector_attribute], dimensions);
}

bool IndexLayout::EncodeKey(ValueView item, std::string& partition, std::string& sort) const {
  absl::InlinedVector<std::string_view, 4> payloads;
  for (const KeyAttribute& attribute : key) {
    const ValueView value = item[attribute.name];
    const size_t i = payloads.size();
    const bool is_sort_attribute = i >= partition_count && i < partition_count + sort_count;
    const size_t size = Payload(value).size();
    const size_t limit = is_sort_attribute ? kMaxSortKeyBytes : kMaxPartitionKeyBytes;
    if (value.type() != attribute.type || size == 0 || size > limit) return false;
    payloads.push_back(Payload(value));
  }
  const std::span<const std::string_view> all(payloads.data(), payloads.size());
  AppendKey(partition, all.first(partition_count));
  AppendKey(sort, all.subspan(partition_count));
  return true;
}

uint64_t IndexLayout::HashOf(ValueView entry, std::string_view partition, HashFunction hash,
                             int shards) const {
  if (kind != IndexKind::kExpiry) return hash(partition);
  // One partition in each shard, under the shard's last hash.
  const uint64_t in_table = hash(Payload(entry[sharded_by]));
  return in_table + HashesLeftInShard(in_table, shards);
}

std::string IndexLayout::EncodePartition(std::span<const ValueView> values) const {
  STATOR_INVARIANT(values.size() == partition_count);
  if (values.size() == 1) return std::string(Payload(values[0]));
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
  // The keys in which the tested attribute has just `value` go from the one up to the other.
  const auto first_with = [&](ValueView value) {
    if (is_last && fixed.empty()) return std::string(Payload(value));
    std::string start = fixed;
    AppendKeyComponent(start, Payload(value), is_last);
    return start;
  };
  const auto first_after = [&](ValueView value) {
    return is_last ? KeyAfter(first_with(value)) : KeyAfterPrefix(first_with(value)).value();
  };

  const ValueView tested = values.back();
  switch (test) {
    case SortTest::kEqual:
      break;
    case SortTest::kLess:
      return {fixed, first_with(tested)};
    case SortTest::kLessOrEqual:
      return {fixed, first_after(tested)};
    case SortTest::kGreater:
      return {first_after(tested), KeyAfterPrefix(fixed)};
    case SortTest::kGreaterOrEqual:
      return {first_with(tested), KeyAfterPrefix(fixed)};
    case SortTest::kBetween:
      return {first_with(tested), first_after(upper)};
    case SortTest::kBeginsWith:
      if (is_last) return KeyRange::StartingWith(first_with(tested));
      AppendEscaped(fixed, Payload(tested));
      return KeyRange::StartingWith(fixed);
  }
  return {first_with(tested), first_after(tested)};
}

bool IndexLayout::Projects(std::string_view attribute) const {
  return !projected || std::binary_search(projected->begin(), projected->end(), attribute);
}

Item IndexLayout::Project(const Blob& item) const {
  if (kind == IndexKind::kVector) return VectorEntry(*this, item);
  if (!projected) return item.Share();
  return Excerpt(item, [this](std::string_view each) { return Projects(each); });
}

size_t IndexLayout::ProjectedBytes(const Blob& item) const {
  const bool has_vector = kind == IndexKind::kVector;
  if (!projected && !has_vector) return item.size_bytes();
  size_t bytes = 0;
  for (const auto& [attribute, value] : Entries(item.view())) {
    if (!Projects(attribute)) continue;
    const bool is_vector = has_vector && attribute == vector_attribute;
    bytes +=
        attribute.size() + (is_vector ? dimensions * sizeof(float) : MeasureValue(value).value());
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
  return Excerpt(item, [this](std::string_view each) {
    for (const KeyAttribute& attribute : key) {
      if (SameBytes(attribute.name, each)) return true;
    }
    return false;
  });
}

}  // namespace stator
