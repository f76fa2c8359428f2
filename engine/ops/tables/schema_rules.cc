#include "engine/ops/tables/schema_rules.h"

#include <absl/algorithm/container.h>
#include <absl/strings/str_join.h>

#include <optional>
#include <set>
#include <string>

#include "core/try.h"
#include "engine/errors/table_errors.h"

namespace stator {

namespace {

// As DynamoDB's messages show one.
void PrintKeySchemaElement(std::string* text, const KeySchemaElement& element) {
  *text += "KeySchemaElement(attributeName=" + element.attribute_name + ", keyType=";
  *text += element.key_type == KeyType::kHash ? "HASH)" : "RANGE)";
}

void CheckProjectionBounds(Constraints& constraints, const std::string& index_path,
                           const Projection& projection) {
  if (!projection.non_key_attributes) return;
  const std::vector<std::string>& names = *projection.non_key_attributes;
  const std::string path = index_path + ".projection.nonKeyAttributes";
  constraints.Count(path, names.size(), 1, kMaxProjectedPerIndex,
                    [&] { return absl::StrJoin(names, ", "); });
  for (size_t i = 0; i < names.size(); ++i) {
    constraints.Length({path, i, ""}, names[i], 1, kMaxSchemaNameLength);
  }
}

}  // namespace

void CheckBounds(Constraints& constraints, const std::string& path,
                 const AttributeDefinition& definition) {
  constraints.Length(path + ".attributeName", definition.attribute_name, 1, kMaxSchemaNameLength);
}

void CheckBounds(Constraints& constraints, const std::string& path,
                 const LocalSecondaryIndex& index) {
  constraints.Name(path + ".indexName", index.index_name);
  CheckKeySchemaBounds(constraints, path + ".keySchema", index.key_schema, 2);
  CheckProjectionBounds(constraints, path, index.projection);
}

void CheckBounds(Constraints& constraints, const std::string& path,
                 const GlobalSecondaryIndex& index) {
  constraints.Name(path + ".indexName", index.index_name);
  CheckKeySchemaBounds(constraints, path + ".keySchema", index.key_schema,
                       2 * kMaxAttributesPerIndexKey);
  CheckProjectionBounds(constraints, path, index.projection);
  CheckBounds(constraints, path + ".provisionedThroughput", index.provisioned_throughput);
}

void CheckBounds(Constraints& constraints, const std::string& path, const VectorIndex& index) {
  constexpr size_t kMaxAttributeNameLength = 65'535;
  constraints.Name(path + ".indexName", index.index_name);
  constraints.Length(path + ".vectorAttribute.attributeName", index.vector_attribute.attribute_name,
                     1, kMaxSchemaNameLength);
  constraints.Range(path + ".dimensions", index.dimensions, 1);
  const std::string schema_path = path + ".searchSchema";
  for (size_t i = 0; i < index.search_schema.size(); ++i) {
    constraints.Length({schema_path, i, "attributeName"}, index.search_schema[i].attribute_name, 0,
                       kMaxAttributeNameLength);
  }
  CheckProjectionBounds(constraints, path, index.projection);
}

void CheckBounds(Constraints& constraints, const std::string& path,
                 const ProvisionedThroughput& throughput) {
  constraints.Range(path + ".writeCapacityUnits", throughput.write_capacity_units, 1);
  constraints.Range(path + ".readCapacityUnits", throughput.read_capacity_units, 1);
}

void CheckKeySchemaBounds(Constraints& constraints, const std::string& path,
                          const std::vector<KeySchemaElement>& key_schema, size_t max_attributes) {
  constraints.Count(path, key_schema.size(), 1, max_attributes,
                    [&] { return absl::StrJoin(key_schema, ", ", PrintKeySchemaElement); });
  for (size_t i = 0; i < key_schema.size(); ++i) {
    constraints.Length({path, i, "attributeName"}, key_schema[i].attribute_name, 1,
                       kMaxSchemaNameLength);
  }
}

namespace {

using SchemaNames = std::vector<std::string>;

template <typename Element>
SchemaNames AttributeNamesIn(const std::vector<Element>& elements) {
  SchemaNames names;
  names.reserve(elements.size());
  for (const Element& element : elements) names.push_back(element.attribute_name);
  return names;
}

std::optional<std::string> FirstRepeatedName(const SchemaNames& names) {
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (!seen.insert(name).second) return name;
  }
  return std::nullopt;
}

template <typename Schema>
std::set<std::string> AttributesInKeys(const Schema& table) {
  std::set<std::string> used;
  const auto add = [&](const std::vector<KeySchemaElement>& key_schema) {
    for (const KeySchemaElement& element : key_schema) used.insert(element.attribute_name);
  };
  add(table.key_schema);
  for (const auto& index : table.local_secondary_indexes) add(index.key_schema);
  for (const auto& index : table.global_secondary_indexes) add(index.key_schema);
  for (const auto& index : table.vector_indexes) {
    for (const auto& element : index.search_schema) used.insert(element.attribute_name);
  }
  return used;
}

template <typename Schema>
void KeepUsedDefinitions(Schema& table) {
  const std::set<std::string> used = AttributesInKeys(table);
  std::erase_if(table.attribute_definitions, [&](const AttributeDefinition& definition) {
    return !used.contains(definition.attribute_name);
  });
  absl::c_sort(table.attribute_definitions, [](const auto& left, const auto& right) {
    return left.attribute_name < right.attribute_name;
  });
}

// A key schema is 1 to `max_each` HASH attributes, and then up to `max_each` RANGE attributes.
Status CheckKeyTypes(const std::vector<KeySchemaElement>& key_schema, size_t max_each) {
  const auto is_hash = [](const KeySchemaElement& key) { return key.key_type == KeyType::kHash; };
  if (!is_hash(key_schema.front())) return errors::kFirstKeyNotHash();
  if (!std::is_partitioned(key_schema.begin(), key_schema.end(), is_hash)) {
    return errors::kHashKeyAfterRangeKey();
  }
  const auto hashes = static_cast<size_t>(absl::c_count_if(key_schema, is_hash));
  if (hashes > max_each) {
    return max_each == 1 ? errors::kSecondKeyNotRange() : errors::kTooManyKeyAttributes("HASH");
  }
  if (key_schema.size() - hashes > max_each) return errors::kTooManyKeyAttributes("RANGE");
  return {};
}

Status CheckKeySchema(const std::vector<KeySchemaElement>& key_schema,
                      const AttributeDefinitions& definitions, size_t max_each) {
  const SchemaNames keys = AttributeNamesIn(key_schema);
  const SchemaNames defined = AttributeNamesIn(definitions);
  for (const std::string& key : keys) {
    if (!absl::c_linear_search(defined, key)) {
      return errors::kUndefinedKeyAttributes(absl::StrJoin(keys, ", "),
                                             absl::StrJoin(defined, ", "));
    }
  }
  if (FirstRepeatedName(keys)) {
    return keys.size() == 2 ? errors::kHashAndRangeAlike() : errors::kRepeatedKeyAttribute();
  }
  return CheckKeyTypes(key_schema, max_each);
}

}  // namespace

