// RestoreTableFromBackup and RestoreTableToPointInTime. A restore is the CreateTable that would
// make its source again, as overridden, with the items of a backup or of a point in time. As in
// DynamoDB, it brings back no stream, time to live, recovery, tags, policy, table class or deletion
// protection.

#include <absl/time/time.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/try.h"
#include "engine/errors/backup_errors.h"
#include "engine/errors/setting_errors.h"
#include "engine/ops/backups/backup_catalog.h"
#include "engine/ops/call.h"
#include "engine/ops/constraints.h"
#include "engine/ops/recovery/history.h"
#include "engine/ops/table_lookup.h"
#include "engine/ops/tables/create_table.h"
#include "engine/ops/tables/describe_table.h"
#include "engine/ops/tables/schema_rules.h"
#include "engine/ops/tables/transition.h"
#include "txn/schema_change.h"

namespace stator {
namespace {

void CheckRestoreBounds(Constraints& constraints, const auto& request) {
  constraints.Name("targetTableName", request.target_table_name);
  CheckBounds(constraints, "provisionedThroughputOverride",
              request.provisioned_throughput_override);
  CheckBounds(constraints, "localSecondaryIndexOverride", request.local_secondary_index_override);
  CheckBounds(constraints, "globalSecondaryIndexOverride", request.global_secondary_index_override);
  CheckBounds(constraints, "vectorIndexOverride", request.vector_index_override);
}

Status CheckThroughputOverrides(const auto& request, BillingMode mode) {
  const bool has_units = request.provisioned_throughput_override.has_value();
  if (mode == BillingMode::kPayPerRequest) {
    if (!has_units) return {};
    return request.billing_mode_override ? errors::kRestoreThroughputWithOverride()
                                         : errors::kRestoreThroughputOnDemand();
  }
  const auto ceilings = request.on_demand_throughput_override.value_or(OnDemandThroughput{});
  if (ceilings.max_read_request_units) {
    return errors::kRestoreMaximumWhenProvisioned("MaxReadRequestUnits");
  }
  if (ceilings.max_write_request_units) {
    return errors::kRestoreMaximumWhenProvisioned("MaxWriteRequestUnits");
  }
  return request.billing_mode_override && !has_units ? errors::kRestoreNeedsThroughput() : Status();
}

bool KeyedAlike(const auto& left, const auto& right) { return left.key_schema == right.key_schema; }

bool KeyedAlike(const VectorIndex& left, const VectorIndex& right) {
  return left.vector_attribute.attribute_name == right.vector_attribute.attribute_name &&
         left.dimensions == right.dimensions && left.distance_function == right.distance_function &&
         left.search_schema == right.search_schema;
}

// Whether the two hold the same entries. Their names may differ.
template <typename SecondaryIndex>
bool IndexAlike(const SecondaryIndex& left, const SecondaryIndex& right) {
  const auto included = [](const Projection& projection) {
    auto names = projection.non_key_attributes.value_or(std::vector<std::string>());
    std::sort(names.begin(), names.end());
    return names;
  };
  return KeyedAlike(left, right) &&
         left.projection.projection_type == right.projection.projection_type &&
         included(left.projection) == included(right.projection);
}

template <typename SecondaryIndex>
Status OverrideIndexes(std::vector<SecondaryIndex>& indexes,
                       const std::optional<std::vector<SecondaryIndex>>& wanted) {
  if (!wanted) return {};
  for (const SecondaryIndex& index : *wanted) {
    const auto alike = [&](const SecondaryIndex& kept) { return IndexAlike(index, kept); };
    if (std::none_of(indexes.begin(), indexes.end(), alike)) {
      return errors::kIndexNotInBackup(index.index_name);
    }
  }
  indexes = *wanted;
  return {};
}

// The backup's table as it was, but billed by `mode`.
CreateTableRequest RequestToRemake(const BackupDescription& backup, BillingMode mode) {
  const SourceTableDetails& source = backup.source_table_details;
  const SourceTableFeatureDetails& features = backup.source_table_feature_details;
  CreateTableRequest request{.key_schema = source.key_schema,
                             .billing_mode = mode,
                             .provisioned_throughput = source.provisioned_throughput,
                             .local_secondary_indexes = features.local_secondary_indexes,
                             .global_secondary_indexes = features.global_secondary_indexes,
                             .on_demand_throughput = source.on_demand_throughput,
                             .vector_indexes = features.vector_indexes};
  const auto keep_what_applies = [&](auto& table_or_index) {
    if (mode == BillingMode::kProvisioned) table_or_index.on_demand_throughput.reset();
    if (mode == BillingMode::kPayPerRequest || source.billing_mode != mode) {
      table_or_index.provisioned_throughput.reset();
    }
  };
  keep_what_applies(request);
  for (GlobalSecondaryIndex& index : request.global_secondary_indexes) keep_what_applies(index);
  if (const auto& encryption = features.sse_description) {
    request.sse_specification = {true, encryption->sse_type, encryption->kms_master_key_arn};
  }
  return request;
}

Result<CreateTableRequest> RequestToRestore(const BackupDescription& backup,
                                            const AttributeDefinitions& definitions,
                                            const auto& restore) {
  const BillingMode mode =
      restore.billing_mode_override.value_or(backup.source_table_details.billing_mode);
  STATOR_TRY(CheckThroughputOverrides(restore, mode));

  CreateTableRequest request = RequestToRemake(backup, mode);
  request.table_name = restore.target_table_name;
  if (restore.provisioned_throughput_override) {
    request.provisioned_throughput = restore.provisioned_throughput_override;
  }
  if (restore.on_demand_throughput_override) {
    request.on_demand_throughput = restore.on_demand_throughput_override;
  }
  if (restore.sse_specification_override) {
    request.sse_specification = restore.sse_specification_override;
  }
  STATOR_TRY(
      OverrideIndexes(request.local_secondary_indexes, restore.local_secondary_index_override));
  STATOR_TRY(
      OverrideIndexes(request.global_secondary_indexes, restore.global_secondary_index_override));
  STATOR_TRY(OverrideIndexes(request.vector_indexes, restore.vector_index_override));
  for (const GlobalSecondaryIndex& index : request.global_secondary_indexes) {
    if (mode == BillingMode::kProvisioned && !index.provisioned_throughput) {
      return errors::kRestoreNeedsIndexThroughput(index.index_name);
    }
  }
  request.attribute_definitions = definitions;
  TidyDefinitions(request);
  return request;
}

// Makes a table with the settings of `source` and the items of `items`.
Result<TableDescription> Restore(Call& call, const TableDefinition& source, const Table& items,
                                 const auto& request, RestoreSummary summary) {
  SchemaChange& change = call.change();
  STATOR_ASSIGN(const CreateTableRequest create,
                RequestToRestore(DescriptionOfSource(source),
                                 source.description.attribute_definitions, request));
  const Timestamp now = call.Now();
  TableDefinition definition;
  STATOR_ASSIGN(definition.description, PlanTable(create, call.account(), now));
  if (FindUserTable(change, create.table_name) != nullptr) {
    return errors::kRestoreTargetExists(create.table_name);
  }
  STATOR_TRY(change.memory_limit().CheckRoom());
  STATOR_TRY(change.memory_limit().CheckRoomFor(items, definition));

  PlaceNewTable(change, definition);
  Table& table = change.CopyTable(items, std::move(definition));
  TableDescription reply = DescriptionWhileCreating(change, table, now);
  BeginTransition(call, table, reply);
  summary.source_table_arn = source.description.table_arn;
  summary.restore_in_progress = true;
  reply.restore_summary = std::move(summary);
  return reply;
}

Status CheckPointInTimeRequest(const RestoreTableToPointInTimeRequest& request) {
  Constraints constraints;
  if (request.source_table_arn)
    constraints.Length("sourceTableArn", *request.source_table_arn, 1, kMaxArnLength);
  if (request.source_table_name) constraints.Name("sourceTableName", *request.source_table_name);
  CheckRestoreBounds(constraints, request);
  STATOR_TRY(constraints.status());
  if (request.source_table_name.has_value() == request.source_table_arn.has_value())
    return errors::kNotOneRestoreSource();
  const bool has_one_time =
      request.restore_date_time.has_value() != request.use_latest_restorable_time;
  return has_one_time ? Status() : errors::kNotOneRestoreTime();
}

}  // namespace

Result<TableDescription> RunRestoreTableFromBackup(Call& call,
                                                   const RestoreTableFromBackupRequest& request) {
  Constraints constraints;
  CheckRestoreBounds(constraints, request);
  STATOR_TRY(constraints.status());
  STATOR_TRY(call.EnterExclusive());
  STATOR_ASSIGN(const Table* backup, LookUpBackup(call.context(), request.backup_arn));
  const BackupDefinition& made = backup->definition().backup.value();
  return Restore(call, backup->definition(), *backup, request,
                 {.source_backup_arn = made.arn, .restore_date_time = made.created});
}

Result<TableDescription> RunRestoreTableToPointInTime(
    Call& call, const RestoreTableToPointInTimeRequest& request) {
  STATOR_TRY(CheckPointInTimeRequest(request));
  STATOR_TRY(call.EnterExclusive());
  SchemaChange& change = call.change();
  const std::string& name =
      request.source_table_name ? *request.source_table_name : request.source_table_arn.value();
  STATOR_ASSIGN(const Table* source, LookUpManagedTable(change, name, errors::kNoTableToBackUp));
  if (!source->definition().recovery_period_in_days)
    return errors::kRecoveryIsOff(TableNameIn(name));

  const Timestamp now = call.Now();
  const Timestamp time = request.restore_date_time.value_or(now);
  const Timestamp earliest = EarliestRestorableTime(change, *source, now);
  // By whole seconds, since a time that was described may come back rounded.
  if (time < earliest || floor<std::chrono::seconds>(time) > now) {
    const auto print = [](Timestamp bound) {
      return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ",
                              absl::FromUnixNanos(bound.time_since_epoch().count()),
                              absl::UTCTimeZone());
    };
    return errors::kBadRestoreTime(print(earliest), print(now));
  }
  return Restore(call, source->definition(), TableAsOf(change, *source, time, now), request,
                 {.restore_date_time = time});
}

}  // namespace stator
