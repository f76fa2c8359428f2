#include "tools/formats/field.h"

#include <absl/algorithm/container.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/shown_text.h"
#include "core/try.h"
#include "core/utf8.h"
#include "tools/formats/text_file.h"
#include "tools/output/wording.h"

namespace stator::app::formats {
namespace {

constexpr Seconds kLongestDuration = std::chrono::days(7);

struct Unit {
  std::string_view suffix;
  double size;
};

// A number, which may hold underscores, followed by one of `units` in either case.
std::optional<double> ParseQuantity(const Result<NodePtr>& node,
                                    std::initializer_list<Unit> units) {
  std::string text = node.ok() ? absl::AsciiStrToLower((*node)->text) : "";
  std::erase(text, '_');
  for (const Unit& unit : units) {
    double number = 0;
    if (text.ends_with(unit.suffix) &&
        absl::SimpleAtod(text.substr(0, text.size() - unit.suffix.size()), &number) &&
        std::isfinite(number)) {
      return number * unit.size;
    }
  }
  return std::nullopt;
}

// How many letters must be added, dropped or changed to turn one word into the other.
size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t at = 1; at < row.size(); ++at) {
      const size_t changed =
          diagonal + (absl::ascii_tolower(letter) == absl::ascii_tolower(to[at - 1]) ? 0 : 1);
      diagonal = std::exchange(row[at], std::min({changed, row[at] + 1, row[at - 1] + 1}));
    }
  }
  return row.back();
}

std::string Suggestion(std::string_view word, const Field::Words& choices) {
  if (choices.empty()) return "There is none to choose from";
  if (const auto meant = LikelyMeant(word, choices)) return "Did you mean `" + *meant + "`?";
  return "Use one of: " + absl::StrJoin(choices, ", ");
}

// All text ends up on a terminal, where a control character would act instead of showing.
Status CheckIsPlain(const Node& node) {
  if (node.kind == Node::Kind::kRepeated)
    return Fault(node.place, "`" + node.name + "` is given twice. Remove or rename one");
  std::string text = node.text;
  std::erase(text, '\n');
  text += node.name;
  if (!IsUtf8(text) || std::any_of(text.begin(), text.end(), absl::ascii_iscntrl)) {
    return Fault(node.place, "this text holds a control character. Remove it");
  }
  for (const Node& child : node.Children()) STATOR_TRY(CheckIsPlain(child));
  return {};
}

}  // namespace

Resolver& Resolver::Literal() {
  static Resolver literal;
  return literal;
}

Result<NodePtr> Resolver::Resolve(const NodePtr& node) {
  if (node->kind != Node::Kind::kRepeated) return node;
  return Fault(node->place, node->text + " is given twice. Remove or rename one");
}

Field::Field(Resolver& resolver, const NodePtr& written, std::string name)
    : Field(resolver, resolver.Resolve(written), std::move(name), written->place) {}

Field Field::operator[](std::string_view member) const {
  std::string name(member);
  if (!exists()) return {*resolver_, node_, std::move(name), place_};
  if (Status map = Expect(Node::Kind::kMap); !map.ok()) {
    return {*resolver_, std::move(map), std::move(name), place_};
  }
  const auto found = (*node_)->members.find(member);
  const bool is_absent = found == (*node_)->members.end();
  return {*resolver_, is_absent ? MakeNothing(place_) : found->second, std::move(name)};
}

Result<std::string> Field::Text(std::optional<std::string> if_absent) const {
  if (!exists() && if_absent) return *if_absent;
  if (!exists()) return Fault("is missing");
  STATOR_TRY(Expect(Node::Kind::kText));
  return (*node_)->text;
}

Result<int64_t> Field::Integer() const {
  STATOR_ASSIGN(const std::string text, Text());
  int64_t number = 0;
  if (absl::SimpleAtoi(text.ends_with(".0") ? text.substr(0, text.size() - 2) : text, &number)) {
    return number;
  }
  return Fault("is \"" + text + "\", but must be a whole number");
}

