// Put and Erase each go down to a leaf and change it. On the way back
// up, each node tells its parent what has become of it, and the parent may have to change in turn.
//
// Growing, shrinking, splitting and merging are all one move: Drain the old nodes' entries into a
// run, edit the run, and Repack it as one new node or two.

#include "index/btree.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>

namespace stator {
namespace {

// The entries of a node or two, while they are being rearranged.
using Run = absl::InlinedVector<NodeEntry, 2 * Node::kDefaultFanout>;

// What takes the place of a node after a change: nothing if it was changed where it is, `left`
// if it was rebuilt, and both if it split.
struct Pieces {
  Ref<Node> left{};
  Ref<Node> right{};
};

// Whether a node, or a key in it, is at an end of the whole tree.
struct Edges {
  bool left = false;
  bool right = false;

  Edges Of(int i, int count) const { return {left && i == 0, right && i == count - 1}; }
};

// Copy-on-write happens in these two and nowhere else. Going down from the root matters: a node
// with one reference is still shared if its parent is, and cloning the parent brings that to light.

Node& Unshare(Ref<Node>& root) {
  if (Node::PrefetchRoot(root.get())->shared()) root = root->Clone();
  return *root;
}

Node& UnshareChild(Node& parent, int i) {
  if (Node::Prefetch(parent.child(i))->shared()) parent.ExchangeChild(i, parent.child(i)->Clone());
  return const_cast<Node&>(*parent.child(i));
}

// Moves the entries of `node` to the end of `run`. Their keys stay valid until the node is freed.
void Drain(Node& node, Run& run) {
  for (int i = 0; i < node.size(); ++i) run.push_back(node.entry(i));
  node.Disown();
}

// A leaf gets room to grow by half. An inner node changes rarely, and is rebuilt when it does.
Ref<Node> BuildNode(int level, std::span<const NodeEntry> entries, int fanout) {
  const int size = static_cast<int>(entries.size());
  return Node::Build(level, entries, level == 0 ? std::min(size + size / 2, fanout) : size);
}

// Makes one node of `run`, or two if it is too long. A split is even, unless the run grew at an
// edge of the tree: then keys are probably arriving in order, and will not come back to fill the
// half that they leave behind.
Pieces Repack(int level, std::span<const NodeEntry> run, Edges grew_at, int fanout) {
  if (std::ssize(run) <= fanout) return {BuildNode(level, run, fanout)};
  const size_t fewest = level == 0 ? 1 : 2;
  size_t cut = run.size() / 2;
  if (grew_at.left) cut = fewest;
  if (grew_at.right) cut = run.size() - fewest;
  return {BuildNode(level, run.first(cut), fanout), BuildNode(level, run.subspan(cut), fanout)};
}

NodeEntry EntryLeadingTo(Ref<Node> child) {
  const NodeEntry first = child->entry(0);
  return {first.prefix, first.suffix, child.Detach()};
}

// Rebuilds `parent` with `pieces` in the place of its `count` children from `i` on.
Pieces ReplaceChildren(Node& parent, int i, int count, Pieces pieces, Edges grew_at, int fanout) {
  for (int gone = i; gone < i + count; ++gone) parent.ExchangeChild(gone, {});
  Run run;
  Drain(parent, run);
  run.erase(run.begin() + i + 1, run.begin() + i + count);

  const NodeEntry left = EntryLeadingTo(std::move(pieces.left));
  run[i].slot = left.slot;
  // The first child may have taken keys below key 0, and the node's keys must stay in order.
  if (i == 0 && left.key() < run[0].key()) run[0] = left;
  if (pieces.right) run.insert(run.begin() + i + 1, EntryLeadingTo(std::move(pieces.right)));
  return Repack(parent.level(), run, grew_at, fanout);
}

// Leaves in `item` what was there before.
Pieces PutInLeaf(Node& leaf, std::string_view key, Item& item, Edges edges, int fanout) {
  const auto [i, found] = leaf.Search(key);
  // The old item is soon freed and its memory used again, so all of it is asked for now.
  if (found) Blob::Prefetch(leaf.item(i));
  if (found) item = leaf.ExchangeItem(i, std::move(item));
  if (found || leaf.TryInsert(i, key, item)) return {};

  Run run;
  Drain(leaf, run);
  run.insert(run.begin() + i, {"", key, Blob::Detach(std::exchange(item, {}))});
  return Repack(0, run, edges.Of(i, static_cast<int>(run.size())), fanout);
}

Pieces PutBelow(Node& node, std::string_view key, Item& item, Edges edges, int fanout) {
  if (node.is_leaf()) return PutInLeaf(node, key, item, edges, fanout);
  const int i = node.ChildFor(key);
  edges = edges.Of(i, node.size());
  Pieces pieces = PutBelow(UnshareChild(node, i), key, item, edges, fanout);
  if (pieces.right) return ReplaceChildren(node, i, 1, std::move(pieces), edges, fanout);
  if (pieces.left) node.ExchangeChild(i, std::move(pieces.left));
  return {};
}

// Joins child i with a sibling. If that is too much for one node, the two share it evenly.
Pieces MergeWithSibling(Node& parent, int i, int fanout) {
  const int left = std::max(i - 1, 0);
  Run run;
  Drain(UnshareChild(parent, left), run);
  Drain(UnshareChild(parent, left + 1), run);
  return ReplaceChildren(parent, left, 2, Repack(parent.level() - 1, run, {}, fanout), {}, fanout);
}

bool IsMostlySpare(int size, int capacity) { return size > 0 && size * 3 <= capacity; }

Pieces EraseFromLeaf(Node& leaf, std::string_view key, Item& erased, int fanout) {
  const auto [i, found] = leaf.Search(key);
  if (found) erased = leaf.Remove(i);
  if (!IsMostlySpare(leaf.size(), leaf.capacity())) return {};
  Run run;
  Drain(leaf, run);
  return Repack(0, run, {}, fanout);
}

Pieces EraseBelow(Node& node, std::string_view key, Item& erased, int fanout) {
  if (node.is_leaf()) return EraseFromLeaf(node, key, erased, fanout);
  const int i = node.ChildFor(key);
  Pieces pieces = EraseBelow(UnshareChild(node, i), key, erased, fanout);
  if (pieces.left) node.ExchangeChild(i, std::move(pieces.left));
  if (node.child(i)->size() >= BTree::MinEntries(fanout)) return {};
  return MergeWithSibling(node, i, fanout);
}

}  // namespace

const Blob* BTree::Find(std::string_view key) const {
  if (empty()) return nullptr;
  // It counts the levels, so that it need not wait for the leaf to say that it is one.
  const Node* node = Node::PrefetchRoot(root());
  for (int level = node->level(); level > 0; --level) {
    node = Node::Prefetch(node->child(node->ChildFor(key)));
  }
  const auto [i, found] = node->Search(key);
  return found ? Blob::Prefetch(node->item(i)) : nullptr;
}

bool BTree::CanSpareEntry(const Node& leaf, bool is_root, int fanout) {
  const int left = leaf.size() - 1;
  return left >= (is_root ? 1 : MinEntries(fanout)) && !IsMostlySpare(left, leaf.capacity());
}

Item BTree::Put(std::string_view key, Item item, int fanout) {
  if (empty()) {
    const NodeEntry only{"", key, Blob::Detach(std::move(item))};
    root_ = BuildNode(0, {&only, 1}, fanout);
    return {};
  }
  Pieces pieces = PutBelow(Unshare(root_), key, item, {.left = true, .right = true}, fanout);
  if (pieces.right) {  // A tree only ever grows taller here, which keeps its leaves level.
    const Run both = {EntryLeadingTo(std::move(pieces.left)),
                      EntryLeadingTo(std::move(pieces.right))};
    root_ = BuildNode(root_->level() + 1, both, fanout);
  } else if (pieces.left) {
    root_ = std::move(pieces.left);
  }
  return item;
}

Item BTree::Erase(std::string_view key, int fanout) {
  Item erased;
  if (empty()) return erased;
  Pieces pieces = EraseBelow(Unshare(root_), key, erased, fanout);
  if (pieces.left) root_ = std::move(pieces.left);
  if (root_->size() == 0) {
    root_ = {};
  } else if (root_->size() == 1 && !root_->is_leaf()) {
    root_ = root_->ExchangeChild(0, {});
  }
  return erased;
}

Cursor::Cursor(const BTree& tree, const KeyRange& range, Direction direction, int64_t expected)
    : step_(direction == Direction::kForward ? 1 : -1), expected_(expected) {
  if (tree.empty() || range.empty()) return;
  root_level_ = Node::PrefetchRoot(tree.root())->level();
  const std::string* from = &range.low;
  const std::string* to = range.high ? &*range.high : nullptr;
  if (direction == Direction::kBackward) std::swap(from, to);

  if (to != nullptr) {
    Seek(tree.root(), to, path_);
    stop_ = path_[0];
  }
  Seek(tree.root(), from, path_);
  if (!EnterLeaf()) LeaveLeaf();
}

void Cursor::Seek(const Node* root, const std::string* key, Path& path) {
  const Node* node = root;
  while (!node->is_leaf()) {
    const int child = key != nullptr ? node->ChildFor(*key) : node->size() - 1;
    path[node->level()] = {node, child};
    node = Node::Prefetch(node->child(child));
  }
  path[0] = {node, key != nullptr ? node->Search(*key).index : node->size()};
}

bool Cursor::EnterLeaf() {
  leaf_ = path_[0].node;
  const int far_end = step_ > 0 ? leaf_->size() : 0;
  // Gap g lies between entries g - 1 and g.
  const int entry_beyond_gap = step_ > 0 ? 0 : -1;
  index_ = path_[0].index + entry_beyond_gap;
  limit_ = (leaf_ == stop_.node ? stop_.index : far_end) + entry_beyond_gap;
  PrefetchAhead();
  return index_ != limit_;
}

void Cursor::PrefetchAhead() {
  const int here = static_cast<int>(std::min<int64_t>((limit_ - index_) * step_, expected_));
  expected_ -= here;
  if (expected_ > 0 && leaf_ != stop_.node && root_level_ > 0) {
    const Node* const parent = path_[1].node;
    const int sibling = path_[1].index + step_;
    if (sibling >= 0 && sibling < parent->size()) Node::Prefetch(parent->child(sibling));
  }
  const int at_once = std::min(here, kLookAhead);
  for (int i = 0; i < at_once; ++i) Blob::Prefetch(leaf_->item(index_ + i * step_));
  to_prefetch_ = here - at_once;
}

void Cursor::LeaveLeaf() {
  while (leaf_ != stop_.node && MoveToNeighbour()) {
    if (EnterLeaf()) return;
  }
  leaf_ = nullptr;
}

// Climbs until a node has another child on our side, then goes down that child's near edge.
bool Cursor::MoveToNeighbour() {
  int level = 1;
  for (;; ++level) {
    if (level > root_level_) return false;
    Place& place = path_[level];
    place.index += step_;
    if (place.index >= 0 && place.index < place.node->size()) break;
  }
  for (; level > 0; --level) {
    const Node* child = Node::Prefetch(path_[level].node->child(path_[level].index));
    const int last = child->is_leaf() ? child->size() : child->size() - 1;
    path_[level - 1] = {child, step_ > 0 ? 0 : last};
  }
  return true;
}

}  // namespace stator
