#include "index/trie_node.h"

#include <memory>
#include <new>
#include <vector>

#include "core/allocator.h"
#include "core/bytes.h"

namespace stator {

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
  std::vector<Bucket::Entry> entries;
  entries.reserve(bucket->size());
  for (int i = 0; i < bucket->size(); ++i) {
    entries.push_back({bucket->key(i), bucket->partition(i)});
  }
  return Bucket::Build(entries);
}

Ref<TrieNode> Branch::Make() { return Ref<TrieNode>(new (Allocate(sizeof(Branch))) Branch()); }

Ref<TrieNode> Bucket::Build(std::span<Entry> entries) {
  size_t total = sizeof(Bucket) + entries.size() * sizeof(Slot);
  for (const Entry& entry : entries) total += entry.key.bytes.size();
  auto* bucket = new (Allocate(total)) Bucket(static_cast<int>(entries.size()));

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
    const int order = CompareBytes(key(i).bytes, wanted.bytes);
    if (order >= 0) return {i, order == 0};
  }
  return {i, false};
}

}  // namespace stator
