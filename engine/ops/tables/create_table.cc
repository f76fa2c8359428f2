#include "engine/ops/tables/create_table.h"

#include <string>

#include "core/try.h"
#include "engine/errors/table_errors.h"
#include "engine/ops/call.h"
#include "engine/ops/constraints.h"
#include "engine/ops/streams/stream_catalog.h"
#include "engine/ops/table_lookup.h"
#include "engine/ops/tables/describe_table.h"
#include "engine/ops/tables/resource_policy.h"
#include "engine/ops/tables/schema_rules.h"
#include "engine/ops/tables/throughput.h"
#include "engine/ops/tables/transition.h"
#include "engine/ops/tables/vector_indexes.h"
#include "txn/schema_change.h"

namespace stator {

namespace {

std::string KmsKeyArn(const std::optional<std::string>& key, const Account& account) {
  if (key && key->starts_with("arn:")) return *key;
  std::string arn = "arn:aws:kms:";
  arn.append(account.region).append(":").append(account.id).append(":");
  if (key && key->starts_with("alias/")) return arn + *key;
  return arn + "key/" + (key ? *key : NewUuid());
}

}  // namespace

Result<std::optional<SseDescription>> DescribeEncryption(const SseSpecification& wanted,
                                                         const Account& account) {
  if (wanted.enabled == false) {
    if (wanted.sse_type) return errors::kSseMemberWhenDisabled("SSEType");
    if (wanted.kms_master_key_id) return errors::kSseMemberWhenDisabled("KMSMasterKeyId");
  }
  if (wanted.sse_type == SseType::kAes256) return errors::kSseTypeUnsupported();
  if (wanted.kms_master_key_id && !wanted.sse_type) return errors::kSseKeyNeedsType();

  std::optional<SseDescription> description;
  if (wanted.enabled == true || wanted.sse_type) {
    description = {"ENABLED", SseType::kKms, KmsKeyArn(wanted.kms_master_key_id, account)};
  }
  return description;
}

namespace {

Status CheckCreateTableBounds(const CreateTableRequest& request) {
  STATOR_TRY(CheckTableName(request.table_name));
  Constraints constraints;
  CheckBounds(constraints, "attributeDefinitions", request.attribute_definitions);
  CheckBounds(constraints, "provisionedThroughput", request.provisioned_throughput);
  CheckKeySchemaBounds(constraints, "keySchema", request.key_schema, 2);
  CheckBounds(constraints, "localSecondaryIndexes", request.local_secondary_indexes);
  CheckBounds(constraints, "globalSecondaryIndexes", request.global_secondary_indexes);
  CheckBounds(constraints, "vectorIndexes", request.vector_indexes);
  return constraints.status();
}

std::string IndexArn(const TableDescription& table, const std::string& index_name) {
  return table.table_arn + "/index/" + index_name;
}

Status PlanKeysAndIndexes(const CreateTableRequest& request, TableDescription& table) {
  const AttributeDefinitions& definitions = request.attribute_definitions;
  STATOR_TRY(CheckDefinitionsAreDistinct(definitions));
  STATOR_TRY(CheckTableKey(request.key_schema, definitions));
  table.attribute_definitions = definitions;
  table.key_schema = request.key_schema;

  for (const LocalSecondaryIndex& index : request.local_secondary_indexes) {
    STATOR_TRY(CheckLocalIndex(index, request.key_schema, definitions));
    table.local_secondary_indexes.push_back({.index_name = index.index_name,
                                             .key_schema = index.key_schema,
                                             .projection = index.projection,
                                             .index_arn = IndexArn(table, index.index_name)});
  }
  for (const GlobalSecondaryIndex& index : request.global_secondary_indexes) {
    STATOR_TRY(AddGlobalIndex(table, index, definitions));
  }
  for (const VectorIndex& index : request.vector_indexes) {
    STATOR_TRY(AddVectorIndex(table, index, definitions));
  }
  STATOR_TRY(CheckVectorIndexes(table));
  STATOR_TRY(CheckIndexesTogether(table));
  STATOR_TRY(CheckDefinitionsAreUsed(table));
  TidyDefinitions(table);
  return {};
}

Status PlanStream(const StreamSpecification& stream, TableDescription& table) {
  if (!stream.stream_enabled) {
    return stream.stream_view_type ? errors::kViewTypeOnNewTable() : Status();
  }
  if (!stream.stream_view_type) return errors::kViewTypeMissingOnNewTable();
  table.stream_specification = stream;
  return {};
}

}  // namespace

Result<TableDescription> PlanTable(const CreateTableRequest& request, const Account& account,
                                   Timestamp now) {
  STATOR_TRY(CheckCreateTableBounds(request));
  const std::string_view name = TableNameIn(request.table_name);
  TableDescription table{.table_name = std::string(name),
                         .table_arn = account.ArnOf(name),
                         .table_id = NewUuid(),
                         .creation_date_time = now,
                         .deletion_protection_enabled = request.deletion_protection_enabled};

  if (request.billing_mode == BillingMode::kPayPerRequest) {
    table.billing_mode_summary = {BillingMode::kPayPerRequest, now};
  }
  STATOR_TRY(ThroughputEditor(table).Start(ThroughputChange::In(request)));
  STATOR_TRY(PlanKeysAndIndexes(request, table));
  if (request.stream_specification) STATOR_TRY(PlanStream(*request.stream_specification, table));
  if (request.sse_specification) {
    STATOR_ASSIGN(table.sse_description, DescribeEncryption(*request.sse_specification, account));
  }
  if (request.table_class) table.table_class_summary = TableClassSummary{*request.table_class};
  return table;
}

Status AddGlobalIndex(TableDescription& table, const GlobalSecondaryIndex& index,
                      const std::vector<AttributeDefinition>& definitions) {
  STATOR_TRY(CheckGlobalIndex(index, definitions));
  GlobalSecondaryIndexDescription added{.index_name = index.index_name,
                                        .key_schema = index.key_schema,
                                        .projection = index.projection,
                                        .index_arn = IndexArn(table, index.index_name)};
  STATOR_TRY(ThroughputEditor(added, BillingModeOf(table)).Start(ThroughputChange::In(index)));
  table.global_secondary_indexes.push_back(std::move(added));
  return {};
}

namespace {

// The reply shows a warm throughput only if the request gave one.
void ShowWarming(std::optional<WarmThroughputDescription>& warm, bool requested) {
  if (!requested) return warm.reset();
  if (warm) warm->status = TableStatus::kUpdating;
}

}  // namespace

Result<TableDescription> RunCreateTable(Call& call, const CreateTableRequest& request) {
  const Timestamp now = call.Now();
  TableDefinition definition;
  STATOR_ASSIGN(definition.description, PlanTable(request, call.account(), now));
  STATOR_ASSIGN(definition.tags, WithTags({}, request.tags));
  if (request.resource_policy) STATOR_TRY(AttachPolicy(definition, *request.resource_policy, now));

  STATOR_TRY(call.EnterExclusive());
  SchemaChange& change = call.change();
  const std::string& name = definition.description.table_name;
  STATOR_TRY(CheckArn(change, request.table_name, nullptr));
  if (FindUserTable(change, name) != nullptr) return errors::kTableExists(name);
  STATOR_TRY(change.memory_limit().CheckRoom());
  PlaceNewTable(change, definition);
  if (definition.description.stream_specification) {
    OpenStream(change, definition, now);
  }

  Table& table = change.CreateTable(std::move(definition));
  TableDescription reply = DescriptionWhileCreating(change, table, now);
  BeginTransition(call, table, reply);
  ShowWarming(reply.warm_throughput, request.warm_throughput.has_value());
  for (size_t i = 0; i < reply.global_secondary_indexes.size(); ++i) {
    ShowWarming(reply.global_secondary_indexes[i].warm_throughput,
                request.global_secondary_indexes[i].warm_throughput.has_value());
  }
  return reply;
}

}  // namespace stator
