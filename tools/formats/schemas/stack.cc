#include "tools/formats/schemas/stack.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <utility>

#include "core/try.h"
#include "stator/options.h"
#include "tools/formats/document.h"

namespace stator::app::formats {
namespace {

struct NamedNode {
  std::string name;
  NodePtr node;
};

inline bool IsLoopName(std::string_view name) { return name.starts_with("Fn::ForEach::"); }

// Copies a loop's body, with one value in place of the loop's identifier.
class LoopTurn {
 public:
  LoopTurn(const std::string& identifier, const std::string& value, Reading& reading)
      : identifier_(identifier), value_(value), reading_(reading) {}

  Result<NodePtr> Copy(const Node& node) {
    const auto ref = node.members.find("Ref");
    const bool is_identifier = ref != node.members.end() && ref->second->text == identifier_;
    STATOR_TRY(reading_.Spend(node.place, is_identifier ? value_.size() : 0));
    if (is_identifier) return MakeText(node.place, value_);

    Node copy{node.kind, node.place};
    STATOR_ASSIGN(copy.text, Fill(node.text, node.place));
    for (const NodePtr& element : node.elements) {
      STATOR_ASSIGN(copy.elements.emplace_back(), Copy(*element));
    }
    for (const auto& [name, member] : node.members) {
      STATOR_ASSIGN(const std::string filled, Fill(name, node.place));
      STATOR_ASSIGN(copy.members[filled], Copy(*member));
    }
    return NodePtr(std::make_shared<Node>(std::move(copy)));
  }

 private:
  // &{Name} is the value with only its letters and digits, as a logical id must be.
  Result<std::string> Fill(const std::string& text, const Place& place) {
    if (text.empty()) return text;
    const size_t uses = std::count(text.begin(), text.end(), '{');
    STATOR_TRY(reading_.Spend(place, text.size() + uses * (identifier_.size() + value_.size())));
    if (uses == 0) return text;
    std::string bare = value_;
    std::erase_if(bare, [](char c) { return !absl::ascii_isalnum(c); });
    return absl::StrReplaceAll(
        text, {{"${" + identifier_ + "}", value_}, {"&{" + identifier_ + "}", bare}});
  }

  const std::string& identifier_;
  const std::string& value_;
  Reading& reading_;
};

// The entries that a loop stands for. This one gives UsersTable and OrdersTable:
//
//   Fn::ForEach::Tables: [Name, [Users, Orders], {"${Name}Table": {...}}]
Result<std::vector<NamedNode>> ExpandLoop(const NamedNode& loop, Resolver& resolver,
                                          Reading& reading) {
  const std::vector<NodePtr>& arguments = loop.node->elements;
  if (arguments.size() != 3 || arguments[2]->kind != Node::Kind::kMap) {
    return Fault(loop.node->place, loop.name + " takes an identifier, a list and a map");
  }
  STATOR_ASSIGN(const std::vector<Field> values,
                Field(resolver, arguments[1], "the collection of " + loop.name).Elements());
  std::vector<NamedNode> entries;
  for (const Field& value : values) {
    STATOR_ASSIGN(const std::string text, value.Text());
    STATOR_ASSIGN(const NodePtr body,
                  LoopTurn(arguments[0]->text, text, reading).Copy(*arguments[2]));
    for (const auto& [name, node] : body->members) {
      std::vector<NamedNode> found = {{name, node}};
      if (IsLoopName(name)) {
        STATOR_ASSIGN(found, ExpandLoop({name, node}, resolver, reading));
      }
      entries.insert(entries.end(), found.begin(), found.end());
    }
  }
  return entries;
}

// CloudFormation's intrinsic functions. A condition's value is the text "true" or "false".

class FunctionCall {
 public:
  FunctionCall(Stack& stack, Reading& reading, const Node& call)
      : stack_(stack),
        reading_(reading),
        name_(call.members.begin()->first),
        place_(call.place),
        argument_(stack, call.members.begin()->second, "the argument of " + name_) {}

