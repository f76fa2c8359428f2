#include "tools/transfer/endpoint/tables.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <deque>
#include <future>
#include <iostream>
#include <utility>

#include "core/try.h"
#include "engine/tooling/tooling.h"
#include "engine/wire/shape_reader.h"
#include "tools/output/terminal.h"
#include "tools/transfer/endpoint/http_client.h"

namespace stator::app {
namespace {

ProvisionedThroughput UnitsIn(const ProvisionedThroughputDescription& throughput) {
  return {throughput.read_capacity_units, throughput.write_capacity_units};
}

// The wait grows until more than a third of what is sent gets through.
Status WriteWholeBatch(Endpoint& endpoint, const std::string& table,
                       std::vector<WriteRequest> writes) {
  constexpr int kMostWaitsForABatch = 40;
  BatchWriteItemRequest request;
  std::vector<WriteRequest>& sent = request.request_items[table] = std::move(writes);
  for (BackOff back_off; back_off.waits() < kMostWaitsForABatch; back_off.Wait()) {
    STATOR_ASSIGN(BatchWriteItemResponse response, endpoint.BatchWriteItem(request));
    if (response.unprocessed_items.empty()) return {};
    std::vector<WriteRequest>& left = response.unprocessed_items.begin()->second;
    if (left.empty()) return {};
    if (3 * left.size() < 2 * sent.size()) back_off = {};
    sent = std::move(left);
  }
  return Error{ErrorCode::kThrottling,
               endpoint.name() + " has left writes to " + table + " unprocessed for minutes"};
}

// A sentence on the tables that a Stator has in other regions: all, or those of one name. Empty if
// there are none, or it is no Stator.
std::string TablesElsewhere(Endpoint& endpoint, std::string_view name = {}) {
  constexpr size_t kMostNamed = 20;
  const Result<std::string> reply = endpoint.Call("Stator.Private.TablesElsewhere", "{}");
  if (!reply.ok()) return "";
  wire::JsonParser parser;
  const Result<wire::Json> json = parser.Parse(*reply);
  const auto listed = json.ok() ? json->Find("TablesElsewhere") : std::nullopt;
  std::vector<std::string> arns;
  if (!listed || !wire::ShapeReader::Tolerant().Read(*listed, arns).ok()) return "";
  std::vector<std::string> places;
  for (const std::string& text : arns) {
    const std::optional<Arn> arn = Arn::Parse(text);
    if (!arn || (!name.empty() && arn->table_name != name) || places.size() == kMostNamed) continue;
    places.push_back(std::string(arn->table_name).append(" in ").append(arn->region));
  }
  if (places.empty()) return "";
  return Printable("There is " + absl::StrJoin(places, ", ") + ": AWS_REGION chooses the region");
}

}  // namespace

Result<std::vector<std::string>> ListAllTables(Endpoint& endpoint) {
  std::vector<std::string> names;
  ListTablesRequest request;
  do {
    STATOR_ASSIGN(const ListTablesResponse page, endpoint.ListTables(request));
    names.insert(names.end(), page.table_names.begin(), page.table_names.end());
    request.exclusive_start_table_name = page.last_evaluated_table_name;
  } while (request.exclusive_start_table_name);
  std::sort(names.begin(), names.end());
  return names;
}

Result<std::vector<std::string>> RequireSomeTables(Endpoint& endpoint) {
  STATOR_ASSIGN(std::vector<std::string> names, ListAllTables(endpoint));
  const std::string elsewhere = TablesElsewhere(endpoint);
  if (names.empty()) {
    return Error{.message = endpoint.name() + " has no tables" +
                            (elsewhere.empty() ? "" : " in this region. " + elsewhere)};
  }
  if (!elsewhere.empty()) std::cerr << "other regions are left out. " << elsewhere << '\n';
  return names;
}

Result<std::optional<TableDescription>> FindTable(Endpoint& endpoint, const std::string& table) {
  Result<TableDescription> found = endpoint.DescribeTable({table});
  if (found.ok()) return std::optional(std::move(*found));
  if (found.error().code != ErrorCode::kResourceNotFound) return found.status();
  return std::optional<TableDescription>();
}

Result<TableDescription> RequireTable(Endpoint& endpoint, const std::string& table) {
  constexpr size_t kMostNamed = 20;
  STATOR_ASSIGN(std::optional<TableDescription> found, FindTable(endpoint, table));
  if (found) return std::move(*found);
  std::string message = endpoint.name() + " has no table " + table;
  if (const std::string elsewhere = TablesElsewhere(endpoint, table); !elsewhere.empty()) {
    return Error{ErrorCode::kResourceNotFound,
                 Printable(message) + " in this region. " + elsewhere};
  }
  if (Result<std::vector<std::string>> names = ListAllTables(endpoint); names.ok()) {
    if (names->size() > kMostNamed) {
      names->resize(kMostNamed);
      names->emplace_back("...");
    }
    message += names->empty() ? ", nor any other" : ". It has " + absl::StrJoin(*names, ", ");
  }
  return Error{ErrorCode::kResourceNotFound, Printable(message)};
}

CreateTableRequest SchemaOf(const TableDescription& table) {
  const bool on_demand = table.provisioned_throughput.read_capacity_units == 0 ||
                         (table.billing_mode_summary &&
                          table.billing_mode_summary->billing_mode == BillingMode::kPayPerRequest);
  CreateTableRequest schema{
      .table_name = table.table_name,
      .attribute_definitions = table.attribute_definitions,
      .key_schema = table.key_schema,
      .billing_mode = on_demand ? BillingMode::kPayPerRequest : BillingMode::kProvisioned};
  if (!on_demand) schema.provisioned_throughput = UnitsIn(table.provisioned_throughput);
  for (const LocalSecondaryIndexDescription& index : table.local_secondary_indexes) {
    schema.local_secondary_indexes.push_back(
        {index.index_name, index.key_schema, index.projection});
  }
  for (const GlobalSecondaryIndexDescription& index : table.global_secondary_indexes) {
    schema.global_secondary_indexes.push_back(
        {index.index_name, index.key_schema, index.projection,
         on_demand ? std::nullopt : std::optional(UnitsIn(index.provisioned_throughput))});
  }
  for (const VectorIndexDescription& index : table.vector_indexes) {
    schema.vector_indexes.push_back({index.index_name, index.vector_attribute, index.dimensions,
                                     index.distance_function, index.projection,
                                     index.search_schema});
  }
  if (table.table_class_summary) schema.table_class = table.table_class_summary->table_class;
  if (table.stream_specification && table.stream_specification->stream_enabled) {
    schema.stream_specification = table.stream_specification;
  }
  return schema;
}

Result<bool> TableHasItems(Endpoint& endpoint, const std::string& table) {
  ScanRequest request{.table_name = table, .limit = 1, .consistent_read = true};
  do {
    STATOR_ASSIGN(const Page page, endpoint.Scan(request));
    if (!page.items.empty()) return true;
    request.exclusive_start_key = page.last_evaluated_key;
  } while (request.exclusive_start_key);
  return false;
}

Status BuildTable(Endpoint& endpoint, const TableBlueprint& blueprint) {
  const std::string& name = blueprint.schema.table_name;
  if (!blueprint.is_created) STATOR_TRY(endpoint.CreateTable(blueprint.schema));
  STATOR_TRY(AwaitActiveTable(endpoint, name));
  if (!blueprint.ttl_attribute) return {};
  STATOR_ASSIGN(const auto ttl_attribute, endpoint.TtlAttributeOf(name));
  if (ttl_attribute) return {};
  return endpoint.UpdateTimeToLive({name, {true, *blueprint.ttl_attribute}});
}

Result<bool> IsHalfBuilt(Endpoint& endpoint, const TableDescription& table,
                         const TableBlueprint& blueprint) {
  if (table.table_status == TableStatus::kCreating) return true;
  if (!blueprint.ttl_attribute) return false;
  STATOR_ASSIGN(const auto ttl_attribute, endpoint.TtlAttributeOf(table.table_name));
  if (ttl_attribute) return false;
  STATOR_ASSIGN(const bool has_items, TableHasItems(endpoint, table.table_name));
  return !has_items;
}

// DynamoDB takes seconds over a new table, and may at first deny that it exists.
Status AwaitActiveTable(Endpoint& endpoint, const std::string& table) {
  constexpr int kMostWaits = 90;
  for (BackOff back_off; back_off.waits() < kMostWaits; back_off.Wait()) {
    STATOR_ASSIGN(const auto found, FindTable(endpoint, table));
    if (!found) continue;
    bool is_active = found->table_status == TableStatus::kActive;
    for (const GlobalSecondaryIndexDescription& index : found->global_secondary_indexes) {
      is_active &= index.index_status == TableStatus::kActive;
    }
    if (is_active) return {};
  }
  return Error{.message = "the new table " + table + " at " + endpoint.name() +
                          " is still not active after ten minutes"};
}

Status WriteItems(Endpoint& endpoint, const std::string& table,
                  std::span<const WriteRequest> writes) {
  constexpr size_t kWritesInBatch = 25;
  constexpr size_t kBatchesInFlight = 8;
  const auto policy = endpoint.database() == nullptr ? std::launch::async : std::launch::deferred;
  for (std::deque<std::future<Status>> sent; !writes.empty() || !sent.empty(); sent.pop_front()) {
    while (!writes.empty() && sent.size() < kBatchesInFlight) {
      const auto batch = writes.first(std::min(kWritesInBatch, writes.size()));
      writes = writes.subspan(batch.size());
      sent.push_back(std::async(policy, WriteWholeBatch, std::ref(endpoint), table,
                                std::vector<WriteRequest>(batch.begin(), batch.end())));
    }
    STATOR_TRY(sent.front().get());
  }
  return {};
}

}  // namespace stator::app
