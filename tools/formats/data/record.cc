#include "tools/formats/data/record.h"

#include <absl/algorithm/container.h>
#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>

#include "core/measure.h"
#include "core/packed.h"
#include "core/try.h"
#include "core/utf8.h"
#include "engine/tooling/tooling.h"
#include "tools/output/terminal.h"

namespace stator::app::transfer {

std::string Quoted(std::string_view text) {
  constexpr size_t kMostBytes = 60;
  std::string_view shown = text.substr(0, kMostBytes);
  while (!IsUtf8(shown)) shown.remove_suffix(1);
  return "\"" + Printable(shown) + (shown.size() < text.size() ? "...\"" : "\"");
}

Type TypeNamed(std::string_view name) {
  using enum Type;
  for (const Type type :
       {kString, kNumber, kBinary, kBool, kNull, kList, kMap, kStringSet, kNumberSet, kBinarySet}) {
    if (TypeName(type) == name) return type;
  }
  return kMissing;
}

void AddScalarText(Packer& packer, Type type, std::string_view text) {
  if (type == Type::kString) return packer.AddString(text);
  if (type == Type::kNumber) return packer.AddNumber(text);
  if (type == Type::kBinary) {
    std::string bytes;
    if (absl::Base64Unescape({text.data(), text.size()}, &bytes)) return packer.AddBinary(bytes);
    return packer.AddInvalid(BadRecord(Quoted(text) + " is not base64"));
  }
  const std::string word = absl::AsciiStrToLower({text.data(), text.size()});
  if (type == Type::kNull) {
    if (word == "true" || word == "null") return packer.AddNull();
    return packer.AddInvalid(BadRecord(Quoted(text) + " is not null or true"));
  }
  if (word == "true" || word == "false") return packer.AddBool(word == "true");
  packer.AddInvalid(BadRecord(Quoted(text) + " is not true or false"));
}

Status CheckNamesDiffer(MemberNames& names) {
  // Any order will do, and lengths are quicker to compare than letters.
  absl::c_sort(names, [](std::string_view left, std::string_view right) {
    return left.size() != right.size() ? left.size() < right.size() : left < right;
  });
  const auto* const repeated = absl::c_adjacent_find(names);
  if (repeated == names.end()) return {};
  return BadRecord(Quoted(*repeated) + " is given twice");
}

Status CheckNamesDiffer(wire::Json json) {
  const wire::Json::Kind kind = json.kind();
  if (kind == wire::Json::Kind::kArray) {
    for (const wire::Json element : json.elements()) STATOR_TRY(CheckNamesDiffer(element));
  }
  if (kind != wire::Json::Kind::kObject) return {};
  MemberNames names;
  for (const wire::JsonMember& member : json.members()) {
    names.push_back(member.name);
    STATOR_TRY(CheckNamesDiffer(member.value));
  }
  return names.size() > 1 ? CheckNamesDiffer(names) : Status();
}

Item KeyOf(const Item& item, const std::vector<KeySchemaElement>& key) {
  Packer packer;
  for (const KeySchemaElement& element : key) {
    const ValueView value = item[element.attribute_name];
    if (!value.exists()) continue;
    packer.AddName(element.attribute_name);
    packer.Add(value);
  }
  return packer.FinishItem();
}

Type KeyTypeOf(const std::vector<AttributeDefinition>& definitions, std::string_view attribute) {
  for (const AttributeDefinition& defined : definitions) {
    if (defined.attribute_name != attribute) continue;
    if (defined.attribute_type == ScalarAttributeType::kS) return Type::kString;
    return defined.attribute_type == ScalarAttributeType::kN ? Type::kNumber : Type::kBinary;
  }
  return Type::kMissing;
}

Result<TableRules> TableRules::Of(const CreateTableRequest& schema) {
  TableRules rules(schema);
  STATOR_TRY(rules.empty_->CreateTable(schema).status());
  return rules;
}

Type TableRules::TypeOf(std::string_view attribute) const {
  return KeyTypeOf(key_attributes(), attribute);
}

std::string TableRules::DescribeKey() const {
  std::string text;
  for (const KeySchemaElement& part : key()) {
    text.append(text.empty() ? "" : ",").append(part.attribute_name).append(":");
    text.append(TypeName(TypeOf(part.attribute_name)));
  }
  return text;
}

// DynamoDB's words do not say which value is wrong, nor why a key is missing.
Status TableRules::Check(const Item& item) const {
  Status checked = BulkLoad::Check(*empty_, name(), item);
  if (checked.ok()) return checked;
  for (const auto& [attribute, value] : Entries(item.view())) {
    if (const auto size = MeasureValue(value); !size.ok()) {
      return BadRecord(Quoted(attribute) + ": " + size.error().message);
    }
  }
  for (const KeySchemaElement& part : key()) {
    if (item[part.attribute_name].exists()) continue;
    std::string reason = "the key attribute " + Quoted(part.attribute_name) + " is missing";
    for (const auto& [attribute, value] : Entries(item.view())) {
      if (!absl::EqualsIgnoreCase(std::string(attribute), part.attribute_name)) continue;
      reason += ". " + Quoted(attribute) + " is in another letter case";
    }
    return BadRecord(reason);
  }
  return checked;
}

Item TableRules::KeyOf(const Item& item) const { return transfer::KeyOf(item, key()); }

std::string TableRules::IdentityOf(const Item& item) const {
  return (name() + '/').append(Payload(KeyOf(item).view()));
}

}  // namespace stator::app::transfer
