#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "fuzz/narration.h"
#include "index/check.h"

namespace stator::fuzz {

// A B+tree beside a std::map that must agree with it. A failure draws the tree.
class ModelledTree {
 public:
  explicit ModelledTree(int fanout) : fanout_(fanout) {}

  const BTree& tree() const { return tree_; }

  void Put(const std::string& key, const Item& item) {
    if (narrating) Tell("Put ", Printable(key));
    const Item replaced = tree_.Put(key, item, fanout_);
    Expect(Blob::Of(replaced) == Blob::Of(std::exchange(model_[key], item)),
           "Put must return the item that it replaced, or else an empty one, for the key ", key);
  }

  void Erase(const std::string& key) {
    if (narrating) Tell("Erase ", Printable(key));
    Expect(Blob::Of(tree_.Erase(key, fanout_)) == Expected(key),
           "Erase must return the item that it removed, or else an empty one, for the key ", key);
    model_.erase(key);
  }

  // Erases up to `count` keys from `first` on, leaving `gap` keys after each.
  void EraseRun(const std::string& first, int count, int gap) {
    for (auto next = model_.lower_bound(first); count > 0 && next != model_.end(); --count) {
      const std::string key = next->first;
      for (int step = 0; step <= gap && next != model_.end(); ++step) ++next;
      Erase(key);
    }
  }

  void CheckFind(const std::string& key) const {
    Expect(tree_.Find(key) == Expected(key),
           model_.contains(key) ? "Find must give the item that was last put under "
                                : "Find must give null for the absent key ",
           key);
  }

  void CheckWalk(const KeyRange& range, Direction direction) const {
    std::vector<const std::pair<const std::string, Item>*> expected;
    for (auto at = model_.lower_bound(range.low); at != model_.end(); ++at) {
      if (range.high && at->first >= *range.high) break;
      expected.push_back(&*at);
    }
    if (direction == Direction::kBackward) std::reverse(expected.begin(), expected.end());
    Cursor cursor(tree_, range, direction);
    for (const auto* entry : expected) {
      Expect(!cursor.done() && cursor.key() == entry->first,
             "a walk along the leaves goes astray where it should meet the key ", entry->first);
      Expect(&cursor.item() == Blob::Of(entry->second), "the wrong item is under the key ",
             entry->first);
      cursor.Next();
    }
    if (!cursor.done()) Expect(false, "a walk meets a key that it should not: ", cursor.key());
  }

  void CheckStructure() const {
    const Status status = CheckTree(tree_, fanout_);
    if (!status.ok()) Expect(false, status.error().message + ". " + Diagnosis(tree_, fanout_));
  }

  void Expect(bool holds, std::string_view reason, std::string_view key = {}) const {
    if (holds) return;
    std::cerr << "The tree is now:\n" << Drawing(tree_) << '\n';
    Fail(std::string(reason) + Printable(key));
  }

 private:
  const Blob* Expected(const std::string& key) const {
    const auto found = model_.find(key);
    return found != model_.end() ? Blob::Of(found->second) : nullptr;
  }

  int fanout_;
  BTree tree_;
  std::map<std::string, Item> model_;
};

}  // namespace stator::fuzz
