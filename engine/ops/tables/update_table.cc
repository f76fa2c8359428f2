#include <absl/algorithm/container.h>

#include <array>
#include <set>
#include <string>
#include <variant>

#include "core/try.h"
#include "engine/errors/table_errors.h"
#include "engine/ops/call.h"
#include "engine/ops/constraints.h"
#include "engine/ops/maintenance/maintenance.h"
#include "engine/ops/streams/stream_catalog.h"
#include "engine/ops/table_lookup.h"
#include "engine/ops/tables/create_table.h"
#include "engine/ops/tables/describe_table.h"
#include "engine/ops/tables/schema_rules.h"
#include "engine/ops/tables/throughput.h"
#include "engine/ops/tables/transition.h"
#include "engine/ops/tables/vector_indexes.h"
#include "stator/error.h"
#include "stator/table_requests.h"
#include "txn/schema_change.h"

namespace stator {

namespace {

// An iterator to the description of that name.
template <typename Indexes>
auto FindIndexIn(Indexes& indexes, const std::string& name) {
  return absl::c_find_if(indexes, [&](const auto& index) { return index.index_name == name; });
}

template <typename Indexes>
bool HasIndexNamed(const Indexes& indexes, const std::string& name) {
  return FindIndexIn(indexes, name) != indexes.end();
}

Status CheckIsGlobalIndex(const TableDescription& table, const std::string& name,
                          std::string_view verb) {
  if (HasIndexNamed(table.global_secondary_indexes, name)) return {};
  if (HasIndexNamed(table.local_secondary_indexes, name)) {
    return errors::kNotAGlobalIndex(verb, name);
  }
  return errors::kNoIndexToUpdate(name, table.table_name);
}

// Only the new index's keys are taken from what the request offers, and none may change its type.
Status AddNewDefinitions(TableDescription& table, const GlobalSecondaryIndex& index,
                         const AttributeDefinitions& offered) {
  for (const KeySchemaElement& key : index.key_schema) {
    const auto defines_key = [&](const AttributeDefinition& definition) {
      return definition.attribute_name == key.attribute_name;
    };
    AttributeDefinitions& defined = table.attribute_definitions;
    const auto before = absl::c_find_if(defined, defines_key);
    const auto now = absl::c_find_if(offered, defines_key);
    if (before == defined.end()) {
      defined.push_back(*now);
    } else if (now != offered.end() && now->attribute_type != before->attribute_type) {
      return errors::kAttributeRedefined(key.attribute_name);
    }
  }
  return {};
}

Status CreateGlobalIndex(TableDescription& table, const GlobalSecondaryIndex& index,
                         const AttributeDefinitions& offered) {
  const std::string& name = index.index_name;
  if (offered.empty()) return errors::kNewIndexNeedsDefinitions(name);
  if (HasIndexNamed(table.global_secondary_indexes, name) ||
      HasIndexNamed(table.local_secondary_indexes, name)) {
    return errors::kIndexExists();
  }
  const bool provisioned = BillingModeOf(table) == BillingMode::kProvisioned;
  if (provisioned != index.provisioned_throughput.has_value()) {
    return provisioned ? errors::kAddedIndexThroughputMissing(name)
                       : errors::kAddedIndexThroughputNeedless(name);
  }
  if (table.global_secondary_indexes.size() == kMaxGlobalIndexes) {
    return errors::kNoRoomForIndex(kMaxGlobalIndexes);
  }
  STATOR_TRY(CheckDefinitionsAreDistinct(offered));
  STATOR_TRY(AddGlobalIndex(table, index, offered));
  STATOR_TRY(AddNewDefinitions(table, index, offered));
  return CheckIndexesTogether(table);
}

Status ChangeGlobalIndex(TableDescription& table, const UpdateGlobalSecondaryIndexAction& action,
                         Timestamp now) {
  STATOR_TRY(CheckIsGlobalIndex(table, action.index_name, "update"));
  const BillingMode mode = BillingModeOf(table);
  const auto change = ThroughputChange::In(action);
  if (mode == BillingMode::kPayPerRequest && (change.provisioned || change.empty())) {
    return errors::kIndexUpdateThroughputNeedless(action.index_name);
  }
  if (change.empty()) return errors::kAddedIndexThroughputMissing(action.index_name);
  auto& index = *FindIndexIn(table.global_secondary_indexes, action.index_name);
  return ThroughputEditor(index, mode).Update(change, now);
}

Status DeleteGlobalIndex(TableDescription& table, const std::string& name) {
  STATOR_TRY(CheckIsGlobalIndex(table, name, "delete"));
  table.global_secondary_indexes.erase(FindIndexIn(table.global_secondary_indexes, name));
  return {};
}

const std::string& IndexNameIn(const GlobalSecondaryIndexUpdate& update) {
  return std::visit([](const auto& action) -> const std::string& { return action.index_name; },
                    update);
}

// Adds, changes and drops global indexes in a table's description, as `request` says. The
// table's billing mode must be its new one already: every index follows it.
Status UpdateGlobalIndexes(TableDescription& table, const UpdateTableRequest& request,
                           Timestamp now) {
  for (const GlobalSecondaryIndexUpdate& update : request.global_secondary_index_updates) {
    if (const auto* index = std::get_if<GlobalSecondaryIndex>(&update)) {
      STATOR_TRY(CreateGlobalIndex(table, *index, request.attribute_definitions));
    } else if (const auto* action = std::get_if<UpdateGlobalSecondaryIndexAction>(&update)) {
      STATOR_TRY(ChangeGlobalIndex(table, *action, now));
    } else {
      STATOR_TRY(DeleteGlobalIndex(table, IndexNameIn(update)));
    }
  }
  TidyDefinitions(table);
  for (GlobalSecondaryIndexDescription& index : table.global_secondary_indexes) {
    STATOR_TRY(ThroughputEditor(index, BillingModeOf(table)).Update({}, now));
  }
  return {};
}

Status CheckUpdateTableBounds(const UpdateTableRequest& request) {
  STATOR_TRY(CheckTableName(request.table_name));
  Constraints constraints;
  CheckBounds(constraints, "attributeDefinitions", request.attribute_definitions);
  CheckBounds(constraints, "provisionedThroughput", request.provisioned_throughput);
  for (size_t i = 0; i < request.global_secondary_index_updates.size(); ++i) {
    const GlobalSecondaryIndexUpdate& update = request.global_secondary_index_updates[i];
    const std::string path = MemberPath("globalSecondaryIndexUpdates", i, "").ToString();
    if (const auto* index = std::get_if<GlobalSecondaryIndex>(&update)) {
      CheckBounds(constraints, path + ".create", *index);
    } else if (const auto* action = std::get_if<UpdateGlobalSecondaryIndexAction>(&update)) {
      constraints.Name(path + ".update.indexName", action->index_name);
      CheckBounds(constraints, path + ".update.provisionedThroughput",
                  action->provisioned_throughput);
    } else {
      constraints.Name(path + ".delete.indexName", IndexNameIn(update));
    }
  }
  CheckVectorUpdateBounds(constraints, request);
  return constraints.status();
}

template <typename Action>
size_t CountIndexActions(const UpdateTableRequest& request) {
  const auto& updates = request.global_secondary_index_updates;
  return static_cast<size_t>(absl::c_count_if(
      updates, [](const auto& update) { return std::holds_alternative<Action>(update); }));
}

Status CheckLoneChanges(const UpdateTableRequest& request) {
  const std::array asked = {request.billing_mode.has_value(),
                            request.provisioned_throughput.has_value(),
                            request.on_demand_throughput.has_value(),
                            request.warm_throughput.has_value(),
                            request.table_class.has_value(),
                            request.deletion_protection_enabled.has_value(),
                            request.stream_specification.has_value(),
                            request.sse_specification.has_value(),
                            !request.global_secondary_index_updates.empty(),
                            !request.vector_index_updates.empty()};
  const auto changes = absl::c_count(asked, true);
  if (changes == 0) return errors::kNothingToUpdate();
  if (changes == 1) return {};

  if (request.sse_specification) return errors::kMustBeOnlyChange("Server-Side Encryption");
  if (request.table_class) return errors::kMustBeOnlyChange("TableClass");
  if (request.deletion_protection_enabled) return errors::kMustBeOnlyChange("DeletionProtection");
  if (request.warm_throughput) {
    if (CountIndexActions<GlobalSecondaryIndex>(request) > 0) {
      return errors::kIndexWithWarmThroughput();
    }
    // The table and its indexes may be warmed together.
    if (changes > 2 || request.global_secondary_index_updates.empty()) {
      return errors::kMustBeOnlyChange("WarmThroughput");
    }
  }
  return {};
}

Status CheckIndexActions(const UpdateTableRequest& request) {
  std::set<std::string_view> names;
  for (const GlobalSecondaryIndexUpdate& update : request.global_secondary_index_updates) {
    const std::string& name = IndexNameIn(update);
    if (!names.insert(name).second) return errors::kIndexUpdatedTwice(name);
  }
  const size_t builds = CountIndexActions<GlobalSecondaryIndex>(request) +
                        CountIndexActions<DeleteGlobalSecondaryIndexAction>(request) +
                        request.vector_index_updates.size();
  if (builds == 0) return {};
  if (request.provisioned_throughput) return errors::kIndexWithThroughput();
  if (request.stream_specification) return errors::kIndexWithStream();
  return builds > 1 ? errors::kOneIndexAtATime() : Status();
}

// The checks of an UpdateTable request that need no table. Most are about which changes may
// share a request: DynamoDB does one thing to a table at a time.
Status CheckUpdateTableRequest(const UpdateTableRequest& request) {
  STATOR_TRY(CheckUpdateTableBounds(request));
  STATOR_TRY(CheckLoneChanges(request));
  if (request.billing_mode == BillingMode::kProvisioned && !request.provisioned_throughput) {
    return errors::kSwitchNeedsThroughput();
  }
  if (const auto& stream = request.stream_specification) {
    if (request.provisioned_throughput) return errors::kStreamWithThroughput();
    if (stream->stream_enabled != stream->stream_view_type.has_value()) {
      return stream->stream_enabled ? errors::kViewTypeMissing() : errors::kViewTypeWhenDisabling();
    }
  }
  return CheckIndexActions(request);
}

void SwitchBillingMode(TableDescription& table, BillingMode mode, Timestamp now) {
  if (mode == BillingModeOf(table)) return;
  if (mode == BillingMode::kPayPerRequest) {
    table.billing_mode_summary = {mode, now};
  } else if (table.billing_mode_summary) {
    table.billing_mode_summary->billing_mode = mode;
  }
}

void SwitchTableClass(TableDescription& table, TableClass wanted, Timestamp now) {
  const TableClass current = table.table_class_summary.value_or(TableClassSummary{}).table_class;
  if (wanted != current) table.table_class_summary = {wanted, now};
}

Status SwitchEncryption(TableDescription& table, const SseSpecification& wanted,
                        const Account& account) {
  const std::optional<SseDescription> current = table.sse_description;
  STATOR_ASSIGN(table.sse_description, DescribeEncryption(wanted, account));
  if (!current && !table.sse_description) return errors::kAlreadyEncryptedByDefault();
  if (current && current->kms_master_key_arn == wanted.kms_master_key_id) {
    return errors::kAlreadyEncryptedWithKey();
  }
  return {};
}

Status SwitchStream(TableDescription& table, const StreamSpecification& wanted) {
  if (wanted.stream_enabled == table.stream_specification.has_value()) {
    return wanted.stream_enabled ? errors::kStreamAlreadyEnabled(table.table_name)
                                 : errors::kNoStreamToDisable(table.table_name);
  }
  table.stream_specification = wanted.stream_enabled ? std::optional(wanted) : std::nullopt;
  return {};
}

// `table` is a copy, so an error leaves nothing half changed.
Status EditDescription(TableDescription& table, const UpdateTableRequest& request,
                       const Account& account, Timestamp now) {
  if (request.billing_mode) SwitchBillingMode(table, *request.billing_mode, now);
  STATOR_TRY(ThroughputEditor(table).Update(ThroughputChange::In(request), now));
  STATOR_TRY(UpdateGlobalIndexes(table, request, now));
  STATOR_TRY(UpdateVectorIndexes(table, request));
  if (request.table_class) SwitchTableClass(table, *request.table_class, now);
  if (request.deletion_protection_enabled) {
    table.deletion_protection_enabled = *request.deletion_protection_enabled;
  }
  if (request.sse_specification) {
    STATOR_TRY(SwitchEncryption(table, *request.sse_specification, account));
  }
  if (request.stream_specification) STATOR_TRY(SwitchStream(table, *request.stream_specification));
  return {};
}

// DynamoDB's reply shows the work that it has begun. Here the work is done, and only the reply
// says otherwise.
void ShowIndexUpdate(TableDescription& reply, const GlobalSecondaryIndexUpdate& update,
                     const TableDescription& before) {
  auto& indexes = reply.global_secondary_indexes;
  if (std::holds_alternative<DeleteGlobalSecondaryIndexAction>(update)) {
    indexes.push_back(*FindIndexIn(before.global_secondary_indexes, IndexNameIn(update)));
    indexes.back().index_status = TableStatus::kDeleting;
    reply.table_status = TableStatus::kUpdating;
  } else if (std::holds_alternative<GlobalSecondaryIndex>(update)) {
    const auto added = FindIndexIn(indexes, IndexNameIn(update));
    added->index_status = TableStatus::kCreating;
    added->backfilling = false;
    reply.table_status = TableStatus::kUpdating;
  } else {
    FindIndexIn(indexes, IndexNameIn(update))->index_status = TableStatus::kUpdating;
  }
}

void ShowUpdate(TableDescription& reply, const UpdateTableRequest& request,
                const TableDescription& before) {
  if (request.billing_mode || request.provisioned_throughput || request.table_class ||
      request.stream_specification) {
    reply.table_status = TableStatus::kUpdating;
  }
  if (request.warm_throughput && reply.warm_throughput) {
    reply.warm_throughput->status = TableStatus::kUpdating;
  }
  if (request.sse_specification && reply.sse_description) {
    reply.sse_description->status = "UPDATING";
  }
  if (const auto& asked = request.on_demand_throughput) {
    // The -1 that removes a ceiling is echoed.
    OnDemandThroughput shown = reply.on_demand_throughput.value_or(OnDemandThroughput{});
    if (asked->max_read_request_units) shown.max_read_request_units = asked->max_read_request_units;
    if (asked->max_write_request_units) {
      shown.max_write_request_units = asked->max_write_request_units;
    }
    reply.on_demand_throughput = shown;
  }
  for (const auto& update : request.global_secondary_index_updates) {
    ShowIndexUpdate(reply, update, before);
  }
  ShowVectorUpdates(reply, request, before);
}

}  // namespace

Result<TableDescription> RunUpdateTable(Call& call, const UpdateTableRequest& request) {
  STATOR_TRY(CheckUpdateTableRequest(request));
  STATOR_TRY(call.EnterExclusive());
  SchemaChange& change = call.change();
  STATOR_ASSIGN(Table* const table, LookUpManagedTable(change, request.table_name));
  const Timestamp now = call.Now();
  STATOR_TRY(CheckMayUpdate(table->definition(), request, now));
  const TableDescription before = CurrentDescription(change, *table, now);
  TableDefinition after = table->definition();
  STATOR_TRY(EditDescription(after.description, request, call.account(), now));
  std::erase_if(after.insights, [&](const InsightsSetting& setting) {
    return setting.index_name &&
           !HasIndexNamed(after.description.global_secondary_indexes, *setting.index_name);
  });
  const bool adds_index =
      after.description.global_secondary_indexes.size() > before.global_secondary_indexes.size() ||
      after.description.vector_indexes.size() > before.vector_indexes.size();
  if (adds_index && Maintenance::Of(call.store()).HasLongBackfill(*table) &&
      table->building_index() != table->expiry_order()) {
    return errors::kOneIndexAtATime();
  }
  STATOR_TRY(change.memory_limit().CheckRoomFor(*table, after));

  if (request.stream_specification && request.stream_specification->stream_enabled) {
    STATOR_TRY(change.memory_limit().CheckRoom());
    OpenStream(change, after, now);
  } else if (request.stream_specification) {
    CloseStream(change, table->definition(), now);
  }
  change.Redefine(*table, std::move(after));

  TableDescription reply = CurrentDescription(change, *table, now);
  ShowUpdate(reply, request, before);
  BeginTransition(
      call, *table, reply,
      !request.global_secondary_index_updates.empty() || !request.vector_index_updates.empty());
  return reply;
}

}  // namespace stator
