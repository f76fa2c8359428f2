#include "fuzz/expression/plain_evaluator.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/measure.h"
#include "fuzz/plain_number.h"

namespace stator::fuzz {
namespace {

using expr::Op;
using Steps = std::span<const expr::Step>;

// In the order of Type.
constexpr std::array kPlainTypeNames = {"",  "S", "N",  "B",  "BOOL", "NULL",
                                        "L", "M", "SS", "NS", "BS"};

bool IsAnySet(ValueView value) { return value.type() >= Type::kStringSet; }
bool HasElements(ValueView value) { return value.type() == Type::kList || IsAnySet(value); }
bool HasBytes(ValueView value) {
  return value.type() == Type::kString || value.type() == Type::kBinary;
}

std::string TextOf(ValueView scalar) {
  if (scalar.type() == Type::kNumber) return scalar.AsNumber();
  return std::string(scalar.type() == Type::kString ? scalar.AsString() : scalar.AsBinary());
}

PlainNumber NumberIn(ValueView number) { return PlainNumber::Parse(number.AsNumber()).value(); }

ValueView Descend(ValueView value, Steps steps) {
  for (const expr::Step& step : steps) {
    value = step.is_element ? value[step.position] : value[step.name];
  }
  return value;
}

Value SizeOf(ValueView value) {
  if (HasElements(value)) return value.AsList().size();
  if (value.type() == Type::kMap) return value.AsMap().size();
  if (value.type() == Type::kBinary) return value.AsBinary().size();
  if (value.type() != Type::kString) return {};
  int utf16_units = 0;
  for (const unsigned char byte : value.AsString()) {
    utf16_units += static_cast<int>(byte < 0x80 || byte >= 0xC0) + static_cast<int>(byte >= 0xF0);
  }
  return utf16_units;
}

Value Sum(ValueView left, ValueView right, bool subtract) {
  if (left.type() != Type::kNumber || right.type() != Type::kNumber) return {};
  const auto text = (NumberIn(left) + (subtract ? -NumberIn(right) : NumberIn(right))).Text();
  return text ? Value::Number(*text) : Value();
}

// Missing if the operand has no value, as a sum of two strings has none.
Value ValueOf(const expr::Node& operand, ValueView item) {
  if (operand.op == Op::kValue) return operand.value;
  if (operand.op == Op::kPath) return Descend(item, operand.path);
  const Value left = ValueOf(operand.operands.front(), item);
  if (operand.op == Op::kSize) return SizeOf(left);
  const Value right = ValueOf(operand.operands.at(1), item);
  if (operand.op == Op::kIfNotExists) return left.view().exists() ? left : right;
  if (operand.op != Op::kListAppend) return Sum(left, right, operand.op == Op::kMinus);

  std::vector<Value> joined;
  for (const ValueView list : {left.view(), right.view()}) {
    if (list.type() != Type::kList) return {};
    for (const ValueView element : list.AsList()) joined.emplace_back(element);
  }
  return Value::List(joined);
}

bool IsAtMost(ValueView low, ValueView high) {
  if (low.type() != high.type()) return false;
  if (low.type() == Type::kNumber) return !(NumberIn(high) < NumberIn(low));
  return HasBytes(low) && TextOf(low) <= TextOf(high);
}

bool Passes(Op test, const std::vector<Value>& operands) {
  const ValueView left = operands.front();
  const ValueView right = operands.back();
  const bool equal = left.exists() && std::count(operands.begin(), operands.end(), operands[0]) > 1;
  const bool both_bytes = HasBytes(left) && left.type() == right.type();
  if (test == Op::kEqual || test == Op::kIn) return equal;
  if (test == Op::kNotEqual) return !equal;
  if (test == Op::kLess) return IsAtMost(left, right) && !equal;
  if (test == Op::kLessOrEqual) return IsAtMost(left, right);
  if (test == Op::kGreater) return IsAtMost(right, left) && !equal;
  if (test == Op::kGreaterOrEqual) return IsAtMost(right, left);
  if (test == Op::kBetween) return IsAtMost(operands[1], left) && IsAtMost(left, right);
  if (test == Op::kAttributeExists) return left.exists();
  if (test == Op::kAttributeNotExists) return !left.exists();
  if (test == Op::kAttributeType) {
    const Value name = kPlainTypeNames.at(static_cast<size_t>(left.type()));
    return left.exists() && right == name.view();
  }
  if (test == Op::kBeginsWith) return both_bytes && TextOf(left).starts_with(TextOf(right));
  if (both_bytes) return TextOf(left).find(TextOf(right)) != std::string::npos;
  const std::vector<ValueView> elements =
      HasElements(left) ? left.AsList() : std::vector<ValueView>();
  return std::count(elements.begin(), elements.end(), right) > 0;
}

// `whole`, with `part` where `steps` lead. A missing part removes what is there.
Value WithPart(ValueView whole, Steps steps, const Value& part) {
  if (steps.empty()) return part;
  const Value inner = WithPart(Descend(whole, steps.first(1)), steps.subspan(1), part);
  if (steps[0].is_element) {
    const std::vector<ValueView> views = whole.AsList();
    std::vector<Value> elements(views.begin(), views.end());
    (steps[0].position < views.size() ? elements[steps[0].position] : elements.emplace_back()) =
        inner;
    std::erase(elements, Value());
    return Value::List(elements);
  }
  std::vector<Attribute> entries;
  for (const auto& [name, value] : whole.AsMap()) {
    if (name != steps[0].name) entries.emplace_back(name, value);
  }
  if (inner.view().exists()) entries.emplace_back(steps[0].name, inner);
  return Value::Map(Item(entries));
}

// What an action leaves at its path, which may be missing. None if it must be refused.
std::optional<Value> OutcomeOf(const expr::Action& action, ValueView item) {
  const expr::Step& last = action.path.back();
  const ValueView parent = Descend(item, Steps(action.path).first(action.path.size() - 1));
  if (parent.type() != (last.is_element ? Type::kList : Type::kMap)) return std::nullopt;
  const ValueView old = Descend(item, action.path);
  const bool deletes = action.verb == expr::Verb::kDelete;
  if (action.verb == expr::Verb::kRemove || (deletes && !old.exists())) return Value();

  Value given = ValueOf(action.operand, item);
  if (action.verb == expr::Verb::kAdd && old.type() == Type::kNumber) {
    given = Sum(old, given, false);
  }
  if (!given.view().exists()) return std::nullopt;
  if (action.verb == expr::Verb::kSet || !old.exists()) return given;
  if (old.type() != given.view().type()) return std::nullopt;
  if (!IsAnySet(old)) return given;

  std::set<std::string> members;
  for (const ValueView member : old.AsList()) members.insert(TextOf(member));
  for (const ValueView member : given.view().AsList()) {
    members.insert(TextOf(member));
    if (deletes) members.erase(TextOf(member));
  }
  if (members.empty()) return Value();
  const std::vector<std::string> left(members.begin(), members.end());
  if (old.type() == Type::kNumberSet) return Value::NumberSet(left);
  return old.type() == Type::kStringSet ? Value::StringSet(left) : Value::BinarySet(left);
}

Value PartsOf(ValueView value, expr::Path& here, std::span<const expr::Path> wanted) {
  if (std::find(wanted.begin(), wanted.end(), here) != wanted.end()) return value;
  const auto parts_at = [&](const expr::Step& step) {
    here.push_back(step);
    Value parts = PartsOf(Descend(value, {&step, 1}), here, wanted);
    here.pop_back();
    return parts;
  };
  std::vector<Value> elements;
  for (size_t i = 0; value[i].exists(); ++i) elements.push_back(parts_at(expr::Step::Element(i)));
  std::erase(elements, Value());
  if (!elements.empty()) return Value::List(elements);
  if (value.type() != Type::kMap) return {};
  std::vector<Attribute> entries;
  for (const auto& [name, entry] : value.AsMap()) {
    const Value parts = parts_at(expr::Step::Entry(name));
    if (parts.view().exists()) entries.emplace_back(name, parts);
  }
  return entries.empty() ? Value() : Value::Map(Item(entries));
}

}  // namespace

bool PlainlyHolds(const expr::Node& condition, ValueView item) {
  if (condition.op < Op::kNot) {
    std::vector<Value> values;
    values.reserve(condition.operands.size());
    for (const expr::Node& operand : condition.operands) values.push_back(ValueOf(operand, item));
    return Passes(condition.op, values);
  }
  size_t held = 0;
  for (const expr::Node& operand : condition.operands) held += PlainlyHolds(operand, item) ? 1 : 0;
  if (condition.op == Op::kAnd) return held == condition.operands.size();
  return condition.op == Op::kOr ? held > 0 : held == 0;
}

Value PlainlyUpdated(ValueView item, std::span<const expr::Action> actions) {
  Value updated = item;
  std::vector<Steps> removals;
  for (const expr::Action& action : actions) {
    const std::optional<Value> outcome = OutcomeOf(action, item);
    if (!outcome) return {};
    if (outcome->view().exists()) {
      updated = WithPart(updated, action.path, *outcome);
    } else if (Descend(item, action.path).exists()) {
      removals.emplace_back(action.path);
    }
  }
  // Last and from the back, since a removal from a list moves what follows it.
  for (; !removals.empty(); removals.pop_back()) updated = WithPart(updated, removals.back(), {});
  return MeasureItem(updated).ok() ? updated : Value();
}

Value PlainlyProjected(ValueView item, std::span<const expr::Path> paths) {
  expr::Path here;
  return PartsOf(item, here, paths);
}

}  // namespace stator::fuzz
