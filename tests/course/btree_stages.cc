// The stages of docs/course/1-btree.md.

#include <algorithm>
#include <set>
#include <string>
#include <utility>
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

// A tree whose keys are letters. Each write is a scene, after which everything is checked.
class Letters {
 public:
  explicit Letters(int fanout) : fanout_(fanout), tree_(fanout) {}
  Letters(const Letters&) = delete;
  Letters& operator=(const Letters&) = delete;
  ~Letters() {
    NewScene("Destroy the tree:\n", Drawing(tree()));
    tree_ = ModelledTree(fanout_);
    copies_.clear();
    for (const Item& item : made_) {
      Require(!Blob::Of(item)->shared(), "the item ", item, " has leaked: the tree is gone, and it",
              " or a node that holds it still has a reference that nobody will give up");
    }
  }

  const BTree& tree() const { return tree_.tree(); }

  void Put(std::string_view letters) {
    for (const char letter : letters) {
      const std::string key(1, letter);
      Begin();
      tree_.Put(key, made_.emplace_back(Item{{"key", key}}));
      Check();
    }
  }

  void Erase(std::string_view letters) {
    for (const char letter : letters) {
      Begin();
      tree_.Erase({letter});
      Check();
    }
  }

  // The copy must stay as it is, whatever is written later.
  const BTree& KeepCopy() { return copies_.emplace_back(tree_, Drawing(tree())).first.tree(); }

  void Expect(bool holds, const std::string& reason) const { tree_.Expect(holds, reason); }

 private:
  void Begin() const {
    NewScene("With room for ", fanout_, " entries in a node:\n", Drawing(tree()));
    if (!copies_.empty()) Tell("It has been copied, and the copies share its nodes.");
  }

  void Check() const {
    tree_.CheckStructure();
    tree_.CheckWalk({}, Direction::kForward);
    for (const char letter : std::string(kAscending) + "A~") tree_.CheckFind({letter});
    for (const auto& [copy, drawing] : copies_) {
      const std::string now = Drawing(copy.tree());
      Require(now == drawing, "the write changed a node that a copy shares\nThe copy was:\n",
              drawing, "\nIt is now:\n", now);
    }
    if (copies_.empty()) return;
    Tell("The tree is right. Does the latest copy still have its own items?");
    copies_.back().first.CheckWalk({}, Direction::kForward);
  }

  int fanout_;
  std::vector<Item> made_;
  ModelledTree tree_;
  std::vector<std::pair<ModelledTree, std::string>> copies_;  // Each with its drawing.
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
    }
  }
  Letters letters(6);
  letters.Put("azbcde");
  letters.Put("f");
  const int first_size = letters.tree().root()->child(0)->size();
  letters.Expect(first_size == 3 || first_size == 4,
                 "a split must be even, unless the new key is at an end of the whole tree");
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
}

}  // namespace
}  // namespace trees

Stages TreeStages() {
  return {{"leaf", trees::OneLeaf}, {"split", trees::Splits},
          {"fill", trees::Fill},    {"erase", trees::Erases},
          {"copy", trees::Copies},  {"fuzzer", [] { RunFuzzer(fuzz::FuzzBTree, 150, 1200); }}};
}

}  // namespace stator::course
