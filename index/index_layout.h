#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/blob.h"
#include "core/hash.h"
#include "core/key_encoding.h"

namespace stator {

struct KeyAttribute {
  std::string name;
  Type type;

  bool operator==(const KeyAttribute&) const = default;
};

enum class IndexKind {
  kPrimary,  // The table itself.
  kLocal,
  kGlobal,
  // Its entries hold vectors, and are searched by those and not by key. See index/vectors.h.
  kVector,
  // Unseen by users: the items that have a time to live, soonest first. Each shard has one
  // partition, for the items of the same shard of the table.
  kExpiry,
};

// A test of one sort attribute in a key condition.
enum class SortTest {
  kEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kBetween,
  kBeginsWith
};

// How an index makes its keys from an item, and what it keeps of the item.
//
// Many items may have the same index key, so the table's key is added to tell them apart:
//
//   partition key:  partition attributes
//   sort key:       sort attributes, then the table's key attributes that are not yet used
struct IndexLayout {
  IndexKind kind = IndexKind::kPrimary;
  std::string name{};  // Empty for kPrimary and kExpiry.
  // Partition attributes, sort attributes, tie-breakers. A LastEvaluatedKey has just these.
  std::vector<KeyAttribute> key{};
  size_t partition_count = 0;
  size_t sort_count = 0;
  // The sorted names of the attributes that it holds, keys included. Null for all.
  std::optional<std::vector<std::string>> projected{};
  // For kExpiry, the table's partition attribute.
  std::string sharded_by{};
  // For kVector. Its partition key is the HASH element of its search schema, which a search must
  // give. Without one, its key is the table's.
  std::string vector_attribute{};
  size_t dimensions = 0;
  std::vector<KeyAttribute> search_schema{};
  bool is_searched_by_partition = false;

  bool operator==(const IndexLayout&) const = default;

  std::span<const KeyAttribute> partition_attributes() const {
    return std::span(key).first(partition_count);
  }
  std::span<const KeyAttribute> sort_attributes() const {
    return std::span(key).subspan(partition_count, sort_count);
  }

  // Whether the item has what the index needs beside a key, which for kVector is a vector.
  bool Admits(ValueView item) const;
  // False if the item is not in the index: a key attribute is missing or, in an item older than
  // the index, is not a legal key.
  bool EncodeKey(ValueView item, std::string& partition, std::string& sort) const;
  // The hash that places an entry, whose encoded key starts with `partition`, among `shards`.
  uint64_t HashOf(ValueView entry, std::string_view partition, HashFunction hash, int shards) const;

  // The encoded partition key, from one value for each partition attribute.
  std::string EncodePartition(std::span<const ValueView> values) const;

  // The sort keys whose leading attributes equal all of `values` but the last, and whose next
  // attribute passes `test` against the last. For kBetween, `upper` is the other end.
  KeyRange SortRange(std::span<const ValueView> values, SortTest test, ValueView upper = {}) const;

  bool Projects(std::string_view attribute) const;
  // What a reader of this index sees of an item, and the size of that. A vector index sees
  // the vector packed, and counts four bytes a dimension.
  Item Project(const Blob& item) const;
  size_t ProjectedBytes(const Blob& item) const;
  // The same size for one of its own entries. Two kinds store more of an item than they show.
  size_t EntryBytes(const Blob& entry) const {
    const bool hides = kind == IndexKind::kLocal || kind == IndexKind::kVector;
    return hides ? ProjectedBytes(entry) : entry.size_bytes();
  }
  // Whether a reader of this index would see no difference between the two.
  bool ProjectsAlike(const Blob& left, const Blob& right) const;
  // Just the key attributes.
  Item KeyItem(const Blob& item) const;
};

}  // namespace stator
