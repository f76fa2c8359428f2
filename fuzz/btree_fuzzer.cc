// Four B+trees, which are copied over one another, each beside a std::map. Every answer must be the
// map's, the structure checker must pass after every step, and no write may show in another copy.

#include <array>
#include <string>
#include <vector>

#include "fuzz/choices.h"
#include "fuzz/fuzzers.h"
#include "fuzz/modelled_tree.h"

namespace stator::fuzz {
namespace {

// Stems give nodes prefixes of many lengths, and make heads tie.
std::string ChooseTreeKey(Choices& choices) {
  const size_t stem = choices.Among(std::array{0, 0, 0, 1, 3, 4, 9, 300});
  return std::string(stem, 'a') + choices.AwkwardBytes(5);
}

// Keys in order, up or down, as a time series brings them.
void PutRun(ModelledTree& tree, const std::string& stem, int serial, Choices& choices) {
  const int step = choices.Below(7) - 3;
  int number = choices.Below(256);
  for (int count = choices.Below(32); count > 0; --count, number += step) {
    tree.Put(stem + static_cast<char>(number), {{"serial", serial}, {"count", count}});
  }
}

void TakeTreeStep(ModelledTree& tree, int serial, Choices& choices) {
  const std::string key = ChooseTreeKey(choices);
  switch (choices.Below(6)) {
    case 0:
      return tree.Put(key, {{"serial", serial}});
    case 1:
      return PutRun(tree, key, serial, choices);
    case 2:
      return tree.Erase(key);
    case 3: {
      const int count = choices.Below(64);
      return tree.EraseRun(key, count, choices.Below(4));
    }
    case 4:
      return tree.CheckFind(key);
    default:
      KeyRange range{key};
      if (!choices.OneIn(4)) range.high = ChooseTreeKey(choices);
      return tree.CheckWalk(range, choices.OneIn(2) ? Direction::kBackward : Direction::kForward);
  }
}

}  // namespace

void FuzzBTree(std::string_view input) {
  Choices choices(input);
  const int fanout =
      choices.Among(std::array{4, 4, 5, 6, 12, Node::kDefaultFanout, Node::kMaxFanout});
  std::vector<ModelledTree> trees(4, ModelledTree(fanout));
  for (int serial = 0; !choices.done(); ++serial) {
    const int number = choices.Below(trees.size());
    ModelledTree& tree = trees[number];
    Tell("On tree ", number, ", of fanout ", fanout, ":");
    if (choices.OneIn(8)) {
      tree.CheckWalk({}, Direction::kBackward);
      const int original = choices.Below(trees.size());
      Tell("It becomes a copy of tree ", original);
      tree = trees[original];
    }
    if (narrating) Tell(Drawing(tree.tree()));
    TakeTreeStep(tree, serial, choices);
    tree.CheckStructure();
  }
  for (; !trees.empty(); trees.pop_back()) {
    Tell("A last look at tree ", trees.size() - 1);
    trees.back().CheckStructure();
    trees.back().CheckWalk({}, Direction::kForward);
  }
}

}  // namespace stator::fuzz
