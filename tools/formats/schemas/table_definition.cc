#include "tools/formats/schemas/table_definition.h"

#include <absl/strings/str_join.h>

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "core/try.h"
#include "engine/wire/shapes/table_shapes.h"
#include "stator/table_requests.h"

namespace stator::app::formats {
namespace {

// One of an enum's names in DynamoDB's API.
template <typename Enum>
Result<Enum> ReadChoice(const Field& field) {
  STATOR_ASSIGN(const std::string text, field.Text());
  std::string names;
  for (const wire::Spelling<Enum>& spelling : wire::kSpellings<Enum>) {
    if (spelling.name == text) return spelling.value;
    names += (names.empty() ? "" : ", ") + std::string(spelling.name);
  }
  return field.Fault("is \"" + text + "\", but must be one of " + names);
}

Result<std::vector<Field>> RequiredElements(const Field& list) {
  if (!list.exists()) return list.Fault("is missing");
  return list.Elements();
}

// A model gives an attribute's type at each use in a key. CreateTable wants it once.
Result<std::string> DefineAttribute(const Field& definition, CreateTableRequest& table) {
  STATOR_ASSIGN(std::string name, definition["AttributeName"].Text());
  STATOR_ASSIGN(const auto type, ReadChoice<ScalarAttributeType>(definition["AttributeType"]));
  for (const AttributeDefinition& defined : table.attribute_definitions) {
    if (defined.attribute_name != name) continue;
    if (defined.attribute_type == type) return name;
    return Fault(definition.place(), name + " has another type in an earlier key");
  }
  table.attribute_definitions.push_back({name, type});
  return name;
}

// Reads the key of a table or an index.
using KeyReader = Result<std::vector<KeySchemaElement>> (*)(const Field& owner,
                                                            CreateTableRequest&);

Result<std::vector<KeySchemaElement>> ReadModelKey(const Field& owner, CreateTableRequest& table) {
  const Field keys = owner["KeyAttributes"];
  if (!keys["PartitionKey"].exists())
    return (keys.exists() ? keys["PartitionKey"] : keys).Fault("is missing");
  std::vector<KeySchemaElement> schema;
  for (const auto& [member, role] :
       {std::pair("PartitionKey", KeyType::kHash), std::pair("SortKey", KeyType::kRange)}) {
    if (!keys[member].exists()) continue;
    STATOR_ASSIGN(const std::string name, DefineAttribute(keys[member], table));
    schema.push_back({name, role});
  }
  return schema;
}

Result<std::vector<KeySchemaElement>> ReadKeySchema(const Field& owner,
                                                    CreateTableRequest& /*table*/) {
  STATOR_ASSIGN(const std::vector<Field> elements, RequiredElements(owner["KeySchema"]));
  std::vector<KeySchemaElement> schema;
  for (const Field& element : elements) {
    KeySchemaElement& key = schema.emplace_back();
    STATOR_ASSIGN(key.attribute_name, element["AttributeName"].Text());
    STATOR_ASSIGN(key.key_type, ReadChoice<KeyType>(element["KeyType"]));
  }
  return schema;
}

Result<Projection> ReadIndexProjection(const Field& field) {
  Projection projection;
  STATOR_ASSIGN(projection.projection_type, ReadChoice<ProjectionType>(field["ProjectionType"]));
  STATOR_ASSIGN(const std::vector<Field> names, field["NonKeyAttributes"].Elements());
  if (!names.empty()) projection.non_key_attributes.emplace();
  for (const Field& name : names) {
    STATOR_ASSIGN(projection.non_key_attributes->emplace_back(), name.Text());
  }
  return projection;
}

template <typename Index>
Status ReadIndexList(const Field& list, KeyReader read_key, CreateTableRequest& table,
                     std::vector<Index>& indexes) {
  STATOR_ASSIGN(const std::vector<Field> elements, list.Elements());
  for (const Field& element : elements) {
    Index& index = indexes.emplace_back();
    STATOR_ASSIGN(index.index_name, element["IndexName"].Text());
    STATOR_ASSIGN(index.key_schema, read_key(element, table));
    STATOR_ASSIGN(index.projection, ReadIndexProjection(element["Projection"]));
  }
  return {};
}

Status ReadKeysAndIndexes(const Field& properties, KeyReader read_key, CreateTableRequest& table) {
  STATOR_ASSIGN(table.key_schema, read_key(properties, table));
  STATOR_TRY(ReadIndexList(properties["GlobalSecondaryIndexes"], read_key, table,
                           table.global_secondary_indexes));
  return ReadIndexList(properties["LocalSecondaryIndexes"], read_key, table,
                       table.local_secondary_indexes);
}

Status ReadKeysAndDefinitions(const Field& properties, CreateTableRequest& table) {
  STATOR_TRY(ReadKeysAndIndexes(properties, ReadKeySchema, table));
  STATOR_ASSIGN(const auto definitions, RequiredElements(properties["AttributeDefinitions"]));
  for (const Field& definition : definitions)
    STATOR_TRY(DefineAttribute(definition, table).status());
  return {};
}

// SAM's SimpleTable has at most a PrimaryKey.
Status ReadSimpleKey(const Field& properties, CreateTableRequest& table) {
  AttributeDefinition attribute{"id", ScalarAttributeType::kS};
  if (const Field key = properties["PrimaryKey"]; key.exists()) {
    STATOR_ASSIGN(attribute.attribute_name, key["Name"].Text());
    STATOR_ASSIGN(const std::string type, key["Type"].Text());
    if (type == "Number") {
      attribute.attribute_type = ScalarAttributeType::kN;
    } else if (type == "Binary") {
      attribute.attribute_type = ScalarAttributeType::kB;
    } else if (type != "String") {
      return key["Type"].Fault("is \"" + type + "\", but must be one of Binary, Number, String");
    }
  }
  table.key_schema = {{attribute.attribute_name, KeyType::kHash}};
  table.attribute_definitions = {attribute};
  return {};
}

// -1 means that there is no limit.
Result<std::optional<int64_t>> OptionalUnits(const Field& field) {
  if (!field.exists()) return std::optional<int64_t>();
  STATOR_ASSIGN(const int64_t units, field.Integer());
  return units == -1 ? std::nullopt : std::optional(units);
}

// A global table scales by itself, and starts from its least.
Field ScaledUnits(const Field& settings, const std::string& kind) {
  return settings[kind + "CapacityUnits"].Or(
      settings[kind + "CapacityAutoScalingSettings"]["MinCapacity"]);
}

// `target` is a table or an index. A global table has its read settings in the `replica`.
template <typename Target>
Status ReadThroughputs(const Field& owner, const Field& replica, Dialect dialect, Target& target) {
  const Field fixed = owner["ProvisionedThroughput"];
  const Field scaled = owner["WriteProvisionedThroughputSettings"];
  if (fixed.exists() || scaled.exists()) {
    const Field writes = fixed["WriteCapacityUnits"].Or(ScaledUnits(scaled, "Write"));
    Field reads = fixed["ReadCapacityUnits"];
    if (scaled.exists()) {
      reads = ScaledUnits(replica["ReadProvisionedThroughputSettings"], "Read").Or(writes);
    }
    ProvisionedThroughput units;
    STATOR_ASSIGN(units.read_capacity_units, reads.Integer());
    STATOR_ASSIGN(units.write_capacity_units, writes.Integer());
    // Zeros are how an on-demand table is described.
    if (units.read_capacity_units != 0 || units.write_capacity_units != 0) {
      target.provisioned_throughput = units;
    }
  }

  const Field limits = owner["OnDemandThroughput"];
  const Field read_limits = limits.Or(replica["ReadOnDemandThroughputSettings"]);
  const Field write_limits = limits.Or(owner["WriteOnDemandThroughputSettings"]);
  STATOR_ASSIGN(const auto most_reads, OptionalUnits(read_limits["MaxReadRequestUnits"]));
  STATOR_ASSIGN(const auto most_writes, OptionalUnits(write_limits["MaxWriteRequestUnits"]));
  if (most_reads || most_writes) target.on_demand_throughput = {most_reads, most_writes};

  // In a description, it is what the table has grown to, and not what was asked for.
  if (dialect == Dialect::kDescription) return {};
  const Field warm = owner["WarmThroughput"];
  STATOR_ASSIGN(const auto warm_reads, OptionalUnits(warm["ReadUnitsPerSecond"]));
  STATOR_ASSIGN(const auto warm_writes, OptionalUnits(warm["WriteUnitsPerSecond"]));
  if (warm_reads || warm_writes) target.warm_throughput = {warm_reads, warm_writes};
  return {};
}

// Gives the replica itself if it says nothing of the index, which then reads as the table does.
Result<Field> IndexInReplica(const Field& replica, const std::string& name) {
  STATOR_ASSIGN(const std::vector<Field> indexes, replica["GlobalSecondaryIndexes"].Elements());
  for (const Field& index : indexes) {
    STATOR_ASSIGN(const std::string index_name, index["IndexName"].Text());
    if (index_name == name) return index;
  }
  return replica;
}

Status FillCapacity(const TableDefinition& definition, CreateTableRequest& table) {
  const Field& properties = definition.properties;
  STATOR_TRY(ReadThroughputs(properties, definition.further, definition.dialect, table));
  STATOR_ASSIGN(const std::vector<Field> fields, properties["GlobalSecondaryIndexes"].Elements());
  for (size_t at = 0; at < table.global_secondary_indexes.size(); ++at) {
    GlobalSecondaryIndex& index = table.global_secondary_indexes[at];
    STATOR_ASSIGN(const Field replica, IndexInReplica(definition.further, index.index_name));
    STATOR_TRY(ReadThroughputs(fields[at], replica, definition.dialect, index));
  }

  const Field mode = properties["BillingMode"].Or(properties["BillingModeSummary"]["BillingMode"]);
  const bool may_be_unsaid =
      definition.dialect == Dialect::kSimpleTable || definition.dialect == Dialect::kDescription;
  if (mode.exists()) {
    STATOR_ASSIGN(table.billing_mode, ReadChoice<BillingMode>(mode));
  } else if (may_be_unsaid && !table.provisioned_throughput) {
    table.billing_mode = BillingMode::kPayPerRequest;
  }
  return {};
}

// Sets the billing mode, and the throughputs of the table and of the global indexes that it already
// has. After a failure, the table is on demand.
Status ReadCapacity(const TableDefinition& definition, CreateTableRequest& table) {
  CreateTableRequest filled = table;
  table.billing_mode = BillingMode::kPayPerRequest;
  STATOR_TRY(FillCapacity(definition, filled));
  table = std::move(filled);
  return {};
}

// Of a table or an index. Any other is named in a note, which also shows up a misspelling.
constexpr std::string_view kPropertiesRead =
    " AttributeDefinitions BillingMode DeletionProtectionEnabled GlobalSecondaryIndexes IndexName"
    " KeySchema LocalSecondaryIndexes OnDemandThroughput PrimaryKey Projection Region Replicas"
    " ProvisionedThroughput ReadOnDemandThroughputSettings ReadProvisionedThroughputSettings"
    " SSESpecification StreamSpecification TableClass TableName Tags TimeToLiveSpecification"
    " WarmThroughput WriteOnDemandThroughputSettings WriteProvisionedThroughputSettings ";

class SettingsReader {
 public:
  SettingsReader(const TableDefinition& definition, Reading& reading, TableSchema& schema)
      : definition_(definition), reading_(reading), schema_(schema), table_(schema.request) {}

