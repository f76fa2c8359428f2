#include "tools/formats/schemas/variables.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <cstddef>
#include <cstdlib>
#include <optional>
#include <vector>

#include "core/try.h"
#include "stator/options.h"
#include "tools/formats/document.h"
#include "tools/formats/text_file.h"
#include "tools/output/terminal.h"

namespace stator::app::formats {
namespace {
// How the Serverless Framework writes a variable:
//
//   orders-${file(./config.yml):names.${sls:stage}, env:NAME, 'none'}
//            source argument    address             alternatives
//
// CloudFormation's ${Name} and ${AWS::Region} have no source, and are not variables.

struct VariableSource {
  std::string_view name{};
  std::string_view argument{};
  std::string_view address{};
};

constexpr size_t kNowhere = std::string_view::npos;

// The first of `wanted` that is outside all quotes, braces and parentheses.
size_t FindOutermost(std::string_view text, char wanted) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == wanted && depth == 0) return at;
    if (c == '{' || c == '(') ++depth;
    if (c == '}' || c == ')') --depth;
    if (c == '\'' || c == '"') at = text.find(c, at + 1);
    if (at == kNowhere) break;
  }
  return kNowhere;
}

// Zero unless the text starts with a source's name.
size_t SourceNameLength(std::string_view text) {
  if (text.empty() || !absl::ascii_isalpha(text.front())) return 0;
  size_t end = 0;
  for (; end < text.size(); ++end) {
    if (!absl::ascii_isalnum(text[end]) && text[end] != '.' && text[end] != '-') break;
  }
  const std::string_view rest = text.substr(end);
  return rest.starts_with('(') || (rest.starts_with(':') && !rest.starts_with("::")) ? end : 0;
}

// Where the first variable at or after `from` starts, or npos.
size_t FindVariable(std::string_view text, size_t from = 0) {
  for (size_t at = text.find("${", from); at != kNowhere; at = text.find("${", at + 2)) {
    const size_t first = text.find_first_not_of(' ', at + 2);
    if (first != kNowhere && SourceNameLength(text.substr(first)) > 0) return at;
  }
  return kNowhere;
}

// The length of the variable that starts the text. None if it is never closed.
std::optional<size_t> VariableLength(std::string_view text) {
  const size_t end = FindOutermost(text.substr(2), '}');
  return end == kNowhere ? std::nullopt : std::optional(end + 3);
}

// The alternatives of a whole variable, trimmed.
std::vector<std::string_view> AlternativesOf(std::string_view variable) {
  std::string_view rest = variable.substr(2, variable.size() - 3);
  std::vector<std::string_view> alternatives;
  while (true) {
    const size_t comma = FindOutermost(rest, ',');
    alternatives.push_back(TrimSpace(rest.substr(0, comma)));
    if (comma == kNowhere) return alternatives;
    rest.remove_prefix(comma + 1);
  }
}

// None if the alternative is a literal.
std::optional<VariableSource> SourceOf(std::string_view alternative) {
  VariableSource source{.name = alternative.substr(0, SourceNameLength(alternative))};
  if (source.name.empty()) return std::nullopt;
  std::string_view rest = alternative.substr(source.name.size());
  if (rest.starts_with('(')) {
    const size_t length = FindOutermost(rest.substr(1), ')');
    if (length == kNowhere) return std::nullopt;
    source.argument = TrimSpace(rest.substr(1, length));
    rest.remove_prefix(length + 2);
  }
  if (rest.starts_with(':')) source.address = TrimSpace(rest.substr(1));
  return source;
}

bool IsQuotedLiteral(std::string_view text) {
  return text.size() >= 2 && (text[0] == '\'' || text[0] == '"') && text.back() == text[0];
}

std::string_view WithoutQuotes(std::string_view text) {
  return IsQuotedLiteral(text) ? text.substr(1, text.size() - 2) : text;
}

// Where each kind of variable gets its value. The user's --param comes before any of them.

constexpr char kDefaultStage[] = "dev";

// These are overridden by their address alone: --param stage=prod.
bool IsSetByTheUser(const std::string& source) {
  return source == "opt" || source == "env" || source == "param";
}

Result<NodePtr> AsTextNode(const Place& place, const Result<std::string>& text) {
  if (!text.ok()) return text.status();
  return MakeText(place, *text);
}

}  // namespace

