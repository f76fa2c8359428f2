#include "index/index.h"

#include <algorithm>

#include "core/prefetch.h"

namespace stator {

[[gnu::always_inline]] inline Lookup::Next Lookup::VisitTrieNode() {
  met_shared_node_ |= trie_->shared();
  if (!trie_->is_bucket()) {
    trie_ = static_cast<const Branch*>(trie_)->children[Branch::Way(place_, 0)].get();
    place_ <<= Branch::kBits;
    TrieNode::Prefetch(trie_);
    return trie_ != nullptr ? Next::kTrieNode : Next::kNothing;
  }
  const auto* bucket = static_cast<const Bucket*>(trie_);
  const auto [i, found] = bucket->Search(key_.partition);
  if (!found) return Next::kNothing;
  partition_ = &bucket->partition(i);
  if (!met_shared_node_) own_partition_ = const_cast<Partition*>(partition_);
  partition_->PrefetchTop();
  node_ = partition_->tree().root();
  return node_ != nullptr ? Next::kRoot : Next::kLoneItem;
}

[[gnu::always_inline]] inline Lookup::Next Lookup::VisitTreeNode() {
  met_shared_node_ |= node_->shared();
  if (!node_->is_leaf()) {
    node_ = Node::Prefetch(node_->child(node_->ChildFor(key_.sort)));
    leaf_is_root_ = false;
    return Next::kTreeNode;
  }
  const auto [i, found] = node_->Search(key_.sort);
  if (found) item_ = Blob::Prefetch(node_->item(i));
  if (!met_shared_node_) own_leaf_ = const_cast<Node*>(node_);
  position_ = i;
  return Next::kNothing;
}

[[gnu::always_inline]] inline bool Lookup::Step() {
  if (next_ == Next::kTrieNode) {
    next_ = VisitTrieNode();
  } else if (next_ == Next::kTreeNode) {
    next_ = VisitTreeNode();
  } else if (next_ == Next::kRoot) {
    Node::PrefetchRoot(node_);
    next_ = Next::kTreeNode;
  } else if (next_ == Next::kLoneItem) {
    item_ = partition_->Find(key_.sort);
    next_ = Next::kNothing;
  }
  return next_ != Next::kNothing;
}

[[gnu::flatten]] void Lookup::Finish() {
  while (Step()) {
  }
}

[[gnu::flatten]] void Lookup::FinishAll(std::span<Lookup> lookups) {
  // With more at a time, the first one's node would have left the cache again before its turn.
  constexpr size_t kAtOnce = 16;
  for (size_t first = 0; first < lookups.size(); first += kAtOnce) {
    const std::span<Lookup> some =
        lookups.subspan(first, std::min(kAtOnce, lookups.size() - first));
    for (bool more = true; more;) {
      more = false;
      for (Lookup& lookup : some) more |= lookup.Step();
    }
  }
}

Index::Index(IndexLayout layout, Geometry geometry)
    : layout_(std::make_shared<const IndexLayout>(std::move(layout))),
      geometry_(geometry),
      shards_(geometry.shards),
      backfill_shard_(geometry.shards),
      totals_(geometry.shards) {}

std::optional<Key> Index::KeyOf(ValueView item) const {
  return layout_->Admits(item) ? KeyOfEntry(item) : std::nullopt;
}

std::optional<Key> Index::KeyOfEntry(ValueView entry) const {
  std::optional<Key> key(std::in_place);
  if (layout_->EncodeKey(entry, key->partition, key->sort)) {
    key->hash = layout_->HashOf(entry, key->partition, geometry_.hash, shard_count());
  } else {
    key.reset();
  }
  return key;
}

Totals Index::totals(int shard) const {
  const Totals& counts = totals_[shard];
  return {__atomic_load_n(&counts.items, __ATOMIC_RELAXED),
          __atomic_load_n(&counts.bytes, __ATOMIC_RELAXED)};
}

Totals Index::totals() const {
  Totals sum;
  for (int shard = 0; shard < shard_count(); ++shard) {
    sum.items += totals(shard).items;
    sum.bytes += totals(shard).bytes;
  }
  return sum;
}

// A call for each node on the way would add a twentieth to a GetItem, so they are all inlined.
[[gnu::flatten]] const Blob* Index::Find(KeyView key) const {
  const Partition* partition = FindPartition(key.partition);
  return partition != nullptr ? partition->Find(key.sort) : nullptr;
}

Partition Index::CopyPartition(PartitionKey key) const {
  const Partition* partition = FindPartition(key);
  return partition != nullptr ? *partition : Partition();
}

[[gnu::always_inline]] inline void Index::CountChange(KeyView key, const Blob* before,
                                                      const Blob* after) {
  const auto bytes_of = [&](const Blob* entry) {
    return entry != nullptr ? static_cast<int64_t>(layout_->EntryBytes(*entry)) : 0;
  };
  const int more_items = static_cast<int>(after != nullptr) - static_cast<int>(before != nullptr);
  const int64_t more_bytes = bytes_of(after) - bytes_of(before);
  Totals& totals = totals_[ShardOf(key.partition.hash)];
  __atomic_store_n(&totals.items, totals.items + more_items, __ATOMIC_RELAXED);
  __atomic_store_n(&totals.bytes, totals.bytes + more_bytes, __ATOMIC_RELAXED);
}

Item Index::Put(KeyView key, Item item) {
  const Blob* const added = Blob::Of(item);
  Partition& partition =
      shards_[ShardOf(key.partition.hash)].FindOrAdd(key.partition, shard_count());
  Item replaced = partition.Put(key.sort, std::move(item), geometry_.fanout);
  CountChange(key, Blob::Of(replaced), added);
  return replaced;
}

Item Index::Erase(KeyView key) {
  Directory& directory = shards_[ShardOf(key.partition.hash)];
  Partition& partition = directory.FindOrAdd(key.partition, shard_count());
  Item erased = partition.Erase(key.sort, geometry_.fanout);
  if (partition.empty()) directory.Remove(key.partition, shard_count());
  CountChange(key, Blob::Of(erased), nullptr);
  return erased;
}

Item Index::Put(const Lookup& lookup, Item item) {
  const KeyView key = lookup.key();
  if (lookup.own_partition() == nullptr) return Put(key, std::move(item));
  CountChange(key, lookup.item(), Blob::Of(item));
  if (Node* const leaf = lookup.own_leaf()) {
    if (lookup.item() != nullptr) return leaf->ExchangeItem(lookup.position(), std::move(item));
    if (leaf->TryInsert(lookup.position(), key.sort, item)) return {};
  }
  return lookup.own_partition()->Put(key.sort, std::move(item), geometry_.fanout);
}

Item Index::Erase(const Lookup& lookup) {
  if (lookup.item() == nullptr) return {};
  Node* const leaf = lookup.own_leaf();
  if (leaf == nullptr || !BTree::CanSpareEntry(*leaf, lookup.leaf_is_root(), geometry_.fanout)) {
    return Erase(lookup.key());
  }
  CountChange(lookup.key(), lookup.item(), nullptr);
  return leaf->Remove(lookup.position());
}

bool Index::ScanShard(int shard, HashRange hashes, const std::optional<Key>& after,
                      ItemVisitor visit) const {
  PartitionKey first{hashes.first, ""};
  if (after) first = std::max(first, after->view().partition);
  if (ShardOf(first.hash) > shard) return true;
  if (ShardOf(first.hash) < shard) first = {};

  const KeyRange whole;
  const KeyRange rest{after ? KeyAfter(after->sort) : ""};
  bool wants_more = true;
  WalkPartitions(shard, first, [&](PartitionKey key, const Partition& partition) {
    if (key.hash > hashes.last) return false;
    const bool resumes = after && key == after->view().partition;
    wants_more = partition.Walk(resumes ? rest : whole, Direction::kForward, visit);
    return wants_more;
  });
  return wants_more;
}

bool Index::ScanAll(ItemVisitor visit) const {
  for (int shard = 0; shard < shard_count(); ++shard) {
    if (!ScanShard(shard, {}, std::nullopt, visit)) return false;
  }
  return true;
}

}  // namespace stator
