#pragma once

// For the tools whose job is to show what is inside: the inspector, the lab, and `stator check` and
// `stator wal`. They get copies of tables, and never hold a latch, a store or an operation's
// context.

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/ops/table_definition.h"
#include "engine/sim/capacity/capacity_model.h"
#include "engine/sim/diff.h"
#include "engine/sim/stats.h"
#include "engine/storage/folder_contents.h"
#include "index/catalog.h"
#include "stator/database.h"

namespace stator {

// Every table as it is stored now, hidden ones too.
Snapshot SnapshotOf(Database& database);
// One of the user's tables as a request would find it, which is after its items have expired. None
// if there is no such table. Expiry writes, so give it an UnobservedCopy.
std::optional<Table> CopyOfTable(Database& database, std::string_view name);

// What a write did to the table or to one index. A key is empty where there was no entry.
struct EntryChange {
  std::string index{};
  Item old_key{};
  Item new_key{};
};

struct WriteTrace {
  // The table first. An index that the write left alone is not here.
  std::vector<EntryChange> entries{};
  // What a data folder's log would be given. Empty if nothing changed.
  std::string record{};
};

// Runs `write`, which is one call that writes one item of `database`, and tells what it did. No
// other thread may be calling the database.
Result<WriteTrace> TraceWrite(Database& database, absl::FunctionRef<Status()> write);

// The sampled traffic of a table or of a global index. Unlike Database::Stats, asking for it leaves
// the capacity model alone.
struct IndexHeat {
  KeyStats keys{};
  std::vector<int64_t> requests_by_shard{};
  // Of the last whole seconds by the system's clock, oldest first.
  std::vector<int64_t> requests_by_second{};
};
// Since the start, or of so many last seconds. Only requests in JSON are counted by the second.
IndexHeat HeatOf(Database& database, const Table& table, const Index& index,
                 std::optional<int64_t> last_seconds);

// Has `judge` say which bills are admitted, in a database that has Options::capacity. It is called
// under the items' latches, so it must not call the database. A fork does not inherit it.
void JudgeBills(Database& database, CapacityModel::Judge judge);

}  // namespace stator
