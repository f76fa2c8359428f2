// An aws_dynamodb_table is rewritten as the properties of CloudFormation's table, and read as
// those.

#include <initializer_list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/try.h"
#include "tools/formats/schemas/table_definition.h"

namespace stator::app::formats {
namespace {

// Null stands for a value that is not set, which Terraform also writes as "" and [].
NodePtr At(const NodePtr& owner, std::string_view name) {
  const Node* value = owner ? owner->Find(name) : nullptr;
  if (value == nullptr ||
      (value->text.empty() && value->elements.empty() && value->members.empty()))
    return nullptr;
  return {owner, value};
}

std::string TextAt(const NodePtr& owner, std::string_view name) {
  const NodePtr value = At(owner, name);
  return value ? value->text : "";
}

NodePtr UnitsAt(const NodePtr& owner, std::string_view name) {
  return TextAt(owner, name) == "0" ? nullptr : At(owner, name);
}

std::vector<NodePtr> EachAt(const NodePtr& owner, std::string_view name) {
  const NodePtr list = At(owner, name);
  return list ? list->elements : std::vector<NodePtr>();
}

// A block that may come once is a list of one.
NodePtr BlockAt(const NodePtr& owner, std::string_view name) {
  const std::vector<NodePtr> blocks = EachAt(owner, name);
  return blocks.empty() ? nullptr : blocks.front();
}

NodePtr EnabledBlockAt(const NodePtr& owner, std::string_view name) {
  const NodePtr block = BlockAt(owner, name);
  return TextAt(block, "enabled") == "true" ? block : nullptr;
}

// These two leave out what is not set, and are not set if nothing is left.
NodePtr MapOf(std::initializer_list<std::pair<const char*, NodePtr>> members) {
  Node map{Node::Kind::kMap};
  for (const auto& [name, value] : members) {
    if (!value) continue;
    if (map.members.empty()) map.place = value->place;
    map.members.emplace(name, value);
  }
  return map.members.empty() ? nullptr : std::make_shared<Node>(std::move(map));
}

NodePtr ListOf(std::vector<NodePtr> elements) {
  std::erase(elements, nullptr);
  if (elements.empty()) return nullptr;
  return std::make_shared<Node>(Node{Node::Kind::kList, elements.front()->place, "", elements});
}

// A local index names only its range key, so the hash key may come from another `hashed` owner.
NodePtr KeySchemaOf(const NodePtr& owner, const NodePtr& hashed) {
  std::vector<NodePtr> keys;
  const auto add = [&](const NodePtr& name, const std::string& role) {
    if (name)
      keys.push_back(MapOf({{"AttributeName", name}, {"KeyType", MakeText(name->place, role)}}));
  };
  for (const NodePtr& key : EachAt(owner, "key_schema"))
    add(At(key, "attribute_name"), TextAt(key, "key_type"));
  if (!keys.empty()) return ListOf(keys);
  add(At(hashed, "hash_key"), "HASH");
  add(At(owner, "range_key"), "RANGE");
  return ListOf(keys);
}

class TerraformReader {
 public:
  TerraformReader(Reading& reading, bool is_plan) : reading_(reading), is_plan_(is_plan) {}

  Status ReadModule(const NodePtr& module) {
    for (const NodePtr& resource : EachAt(module, "resources")) {
      // A state file lists the instances of each resource. `terraform show` has a resource for
      // each.
      for (const NodePtr& instance : EachAt(resource, "instances")) {
        if (!At(instance, "deposed"))
          STATOR_TRY(ReadResource(resource, At(instance, "attributes")));
      }
      if (!At(resource, "deposed_key")) STATOR_TRY(ReadResource(resource, At(resource, "values")));
    }
    for (const NodePtr& child : EachAt(module, "child_modules")) STATOR_TRY(ReadModule(child));
    return {};
  }

 private:
  Status ReadResource(const NodePtr& resource, const NodePtr& values) {
    const std::string type = TextAt(resource, "type");
    if (!values || type.find("dynamodb") == std::string::npos) return {};
    std::string address = TextAt(resource, "address");
    if (address.empty()) address = type + "." + TextAt(resource, "name");
    const Place& place = resource->place;

    const bool is_managed = TextAt(resource, "mode") != "data";
    if (is_managed && type == "aws_dynamodb_table") {
      const std::string name = reading_.Parameter(address).value_or(TextAt(values, "name"));
      if (name.empty())
        return Unresolved(place, "the name of " + address, "only a deployment knows it", address);
      const Field properties(PropertiesOf(values, MakeText(place, name)), address);
      STATOR_ASSIGN(
          reading_.findings().tables.emplace_back(),
          ReadTable({Dialect::kTable, name, place, properties, properties.Absent()}, reading_));
    } else if (is_managed && type == "aws_dynamodb_table_item" && At(values, "item") &&
               At(values, "table_name")) {
      reading_.findings().seeds.push_back({TextAt(values, "table_name"),
                                           *place.file + ": " + address,
                                           "[" + TextAt(values, "item") + "]"});
    } else {
      reading_.Note(place, address + " is left out");
    }
    return {};
  }

