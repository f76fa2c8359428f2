#include "engine/tooling/tooling.h"
#include "engine/wire/shape_writer.h"
#include "tools/map/table_map.h"

namespace stator::app::map {

void Describe(auto& shape, KeyNames& key) {
  shape.Optional("index", key.index);
  shape.Required("partition", key.partition);
  shape.Required("sort", key.sort);
}

void Describe(auto& shape, KeyPattern& key) {
  shape.Optional("index", key.index);
  shape.Required("partition", key.partition);
  shape.Required("sort", key.sort);
  shape.Required("items", key.items);
}

void Describe(auto& shape, AttributeUse& attribute) {
  shape.Required("name", attribute.name);
  shape.Required("types", attribute.types);
  shape.Required("items", attribute.items);
}

void Describe(auto& shape, Entity& entity) {
  shape.Required("name", entity.name);
  shape.Required("items", entity.items);
  shape.Required("bytes", entity.bytes);
  shape.Required("largest_item_bytes", entity.largest_item_bytes);
  shape.Required("keys", entity.keys);
  shape.Required("attributes", entity.attributes);
}

void Describe(auto& shape, PartitionSize& partition) {
  shape.Required("key", partition.key);
  shape.Required("items", partition.items);
  shape.Required("bytes", partition.bytes);
}

void Describe(auto& shape, Finding& finding) {
  shape.Required("kind", finding.kind);
  shape.Optional("index", finding.index);
  shape.Required("message", finding.message);
}

// On the wire, an AccessPattern has other names.
struct ReportedAccess : AccessPattern {};

void Describe(auto& shape, ReportedAccess& pattern) {
  shape.Required("operation", pattern.operation);
  shape.Optional("index", pattern.index_name);
  shape.Optional("key_condition", pattern.key_condition);
  shape.Optional("filter", pattern.filter);
  shape.Required("scan", pattern.is_scan);
  shape.Required("requests", pattern.requests);
  shape.Required("items_read", pattern.items_read);
  shape.Required("items_returned", pattern.items_returned);
}

void Describe(auto& shape, TableMap& map) {
  shape.Required("table", map.table);
  shape.Required("keys", map.keys);
  shape.Required("sampled", map.sampled);
  shape.Required("items", map.items);
  shape.Required("bytes", map.bytes);
  shape.Required("partitions", map.partitions);
  shape.Optional("type_attribute", map.type_attribute);
  shape.Required("entities", map.entities);
  shape.Required("doubts", map.doubts);
  shape.Required("largest_partitions", map.largest_partitions);
  if (map.access_patterns) {
    std::vector<ReportedAccess> patterns;
    for (const AccessPattern& pattern : *map.access_patterns) patterns.push_back({pattern});
    shape.Required("access_patterns", patterns);
  }
  shape.Required("uncounted_requests", map.uncounted_requests);
  shape.Required("findings", map.findings);
}

std::string JsonReport(const TableMap& map) { return wire::ToJson(map) + '\n'; }

}  // namespace stator::app::map
