// CreateBackup, DescribeBackup, ListBackups and DeleteBackup.

#include <absl/strings/str_format.h>

#include <algorithm>
#include <charconv>
#include <chrono>

#include "core/try.h"
#include "engine/errors/backup_errors.h"
#include "engine/errors/setting_errors.h"
#include "engine/ops/arn.h"
#include "engine/ops/backups/backup_catalog.h"
#include "engine/ops/call.h"
#include "engine/ops/constraints.h"
#include "engine/ops/hidden_names.h"
#include "engine/ops/table_lookup.h"
#include "engine/ops/tables/transition.h"
#include "txn/schema_change.h"

namespace stator {
namespace {

// Milliseconds and eight random digits. The milliseconds are moved on past the last backup's, so
// that backups are listed in the order of their making even if the clock stands still.
std::string NewBackupId(const Catalog& tables, Timestamp now) {
  const std::string last_id = LastIdUnder(tables, std::string(kBackupTablePrefix));
  int64_t last = -1;
  std::from_chars(last_id.data(), last_id.data() + last_id.size(), last);
  const int64_t milliseconds =
      std::max<int64_t>(now.time_since_epoch() / std::chrono::milliseconds(1), last + 1);
  return absl::StrFormat("%014d-%s", milliseconds, NewUuid().substr(0, 8));
}

Status CheckListBackupsRequest(const ListBackupsRequest& request) {
  constexpr int64_t kMaxLimit = 100;
  Constraints constraints;
  constraints.Range("limit", request.limit, 1, kMaxLimit);
  if (request.table_name) constraints.TableName("tableName", *request.table_name);
  STATOR_TRY(constraints.status());
  if (request.time_range_upper_bound &&
      request.time_range_lower_bound > request.time_range_upper_bound) {
    return errors::kBackwardTimeRange();
  }
  return {};
}

bool IsListedBackup(const TableDefinition& backup, const ListBackupsRequest& request) {
  const Timestamp created = backup.backup.value().created;
  return (request.backup_type == BackupType::kUser || request.backup_type == BackupType::kAll) &&
         (!request.table_name ||
          TableNameIn(*request.table_name) == TableNameIn(backup.description.table_arn)) &&
         created >= request.time_range_lower_bound.value_or(Timestamp::min()) &&
         created < request.time_range_upper_bound.value_or(Timestamp::max());
}

BackupSummary SummaryOfBackup(const BackupDescription& backup) {
  const BackupDetails& details = backup.backup_details;
  const SourceTableDetails& source = backup.source_table_details;
  return {.table_name = source.table_name,
          .table_id = source.table_id,
          .table_arn = source.table_arn,
          .backup_arn = details.backup_arn,
          .backup_name = details.backup_name,
          .backup_creation_date_time = details.backup_creation_date_time,
          .backup_status = details.backup_status,
          .backup_type = details.backup_type,
          .backup_size_bytes = details.backup_size_bytes};
}

}  // namespace

Result<BackupDetails> RunCreateBackup(Call& call, const CreateBackupRequest& request) {
  STATOR_TRY(CheckTableName(request.table_name));
  Constraints constraints;
  constraints.Name("backupName", request.backup_name);
  STATOR_TRY(constraints.status());

  STATOR_TRY(call.EnterExclusive());
  SchemaChange& change = call.change();
  STATOR_ASSIGN(const Table* table,
                LookUpManagedTable(change, request.table_name, errors::kNoTableToBackUp));
  if (!CheckIsLive(table->definition(), call.Now()).ok())
    return errors::kBackupsNotReady(TableNameIn(request.table_name));
  STATOR_TRY(change.memory_limit().CheckRoom());

  // A reply shows milliseconds, and a client may send this time back as a bound to ListBackups.
  const Timestamp now = std::chrono::floor<std::chrono::milliseconds>(call.Now());
  const std::string id = NewBackupId(change.tables(), now);
  TableDefinition definition = table->definition();
  definition.description.table_name = std::string(kBackupTablePrefix) + id;
  definition.catalog_name.reset();
  definition.transition.reset();
  definition.recovery_period_in_days.reset();
  definition.backup = {.arn = definition.description.table_arn + "/backup/" + id,
                       .name = request.backup_name,
                       .created = now};
  const Table& backup = change.CopyTable(*table, std::move(definition));

  BackupDetails reply = DescriptionOfBackup(change, backup).backup_details;
  reply.backup_status = BackupStatus::kCreating;
  return reply;
}

Result<BackupDescription> RunDescribeBackup(Call& call, const DescribeBackupRequest& request) {
  STATOR_TRY(call.Enter());
  OperationContext& context = call.context();
  STATOR_ASSIGN(const Table* backup, LookUpBackup(context, request.backup_arn));
  return DescriptionOfBackup(context, *backup);
}

Result<ListBackupsResponse> RunListBackups(Call& call, const ListBackupsRequest& request) {
  STATOR_TRY(CheckListBackupsRequest(request));
  std::string after(kBackupTablePrefix);
  if (request.exclusive_start_backup_arn) {
    STATOR_ASSIGN(after,
                  BackupTableName(*request.exclusive_start_backup_arn, "exclusiveStartBackupArn"));
  }

  STATOR_TRY(call.Enter());
  OperationContext& context = call.context();
  ListBackupsResponse response;
  const Catalog& tables = context.tables();
  for (auto next = tables.upper_bound(after);
       next != tables.end() && next->first.starts_with(kBackupTablePrefix); ++next) {
    const TableDefinition& backup = next->second.definition();
    if (!IsInCallersRegion(context, backup) || !IsListedBackup(backup, request)) continue;
    if (std::ssize(response.backup_summaries) == request.limit) {
      response.last_evaluated_backup_arn = response.backup_summaries.back().backup_arn;
      break;
    }
    response.backup_summaries.push_back(
        SummaryOfBackup(DescriptionOfBackup(context, next->second)));
  }
  return response;
}

Result<BackupDescription> RunDeleteBackup(Call& call, const DeleteBackupRequest& request) {
  STATOR_TRY(call.EnterExclusive());
  SchemaChange& change = call.change();
  STATOR_ASSIGN(const Table* backup, LookUpBackup(change, request.backup_arn));
  BackupDescription reply = DescriptionOfBackup(change, *backup);
  reply.backup_details.backup_status = BackupStatus::kDeleted;
  change.DropTable(*backup);
  return reply;
}

}  // namespace stator
