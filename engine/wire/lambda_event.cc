#include "engine/wire/lambda_event.h"

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "core/try.h"
#include "engine/errors/testing_errors.h"
#include "engine/wire/json.h"
#include "engine/wire/shape_writer.h"
#include "engine/wire/shapes/stream_shapes.h"

namespace stator::wire {
namespace {

// It differs from GetRecords' record in naming its stream, and in the case of the identity's names.
void WriteLambdaRecord(TriggerRecord record, JsonWriter& json) {
  std::optional<Identity> identity = std::exchange(record.event.user_identity, std::nullopt);
  ShapeWriter shape(json);
  json.OpenObject();
  Describe(shape, record.event);
  shape.Required("eventSourceARN", record.stream_arn);
  if (identity) {
    json.Name("userIdentity");
    json.OpenObject();
    shape.Required("type", identity->type);
    shape.Required("principalId", identity->principal_id);
    json.CloseObject();
  }
  json.CloseObject();
}

// A pattern has the shape of the record. Each of its leaves is a list of rules, one of which must
// hold: {"dynamodb": {"Keys": {"id": {"S": ["a", {"prefix": "ORDER#"}]}}}}
//
// Every function here goes through the whole of its pattern whatever the value, so matching against
// nothing is also how a pattern is checked.

bool IsText(std::optional<Json> value) { return value && value->kind() == Json::Kind::kString; }

bool IsLeaf(std::optional<Json> value) { return value && value->kind() != Json::Kind::kObject; }

bool FitsWildcard(std::string_view text, std::string_view pattern) {
  const std::vector<std::string> pieces = absl::StrSplit(std::string(pattern), '*');
  if (pieces.size() == 1) return text == pattern;
  if (!text.starts_with(pieces.front())) return false;
  text.remove_prefix(pieces.front().size());
  for (size_t i = 1; i + 1 < pieces.size(); ++i) {
    const size_t at = text.find(pieces[i]);
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + pieces[i].size());
  }
  return text.ends_with(pieces.back());
}

Error BadPattern(std::string_view why) { return {ErrorCode::kValidation, std::string(why)}; }

// An item's numbers are text in a record, so this fits only the likes of SizeBytes, as at AWS.
Result<bool> FitsNumeric(Json terms, std::optional<Json> value) {
  constexpr std::string_view kForm = R"(numeric takes a list such as [">", 0, "<=", 5])";
  if (terms.kind() != Json::Kind::kArray || terms.is_empty()) return BadPattern(kForm);
  bool fits = value && value->is_number();
  std::string_view sign;
  for (const Json term : terms.elements()) {
    if (sign.empty()) {
      sign = IsText(term) ? term.AsString() : "";
      const bool is_sign =
          sign == "<" || sign == "<=" || sign == "=" || sign == ">=" || sign == ">";
      if (!is_sign) return BadPattern(kForm);
      continue;
    }
    if (!term.is_number()) return BadPattern(kForm);
    const double gap = fits ? value->AsDouble() - term.AsDouble() : 0;
    fits &= sign.find(gap < 0 ? '<' : gap > 0 ? '>' : '=') != std::string_view::npos;
    sign = {};
  }
  if (!sign.empty()) return BadPattern(kForm);
  return fits;
}

Result<bool> FitsAnyRule(Json rules, std::optional<Json> value);

Result<bool> FitsRule(Json rule, std::optional<Json> value) {
  if (rule.kind() == Json::Kind::kArray) return BadPattern("a list of rules holds a list");
  if (rule.is_number()) return value && value->is_number() && value->AsDouble() == rule.AsDouble();
  if (IsLeaf(rule)) return value && value->ToString() == rule.ToString();

  std::vector<JsonMember> members;
  for (const JsonMember& member : rule.members()) members.push_back(member);
  if (members.size() != 1) return BadPattern("a rule must have one operator");
  const auto [name, operand] = members.front();
  if (name == "numeric") return FitsNumeric(operand, value);
  if (name == "exists" && operand.kind() == Json::Kind::kBool) {
    return IsLeaf(value) == operand.AsBool();
  }
  if (name == "anything-but") {
    const bool is_list = operand.kind() == Json::Kind::kArray;
    STATOR_ASSIGN(const bool is_excluded, (is_list ? FitsAnyRule : FitsRule)(operand, value));
    return IsLeaf(value) && !is_excluded;
  }
  if (IsText(operand)) {
    const std::string wanted(operand.AsString());
    const std::string text(IsText(value) ? value->AsString() : "");
    if (name == "prefix") return IsText(value) && text.starts_with(wanted);
    if (name == "suffix") return IsText(value) && text.ends_with(wanted);
    if (name == "wildcard") return IsText(value) && FitsWildcard(text, wanted);
    if (name == "equals-ignore-case") return IsText(value) && absl::EqualsIgnoreCase(text, wanted);
  }
  return BadPattern("Stator has no rule " + rule.ToString());
}

Result<bool> FitsAnyRule(Json rules, std::optional<Json> value) {
  if (rules.is_empty()) return BadPattern("a list of rules is empty");
  bool fits = false;
  for (const Json rule : rules.elements()) {
    STATOR_ASSIGN(const bool fits_this, FitsRule(rule, value));
    fits |= fits_this;
  }
  return fits;
}

Result<bool> Matches(Json pattern, std::optional<Json> value);

Result<bool> MatchesMember(const JsonMember& member, std::optional<Json> parent) {
  if (member.name == "$or" && member.value.kind() == Json::Kind::kArray) {
    bool fits = false;
    for (const Json alternative : member.value.elements()) {
      STATOR_ASSIGN(const bool fits_this, Matches(alternative, parent));
      fits |= fits_this;
    }
    return fits;
  }
  const auto fits = member.value.kind() == Json::Kind::kArray ? FitsAnyRule : Matches;
  const std::optional<Json> value = parent ? parent->Find(member.name) : std::nullopt;
  if (!value || value->kind() != Json::Kind::kArray) return fits(member.value, value);
  // Of a list or a set, any one element may match.
  for (const Json element : value->elements()) {
    STATOR_ASSIGN(const bool fits_this, fits(member.value, element));
    if (fits_this) return true;
  }
  return false;
}

Result<bool> Matches(Json pattern, std::optional<Json> value) {
  if (IsLeaf(pattern)) {
    return BadPattern(pattern.ToString() + R"( must be an object, or in a list: {"a": ["b"]})");
  }
  bool fits = true;
  for (const JsonMember& member : pattern.members()) {
    STATOR_ASSIGN(const bool fits_this, MatchesMember(member, value));
    fits &= fits_this;
  }
  return fits;
}

}  // namespace

