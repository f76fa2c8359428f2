// The stages of docs/course/1-btree.md.

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "fuzz/fuzzers.h"
#include "fuzz/modelled_tree.h"
#include "tests/course/stages.h"

namespace stator::course {
namespace trees {
namespace {

using fuzz::Drawing;
using fuzz::ModelledTree;

constexpr std::string_view kAscending = "abcdefghijklmnopqrstuvwxyz";
constexpr std::string_view kDescending = "zyxwvutsrqponmlkjihgfedcba";
constexpr std::string_view kShuffled = "mzatgcdeprhijxbnfuwkyloqvs";

// An item whose references can be counted. It keeps spare ones, so that it is still there to be
// asked when the tree has given up too many.
struct WatchedItem {
  explicit WatchedItem(const std::string& its_key)
      : key(its_key), spares(8, Item{{"key", its_key}}) {}

  void ExpectReferences(int expected) const {
    const Blob& blob = *Blob::Of(spares[0]);
    int count = 1;
    for (; blob.shared(); ++count) blob.Release();
    for (int i = 1; i < count; ++i) blob.Retain();
    count -= static_cast<int>(spares.size());
    Require(count >= expected, "an item under ", key,
            " has lost a reference\n  The item, or a node",
            " above it, was given up twice, so the tree may now point at freed memory");
    Require(count <= expected, "an item under ", key, " has leaked\n  The item, or a node that",
            " holds it, has a reference that nobody will give up");
  }

  std::string key;
  std::vector<Item> spares;
  bool is_stored = true;
};

std::vector<const Blob*> ItemsOf(const BTree& tree) {
  std::vector<const Blob*> items;
  for (Cursor cursor(tree, {}, Direction::kForward); !cursor.done(); cursor.Next()) {
    items.push_back(&cursor.item());
  }
  return items;
}

// A tree whose keys are letters. Each write is a scene, after which everything is checked.
class Letters {
 public:
  explicit Letters(int fanout) : fanout_(fanout), tree_(fanout) {}

  const BTree& tree() const { return tree_.tree(); }

  void Put(std::string_view letters) {
    for (const char letter : letters) {
      const std::string key(1, letter);
      Begin(key);
      tree_.Put(key, made_.emplace_back(key).spares[0]);
      Check();
    }
  }

  void Erase(std::string_view letters) {
    for (const char letter : letters) {
      Begin({letter});
      tree_.Erase({letter});
      Check();
    }
  }

  // The copy must stay as it is, whatever is written later.
  const BTree& KeepCopy() {
    copies_.push_back({tree(), Drawing(tree()), ItemsOf(tree())});
    return copies_.back().tree;
  }

  void DropCopies() {
    NewScene("Destroy the copies of this tree:\n", Drawing(tree()));
    copies_.clear();
    Check();
  }

  void Expect(bool holds, const std::string& reason) const { tree_.Expect(holds, reason); }

 private:
  struct Copy {
    BTree tree;
    std::string drawing;
    std::vector<const Blob*> items;
  };

  void Begin(const std::string& written_key) {
    NewScene("With room for ", fanout_, " entries in a node:\n", Drawing(tree()));
    if (!copies_.empty()) Tell("It has been copied, and the copies share its nodes.");
    for (WatchedItem& item : made_) item.is_stored &= item.key != written_key;
  }

  void Check() const {
    for (const WatchedItem& item : made_) {
      // One is the tree's, and one its model's.
      if (copies_.empty()) item.ExpectReferences(item.is_stored ? 2 : 0);
    }
    tree_.CheckStructure();
    tree_.CheckWalk({}, Direction::kForward);
    for (const char letter : std::string(kAscending) + "A~") tree_.CheckFind({letter});
    for (const Copy& copy : copies_) {
      const std::string now = Drawing(copy.tree);
      Require(now == copy.drawing, "the write changed a node that a copy shares\nThe copy was:\n",
              copy.drawing, "\nIt is now:\n", now);
      Require(ItemsOf(copy.tree) == copy.items,
              "the write changed an item of a copy, so it changed a leaf that the copy shares");
    }
  }

