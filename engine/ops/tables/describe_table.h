#pragma once

#include "engine/ops/table_definition.h"
#include "stator/table.h"
#include "stator/table_setting_requests.h"
#include "txn/context.h"

namespace stator {

// The stored description, with the counts and sizes as they are now.
TableDescription CurrentDescription(OperationContext& context, const Table& table, Timestamp now);

// The same, as the reply of the operation that made the table shows it.
TableDescription DescriptionWhileCreating(OperationContext& context, const Table& table,
                                          Timestamp now);

TimeToLiveDescription TimeToLiveOf(const TableDefinition& table);

}  // namespace stator
