#pragma once

#include <string>

#include "engine/ops/engine.h"
#include "index/table.h"
#include "stator/stator.h"
#include "txn/context.h"

namespace stator::tour {

// An on-demand table whose partition key and sort key are strings.
inline CreateTableRequest SortedTable(const std::string& name, const std::string& partition_key,
                                      const std::string& sort_key) {
  return {.table_name = name,
          .attribute_definitions = {{partition_key}, {sort_key}},
          .key_schema = {{partition_key, KeyType::kHash}, {sort_key, KeyType::kRange}},
          .billing_mode = BillingMode::kPayPerRequest};
}

// Goes behind the public API, to the table itself. That is safe only while no other thread is at
// work: real code keeps its OperationContext, and takes latches.
inline Table& LookInside(Database& db, const std::string& name) {
  return *OperationContext(*Engine::Of(db).store).FindTable(name);
}

}  // namespace stator::tour
