#pragma once

// What every tool may ask of a database, beyond the public calls and the JSON of engine/wire/.
//
// All of it is in terms of public types: neither this header nor any that it includes shows a
// table, a store or a latch. The tools that must see more also have inspection.h. The layer test
// holds both to that.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/ops/arn.h"
#include "engine/ops/constraints.h"
#include "engine/sim/history.h"
#include "engine/storage/bulk_load.h"
#include "engine/storage/data_folder.h"
#include "stator/database.h"

namespace stator {

// The user's tables of every region, without their counts and sizes. It leaves no trace.
std::vector<TableDescription> DefinedTables(Database& database);

// Whether a PartiQL statement only reads. Fails as ExecuteStatement would if it is not valid.
Result<bool> IsSelect(const ExecuteStatementRequest& request);

bool HasCapacityModel(Database& database);

// How often callers have been in each other's way.
struct Contention {
  uint64_t latch_waits{};
  Seconds latch_wait_time{};
  uint64_t transaction_aborts{};
};
Contention ContentionOf(Database& database);

// Whether an injected fault may make a call sleep. It takes no latch.
bool HasInjectedLatency(Database& database);

// Refuses as a write would, if the process's data takes more than `max_memory`.
Status CheckMemoryWithin(size_t max_memory);

}  // namespace stator