  Result<NodePtr> Evaluate() {
    if (name_ == "Ref") return Ref();
    if (name_ == "Condition") return Truth(stack_.Holds(argument_));
    if (name_ == "Fn::Sub") return Sub();
    if (name_ == "Fn::Join") return Join();
    if (name_ == "Fn::Select") return Select();
    if (name_ == "Fn::Split") return Split();
    if (name_ == "Fn::FindInMap") return FindInMap();
    if (name_ == "Fn::If") return If();
    if (name_ == "Fn::Equals") return Truth(Equals());
    if (name_ == "Fn::Not") return Truth(Not());
    if (name_ == "Fn::And") return Truth(Decide(/*decisive=*/false));
    if (name_ == "Fn::Or") return Truth(Decide(/*decisive=*/true));
    if (name_ == "Fn::GetAtt" || name_ == "Fn::ImportValue") return FromDeployment();
    return Unresolved(place_, name_, "Stator does not evaluate this function");
  }

 private:
  // Each is resolved only when it is asked for, so the branch not taken cannot fail.
  Field Argument(size_t position) const {
    const bool is_given = position < ArgumentCount();
    const NodePtr node = is_given ? (*argument_.node())->elements[position] : MakeNothing(place_);
    return {stack_, node, "argument " + std::to_string(position + 1) + " of " + name_};
  }

  size_t ArgumentCount() const {
    return argument_.is(Node::Kind::kList) ? (*argument_.node())->elements.size() : 0;
  }

  Status ExpectArguments(size_t count) const {
    STATOR_TRY(argument_.node().status());
    if (ArgumentCount() >= count) return {};
    return Fault(place_, name_ + " takes a list of " + std::to_string(count));
  }

  Result<NodePtr> Truth(const Result<bool>& holds) const {
    if (!holds.ok()) return holds.status();
    return MakeText(place_, *holds ? "true" : "false");
  }

  Result<NodePtr> Ref() {
    STATOR_ASSIGN(const std::string name, argument_.Text());
    return stack_.Ref(name, place_);
  }

  Result<NodePtr> Sub() {
    const bool has_values = argument_.is(Node::Kind::kList);
    STATOR_ASSIGN(const std::string text, (has_values ? Argument(0) : argument_).Text());
    const Field values = Argument(1);
    std::string result;
    size_t done = 0;
    for (size_t at = text.find("${"); at != std::string::npos; at = text.find("${", done)) {
      const size_t end = text.find('}', at);
      if (end == std::string::npos) return Fault(place_, "a ${ here lacks its closing brace");
      STATOR_ASSIGN(const std::string value, Substitute(text.substr(at + 2, end - at - 2), values));
      STATOR_TRY(reading_.Spend(place_, value.size()));
      result += text.substr(done, at - done) + value;
      done = end + 1;
    }
    return MakeText(place_, result + text.substr(done));
  }

  Result<std::string> Substitute(const std::string& name, const Field& values) {
    if (name.starts_with('!')) return "${" + name.substr(1) + "}";
    if (const Field value = values[name]; value.exists()) return value.Text();
    STATOR_ASSIGN(const NodePtr value, stack_.Ref(name, place_));
    if (value->kind == Node::Kind::kList) return Fault(place_, name + " is a list. Use Fn::Join");
    return value->text;
  }

  Result<NodePtr> Join() {
    STATOR_TRY(ExpectArguments(2));
    STATOR_ASSIGN(const std::string separator, Argument(0).Text());
    STATOR_ASSIGN(const std::vector<Field> pieces, Argument(1).Elements());
    std::string result;
    for (const Field& piece : pieces) {
      STATOR_ASSIGN(const std::string text, piece.Text());
      STATOR_TRY(reading_.Spend(place_, separator.size() + text.size()));
      result += (&piece == pieces.data() ? "" : separator) + text;
    }
    return MakeText(place_, result);
  }

  Result<NodePtr> Select() {
    STATOR_TRY(ExpectArguments(2));
    STATOR_ASSIGN(const int64_t position, Argument(0).Integer());
    STATOR_ASSIGN(const NodePtr list, Argument(1).node());
    if (position < 0 || position >= std::ssize(list->elements)) {
      return Fault(place_, "the list of Fn::Select has no element " + std::to_string(position));
    }
    return stack_.Resolve(list->elements[position]);
  }

  Result<NodePtr> Split() {
    STATOR_TRY(ExpectArguments(2));
    STATOR_ASSIGN(const std::string separator, Argument(0).Text());
    STATOR_ASSIGN(const std::string text, Argument(1).Text());
    return reading_.Split(place_, text, separator);
  }

