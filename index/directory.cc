#include "index/directory.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <memory>
#include <new>

#include "core/allocator.h"
#include "core/bytes.h"
#include "core/invariant.h"

namespace stator {
namespace {

constexpr int kBucketLimit = 16;

using BucketEntries = absl::InlinedVector<Bucket::Entry, kBucketLimit + 1>;

// Copy-on-write happens here, and must go from the root down, as in the B+tree.
TrieNode& Unshare(Ref<TrieNode>& node) {
  if (node->shared()) node = node->Clone();
  return *node;
}

// Moves the partitions out of `bucket`. Their keys stay valid until it is freed.
BucketEntries Drain(Bucket& bucket) {
  BucketEntries entries;
  for (int i = 0; i < bucket.size(); ++i) {
    entries.push_back({bucket.key(i), std::move(bucket.partition(i))});
  }
  return entries;
}

// A bucket, or a branch over several if there are too many entries. Keys whose hashes collide
// cannot be told apart by a branch, and stay in one bucket however many they are.
Ref<TrieNode> BuildTrie(std::span<Bucket::Entry> entries, int depth, int shards) {
  if (entries.empty()) return {};
  const bool collide = entries.front().key.hash == entries.back().key.hash;
  if (entries.size() <= kBucketLimit || collide || depth == Branch::kMaxDepth) {
    return Bucket::Build(entries);
  }
  Ref<TrieNode> branch = Branch::Make();
  for (int way = 0; way < Branch::kWays; ++way) {
    size_t count = 0;
    while (count < entries.size() &&
           Branch::Way(PlaceInShard(entries[count].key.hash, shards), depth) == way)
      ++count;
    static_cast<Branch&>(*branch).children[way] =
        BuildTrie(entries.first(count), depth + 1, shards);
    entries = entries.subspan(count);
  }
  return branch;
}

Partition& FindOrAddBelow(Ref<TrieNode>& node, PartitionKey key, int depth, int shards) {
  TrieNode::Prefetch(node.get());
  if (!node) {
    Bucket::Entry only{key, {}};
    node = Bucket::Build({&only, 1});
  }
  if (!Unshare(node).is_bucket()) {
    auto& children = static_cast<Branch&>(*node).children;
    return FindOrAddBelow(children[Branch::Way(PlaceInShard(key.hash, shards), depth)], key,
                          depth + 1, shards);
  }
  auto& bucket = static_cast<Bucket&>(*node);
  const auto [i, found] = bucket.Search(key);
  if (found) return bucket.partition(i);

  BucketEntries entries = Drain(bucket);
  entries.insert(entries.begin() + i, {key, {}});
  node = BuildTrie(entries, depth, shards);
  return FindOrAddBelow(node, key, depth, shards);
}

void RemoveBelow(Ref<TrieNode>& node, PartitionKey key, int depth, int shards) {
  if (Unshare(node).is_bucket()) {
    auto& bucket = static_cast<Bucket&>(*node);
    const auto [i, found] = bucket.Search(key);
    STATOR_INVARIANT(found);
    BucketEntries entries = Drain(bucket);
    entries.erase(entries.begin() + i);
    node = BuildTrie(entries, depth, shards);
    return;
  }
  auto& children = static_cast<Branch&>(*node).children;
  RemoveBelow(children[Branch::Way(PlaceInShard(key.hash, shards), depth)], key, depth + 1, shards);

  // A branch that is left with one bucket gives way to it.
  const auto present = [](const Ref<TrieNode>& child) { return static_cast<bool>(child); };
  if (std::count_if(children.begin(), children.end(), present) > 1) return;
  Ref<TrieNode>& only = *std::find_if(children.begin(), children.end(), present);
  if (only->is_bucket()) node = std::move(only);
}

bool WalkBelow(const TrieNode* node, PartitionKey first, int depth, int shards,
               Directory::Visitor visit) {
  if (node == nullptr) return true;
  if (node->is_bucket()) {
    const auto* bucket = static_cast<const Bucket*>(node);
    for (int i = bucket->Search(first).index; i < bucket->size(); ++i) {
      if (!visit(bucket->key(i), bucket->partition(i))) return false;
    }
    return true;
  }
  const auto& children = static_cast<const Branch*>(node)->children;
  for (int way = Branch::Way(PlaceInShard(first.hash, shards), depth); way < Branch::kWays; ++way) {
    if (!WalkBelow(children[way].get(), first, depth + 1, shards, visit)) return false;
    first = {};  // The later children are walked from their start.
  }
  return true;
}

}  // namespace

void TrieNode::Destroy(TrieNode* node) {
  if (node->is_bucket()) {
    const auto* bucket = static_cast<Bucket*>(node);
    const size_t key_bytes = bucket->size() == 0 ? 0 : bucket->slots()[bucket->size() - 1].key_end;
    const size_t bytes = sizeof(Bucket) + bucket->size() * sizeof(Bucket::Slot) + key_bytes;
    std::destroy_n(bucket->slots(), bucket->size());
    Free(node, bytes);
  } else {
    std::destroy_at(static_cast<Branch*>(node));
    Free(node, sizeof(Branch));
  }
}

Ref<TrieNode> TrieNode::Clone() const {
  if (!is_bucket()) {
    Ref<TrieNode> clone = Branch::Make();
    static_cast<Branch&>(*clone).children = static_cast<const Branch*>(this)->children;
    return clone;
  }
  const auto* bucket = static_cast<const Bucket*>(this);
  BucketEntries entries;
  for (int i = 0; i < bucket->size(); ++i) {
    entries.push_back({bucket->key(i), bucket->partition(i)});
  }
  return Bucket::Build(entries);
}

Ref<TrieNode> Branch::Make() { return Ref<TrieNode>(new (AllocateNode(sizeof(Branch))) Branch()); }

Ref<TrieNode> Bucket::Build(std::span<Entry> entries) {
  size_t total = sizeof(Bucket) + entries.size() * sizeof(Slot);
  for (const Entry& entry : entries) total += entry.key.bytes.size();
  auto* bucket = new (AllocateNode(total)) Bucket(static_cast<int>(entries.size()));

  Slot* slot = bucket->slots();
  char* const keys = bucket->keys();
  uint32_t key_end = 0;
  for (Entry& entry : entries) {
    key_end += entry.key.bytes.copy(keys + key_end, std::string_view::npos);
    new (slot++) Slot{entry.key.hash, std::move(entry.partition), key_end};
  }
  return Ref<TrieNode>(bucket);
}

Bucket::Position Bucket::Search(PartitionKey wanted) const {
  // Counting, unlike stopping at the first match, has no branch to mispredict.
  int i = 0;
  for (const Slot& slot : std::span(slots(), size_)) i += slot.hash < wanted.hash ? 1 : 0;
  for (; i < size_ && slots()[i].hash == wanted.hash; ++i) {
    if (SameBytes(key(i).bytes, wanted.bytes)) return {i, true};
    if (key(i).bytes > wanted.bytes) break;
  }
  return {i, false};
}

const Partition* Directory::Find(PartitionKey key, int shards) const {
  const uint64_t place = PlaceInShard(key.hash, shards);
  const TrieNode* node = root();
  for (int depth = 0; node != nullptr && !node->is_bucket(); ++depth) {
    node = static_cast<const Branch*>(node)->children[Branch::Way(place, depth)].get();
    TrieNode::Prefetch(node);
  }
  if (node == nullptr) return nullptr;
  const auto* bucket = static_cast<const Bucket*>(node);
  const auto [i, found] = bucket->Search(key);
  return found ? &bucket->partition(i) : nullptr;
}

Partition& Directory::FindOrAdd(PartitionKey key, int shards) {
  return FindOrAddBelow(root_, key, 0, shards);
}

void Directory::Remove(PartitionKey key, int shards) { RemoveBelow(root_, key, 0, shards); }

bool Directory::Walk(PartitionKey first, int shards, Visitor visit) const {
  return WalkBelow(root(), first, 0, shards, visit);
}

}  // namespace stator