Result<bool> Field::Bool(std::optional<bool> if_absent) const {
  if (!exists() && if_absent) return *if_absent;
  STATOR_ASSIGN(const std::string text, Text());
  if (bool flag = false; absl::SimpleAtob(text, &flag)) return flag;
  // CloudFormation reads YAML 1.1, which has these too.
  if (absl::EqualsIgnoreCase(text, "on")) return true;
  if (absl::EqualsIgnoreCase(text, "off")) return false;
  return Fault("is \"" + text + "\", but must be true or false");
}

Result<std::vector<Field>> Field::Elements() const {
  std::vector<Field> elements;
  if (!exists()) return elements;
  STATOR_TRY(Expect(Node::Kind::kList));
  for (const NodePtr& written : (*node_)->elements) {
    Field element(*resolver_, written, "an element of " + name_);
    if (!element.node_.ok() && !IsUnresolved(element.node_.status())) return element.node_.status();
    if (element.exists()) elements.push_back(std::move(element));
  }
  return elements;
}

Result<Field::Words> Field::Names() const {
  Words names;
  if (!exists()) return names;
  STATOR_TRY(Expect(Node::Kind::kMap));
  std::vector<std::pair<int, std::string_view>> lines;
  for (const auto& [name, value] : (*node_)->members) lines.emplace_back(value->place.line, name);
  std::sort(lines.begin(), lines.end());
  for (const auto& [line, name] : lines) names.emplace_back(name);
  return names;
}

Status Field::Expect(Node::Kind kind) const {
  if (!node_.ok() || (*node_)->kind == kind) return node_.status();
  if (kind == Node::Kind::kText) return Fault("must be a single value");
  return Fault(kind == Node::Kind::kList ? "must be a list" : "must be a map of names to values");
}

std::optional<std::string> LikelyMeant(std::string_view word, const Field::Words& choices) {
  for (size_t distance = 0; distance <= 2 && distance < word.size(); ++distance) {
    for (const std::string& choice : choices) {
      if (EditDistance(word.substr(0, 64), choice.substr(0, 64)) == distance) return choice;
    }
  }
  return std::nullopt;
}

Result<Field> Field::ParseOwnFormat(std::string_view text, const std::string& file,
                                    const std::string& name, std::string_view if_empty) {
  if (const size_t at = text.find(":\u00A0"); at != std::string_view::npos) {
    return FileFault(PlaceInText(file, text, at),
                     "there is a no-break space here. Type a plain one in its place");
  }
  STATOR_ASSIGN(const NodePtr document, ParseDocument(text, file));
  STATOR_TRY(CheckIsPlain(*document));
  Field root(Resolver::Literal(), document, name, Place::StartOf(file));
  if (root.exists()) return root;
  return root.Refusal("it is empty. " + std::string(if_empty));
}

Field Field::Need(std::string_view member, std::string_view example) const {
  if (Has(member) || !node_.ok()) return (*this)[member];
  const std::string name(member);
  const Error lack = Refusal("`" + name_ + "` has no `" + name + "`. Add one, such as `" + name +
                             ": " + std::string(example) + "`");
  return {*resolver_, lack, name, place_};
}

Status Field::AllowNames(const Words& names) const {
  if (!is(Node::Kind::kMap)) {
    return Unfit("Write `name: value` lines under it, from: " + absl::StrJoin(names, ", "));
  }
  for (const Field& entry : Children()) {
    if (absl::c_linear_search(names, entry.name_)) continue;
    // YAML reads {uniform: 1,000} as two entries.
    const bool thousands = absl::c_all_of(entry.name_, absl::ascii_isdigit);
    return entry.Refusal(
        "`" + entry.name_ + "` does not belong in `" + name_ + "`. " +
        (thousands ? "Write numbers without commas" : Suggestion(entry.name_, names)));
  }
  return {};
}

Status Field::Allow(const Words& names) const {
  STATOR_TRY(AllowNames(names));
  for (const Field& entry : Children()) {
    if (!entry.exists()) return entry.Unfit("Give it a value, or take it out");
  }
  return {};
}