  Status ReadAll() {
    STATOR_TRY(ReadStream());
    STATOR_TRY(ReadTimeToLive());
    STATOR_TRY(DoWithout(ReadCapacity(definition_, table_), "is made on demand"));
    STATOR_TRY(DoWithout(ReadClass(), "is made without its class"));
    STATOR_TRY(DoWithout(ReadProtection(), "is made without deletion protection"));
    STATOR_TRY(DoWithout(ReadEncryption(), "is made with the default encryption key"));
    STATOR_TRY(DoWithout(ReadTags(), "is made without tags"));
    if (definition_.dialect == Dialect::kDescription) return {};

    STATOR_TRY(NoteUnread(definition_.properties));
    if (definition_.further.is(Node::Kind::kMap)) STATOR_TRY(NoteUnread(definition_.further));
    STATOR_ASSIGN(const auto indexes, definition_.properties["GlobalSecondaryIndexes"].Elements());
    for (const Field& index : indexes) STATOR_TRY(NoteUnread(index));
    return {};
  }

 private:
  Field Setting(std::string_view name) const {
    return definition_.properties[name].Or(definition_.further[name]);
  }

  Status DoWithout(const Status& status, const std::string& consequence) {
    return reading_.DoWithout(status, table_.table_name + " " + consequence);
  }