Result<NodePtr> Variables::Resolve(const NodePtr& node) {
  STATOR_TRY(reading_.Spend(node->place, node->text.size() + 8 * node->members.size()));
  if (node->kind == Node::Kind::kRepeated || FindVariable(node->text) == std::string::npos)
    return Resolver::Resolve(node);
  return reading_.Resolve(node.get(), node->place, [&] { return Expand(node->text, node->place); });
}

// Text that is one variable and nothing else may stand for a map or a list.
Result<NodePtr> Variables::Expand(std::string_view text, const Place& place) {
  std::string expanded;
  size_t done = 0;
  for (size_t at = FindVariable(text); at != std::string::npos; at = FindVariable(text, done)) {
    const std::optional<size_t> length = VariableLength(text.substr(at));
    if (!length) return Fault(place, "a variable here lacks its closing brace or quote");
    const std::string_view variable = text.substr(at, *length);
    STATOR_ASSIGN(NodePtr value, reading_.Resolve(nullptr, place, [&] {
      return FirstThatExists(variable, place);
    }));
    if (variable.size() == text.size()) return value;
    if (value->kind != Node::Kind::kText) {
      return Fault(place, std::string(variable) + " is inside text, so it must be text too");
    }
    STATOR_TRY(reading_.Spend(place, value->text.size()));
    expanded.append(text.substr(done, at - done)).append(value->text);
    done = at + *length;
  }
  return MakeText(place, expanded.append(text.substr(done)));
}

Result<std::string> Variables::ExpandToText(std::string_view text, const Place& place) {
  STATOR_ASSIGN(const NodePtr value, Expand(text, place));
  if (value->kind == Node::Kind::kText) return value->text;
  return Fault(place, std::string(text) + " is inside a variable, so it must be text");
}

Result<NodePtr> Variables::FirstThatExists(std::string_view variable, const Place& place) {
  Result<NodePtr> value = MakeNothing(place);
  for (const std::string_view alternative : AlternativesOf(variable)) {
    STATOR_TRY(reading_.Spend(place, alternative.size()));
    value = Evaluate(alternative, place);
    if (value.ok() ? (*value)->kind != Node::Kind::kNothing : !IsUnresolved(value.status())) break;
  }
  return value;
}

Result<NodePtr> Variables::Evaluate(std::string_view alternative, const Place& place) {
  if (IsQuotedLiteral(alternative) || alternative.starts_with("${")) {
    return Expand(WithoutQuotes(alternative), place);
  }
  if (const std::optional<VariableSource> source = SourceOf(alternative)) {
    STATOR_ASSIGN(const std::string argument, ExpandToText(WithoutQuotes(source->argument), place));
    STATOR_ASSIGN(const std::string address, ExpandToText(WithoutQuotes(source->address), place));
    return Look({place, std::string(source->name), argument, address});
  }
  const std::string word(alternative);
  if (word == "null") return MakeNothing(place);
  double number = 0;
  if (word == "true" || word == "false" || absl::SimpleAtod(word, &number)) {
    return MakeText(place, word);
  }
  return Unresolved(place, "the default " + word, "text in a variable must be in quotes");
}

std::string Variables::Reference::ToString() const {
  return source + (argument.empty() ? "" : "(" + argument + ")") +
         (address.empty() ? "" : ":" + address);
}

Error Variables::Reference::Unresolved(std::string_view why) const {
  // A whole file is a map or a list, which a flag cannot give.
  const std::string parameter = IsSetByTheUser(source) || address.empty() ? address : ToString();
  return formats::Unresolved(place, "${" + ToString() + "}", why, parameter);
}

Result<NodePtr> Variables::Look(const Reference& reference) {
  const auto& [place, source, argument, address] = reference;
  const std::string name = reference.ToString();
  std::optional<std::string> given = reading_.Parameter(name);
  if (!given && IsSetByTheUser(source)) given = reading_.Parameter(address);
  if (given) return MakeText(place, *given);

  if (source == "self") return LookInSelf(reference);
  if (source == "file") return LookInFile(reference);
  if (source == "param") return LookInParameters(reference);
  if (source == "opt") return reference.Unresolved("it has no default");
  if (source == "env") {
    const char* const value = std::getenv(address.c_str());
    if (value == nullptr) return reference.Unresolved("it is not in the environment");
    return MakeText(place, value);
  }
  if (source == "strToBool") {
    const std::string word = absl::AsciiStrToLower(argument);
    return MakeText(place, word == "1" ? "true" : word == "0" ? "false" : word);
  }
  if (name == "sls:stage") return AsTextNode(place, Stage());
  if (name == "aws:region") return AsTextNode(place, Region());
  if (name == "aws:accountId") return MakeText(place, Options().account_id);
  return reference.Unresolved("only a deployment knows it");
}