  Result<NodePtr> FindInMap() {
    STATOR_TRY(ExpectArguments(3));
    STATOR_ASSIGN(const std::string map, Argument(0).Text());
    STATOR_ASSIGN(const std::string outer, Argument(1).Text());
    STATOR_ASSIGN(const std::string inner, Argument(2).Text());
    const Field value = stack_.Find("Mappings", map, place_)[outer][inner];
    if (value.exists()) return value.node();
    if (ArgumentCount() > 3) return Argument(3)["DefaultValue"].node();
    // A key may be one that was assumed, such as the region.
    return Unresolved(place_, name_, "Mappings has no " + map + "." + outer + "." + inner);
  }

  Result<NodePtr> If() {
    STATOR_TRY(ExpectArguments(3));
    STATOR_ASSIGN(const bool holds, stack_.Holds(Argument(0)));
    return Argument(holds ? 1 : 2).node();
  }

  Result<bool> Equals() {
    STATOR_TRY(ExpectArguments(2));
    STATOR_ASSIGN(const std::string left, Argument(0).Text(""));
    STATOR_ASSIGN(const std::string right, Argument(1).Text(""));
    return left == right;
  }

  Result<bool> Not() {
    STATOR_TRY(ExpectArguments(1));
    STATOR_ASSIGN(const bool holds, Argument(0).Bool());
    return !holds;
  }

  // One operand with the decisive value settles it, even if others cannot be resolved.
  Result<bool> Decide(bool decisive) {
    STATOR_TRY(ExpectArguments(1));
    Result<bool> verdict = !decisive;
    for (size_t position = 0; position < ArgumentCount(); ++position) {
      Result<bool> holds = Argument(position).Bool();
      if (holds.ok() ? *holds == decisive : !IsUnresolved(holds.status())) return holds;
      if (!holds.ok() && verdict.ok()) verdict = holds;
    }
    return verdict;
  }

  Result<NodePtr> FromDeployment() {
    const bool is_pair = argument_.is(Node::Kind::kList);
    STATOR_ASSIGN(std::string name, (is_pair ? Argument(0) : argument_).Text());
    if (is_pair) {
      STATOR_ASSIGN(const std::string attribute, Argument(1).Text());
      name += "." + attribute;
    }
    const std::optional<std::string> given = reading_.Parameter(name);
    if (given) return MakeText(place_, *given);
    return Unresolved(place_, name_ + " " + name, "only a deployment knows it", name);
  }

