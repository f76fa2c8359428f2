#include "fuzz/narration.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

namespace stator::fuzz {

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
  for (int level = tree.root()->level(); level >= 0; --level) {
    text += " ";
    for (const Node* node : std::exchange(row, {})) {
      if (node == nullptr) {
        text += " (null)";
        continue;
      }
      text += " [";
      for (int i = 0; i < node->size(); ++i) {
        text += (i > 0 ? " " : "") + Printable(node->entry(i).key());
        if (!node->is_leaf()) row.push_back(node->child(i));
      }
      text += "]";
    }
    if (level > 0) text += "\n";
  }
  return text;
}

}  // namespace stator::fuzz