Result<std::vector<Field>> Field::Entries() const {
  if (is(Node::Kind::kMap) && !(*node_)->members.empty()) return Children();
  const std::string advice = "Write `name: value` lines under it, without dashes";
  return is(Node::Kind::kMap) ? Refusal("`" + name_ + "` is empty. " + advice) : Unfit(advice);
}

std::vector<Field> Field::OneOrMore() const {
  return is(Node::Kind::kList) && !(*node_)->elements.empty() ? Children() : std::vector{*this};
}

Result<std::string> Field::Line(std::optional<std::string> if_absent) const {
  if (!exists() && if_absent) return *if_absent;
  STATOR_TRY(node_.status());
  std::string line = (*node_)->text;
  if (line.empty()) {
    return Refusal("`" + name_ + "` needs one piece of text. Quote any that starts with # or [");
  }
  if (line.ends_with('\n')) line.pop_back();
  absl::c_replace(line, '\n', ' ');
  return line;
}

Result<size_t> Field::Choice(const Words& choices) const {
  STATOR_ASSIGN(const std::string word, Line());
  const auto found = absl::c_find(choices, word);
  if (found != choices.end()) return static_cast<size_t>(found - choices.begin());
  return Refusal("`" + name_ + "` names `" + word + "`, which is unknown. " +
                 Suggestion(word, choices));
}

Result<double> Field::Number(double least, double most, std::optional<double> if_absent) const {
  if (!exists() && if_absent) return *if_absent;
  const auto number = ParseQuantity(node_, {{"", 1}, {"/s", 1}, {"%", 0.01}});
  if (number && least <= *number && *number <= most) return *number;
  return Unfit(absl::StrCat("Write a number from ", least, " to ", static_cast<int64_t>(most),
                            ", without commas"));
}

Result<int64_t> Field::Count(int64_t least, int64_t most, std::optional<int64_t> if_absent) const {
  if (!exists() && if_absent) return *if_absent;
  STATOR_ASSIGN(const double number, Number(static_cast<double>(least), static_cast<double>(most)));
  if (number != std::floor(number)) return Unfit("Write a whole number");
  return static_cast<int64_t>(number);
}

Result<int64_t> Field::Bytes(int64_t most, std::optional<int64_t> if_absent) const {
  if (!exists() && if_absent) return *if_absent;
  const auto bytes =
      ParseQuantity(node_, {{"", 1}, {"b", 1}, {"kb", 1 << 10}, {"mb", 1 << 20}, {"gb", 1 << 30}});
  if (bytes && 1 <= *bytes && *bytes <= static_cast<double>(most))
    return static_cast<int64_t>(std::llround(*bytes));
  return Unfit("Write a size such as 400B or 1.5KB, of at most " + Digits(most) + " bytes");
}

Result<Seconds> Field::Duration(Seconds least, std::optional<Seconds> if_absent) const {
  if (!exists() && if_absent) return *if_absent;
  const auto seconds = ParseQuantity(
      node_,
      {{"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86'400}});
  if (seconds && least.count() <= *seconds && *seconds <= kLongestDuration.count()) {
    return Seconds(*seconds);
  }
  return Unfit("Write a time with its unit, such as 90s, 20m or 1h, from " + TimeSpan(least) +
               " to 7d");
}

std::vector<Field> Field::Children() const {
  std::vector<Field> children;
  for (const Node& child : (*node_)->Children()) {
    children.emplace_back(*resolver_, NodePtr(*node_, &child), child.name);
  }
  return children;
}

Error Field::Unfit(std::string_view advice) const {
  if (!node_.ok()) return node_.error();
  std::string value = is(Node::Kind::kList) ? "a list" : is(Node::Kind::kMap) ? "a map" : "empty";
  if (is(Node::Kind::kText)) value = "`" + (*node_)->text + "`";
  return Refusal("`" + name_ + "` is " + value + ". " + std::string(advice));
}

}  // namespace stator::app::formats