std::string LambdaEvent(std::span<const TriggerRecord> records) {
  JsonWriter json;
  json.OpenObject();
  json.Name("Records");
  json.OpenArray();
  for (const TriggerRecord& record : records) WriteLambdaRecord(record, json);
  json.CloseArray();
  json.CloseObject();
  return std::string(json.text());
}

InvocationOutcome OutcomeIn(std::string_view response) {
  JsonParser parser;
  const Result<Json> json = parser.Parse(response);
  const std::optional<Json> failures = json.ok() ? json->Find("batchItemFailures") : std::nullopt;
  if (!failures) return {};
  if (failures->kind() != Json::Kind::kArray) return {.failed = true};
  InvocationOutcome outcome;
  for (const Json failure : failures->elements()) {
    const std::optional<Json> number = failure.Find("itemIdentifier");
    outcome.failed_records.emplace_back(IsText(number) ? number->AsString() : "");
  }
  return outcome;
}

Result<std::function<bool(const TriggerRecord&)>> CompileFilters(
    const std::vector<std::string>& patterns) {
  using Filter = std::function<bool(const TriggerRecord&)>;
  if (patterns.empty()) return Filter();
  const auto parsers = std::make_shared<std::vector<JsonParser>>(patterns.size());
  std::vector<Json> parsed;
  for (const std::string& text : patterns) {
    const Result<Json> pattern = (*parsers)[parsed.size()].Parse(text);
    if (!pattern.ok()) return errors::kBadFilter(text, "it is not JSON");
    const Result<bool> tried = Matches(*pattern, std::nullopt);
    if (!tried.ok()) return errors::kBadFilter(text, tried.error().message);
    parsed.push_back(*pattern);
  }
  // The parsers own what `parsed` points at.
  return Filter([parsers, parsed](const TriggerRecord& record) {
    JsonWriter text;
    WriteLambdaRecord(record, text);
    JsonParser parser;
    const Json json = parser.Parse(text.text()).value();
    return std::ranges::any_of(parsed, [&](Json each) { return Matches(each, json).value(); });
  });
}

}  // namespace stator::wire