Status CheckIndexProjection(const Projection& projection) {
  const ProjectionType type = projection.projection_type;
  if (!projection.non_key_attributes) {
    return type == ProjectionType::kInclude ? errors::kMissingNonKeyAttributes() : Status();
  }
  if (type != ProjectionType::kInclude) {
    return errors::kNeedlessNonKeyAttributes(type == ProjectionType::kAll ? "ALL" : "KEYS_ONLY");
  }
  if (const auto name = FirstRepeatedName(*projection.non_key_attributes)) {
    return errors::kRepeatedNonKeyAttribute(*name);
  }
  return {};
}

Status CheckDefinitionsAreDistinct(const AttributeDefinitions& definitions) {
  const auto name = FirstRepeatedName(AttributeNamesIn(definitions));
  return name ? errors::kDuplicateDefinition(*name) : Status();
}

Status CheckTableKey(const std::vector<KeySchemaElement>& key_schema,
                     const AttributeDefinitions& definitions) {
  if (key_schema.size() > definitions.size()) return errors::kTooFewDefinitions();
  return CheckKeySchema(key_schema, definitions, 1);
}

Status CheckLocalIndex(const LocalSecondaryIndex& index,
                       const std::vector<KeySchemaElement>& table_key,
                       const AttributeDefinitions& definitions) {
  if (table_key.size() != 2) return errors::kLocalIndexNeedsTableSortKey();
  STATOR_TRY(CheckKeySchema(index.key_schema, definitions, 1));
  if (index.key_schema.size() != 2) return errors::kLocalIndexNeedsSortKey(index.index_name);
  const std::string& index_hash = index.key_schema.front().attribute_name;
  const std::string& table_hash = table_key.front().attribute_name;
  if (index_hash != table_hash) {
    return errors::kLocalIndexPartitionKey(index.index_name, index_hash, table_hash);
  }
  return CheckIndexProjection(index.projection);
}

Status CheckGlobalIndex(const GlobalSecondaryIndex& index,
                        const AttributeDefinitions& definitions) {
  STATOR_TRY(CheckKeySchema(index.key_schema, definitions, kMaxAttributesPerIndexKey));
  return CheckIndexProjection(index.projection);
}

Status CheckIndexesTogether(const TableDescription& table) {
  SchemaNames names;
  size_t projected = 0;
  const auto add = [&](const auto& index) {
    names.push_back(index.index_name);
    if (index.projection.non_key_attributes) {
      projected += index.projection.non_key_attributes->size();
    }
  };
  for (const auto& index : table.local_secondary_indexes) add(index);
  for (const auto& index : table.global_secondary_indexes) add(index);
  for (const auto& index : table.vector_indexes) add(index);

  if (const auto name = FirstRepeatedName(names)) return errors::kDuplicateIndexName(*name);
  if (table.local_secondary_indexes.size() > kMaxLocalIndexes) {
    return errors::kTooManyLocalIndexes(kMaxLocalIndexes);
  }
  if (table.global_secondary_indexes.size() > kMaxGlobalIndexes) {
    return errors::kTooManyGlobalIndexes(kMaxGlobalIndexes);
  }
  if (projected > kMaxProjectedPerTable) {
    return errors::kTooManyProjectedAttributes(kMaxProjectedPerTable, projected);
  }
  return {};
}

Status CheckDefinitionsAreUsed(const TableDescription& table) {
  const std::set<std::string> used = AttributesInKeys(table);
  if (used.size() == table.attribute_definitions.size()) return {};
  if (table.local_secondary_indexes.empty() && table.global_secondary_indexes.empty()) {
    return errors::kTooManyDefinitions();
  }
  return errors::kUnusedDefinitions(
      absl::StrJoin(AttributeNamesIn(table.attribute_definitions), ", "),
      absl::StrJoin(used, ", "));
}

void TidyDefinitions(TableDescription& table) { KeepUsedDefinitions(table); }
void TidyDefinitions(CreateTableRequest& request) { KeepUsedDefinitions(request); }

}  // namespace stator
