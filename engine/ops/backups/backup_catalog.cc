#include "engine/ops/backups/backup_catalog.h"

#include "core/try.h"
#include "engine/errors/backup_errors.h"
#include "engine/ops/arn.h"
#include "engine/ops/constraints.h"
#include "engine/ops/table_lookup.h"
#include "engine/ops/tables/describe_table.h"
#include "engine/ops/tables/throughput.h"

namespace stator {
namespace {

ProvisionedThroughput UnitsIn(const ProvisionedThroughputDescription& provisioned) {
  return {provisioned.read_capacity_units, provisioned.write_capacity_units};
}

SourceTableFeatureDetails FeaturesOf(const TableDefinition& table) {
  const TableDescription& description = table.description;
  SourceTableFeatureDetails features{.stream_description = description.stream_specification,
                                     .sse_description = description.sse_description};
  if (table.ttl_attribute) features.time_to_live_description = TimeToLiveOf(table);
  for (const auto& index : description.local_secondary_indexes) {
    features.local_secondary_indexes.push_back(
        {index.index_name, index.key_schema, index.projection});
  }
  for (const auto& index : description.global_secondary_indexes) {
    features.global_secondary_indexes.push_back(
        {index.index_name, index.key_schema, index.projection,
         UnitsIn(index.provisioned_throughput), index.on_demand_throughput});
  }
  for (const auto& index : description.vector_indexes) {
    features.vector_indexes.push_back({index.index_name, index.vector_attribute, index.dimensions,
                                       index.distance_function, index.projection,
                                       index.search_schema});
  }
  return features;
}

}  // namespace

Result<std::string> BackupTableName(const std::string& backup_arn, const char* path) {
  Constraints constraints;
  constraints.Length(path, backup_arn, kMinArnLength, kMaxArnLength);
  STATOR_TRY(constraints.status());
  const std::optional<Arn> arn = Arn::Parse(backup_arn);
  if (!arn || arn->kind != "backup") return errors::kBadBackupArn();
  return std::string(kBackupTablePrefix).append(arn->id);
}

Result<const Table*> LookUpBackup(OperationContext& context, const std::string& backup_arn) {
  STATOR_ASSIGN(const std::string name, BackupTableName(backup_arn, "backupArn"));
  const Table* backup = context.FindTable(name);
  STATOR_TRY(CheckArn(context, backup_arn, backup));
  // The name leaves out the region and the source table, which must match too.
  if (backup == nullptr || !IsInCallersRegion(context, backup->definition()) ||
      TableNameIn(backup->definition().backup.value().arn) != TableNameIn(backup_arn)) {
    return errors::kNoSuchBackup(backup_arn);
  }
  return backup;
}

BackupDescription DescriptionOfSource(const TableDefinition& table) {
  const TableDescription& source = table.description;
  return {
      .source_table_details = {.table_name = std::string(TableNameIn(source.table_arn)),
                               .table_id = source.table_id,
                               .table_arn = source.table_arn,
                               .key_schema = source.key_schema,
                               .table_creation_date_time = source.creation_date_time,
                               .provisioned_throughput = UnitsIn(source.provisioned_throughput),
                               .on_demand_throughput = source.on_demand_throughput,
                               .billing_mode = BillingModeOf(source)},
      .source_table_feature_details = FeaturesOf(table),
  };
}

BackupDescription DescriptionOfBackup(OperationContext& context, const Table& backup) {
  const BackupDefinition& made = backup.definition().backup.value();
  const Totals totals = context.TotalsOf(backup.primary());
  BackupDescription description = DescriptionOfSource(backup.definition());
  description.backup_details = {.backup_arn = made.arn,
                                .backup_name = made.name,
                                .backup_size_bytes = totals.bytes,
                                .backup_status = BackupStatus::kAvailable,
                                .backup_type = BackupType::kUser,
                                .backup_creation_date_time = made.created};
  description.source_table_details.table_size_bytes = totals.bytes;
  description.source_table_details.item_count = totals.items;
  return description;
}

}  // namespace stator
