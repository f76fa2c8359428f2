#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "core/hash.h"
#include "core/latches.h"
#include "core/made_once.h"
#include "index/directory.h"
#include "index/index_layout.h"
#include "index/key.h"

namespace stator {

// The shape of an index, which no answer depends on. Tests change it to make collisions, splits and
// merges common.
struct Geometry {
  HashFunction hash = Xxh3;
  int fanout = Node::kDefaultFanout;
  int shards = kDefaultShards;
};

struct Totals {
  int64_t items = 0;
  int64_t bytes = 0;  // By DynamoDB's rules.

  bool operator==(const Totals&) const = default;
};

// A search for one key that goes a node at a time, and remembers where it ended.
//
// Each step starts to load the next node and does not wait for it. So when several lookups take
// turns, their waits for memory overlap, and a batch costs little more than its slowest key:
//
//   one by one   a: bucket .... leaf .... item ....  b: bucket .... leaf .... item ....
//   in turns     a: bucket .... leaf .... item ....
//                b:  bucket .... leaf .... item ....
//
// A write goes down the tree once, to read the old item. If it met no shared node on the way, it
// can then make its change where the lookup ended: see Index::Put.
//
// It borrows its key, and the shard's latch must be held for as long as it is used.
class Lookup {
 public:
  // For one shard out of so many.
  Lookup(const Directory& shard, int shards, KeyView key)
      : key_(key),
        place_(PlaceInShard(key.partition.hash, shards)),
        trie_(shard.root()),
        next_(trie_ != nullptr ? Next::kTrieNode : Next::kNothing) {}

  void Finish();
  // The same for several, which take turns.
  static void FinishAll(std::span<Lookup> lookups);

  KeyView key() const { return key_; }
  // Null if there is none.
  const Blob* item() const { return item_; }

  // These two are null unless the lookup came to one, and nothing on the way to it is shared.
  Partition* own_partition() const { return own_partition_; }
  Node* own_leaf() const { return own_leaf_; }
  // Where in that leaf the key is, or belongs.
  int position() const { return position_; }
  bool leaf_is_root() const { return leaf_is_root_; }

 private:
  enum class Next : uint8_t { kTrieNode, kLoneItem, kRoot, kTreeNode, kNothing };

  // False once there is no more to do.
  bool Step();
  Next VisitTrieNode();
  Next VisitTreeNode();

  KeyView key_;
  uint64_t place_;  // The bits of the hash that no branch has used yet.
  const TrieNode* trie_;
  const Partition* partition_ = nullptr;
  const Node* node_ = nullptr;

  const Blob* item_ = nullptr;
  Partition* own_partition_ = nullptr;
  Node* own_leaf_ = nullptr;
  int position_ = 0;
  Next next_;
  bool leaf_is_root_ = true;
  bool met_shared_node_ = false;
};

// Items by key: shards, each a directory of partitions, each a B+tree.
// A table's own items are in one of these, and so is each of its secondary indexes.
//
// Shards have nothing in common, so different threads may use different ones at once.
// A copy is independent, and is made in a time that does not depend on the number of items.
class Index {
 public:
  Index(IndexLayout layout, Geometry geometry);

  const IndexLayout& layout() const { return *layout_; }
  const Geometry& geometry() const { return geometry_; }

  int shard_count() const { return geometry_.shards; }
  int ShardOf(uint64_t hash) const { return stator::ShardOf(hash, geometry_.shards); }
  // One for each shard. The index takes none itself: see txn/context.h. A copy has its own.
  Latches& latches() const { return latches_.GetOrMake(geometry_.shards); }

  // Whether the index still lacks entries for items that are older than it. See Table::Backfill.
  bool building() const { return backfill_shard() < shard_count(); }
  // The shard of the table that the backfill has come to.
  int backfill_shard() const { return backfill_shard_.load(); }

  PartitionKey Hashed(std::string_view partition) const {
    return {geometry_.hash(partition), partition};
  }
  // Null if the item does not belong in this index.
  std::optional<Key> KeyOf(ValueView item) const;
  // The same for one of its own entries.
  std::optional<Key> KeyOfEntry(ValueView entry) const;

  // These two give null if there is none.
  const Partition* FindPartition(PartitionKey key) const {
    return shards_[ShardOf(key.hash)].Find(key, shard_count());
  }
  const Blob* Find(KeyView key) const;

  // Later writes leave the copy as it is, since it shares its nodes. Empty if there is none.
  Partition CopyPartition(PartitionKey key) const;
  // A search that has yet to take its first step.
  Lookup StartLookup(KeyView key) const {
    return {shards_[ShardOf(key.partition.hash)], shard_count(), key};
  }

  // These return the item that was there, if any.
  Item Put(KeyView key, Item item);
  Item Erase(KeyView key);
  // The same where a finished lookup ended, which usually saves going down the tree again. Since
  // the lookup, nothing may have changed in its shard for Put, or in its partition for Erase.
  Item Put(const Lookup& lookup, Item item);
  Item Erase(const Lookup& lookup);

  // Visits, in key order, the items of one shard that are in `hashes` and come after `after`.
  // Returns false if `visit` stopped it.
  bool ScanShard(int shard, HashRange hashes, const std::optional<Key>& after,
                 ItemVisitor visit) const;
  // The same over everything.
  bool ScanAll(ItemVisitor visit) const;

  // See Directory::Walk.
  bool WalkPartitions(int shard, PartitionKey first, Directory::Visitor visit) const {
    return shards_[shard].Walk(first, shard_count(), visit);
  }

  const Directory& shard(int shard) const { return shards_[shard]; }
  // These two may be read beside a writer, and are then only about right.
  Totals totals(int shard) const;
  Totals totals() const;
  // Forgets a shard's items, which may have been left half changed.
  void Abandon(int shard) { shards_[shard] = {}; }

 private:
  friend class Table;

  // Either item may be null.
  void CountChange(KeyView key, const Blob* before, const Blob* after);

  std::shared_ptr<const IndexLayout> layout_;
  Geometry geometry_;
  // Apart, so that a writer's counting does not disturb the cache lines that readers need.
  absl::InlinedVector<Directory, kDefaultShards> shards_;
  mutable MadeOnce<Latches> latches_;
  CopyableAtomic<int> backfill_shard_;
  std::optional<Key> backfill_cursor_;  // The last key of that shard that has been dealt with.
  absl::InlinedVector<Totals, kDefaultShards> totals_;
};

}  // namespace stator