  // What Stator cannot carry keeps Terraform's name, which a note then gives.
  NodePtr PropertiesOf(const NodePtr& table, const NodePtr& name) const {
    std::vector<NodePtr> attributes;
    for (const NodePtr& attribute : EachAt(table, "attribute")) {
      attributes.push_back(MapOf(
          {{"AttributeName", At(attribute, "name")}, {"AttributeType", At(attribute, "type")}}));
    }
    const NodePtr encryption = EnabledBlockAt(table, "server_side_encryption");
    const bool has_stream = TextAt(table, "stream_enabled") == "true";
    return MapOf({
        {"TableName", name},
        {"AttributeDefinitions", ListOf(attributes)},
        {"KeySchema", KeySchemaOf(table, table)},
        {"GlobalSecondaryIndexes", IndexesOf(table, /*is_global=*/true)},
        {"LocalSecondaryIndexes", IndexesOf(table, /*is_global=*/false)},
        {"BillingMode", At(table, "billing_mode")},
        {"ProvisionedThroughput", ProvisionedOf(table, table)},
        {"OnDemandThroughput", MaximumsOf(table)},
        {"WarmThroughput", WarmOf(table)},
        {"StreamSpecification",
         has_stream ? MapOf({{"StreamViewType", At(table, "stream_view_type")}}) : nullptr},
        {"TimeToLiveSpecification",
         MapOf({{"AttributeName", At(EnabledBlockAt(table, "ttl"), "attribute_name")}})},
        {"SSESpecification", MapOf({{"SSEEnabled", At(encryption, "enabled")},
                                    {"KMSMasterKeyId", At(encryption, "kms_key_arn")}})},
        {"TableClass", At(table, "table_class")},
        {"DeletionProtectionEnabled", At(table, "deletion_protection_enabled")},
        {"Tags", At(table, At(table, "tags_all") ? "tags_all" : "tags")},
        {"point_in_time_recovery", EnabledBlockAt(table, "point_in_time_recovery")},
        {"replica", At(table, "replica")},
        {"import_table", At(table, "import_table")},
        {"restore_source_name", At(table, "restore_source_name")},
        {"restore_source_table_arn", At(table, "restore_source_table_arn")},
    });
  }

  NodePtr IndexesOf(const NodePtr& table, bool is_global) const {
    std::vector<NodePtr> indexes;
    for (const NodePtr& index :
         EachAt(table, is_global ? "global_secondary_index" : "local_secondary_index")) {
      indexes.push_back(MapOf({
          {"IndexName", At(index, "name")},
          {"KeySchema", KeySchemaOf(index, is_global ? index : table)},
          {"Projection", MapOf({{"ProjectionType", At(index, "projection_type")},
                                {"NonKeyAttributes", At(index, "non_key_attributes")}})},
          {"ProvisionedThroughput", ProvisionedOf(index, table)},
          {"OnDemandThroughput", MaximumsOf(index)},
          {"WarmThroughput", WarmOf(index)},
      }));
    }
    return ListOf(indexes);
  }

  static NodePtr ProvisionedOf(const NodePtr& owner, const NodePtr& table) {
    if (TextAt(table, "billing_mode") == "PAY_PER_REQUEST") return nullptr;
    return MapOf({{"ReadCapacityUnits", At(owner, "read_capacity")},
                  {"WriteCapacityUnits", At(owner, "write_capacity")}});
  }

  static NodePtr MaximumsOf(const NodePtr& owner) {
    const NodePtr limits = BlockAt(owner, "on_demand_throughput");
    return MapOf({{"MaxReadRequestUnits", UnitsAt(limits, "max_read_request_units")},
                  {"MaxWriteRequestUnits", UnitsAt(limits, "max_write_request_units")}});
  }

  // In a state, it is what the table has grown to, and not what was asked for.
  NodePtr WarmOf(const NodePtr& owner) const {
    const NodePtr warm = is_plan_ ? BlockAt(owner, "warm_throughput") : nullptr;
    return MapOf({{"ReadUnitsPerSecond", UnitsAt(warm, "read_units_per_second")},
                  {"WriteUnitsPerSecond", UnitsAt(warm, "write_units_per_second")}});
  }

  Reading& reading_;
  bool is_plan_;
};

}  // namespace

Status ReadTerraform(const NodePtr& root, Reading& reading) {
  const bool is_plan = root->Find("planned_values") != nullptr;
  const NodePtr shown = At(root, is_plan ? "planned_values" : "values");
  return TerraformReader(reading, is_plan).ReadModule(shown ? At(shown, "root_module") : root);
}

}  // namespace stator::app::formats