  // In a template, to name a view type is to turn the stream on.
  Status ReadStream() {
    const Field stream = definition_.properties["StreamSpecification"];
    STATOR_ASSIGN(const bool is_on, stream["StreamEnabled"].Bool(stream.exists()));
    if (!is_on) return {};
    STATOR_ASSIGN(const auto view, ReadChoice<StreamViewType>(stream["StreamViewType"]));
    table_.stream_specification = {true, view};
    return {};
  }

  Status ReadTimeToLive() {
    const Field expiry = definition_.properties["TimeToLiveSpecification"];
    STATOR_ASSIGN(const bool is_on, expiry["Enabled"].Bool(expiry.exists()));
    if (!is_on) return {};
    STATOR_ASSIGN(schema_.ttl_attribute, expiry["AttributeName"].Text());
    return {};
  }

  Status ReadClass() {
    const Field name = Setting("TableClass").Or(Setting("TableClassSummary")["TableClass"]);
    if (!name.exists()) return {};
    STATOR_ASSIGN(table_.table_class, ReadChoice<TableClass>(name));
    return {};
  }

  Status ReadProtection() {
    STATOR_ASSIGN(table_.deletion_protection_enabled,
                  Setting("DeletionProtectionEnabled").Bool(false));
    return {};
  }

  Status ReadEncryption() {
    const Field described = Setting("SSEDescription")["KMSMasterKeyArn"];
    const Field wanted = Setting("SSESpecification");
    STATOR_ASSIGN(const bool is_on,
                  wanted["SSEEnabled"].Or(wanted["Enabled"]).Bool(described.exists()));
    if (!is_on) return {};
    table_.sse_specification = {.enabled = true, .sse_type = SseType::kKms};
    const Field key = wanted["KMSMasterKeyId"]
                          .Or(definition_.further["SSESpecification"]["KMSMasterKeyId"])
                          .Or(described);
    if (!key.exists()) return {};
    STATOR_ASSIGN(table_.sse_specification->kms_master_key_id, key.Text());
    return {};
  }

