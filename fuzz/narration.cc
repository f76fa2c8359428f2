#include "fuzz/narration.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

namespace stator::fuzz {
namespace {

std::string KeysOf(const Node& node) {
  std::string text = "[";
  for (int i = 0; i < node.size(); ++i) {
    absl::StrAppend(&text, i > 0 ? " " : "", Printable(node.entry(i).key()));
  }
  return text + "]";
}

std::string FaultBelow(const Node& node, const KeyRange& bounds, int fanout) {
  if (node.size() == 0) return "A node is empty. Was it drained, and then not replaced?";
  const std::string name = "The node " + KeysOf(node);
  const bool at_edge = bounds.low.empty() || !bounds.high;
  const int fewest = at_edge ? (node.is_leaf() ? 1 : 2) : BTree::MinEntries(fanout);
  if (node.size() < fewest || node.size() > fanout) {
    return absl::StrCat(name, " has ", node.size(), ", and must have from ", fewest, " to ", fanout,
                        at_edge ? "." : ", as it is not at an end of the whole tree.");
  }
  for (int i = 0; i < node.size(); ++i) {
    const std::string key = node.entry(i).key();
    const KeyRange below{i == 0 ? bounds.low : key,
                         i + 1 == node.size() ? bounds.high : node.entry(i + 1).key()};
    if (!bounds.Contains(key) || (i > 0 && key <= node.entry(i - 1).key())) {
      return absl::StrCat(name, " has ", Printable(key), " in the wrong place.");
    }
    if (node.is_leaf()) continue;
    const Node& child = *node.child(i);
    if (child.level() != node.level() - 1) {
      return absl::StrCat(name, " says that its level is ", node.level(), ", and its child ",
                          KeysOf(child), " says ", child.level(), ". Leaves are at 0.");
    }
    if (std::string fault = FaultBelow(child, below, fanout); !fault.empty()) return fault;
  }
  return "";
}

}  // namespace

std::string Diagnosis(const BTree& tree, int fanout) {
  return FaultBelow(*tree.root(), {}, fanout);
}

void Fail(const std::string& reason) {
  std::cerr << "Wrong: " + reason + "\n";
  std::abort();
}

std::string Printable(std::string_view bytes) {
  constexpr size_t kLongestRun = 5;
  std::string text;
  while (!bytes.empty()) {
    const size_t run = std::min(bytes.find_first_not_of(bytes[0]), bytes.size());
    const bool is_long = run > kLongestRun;
    text += absl::CHexEscape(std::string(is_long ? 1 : run, bytes[0]));
    if (is_long) absl::StrAppend(&text, "{", run, "}");
    bytes.remove_prefix(run);
  }
  return text;
}

std::string Drawing(const BTree& tree) {
  if (tree.empty()) return "  (empty)";
  std::string text;
  // It counts the levels down, so that even a tree with a loop in it is drawn to an end.
  std::vector<const Node*> row = {tree.root()};
  for (int level = tree.root()->level(); level >= 0 && !row.empty(); --level) {
    text += text.empty() ? " " : "\n ";
    for (const Node* node : std::exchange(row, {})) {
      text += node != nullptr ? " " + KeysOf(*node) : " (null)";
      for (int i = 0; node != nullptr && !node->is_leaf() && i < node->size(); ++i) {
        row.push_back(node->child(i));
      }
    }
  }
  return text;
}

}  // namespace stator::fuzz