  Stack& stack_;
  Reading& reading_;
  std::string name_;
  Place place_;
  Field argument_;
};

bool IsFunctionCall(const Node& node) {
  if (node.members.size() != 1) return false;
  const std::string& name = node.members.begin()->first;
  return name == "Ref" || name == "Condition" || name.starts_with("Fn::");
}

constexpr std::string_view kAmplifyTable = "Custom::AmplifyDynamoDBTable";

// Amplify's own kind of table has the usual properties, but starts their names in lower case.
Result<NodePtr> WithUsualNames(const Node& node, Reading& reading) {
  STATOR_TRY(reading.Spend(node.place, node.text.size()));
  Node copy = node;
  for (NodePtr& element : copy.elements) {
    STATOR_ASSIGN(element, WithUsualNames(*element, reading));
  }
  if (!node.members.contains("Fn::Sub")) {
    copy.members.clear();
    for (const auto& [written, member] : node.members) {
      if (written == "ServiceToken") continue;
      std::string name = written;
      const size_t capitals = name.starts_with("sse") || name.starts_with("kms") ? 3 : 1;
      for (size_t at = 0; at < std::min(capitals, name.size()); ++at)
        name[at] = absl::ascii_toupper(name[at]);
      STATOR_ASSIGN(copy.members[name], WithUsualNames(*member, reading));
    }
  }
  return NodePtr(std::make_shared<Node>(std::move(copy)));
}

// The Serverless Framework merges the parts of a template, map by map.
Result<NodePtr> MergeParts(const NodePtr& earlier, const NodePtr& later, Reading& reading) {
  STATOR_TRY(reading.Spend(later->place, 64 * (earlier->members.size() + later->members.size())));
  if (earlier->kind != Node::Kind::kMap || later->kind != Node::Kind::kMap) return later;
  Node merged = *earlier;
  for (const auto& [name, value] : later->members) {
    const auto [member, is_new] = merged.members.emplace(name, value);
    if (is_new) continue;
    STATOR_ASSIGN(member->second, MergeParts(member->second, value, reading));
  }
  return NodePtr(std::make_shared<Node>(std::move(merged)));
}

// What the names in a template refer to. The user's --param comes before any default.

Status CheckIsAllowed(const Field& parameter, const std::string& value) {
  STATOR_ASSIGN(const std::vector<Field> choices, parameter["AllowedValues"].Elements());
  std::vector<std::string> allowed;
  for (const Field& choice : choices) {
    STATOR_ASSIGN(allowed.emplace_back(), choice.Text());
  }
  if (allowed.empty() || std::count(allowed.begin(), allowed.end(), value) > 0) return {};
  return parameter.Fault("is given as \"" + value + "\", but must be one of " +
                         absl::StrJoin(allowed, ", "));
}

}  // namespace

std::optional<Dialect> DialectOf(std::string_view resource_type) {
  if (resource_type == "AWS::DynamoDB::Table" || resource_type == kAmplifyTable)
    return Dialect::kTable;
  if (resource_type == "AWS::DynamoDB::GlobalTable") return Dialect::kGlobalTable;
  if (resource_type == "AWS::Serverless::SimpleTable") return Dialect::kSimpleTable;
  return std::nullopt;
}

Status Stack::AddPart(const NodePtr& part) {
  const Field sections(variables_, part, "the template");
  for (const char* title : {"Resources", "Parameters", "Mappings", "Conditions", "Globals"}) {
    const Field entries = sections[title];
    if (title != std::string_view("Resources") && IsUnresolved(entries.node().status())) {
      STATOR_TRY(reading_.DoWithout(entries.node().status(), entries.name() + " are left out"));
      continue;
    }
    STATOR_ASSIGN(const std::vector<std::string> names, entries.Names());
    for (const std::string& name : names) {
      STATOR_TRY(AddEntry(sections_[title], name, (*entries.node())->members.at(name)));
    }
  }
  // People pass all of a stack's parameters, whether or not a table uses them.
  for (const auto& [name, value] : reading_.options().parameters) {
    if (sections_["Parameters"].entries.contains(name)) reading_.Parameter(name);
  }
  return {};
}

Status Stack::ExpandLoops() {
  for (const char* title : {"Conditions", "Resources"}) {
    Section& section = sections_[title];
    for (const std::string& name : std::exchange(section.names, {})) {
      if (!IsLoopName(name)) {
        section.names.push_back(name);
        continue;
      }
      const auto entries = ExpandLoop({name, section.entries.at(name)}, *this, reading_);
      STATOR_TRY(reading_.DoWithout(entries.status(), name + " is left out"));
      if (!entries.ok()) continue;
      for (const NamedNode& entry : *entries) STATOR_TRY(AddEntry(section, entry.name, entry.node));
    }
  }
  return {};
}

Status Stack::AddEntry(Section& section, const std::string& name, NodePtr written) {
  STATOR_TRY(reading_.Spend(written->place, name.size()));
  if (const Node* type = written->Find("Type"); type != nullptr && type->text == kAmplifyTable) {
    STATOR_ASSIGN(written, WithUsualNames(*written, reading_));
  }
  const auto [entry, is_new] = section.entries.emplace(name, written);
  if (is_new) {
    section.names.push_back(name);
    return {};
  }
  STATOR_ASSIGN(entry->second, MergeParts(entry->second, written, reading_));
  return {};
}

Result<NodePtr> Stack::Resolve(const NodePtr& node) {
  STATOR_ASSIGN(NodePtr plain, variables_.Resolve(node));
  if (plain->kind == Node::Kind::kText) return WithoutDynamicReferences(plain);
  if (!IsFunctionCall(*plain)) return plain;
  STATOR_ASSIGN(const NodePtr value, reading_.Resolve(plain.get(), plain->place, [&] {
    return FunctionCall(*this, reading_, *plain).Evaluate();
  }));
  return WithoutDynamicReferences(value);
}

Field Stack::Find(const std::string& section, const std::string& name, const Place& asked_at) {
  const std::map<std::string, NodePtr>& entries = sections_[section].entries;
  const auto found = entries.find(name);
  return {*this, found == entries.end() ? MakeNothing(asked_at) : found->second, name};
}

Result<bool> Stack::Holds(const Field& condition_name) {
  STATOR_ASSIGN(const std::string name, condition_name.Text());
  const Field condition = Find("Conditions", name, condition_name.place());
  if (!condition.exists()) return Fault(condition_name.place(), "there is no condition " + name);
  return condition.Bool();
}

Result<std::string> Stack::TableName(const Field& resource) {
  if (const std::optional<std::string> given = reading_.Parameter(resource.name())) return *given;
  const Field name = resource["Properties"]["TableName"];
  if (name.exists()) return name.Text();
  // A table's name has at least three characters.
  const std::string& id = resource.name();
  std::string made_up = id.size() < 3 ? id + "Table" : id;
  reading_.Note(resource.place(), "this table has no TableName, so it is named " + made_up +
                                      ". Change that with --param " + id + "=NAME");
  return made_up;
}

Result<NodePtr> Stack::Ref(const std::string& name, const Place& place) {
  if (name == "AWS::NoValue") return MakeNothing(place);
  if (const Field parameter = Find("Parameters", name, place); parameter.exists()) {
    return ParameterValue(parameter, place);
  }
  if (const std::optional<std::string> given = reading_.Parameter(name)) {
    return MakeText(place, *given);
  }
  if (name.starts_with("AWS::")) {
    STATOR_ASSIGN(const std::string value, PseudoParameter(name, place));
    return MakeText(place, value);
  }
  const Field resource = Find("Resources", name, place);
  if (!resource.exists() && name.find('.') == std::string::npos) {
    return Unresolved(place, name, "the template has no such parameter or resource", name);
  }
  const Result<std::string> type = resource["Type"].Text();
  if (!type.ok() || !DialectOf(*type)) {
    return Unresolved(place, name, "only a deployment knows it", name);
  }
  STATOR_ASSIGN(const std::string table, TableName(resource));
  return MakeText(place, table);
}

Result<NodePtr> Stack::ParameterValue(const Field& parameter, const Place& asked_at) {
  const std::string& name = parameter.name();
  STATOR_ASSIGN(const std::string type, parameter["Type"].Text("String"));
  const bool is_list = type.find("List") != std::string::npos;

  std::optional<std::string> value = reading_.Parameter(name);
  if (value) {
    if (!is_list) STATOR_TRY(CheckIsAllowed(parameter, *value));
  } else if (const Field passed = passed_[name]; passed.exists() && !type.starts_with("AWS::SSM")) {
    STATOR_ASSIGN(value, passed.Text());
  } else if (type.starts_with("AWS::SSM::Parameter::Value")) {
    return Unresolved(asked_at, "the parameter " + name, "AWS keeps its value", name);
  } else if (const Field by_default = parameter["Default"]; by_default.exists()) {
    STATOR_ASSIGN(value, by_default.Text());
  } else {
    return Unresolved(asked_at, "the parameter " + name, "it has no default", name);
  }
  if (!is_list) return MakeText(asked_at, *value);
  return reading_.Split(asked_at, absl::StrReplaceAll(*value, {{", ", ","}, {" ,", ","}}), ",");
}

Result<std::string> Stack::PseudoParameter(const std::string& name, const Place& place) {
  if (name == "AWS::Partition") return std::string("aws");
  if (name == "AWS::URLSuffix") return std::string("amazonaws.com");
  Result<std::string> value = Unresolved(place, name, "only a deployment knows it", name);
  if (name == "AWS::AccountId") value = Options().account_id;
  if (name == "AWS::Region") value = variables_.Region();
  if (name == "AWS::StackName") value = variables_.StackName();
  if (value.ok() && assumed_.insert(name).second) {
    reading_.Note(
        place, name + " is taken to be " + *value + ". Change it with --param " + name + "=VALUE");
  }
  return value;
}

// {{resolve:ssm:/name}} is a value that AWS keeps. One with a ${} in it waits for its Fn::Sub.
Result<NodePtr> Stack::WithoutDynamicReferences(const NodePtr& node) {
  constexpr std::string_view kOpening = "{{resolve:";
  const std::string& text = node->text;
  if (text.find(kOpening) == std::string::npos) return node;
  if (text.find("${") != std::string::npos) return node;

  std::string resolved;
  size_t done = 0;
  for (size_t at = text.find(kOpening); at != std::string::npos; at = text.find(kOpening, done)) {
    const size_t end = text.find("}}", at);
    if (end == std::string::npos) break;
    const std::string name = text.substr(at + kOpening.size(), end - at - kOpening.size());
    const std::optional<std::string> value = reading_.Parameter(name);
    if (!value) return Unresolved(node->place, name, "AWS keeps its value", name);
    resolved += text.substr(done, at - done) + *value;
    done = end + 2;
  }
  return MakeText(node->place, resolved + text.substr(done));
}

}  // namespace stator::app::formats