  // SAM has them as a map, and all the others as a list.
  Status ReadTags() {
    const Field tags = Setting("Tags");
    if (tags.is(Node::Kind::kMap)) {
      STATOR_ASSIGN(const std::vector<std::string> keys, tags.Names());
      for (const std::string& key : keys) STATOR_TRY(AddTag(key, tags[key]));
      return {};
    }
    STATOR_ASSIGN(const std::vector<Field> elements, tags.Elements());
    for (const Field& tag : elements) STATOR_TRY(AddTag(tag["Key"].Text(), tag["Value"]));
    return {};
  }

  Status AddTag(const Result<std::string>& key, const Field& value) {
    if (!key.ok()) return DoWithout(key.status(), "is made without that tag");
    const Result<std::string> text = value.Text("");
    if (text.ok()) table_.tags.push_back({*key, *text});
    return DoWithout(text.status(), "is made without the tag " + *key);
  }

  Status NoteUnread(const Field& owner) {
    STATOR_ASSIGN(std::vector<std::string> names, owner.Names());
    std::erase_if(names, [](const std::string& name) {
      return kPropertiesRead.find(' ' + name + ' ') != std::string_view::npos;
    });
    if (names.empty()) return {};
    reading_.Note(owner[names.front()].place(),
                  table_.table_name + " is made without " + absl::StrJoin(names, ", "));
    return {};
  }

  const TableDefinition& definition_;
  Reading& reading_;
  TableSchema& schema_;
  CreateTableRequest& table_;
};

}  // namespace

Result<TableSchema> ReadTable(const TableDefinition& definition, Reading& reading) {
  TableSchema schema{definition.place.ToString(), {.table_name = definition.name}};
  const bool is_simple = definition.dialect == Dialect::kSimpleTable;
  STATOR_TRY(is_simple ? ReadSimpleKey(definition.properties, schema.request)
                       : ReadKeysAndDefinitions(definition.properties, schema.request));
  STATOR_TRY(SettingsReader(definition, reading, schema).ReadAll());
  return schema;
}

// Older models say nothing of billing, and become on-demand tables. Newer ones give one throughput,
// which serves the table and each of its GSIs.
Result<TableSchema> ReadWorkbenchTable(const Field& table) {
  TableSchema schema{table.place().ToString(), {.billing_mode = BillingMode::kPayPerRequest}};
  CreateTableRequest& request = schema.request;
  STATOR_ASSIGN(request.table_name, table["TableName"].Text());
  STATOR_TRY(ReadKeysAndIndexes(table, ReadModelKey, request));
  if (table["BillingMode"].exists()) {
    STATOR_ASSIGN(request.billing_mode, ReadChoice<BillingMode>(table["BillingMode"]));
  }
  if (request.billing_mode == BillingMode::kPayPerRequest) return schema;

  const Field units = table["ProvisionedCapacitySettings"]["ProvisionedThroughput"];
  ProvisionedThroughput& throughput = request.provisioned_throughput.emplace();
  STATOR_ASSIGN(throughput.read_capacity_units, units["ReadCapacityUnits"].Integer());
  STATOR_ASSIGN(throughput.write_capacity_units, units["WriteCapacityUnits"].Integer());
  for (GlobalSecondaryIndex& index : request.global_secondary_indexes)
    index.provisioned_throughput = throughput;
  return schema;
}

}  // namespace stator::app::formats
