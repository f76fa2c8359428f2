#include "tools/transfer/copy/mapping.h"

#include <algorithm>
#include <utility>

#include "core/packed.h"
#include "core/packer.h"
#include "core/try.h"
#include "stator/database.h"
#include "tools/formats/data/record.h"
#include "tools/formats/field.h"
#include "tools/formats/json_text.h"
#include "tools/formats/text_file.h"
#include "tools/lab/workload/table_design.h"

namespace stator::app::copy {
namespace {

bool MatchesEntity(const Entity& entity, Fields& fields) {
  fields.parts.clear();
  return std::all_of(entity.match.begin(), entity.match.end(), [&](const AttributeTemplate& rule) {
    const std::optional<std::string> text = AsKeyText(fields.item[rule.attribute]);
    return text && rule.text.Match(*text, fields.parts);
  });
}

// What cannot be converted is left for the table to refuse, in its own words.
Result<Value> ConvertedForKey(Value value, Type wanted) {
  if (value.view().type() == Type::kNull) return Error{.message = "gives NULL"};
  const std::optional<std::string> text = AsKeyText(value);
  if (!text) return value;
  if (wanted == Type::kNumber) return Value::Number(*text);
  return wanted == Type::kString ? Value(*text) : Value::Binary(*text);
}

Result<Value> NewValueFor(const AttributeTemplate& rule, const Fields& fields,
                          const CreateTableRequest& target) {
  STATOR_ASSIGN(Value value, rule.text.Fill(fields));
  const Type key_type = transfer::KeyTypeOf(target.attribute_definitions, rule.attribute);
  if (key_type == Type::kMissing) return rule.constant.value_or(value);
  return ConvertedForKey(std::move(value), key_type);
}

bool KeepsAttribute(const Entity& entity, std::string_view name) {
  const auto names_it = [&](const AttributeTemplate& rule) { return rule.attribute == name; };
  return std::none_of(entity.set.begin(), entity.set.end(), names_it) &&
         std::none_of(entity.remove.begin(), entity.remove.end(), names_it);
}

bool IsKeyIn(const CreateTableRequest& target, const std::string& name) {
  return transfer::KeyTypeOf(target.attribute_definitions, name) != Type::kMissing;
}

MappedItem MapAsEntity(const Entity& entity, const Fields& fields,
                       const CreateTableRequest& target) {
  MappedItem mapped{.entity = &entity};
  Packer packer;
  for (const auto& [name, value] : Entries(fields.item.view())) {
    if (!KeepsAttribute(entity, name)) continue;
    packer.AddName(name);
    packer.Add(value);
  }
  for (const AttributeTemplate& rule : entity.set) {
    const Result<Value> value = NewValueFor(rule, fields, target);
    if (value.ok()) {
      packer.AddName(rule.attribute);
      packer.Add(*value);
    } else {
      const bool loses_value =
          fields.item[rule.attribute].exists() && !IsKeyIn(target, rule.attribute);
      mapped.omissions.push_back({&rule, value.error().message, loses_value});
    }
  }
  mapped.item = packer.FinishItem();
  return mapped;
}

using formats::Field;
using formats::Node;

// As in a workload, but for capacity: the new table is on demand.
Result<CreateTableRequest> ReadTargetTable(const Field& section,
                                           const std::filesystem::path& folder) {
  if (section.is(Node::Kind::kText)) return CreateTableRequest{.table_name = *section.Text()};
  STATOR_TRY(section.Allow({"name", "model", "key", "types", "global_indexes", "local_indexes"}));
  if (!section.Has("model")) STATOR_TRY(section.Need("name", "Orders").node().status());
  if (section.Has("global_indexes")) {
    STATOR_ASSIGN(const std::vector<Field> indexes, section["global_indexes"].Entries());
    for (const Field& index : indexes) STATOR_TRY(index.Allow({"key", "projection"}));
  }
  STATOR_ASSIGN(const lab::TableDesign design, lab::TableDesign::Read(section, folder));
  const auto made = Database().CreateTable(design.ToRequest());
  if (made.ok()) return design.ToRequest();
  return section.Refusal("DynamoDB would refuse this table: " + made.error().message);
}

// Numbers are as JSON writes them, so 007 keeps its zeros.
std::optional<Value> ConstantIn(const Node& entry) {
  const std::string& text = entry.text;
  if (entry.is_quoted || text.empty()) return std::nullopt;
  if (text == "true" || text == "True" || text == "TRUE") return Value(true);
  if (text == "false" || text == "False" || text == "FALSE") return Value(false);
  const bool is_number = text.find_first_of("-0123456789") == 0 && !FindJsonBreak(text);
  return is_number ? std::optional(Value::Number(text)) : std::nullopt;
}

// A comment that was meant as one has a space after its #, or two before, and holds no field.
Status CheckIsWhole(const Node& entry) {
  const std::string& after = entry.after;
  const bool is_tight = after.starts_with(" #") && !after.starts_with(" # ");
  if (!is_tight && after.find('{') == std::string::npos) return {};
  return formats::Fault(entry.place, "YAML reads ` #` as the start of a comment, so `" +
                                         entry.name + "` would be just `" + entry.text +
                                         "`. Put the template in quotes");
}

Result<std::vector<AttributeTemplate>> ReadTemplates(
    const Field& section, Result<KeyTemplate> (*parse)(std::string_view)) {
  std::vector<AttributeTemplate> templates;
  if (!section.exists()) return templates;
  STATOR_ASSIGN(const std::vector<Field> entries, section.Entries());
  for (const Field& entry : entries) {
    const Node& written = **entry.node();
    if (entry.is(Node::Kind::kMap)) {
      const std::string field = written.members.empty() ? "id" : written.members.begin()->first;
      return entry.Refusal("a template that starts with a brace needs quotes. Write `" +
                           entry.name() + ": \"{" + field + "}\"`");
    }
    STATOR_TRY(CheckIsWhole(written));
    STATOR_ASSIGN(const std::string text, entry.Line());
    const Result<KeyTemplate> parsed = parse(text);
    if (!parsed.ok()) return entry.Refusal(parsed.error().message);
    templates.push_back({entry.name(), *parsed, entry.place().ToString(), ConstantIn(written)});
  }
  return templates;
}

Result<Entity> ReadEntity(const Field& field, const Field& default_source,
                          const std::vector<std::string>& source_tables) {
  if (field.exists()) STATOR_TRY(field.Allow({"from", "match", "set", "remove", "skip"}));
  const Field source = field["from"].Or(default_source).Or(field.Need("from", "Orders"));
  if (!source_tables.empty()) STATOR_TRY(source.Choice(source_tables).status());
  Entity entity{.name = field.name()};
  STATOR_ASSIGN(entity.source_table, source.Line());
  STATOR_ASSIGN(entity.match, ReadTemplates(field["match"], KeyTemplate::ParsePattern));
  STATOR_ASSIGN(entity.set, ReadTemplates(field["set"], KeyTemplate::Parse));
  for (const Field& each :
       field.Has("remove") ? field["remove"].OneOrMore() : std::vector<Field>()) {
    STATOR_ASSIGN(const std::string name, each.Line());
    entity.remove.push_back({.attribute = name, .place = each.place().ToString()});
    if (!field["set"].Has(name)) continue;
    return each.Refusal("`" + name + "` is both set and removed. Take it out of `remove`");
  }
  STATOR_ASSIGN(entity.skip, field["skip"].Bool(false));
  if (!entity.skip || (entity.set.empty() && entity.remove.empty())) return entity;
  return field["skip"].Refusal("a skipped entity has no use for `set` or `remove`. Take those out");
}

}  // namespace

std::string Explain(const Omission& omission) {
  const AttributeTemplate& rule = *omission.rule;
  const char* outcome = omission.loses_value ? ", so it would lose its " : ", so it gets no ";
  return omission.cause + outcome + rule.attribute + " (" + rule.place + ")";
}

MappedItem Mapping::Apply(const std::string& source_table, const Item& item,
                          const CreateTableRequest& target) const {
  Fields fields{item};
  for (const Entity& entity : entities) {
    if (entity.source_table == source_table && MatchesEntity(entity, fields)) {
      return MapAsEntity(entity, fields, target);
    }
  }
  return {};
}

Result<MappingFile> MappingFile::Read(const std::filesystem::path& path,
                                      const std::vector<std::string>& source_tables) {
  MappingFile file;
  STATOR_ASSIGN(file.text, ReadTextFile(path));
  STATOR_ASSIGN(const Field root, Field::ParseOwnFormat(file.text, path.string(), "the mapping",
                                                        "`stator copy --help` shows an example"));
  STATOR_TRY(root.Allow({"from", "table", "entities"}));
  const Field table = root.Need("table", "{name: Orders, key: [PK, SK]}");
  STATOR_ASSIGN(file.table, ReadTargetTable(table, path.parent_path()));
  file.table_place = table.place().ToString();

  STATOR_ASSIGN(const std::vector<Field> entities,
                root.Need("entities", "{order: {set: {PK: \"ORDER#{id}\"}}}").Entries());
  for (const Field& field : entities) {
    STATOR_ASSIGN(Entity entity, ReadEntity(field, root["from"], source_tables));
    for (const Entity& earlier : file.mapping.entities) {
      if (earlier.source_table != entity.source_table || !earlier.match.empty()) continue;
      return field.Refusal("no item gets this far, since `" + earlier.name + "` takes all of " +
                           earlier.source_table + ". Give that a `match`, or put it last");
    }
    file.mapping.entities.push_back(std::move(entity));
  }
  return file;
}

}  // namespace stator::app::copy