  int fanout_;
  std::vector<WatchedItem> made_;
  ModelledTree tree_;
  std::vector<Copy> copies_;
};

void Collect(const Node* node, std::set<const Node*>& nodes) {
  nodes.insert(node);
  for (int i = 0; !node->is_leaf() && i < node->size(); ++i) Collect(node->child(i), nodes);
}

std::set<const Node*> NodesOf(const BTree& tree) {
  std::set<const Node*> nodes;
  Collect(tree.root(), nodes);
  return nodes;
}

auto CountLeaves(const BTree& tree) {
  return std::ranges::count_if(NodesOf(tree), [](const Node* node) { return node->is_leaf(); });
}

void OneLeaf() {
  NewScene("Find in an empty tree");
  ModelledTree(4).CheckFind("a");
  for (const std::string_view order : {kShuffled, kAscending, kDescending}) {
    Letters letters(Node::kDefaultFanout);
    letters.Put(order);
    letters.Put("amz");
    letters.Expect(letters.tree().root()->is_leaf(), "keys that fit in one leaf must stay in one");
  }
}

void Splits() {
  for (const int fanout : {4, 5, 12}) {
    for (const std::string_view order : {kShuffled, kAscending, kDescending}) {
      Letters letters(fanout);
      letters.Put(order);
      letters.Put(kShuffled);
    }
  }
}

void Fill() {
  for (const std::string_view order : {kAscending, kDescending}) {
    Letters letters(4);
    for (int count = 1; count <= std::ssize(order); ++count) {
      letters.Put(order.substr(count - 1, 1));
      letters.Expect(CountLeaves(letters.tree()) == (count + 3) / 4,
                     "keys that come in order must leave every leaf full but the newest");
      if (count != 17) continue;  // The fifth leaf has just split the root.
      const Node& root = *letters.tree().root();
      letters.Expect(root.child(order == kAscending ? 1 : 0)->size() == 2,
                     "an inner node that splits at an edge must leave two entries at that edge");
    }
  }
  Letters letters(6);
  const auto first_leaf = [&] { return letters.tree().root()->child(0); };
  const auto expect_even = [&] {
    letters.Expect(first_leaf()->size() == 3 || first_leaf()->size() == 4,
                   "a split must be even, unless the new key is at an end of the whole tree");
  };
  letters.Put("azeimuw");
  expect_even();
  // The first leaf is filled, and then overflows at its own end, which is not the tree's.
  letters.Put(first_leaf()->size() == 3 ? "bcdj" : "bcn");
  expect_even();
}

void Erases() {
  for (const int fanout : {Node::kDefaultFanout, 4, 5, 12}) {
    for (const std::string_view order : {kShuffled, kAscending, kDescending}) {
      Letters letters(fanout);
      letters.Erase("a");
      letters.Put(fanout == 5 ? kAscending : kShuffled);
      letters.Erase("A~");
      letters.Erase(order.substr(0, 24));
      const Node& root = *letters.tree().root();
      letters.Expect(!root.is_leaf() || root.capacity() < 3 * root.size(),
                     "a leaf that is mostly spare room must be built again, smaller");
      letters.Erase(order.substr(24));
      letters.Expect(letters.tree().empty(), "a tree with no keys must have no root");
    }
  }
}

void Copies() {
  Letters letters(4);
  letters.Put(kShuffled);
  const std::set<const Node*> unshared = NodesOf(letters.tree());
  const Node* const root = letters.tree().root();
  letters.Put("m");
  letters.Expect(letters.tree().root() == root && NodesOf(letters.tree()) == unshared,
                 "a node that nobody shares must be changed in place, and not copied");

  const std::set<const Node*> shared = NodesOf(letters.KeepCopy());
  letters.Put("m");
  const auto copied = std::ranges::count_if(
      NodesOf(letters.tree()), [&](const Node* node) { return !shared.contains(node); });
  letters.Expect(copied == root->level() + 1,
                 "an overwrite must copy one node on each level, and this one copied " +
                     std::to_string(copied));
  for (const std::string_view order : {kShuffled, kAscending, kDescending}) {
    for (const char letter : order) {
      letters.KeepCopy();
      letters.Erase({&letter, 1});
    }
    for (const char letter : order) {
      letters.KeepCopy();
      letters.Put({&letter, 1});
    }
  }
  letters.DropCopies();
}

}  // namespace
}  // namespace trees

Stages TreeStages() {
  return {{"leaf", trees::OneLeaf}, {"split", trees::Splits},
          {"fill", trees::Fill},    {"erase", trees::Erases},
          {"copy", trees::Copies},  {"fuzzer", [] { RunFuzzer(fuzz::FuzzBTree, 150, 1200); }}};
}

}  // namespace stator::course
