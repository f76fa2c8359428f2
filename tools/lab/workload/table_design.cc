#include "tools/lab/workload/table_design.h"

#include <algorithm>
#include <optional>
#include <set>

#include "core/try.h"
#include "tools/formats/schemas/schemas.h"
#include "tools/formats/text_file.h"

namespace stator::app::lab {
namespace {

KeyDesign KeyFrom(const std::string& name, const std::vector<KeySchemaElement>& schema,
                  const Projection& projection,
                  const std::optional<ProvisionedThroughput>& provisioned) {
  KeyDesign key{.name = name, .projection = projection};
  for (const KeySchemaElement& element : schema) {
    (element.key_type == KeyType::kHash ? key.partition_key : key.sort_key)
        .push_back(element.attribute_name);
  }
  if (provisioned) {
    key.provisioning = {.on_demand = false,
                        .units = {static_cast<double>(provisioned->read_capacity_units),
                                  static_cast<double>(provisioned->write_capacity_units)}};
  }
  return key;
}

std::vector<KeySchemaElement> KeySchemaOf(const KeyDesign& key) {
  std::vector<KeySchemaElement> schema;
  schema.reserve(key.partition_key.size() + key.sort_key.size());
  for (const std::string& name : key.partition_key) schema.push_back({name, KeyType::kHash});
  for (const std::string& name : key.sort_key) schema.push_back({name, KeyType::kRange});
  return schema;
}

using formats::Field;
using formats::Node;

constexpr int64_t kMostCapacityUnits = 10'000'000;

Result<TableDesign> ReadModelTable(const Field& section, const std::filesystem::path& folder) {
  STATOR_ASSIGN(const std::string file, section["model"].Line());
  const Result<std::string> text = ReadTextFile(folder / file);
  const Result<Schemas> found = text.ok() ? ReadModel(*text, folder / file) : text.status();
  if (!found.ok()) return section["model"].Refusal(found.error().message);
  Field::Words names;
  for (const TableSchema& table : found->tables) names.push_back(table.request.table_name);
  if (names.size() == 1 && !section.Has("name")) return TableDesign::From(found->tables[0].request);
  STATOR_ASSIGN(const size_t chosen, section.Need("name", names[0]).Choice(names));
  return TableDesign::From(found->tables[chosen].request);
}

// Reads `key`, which a table from a model file has already.
Status ReadKeyAttributes(const Field& owner, KeyDesign& key) {
  if (!key.partition_key.empty() && !owner.Has("key")) return {};
  const std::vector<Field> names = owner.Need("key", "[customerId, createdAt]").OneOrMore();
  if (names.size() > 2)
    return owner["key"].Refusal("`key` is a partition key and at most one sort key");
  key.partition_key.resize(1);
  key.sort_key.resize(names.size() - 1);
  for (size_t at = 0; at < names.size(); ++at) {
    STATOR_ASSIGN((at == 0 ? key.partition_key : key.sort_key)[0], names[at].Line());
  }
  return {};
}

Result<Projection> ReadProjectionField(const Field& field) {
  if (!field.is(Node::Kind::kList)) {
    STATOR_ASSIGN(const size_t chosen, field.Choice({"all", "keys"}));
    return Projection{chosen == 0 ? ProjectionType::kAll : ProjectionType::kKeysOnly};
  }
  std::vector<std::string> names;
  for (const Field& name : field.OneOrMore()) {
    STATOR_ASSIGN(names.emplace_back(), name.Line());
  }
  return Projection{ProjectionType::kInclude, names};
}

Status ReadUnitPair(const Field& pair, bool needs_both, PerLane<double>& units) {
  STATOR_TRY(pair.Allow({"read", "write"}));
  for (const auto& [lane, name] : {std::pair(kReads, "read"), std::pair(kWrites, "write")}) {
    const Field field = needs_both ? pair.Need(name, "100") : pair[name];
    STATOR_ASSIGN(units[lane], field.Count(1, kMostCapacityUnits, 0));
  }
  return {};
}

Status ReadProvisioning(const Field& owner, Provisioning& provisioning) {
  if (const Field capacity = owner["capacity"]; capacity.is(Node::Kind::kMap)) {
    provisioning = {.on_demand = false};
    STATOR_TRY(ReadUnitPair(capacity, /*needs_both=*/true, provisioning.units));
  } else if (capacity.exists()) {
    if ((*capacity.node())->text != "on-demand") {
      return capacity.Refusal("write `capacity: on-demand` or `capacity: {read: 100, write: 100}`");
    }
    provisioning = {};
  }
  if (const Field maximum = owner["maximum"]; maximum.exists()) {
    if (!provisioning.on_demand) {
      return maximum.Refusal("`maximum` is for on-demand tables. Remove it, or `capacity`");
    }
    STATOR_TRY(ReadUnitPair(maximum, /*needs_both=*/false, provisioning.units));
  }
  if (!owner.Has("warm")) return {};
  return ReadUnitPair(owner["warm"], /*needs_both=*/false, provisioning.warm_units);
}

// Adds the index to `keys`, or changes the one that a model file gave. `first` skips the table.
Result<KeyDesign*> ReadIndexEntry(const Field& entry, std::vector<KeyDesign>& keys,
                                  ptrdiff_t first) {
  const auto known = std::find_if(keys.begin() + first, keys.end(),
                                  [&](const KeyDesign& key) { return key.name == entry.name(); });
  KeyDesign& index = known != keys.end() ? *known : keys.emplace_back(KeyDesign{entry.name()});
  STATOR_TRY(ReadKeyAttributes(entry, index));
  if (entry.Has("projection")) {
    STATOR_ASSIGN(index.projection, ReadProjectionField(entry["projection"]));
  }
  return &index;
}

Status ReadGlobalIndexes(const Field& section, TableDesign& table) {
  STATOR_ASSIGN(const std::vector<Field> entries, section.Entries());
  for (const Field& entry : entries) {
    STATOR_TRY(entry.Allow({"key", "projection", "capacity", "maximum", "warm"}));
    STATOR_ASSIGN(KeyDesign* const index, ReadIndexEntry(entry, table.resources, 1));
    const Provisioning& of_table = table.primary().provisioning;
    Provisioning& provisioning = index->provisioning;
    if (provisioning.on_demand && !of_table.on_demand) provisioning = {false, of_table.units};
    STATOR_TRY(ReadProvisioning(entry, provisioning));
    if (provisioning.on_demand != of_table.on_demand) {
      return entry.Refusal(
          "an index is on demand exactly when its table is. Change one `capacity`");
    }
  }
  return {};
}

Status ReadLocalIndexes(const Field& section, TableDesign& table) {
  STATOR_ASSIGN(const std::vector<Field> entries, section.Entries());
  for (const Field& entry : entries) {
    STATOR_TRY(entry.Allow({"key", "projection"}));
    STATOR_TRY(ReadIndexEntry(entry, table.local_indexes, 0).status());
  }
  return {};
}

Status ReadKeyTypes(const Field& section, TableDesign& table) {
  Field::Words in_keys;
  for (const auto& each : table.ToRequest().attribute_definitions) {
    in_keys.push_back(each.attribute_name);
  }
  STATOR_TRY(section.Allow(in_keys));
  for (const std::string& name : in_keys) {
    if (!section.Has(name)) continue;
    STATOR_ASSIGN(const size_t type, section[name].Choice({"S", "N", "B"}));
    table.types[name] = static_cast<ScalarAttributeType>(type);
  }
  return {};
}

}  // namespace

TableDesign TableDesign::From(const CreateTableRequest& request) {
  TableDesign table;
  table.resources.push_back(
      KeyFrom(request.table_name, request.key_schema, {}, request.provisioned_throughput));
  for (const GlobalSecondaryIndex& index : request.global_secondary_indexes) {
    table.resources.push_back(KeyFrom(index.index_name, index.key_schema, index.projection,
                                      index.provisioned_throughput));
  }
  for (const LocalSecondaryIndex& index : request.local_secondary_indexes) {
    table.local_indexes.push_back(
        KeyFrom(index.index_name, index.key_schema, index.projection, {}));
  }
  for (const AttributeDefinition& attribute : request.attribute_definitions) {
    table.types[attribute.attribute_name] = attribute.attribute_type;
  }
  return table;
}

CreateTableRequest TableDesign::ToRequest() const {
  CreateTableRequest request{.table_name = primary().name,
                             .key_schema = KeySchemaOf(primary()),
                             .billing_mode = BillingMode::kPayPerRequest};
  for (size_t at = 1; at < resources.size(); ++at) {
    request.global_secondary_indexes.push_back(
        {resources[at].name, KeySchemaOf(resources[at]), resources[at].projection});
  }
  for (const KeyDesign& index : local_indexes) {
    request.local_secondary_indexes.push_back({index.name, KeySchemaOf(index), index.projection});
  }
  std::set<std::string> names;
  for (const auto* keys : {&resources, &local_indexes}) {
    for (const KeyDesign& key : *keys) {
      for (const std::string& name : AttributesOf(key)) names.insert(name);
    }
  }
  for (const std::string& name : names) {
    request.attribute_definitions.push_back(
        {name, types.contains(name) ? types.at(name) : ScalarAttributeType::kS});
  }
  return request;
}

std::vector<std::string> AttributesOf(const KeyDesign& key) {
  std::vector<std::string> names = key.partition_key;
  names.insert(names.end(), key.sort_key.begin(), key.sort_key.end());
  return names;
}

Result<TableDesign> TableDesign::Read(const Field& section, const std::filesystem::path& folder) {
  STATOR_TRY(section.Allow({"name", "model", "key", "types", "capacity", "maximum", "warm",
                            "global_indexes", "local_indexes"}));
  TableDesign table{.resources = {{.name = "Main"}}};
  if (section.Has("model")) {
    STATOR_ASSIGN(table, ReadModelTable(section, folder));
  }
  KeyDesign& primary = table.resources[0];
  STATOR_ASSIGN(primary.name, section["name"].Line(primary.name));
  STATOR_TRY(ReadKeyAttributes(section, primary));
  STATOR_TRY(ReadProvisioning(section, primary.provisioning));
  for (size_t at = 1; at < table.resources.size() && section.Has("capacity"); ++at) {
    table.resources[at].provisioning = primary.provisioning.on_demand
                                           ? Provisioning{}
                                           : Provisioning{false, primary.provisioning.units};
  }
  if (section.Has("global_indexes"))
    STATOR_TRY(ReadGlobalIndexes(section["global_indexes"], table));
  if (section.Has("local_indexes")) STATOR_TRY(ReadLocalIndexes(section["local_indexes"], table));
  if (section.Has("types")) STATOR_TRY(ReadKeyTypes(section["types"], table));
  return table;
}

}  // namespace stator::app::lab
