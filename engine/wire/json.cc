#include "engine/wire/json.h"

#include <algorithm>
#include <cmath>

#include "core/value_errors.h"
#include "engine/errors/wire_errors.h"

namespace stator::wire {

namespace dom = simdjson::dom;

Json::Kind Json::kind() const {
  switch (element_.type()) {
    case dom::element_type::STRING:
      return Kind::kString;
    case dom::element_type::OBJECT:
      return Kind::kObject;
    case dom::element_type::ARRAY:
      return Kind::kArray;
    case dom::element_type::BOOL:
      return Kind::kBool;
    case dom::element_type::INT64:
    case dom::element_type::UINT64:
      return Kind::kInteger;
    case dom::element_type::DOUBLE:
      return Kind::kDecimal;
    default:
      return Kind::kNull;
  }
}

int64_t Json::AsInteger() const {
  if (element_.is_int64()) return element_.get_int64().value();
  constexpr double kLimit = 9e18;
  return static_cast<int64_t>(std::clamp(std::floor(AsDouble()), -kLimit, kLimit));
}

bool Json::is_empty() const {
  if (kind() == Kind::kArray) return elements() == nullptr;
  return kind() == Kind::kObject && members() == nullptr;
}

std::optional<Json> Json::Find(std::string_view name) const {
  if (kind() != Kind::kObject) return std::nullopt;
  for (const JsonMember& member : members()) {
    if (member.name == name && !member.value.is_null()) return member.value;
  }
  return std::nullopt;
}

std::string_view Json::TextOf(std::string_view name) const {
  const std::optional<Json> member = Find(name);
  return member && member->kind() == Kind::kString ? member->AsString() : "";
}

std::string Json::ToString() const { return simdjson::minify(element_); }

Result<Json> JsonParser::Parse(std::string_view text) {
  if (text.empty()) return errors::kNotJson("it is empty");
  dom::element root;
  const simdjson::error_code error = parser_->parse(text.data(), text.size()).get(root);
  if (error == simdjson::DEPTH_ERROR) return errors::kNestedTooDeep();
  if (error != simdjson::SUCCESS) return errors::kNotJson(simdjson::error_message(error));
  return Json(root);
}

}  // namespace stator::wire
