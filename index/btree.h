#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/blob.h"
#include "core/counted.h"
#include "core/key_encoding.h"
#include "core/prefetch.h"
#include "index/node.h"

namespace stator {

// A B+tree from byte-string keys to items. Items are in the leaves, all at one depth, and the
// nodes above only say which way to go.
//
// Copying a tree copies one pointer, and the two then share every node. A write first makes its
// own copy of each shared node on its path, from the root down, so the other tree never sees it:
//
//        original     copy             Writing below b gave the copy a new root and a new b.
//           |          |               Both still use a.
//         root       root'
//         /  \       /  \              This is why nodes have no links to parents or siblings:
//        b    `-> a <'   b'            a shared node has more than one of each.
//
// A tree has no lock. Any number of threads may read it, or one may write. Copies are independent.
class BTree {
 public:
  // Null if there is no such key.
  const Blob* Find(std::string_view key) const;

  // These return the item that was there, if any. `fanout` is the most entries that a node may
  // hold, from 4 up, and must be the same each time. Tests lower it to make small trees deep.
  Item Put(std::string_view key, Item item, int fanout = Node::kDefaultFanout);
  Item Erase(std::string_view key, int fanout = Node::kDefaultFanout);

  bool empty() const { return !root_; }
  const Node* root() const { return root_.get(); }

  // A node with fewer entries is merged with a sibling.
  static int MinEntries(int fanout) { return std::max(2, fanout / 4); }
  // Whether an entry can be removed from `leaf` with no other change to its tree.
  static bool CanSpareEntry(const Node& leaf, bool is_root, int fanout);

 private:
  Ref<Node> root_;
};

// Walks a range of a B+tree, either way. The tree must not change meanwhile.
//
//   for (Cursor cursor(tree, range, direction); !cursor.done(); cursor.Next()) Use(cursor.item());
//
// Leaves have no links to their neighbours, so the cursor remembers its way down from the root.
// It finds both ends of the range at the start, and compares no key after that.
class Cursor {
 public:
  static constexpr int64_t kAll = INT64_MAX;

  // Each item is an allocation of its own, so the cursor starts to load it some steps early, and
  // the next leaf too. If the caller is likely to stop after `expected` items, it loads no more
  // than those. That is only a hint.
  Cursor(const BTree& tree, const KeyRange& range, Direction direction, int64_t expected = kAll);

  bool done() const { return leaf_ == nullptr; }
  const Blob& item() const { return *leaf_->item(index_); }
  std::string key() const { return leaf_->entry(index_).key(); }

  void Next() {
    index_ += step_;
    if (index_ == limit_) return LeaveLeaf();
    if (to_prefetch_-- > 0) Blob::Prefetch(leaf_->item(index_ + (kLookAhead - 1) * step_));
  }

 private:
  // A core has only so many loads under way at once, and asking for a whole leaf's is slower.
  static constexpr int kLookAhead = 8;
  // Even with two children a node, that is more leaves than memory holds.
  static constexpr int kMaxLevels = 40;

  struct Place {
    const Node* node;
    int index;
  };
  // By level: the child taken in each inner node, and a gap between two entries in the leaf.
  using Path = std::array<Place, kMaxLevels>;

  // To the gap before `key`, or to the end of the tree if `key` is null.
  static void Seek(const Node* root, const std::string* key, Path& path);

  // Returns false if the leaf holds nothing more of the range.
  bool EnterLeaf();
  void LeaveLeaf();
  bool MoveToNeighbour();
  void PrefetchAhead();

  int step_;          // 1 or -1.
  int64_t expected_;  // Of the items that have yet to be prefetched.
  int root_level_ = 0;
  Path path_;
  Place stop_{};  // The gap where the range ends. No node, if it goes on to the tree's end.
  const Node* leaf_ = nullptr;
  int index_ = 0;
  int limit_ = 0;        // One step past the last entry to visit in this leaf.
  int to_prefetch_ = 0;  // In this leaf.
};

}  // namespace stator