Result<NodePtr> Variables::LookInSelf(const Reference& reference) {
  const Field service = reference.address.starts_with("service") ? Root()["service"] : Root();
  // Old versions let the service be a map with a name, and took either spelling for the other.
  if (reference.address == "service" && service.is(Node::Kind::kMap)) return service["name"].node();
  if (reference.address == "service.name" && service.is(Node::Kind::kText)) return service.node();

  if (reference.address == "provider.stage" && !Root()["provider"]["stage"].exists()) {
    return AsTextNode(reference.place, Stage());
  }
  if (reference.address == "provider.region" && !Root()["provider"]["region"].exists()) {
    return AsTextNode(reference.place, Region());
  }
  return Follow(root_, reference);
}

Result<NodePtr> Variables::LookInFile(const Reference& reference) {
  const std::filesystem::path path = PathOf(reference.argument);
  if (path.extension() != ".yml" && path.extension() != ".yaml" && path.extension() != ".json") {
    return reference.Unresolved("only YAML and JSON files are read, and no code is run");
  }
  Result<NodePtr> document = reading_.Document(path, reference.place);
  if (IsUnresolved(document.status())) return reference.Unresolved(document.error().message);
  return document.ok() ? Follow(*document, reference) : document;
}

// Version 3 keeps them in params.STAGE, and version 4 in stages.STAGE.params.
Result<NodePtr> Variables::LookInParameters(const Reference& reference) {
  STATOR_ASSIGN(const std::string current, Stage());
  for (const std::string& stage : {current, std::string("default")}) {
    const Field value = Root()["stages"][stage]["params"][reference.address].Or(
        Root()["params"][stage][reference.address]);
    if (value.exists()) return value.node();
  }
  return reference.Unresolved("the stage " + current + " has no such parameter");
}

Result<NodePtr> Variables::Follow(const NodePtr& start, const Reference& reference) {
  STATOR_ASSIGN(NodePtr node, Resolve(start));
  const std::vector<std::string> steps = absl::StrSplit(reference.address, '.', absl::SkipEmpty());
  for (const std::string& step : steps) {
    const auto member = node->members.find(step);
    size_t position = 0;
    const bool is_element = absl::SimpleAtoi(step, &position) && position < node->elements.size();
    if (!is_element && member == node->members.end()) {
      return reference.Unresolved(*node->place.file + " has no " + step + " there");
    }
    const Result<NodePtr> next = Resolve(is_element ? node->elements[position] : member->second);
    // What is unresolved on the way may be a whole map, which a flag cannot give.
    if (IsUnresolved(next.status()) && &step != &steps.back()) {
      Error error = next.error();
      error.message += ", or give only --param " + Printable(reference.ToString()) + "=VALUE";
      return error;
    }
    STATOR_ASSIGN(node, next);
  }
  return node;
}

Result<std::string> Variables::ProviderSetting(const std::string& name,
                                               const std::string& by_default) {
  for (const std::string& parameter : {"opt:" + name, name}) {
    if (const std::optional<std::string> given = reading_.Parameter(parameter)) return *given;
  }
  return Root()["provider"][name].Text(by_default);
}

Result<std::string> Variables::Stage() { return ProviderSetting("stage", kDefaultStage); }

Result<std::string> Variables::Region() { return ProviderSetting("region", Options().region); }

Result<std::string> Variables::StackName() {
  if (!Root()["service"].exists()) return std::string("local");
  if (const Field name = Root()["provider"]["stackName"]; name.exists()) return name.Text();
  STATOR_ASSIGN(const std::string service, ExpandToText("${self:service}", root_->place));
  STATOR_ASSIGN(const std::string stage, Stage());
  return service + "-" + stage;
}

}  // namespace stator::app::formats
