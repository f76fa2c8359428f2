#include <utility>

#include "core/try.h"
#include "engine/errors/table_errors.h"
#include "engine/ops/call.h"
#include "engine/ops/recovery/history.h"
#include "engine/ops/streams/stream_catalog.h"
#include "engine/ops/table_lookup.h"
#include "engine/ops/tables/describe_table.h"
#include "engine/ops/tables/transition.h"
#include "txn/schema_change.h"

namespace stator {

Result<TableDescription> RunDeleteTable(Call& call, const DeleteTableRequest& request) {
  STATOR_TRY(call.EnterExclusive());
  SchemaChange& change = call.change();
  STATOR_ASSIGN(const Table* table, LookUpManagedTable(change, request.table_name));
  const Timestamp now = call.Now();
  TableDescription reply = CurrentDescription(change, *table, now);
  if (reply.deletion_protection_enabled) return errors::kProtectedAgainstDeletion();
  STATOR_TRY(CheckMayDelete(table->definition(), now));

  TableDefinition deleted = table->definition();
  if (reply.stream_specification) CloseStream(change, deleted, now);
  DropHistory(change, *table);
  change.DropTable(*table);
  LeaveRemnant(call, std::move(deleted));

  reply.table_status = TableStatus::kDeleting;
  // DynamoDB's reply leaves out the schema.
  reply.attribute_definitions.clear();
  reply.key_schema.clear();
  reply.warm_throughput.reset();
  reply.local_secondary_indexes.clear();
  reply.global_secondary_indexes.clear();
  reply.vector_indexes.clear();
  return reply;
}

}  // namespace stator
