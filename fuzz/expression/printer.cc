#include "fuzz/expression/printer.h"

#include <algorithm>
#include <array>

namespace stator::fuzz {

using expr::Op;

std::string Printer::Print(const expr::Path& path) {
  std::string text;
  for (const expr::Step& step : path) {
    if (step.is_element) {
      text += "[" + std::to_string(step.position) + "]";
      continue;
    }
    if (!text.empty()) text += '.';
    if (language_ == Language::kExpression) {
      text += names_.emplace("#" + std::to_string(names_.size()), step.name).first->first;
    } else {
      text += '"';
      for (const char c : step.name) text.append(c == '"' ? 2 : 1, c);
      text += '"';
    }
  }
  return text;
}

std::string Printer::Join(std::span<const expr::Node> operands, const std::string& separator,
                          Op parent) {
  std::string text;
  for (const expr::Node& operand : operands) {
    // Op lists NOT, AND and OR from the tightest to the loosest.
    const bool grouped = operand.op > Op::kNot && operand.op >= parent;
    if (!text.empty()) text += separator;
    text += grouped ? "(" + Print(operand) + ")" : Print(operand);
  }
  return text;
}

std::string Printer::Print(const expr::Node& node) {
  if (node.op == Op::kPath) return Print(node.path);
  if (node.op == Op::kValue) {
    values_.emplace_back(node.value);
    return language_ == Language::kPartiql ? "?" : ":" + std::to_string(values_.size() - 1);
  }
  const std::string word(expr::Spelling(node.op));
  const std::span<const expr::Node> operands = node.operands;
  if (node.op == Op::kNot) return "NOT " + Join(operands, "", node.op);
  if (word[0] >= 'a') return word + "(" + Join(operands, ", ", node.op) + ")";
  if (node.op != Op::kIn && node.op != Op::kBetween) {
    return Join(operands, " " + word + " ", node.op);
  }

  const std::string start = Print(operands[0]) + " " + word + " ";
  if (node.op == Op::kBetween) return start + Join(operands.subspan(1), " AND ", node.op);
  return start + "(" + Join(operands.subspan(1), ", ", node.op) + ")";
}

std::string Printer::Print(std::span<const expr::Action> actions) {
  std::array<std::string, 4> sections;
  for (const expr::Action& action : actions) {
    const auto verb = static_cast<size_t>(action.verb);
    std::string& text = sections[verb];
    text += text.empty() ? std::array{" SET ", " REMOVE ", " ADD ", " DELETE "}[verb] : ", ";
    text += Print(action.path) + (action.verb == expr::Verb::kSet ? " = " : " ");
    if (action.verb != expr::Verb::kRemove) text += Print(action.operand);
  }
  return sections[0] + sections[1] + sections[2] + sections[3];
}

bool SameTree(const expr::Node& left, const expr::Node& right) {
  return left.op == right.op && left.path == right.path && left.value == right.value &&
         std::equal(left.operands.begin(), left.operands.end(), right.operands.begin(),
                    right.operands.end(), SameTree);
}

}  // namespace stator::fuzz
