// UpdateTimeToLive and DescribeTimeToLive.

#include "core/try.h"
#include "engine/errors/table_errors.h"
#include "engine/ops/call.h"
#include "engine/ops/constraints.h"
#include "engine/ops/table_lookup.h"
#include "engine/ops/tables/describe_table.h"
#include "engine/ops/tables/schema_rules.h"
#include "engine/ops/tables/transition.h"
#include "txn/schema_change.h"

namespace stator {

TimeToLiveDescription TimeToLiveOf(const TableDefinition& table) {
  return {table.ttl_attribute ? TimeToLiveStatus::kEnabled : TimeToLiveStatus::kDisabled,
          table.ttl_attribute};
}

Result<TimeToLiveSpecification> RunUpdateTimeToLive(Call& call,
                                                    const UpdateTimeToLiveRequest& request) {
  const TimeToLiveSpecification& wanted = request.time_to_live_specification;
  STATOR_TRY(CheckTableName(request.table_name));
  Constraints constraints;
  constraints.Length("timeToLiveSpecification.attributeName", wanted.attribute_name, 1,
                     kMaxSchemaNameLength);
  STATOR_TRY(constraints.status());

  STATOR_TRY(call.EnterExclusive());
  SchemaChange& change = call.change();
  STATOR_ASSIGN(Table* const table, LookUpManagedTable(change, request.table_name));
  STATOR_TRY(CheckIsLive(table->definition(), call.Now()));
  TableDefinition definition = table->definition();
  std::optional<std::string>& attribute = definition.ttl_attribute;
  if (attribute && attribute != wanted.attribute_name) {
    return errors::kTtlOnAnotherAttribute(*attribute);
  }
  if (wanted.enabled == attribute.has_value()) {
    return wanted.enabled ? errors::kTtlAlreadyEnabled() : errors::kTtlAlreadyDisabled();
  }
  attribute = wanted.enabled ? std::optional(wanted.attribute_name) : std::nullopt;
  STATOR_TRY(change.memory_limit().CheckRoomFor(*table, definition));
  change.Redefine(*table, std::move(definition));
  return wanted;
}

Result<TimeToLiveDescription> RunDescribeTimeToLive(Call& call,
                                                    const DescribeTimeToLiveRequest& request) {
  STATOR_TRY(call.Enter());
  STATOR_ASSIGN(const Table* table, LookUpManagedTable(call.context(), request.table_name));
  return TimeToLiveOf(table->definition());
}

}  // namespace stator
