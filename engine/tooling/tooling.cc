#include "engine/tooling/tooling.h"

#include <absl/cleanup/cleanup.h>

#include <chrono>
#include <span>
#include <utility>

#include "core/try.h"
#include "engine/ops/constraints.h"
#include "engine/ops/engine.h"
#include "engine/ops/partiql/statement.h"
#include "engine/ops/table_lookup.h"
#include "engine/sim/simulation.h"
#include "engine/tooling/inspection.h"
#include "txn/context.h"
#include "txn/memory_limit.h"
#include "wal/redo/record.h"

namespace stator {
namespace {

std::vector<EntryChange> EntriesChangedBy(const Change& change) {
  std::vector<EntryChange> entries;
  // Each of the two items is null unless it has an entry in the index.
  const auto add = [&](const IndexLayout& layout, const Blob* old_item, const Blob* new_item) {
    const auto key_of = [&](const Blob* item) {
      return item != nullptr ? layout.KeyItem(*item) : Item();
    };
    if (layout.kind == IndexKind::kExpiry || layout.kind == IndexKind::kVector) return;
    entries.push_back({layout.name, key_of(old_item), key_of(new_item)});
  };
  add(change.table->primary().layout(), change.old_item, change.new_item);
  for (const IndexChange& step : change.index_changes) {
    add(step.index->layout(), step.old_key ? change.old_item : nullptr,
        step.new_key ? change.new_item : nullptr);
  }
  return entries;
}

}  // namespace

Snapshot SnapshotOf(Database& database) { return Engine::Of(database).store->TakeSnapshot(); }

std::vector<TableDescription> DefinedTables(Database& database) {
  std::vector<TableDescription> tables;
  const OperationContext context(*Engine::Of(database).store);
  for (const auto& [name, table] : context.tables()) {
    if (!IsHiddenTable(name)) tables.push_back(table.definition().description);
  }
  return tables;
}

std::optional<Table> CopyOfTable(Database& database, std::string_view name) {
  Store& store = *Engine::Of(database).store;
  OperationContext context(store, store.BeforeOperation());
  const Caller caller{Engine::Of(database).options};
  context.set_caller(&caller);
  const Table* table = FindUserTable(context, name);
  if (table == nullptr) return std::nullopt;
  return context.CopyOf(*table);
}

Result<WriteTrace> TraceWrite(Database& database, absl::FunctionRef<Status()> write) {
  Store& store = *Engine::Of(database).store;
  WriteTrace trace;
  RecordWriter record;
  Status recorded;
  store.set_commit_observer([&](std::span<const Change> changes) {
    if (changes.empty()) return;
    trace.entries = EntriesChangedBy(changes.front());  // A stream's record may follow it.
    recorded = record.AddChanges(changes);
  });
  const absl::Cleanup stop_observing = [&] { store.set_commit_observer(nullptr); };
  STATOR_TRY(write());
  STATOR_TRY(recorded);
  trace.record = record.bytes();
  return trace;
}

Result<bool> IsSelect(const ExecuteStatementRequest& request) {
  Constraints constraints;
  ConstrainStatement(constraints, "statement", request.statement);
  STATOR_TRY(constraints.status());
  STATOR_ASSIGN(const Statement statement, PrepareStatement(request.statement, request.parameters));
  return statement.kind == StatementKind::kSelect;
}

IndexHeat HeatOf(Database& database, const Table& table, const Index& index,
                 std::optional<int64_t> last_seconds) {
  TrafficSampler& sampler = Simulation::Of(database).sampler;
  const IndexLayout& layout = index.layout();
  const int64_t now = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
  const std::vector<TrafficSampler::Keys> counts = sampler.Collect(
      table, layout.name, last_seconds ? std::optional(now - *last_seconds) : std::nullopt);
  IndexHeat heat{KeyStatsOf(counts, table, layout, TopKeys::kSeats),
                 std::vector<int64_t>(kDefaultShards),
                 std::vector<int64_t>(TrafficSampler::kSecondsKept - 1)};
  for (const TrafficSampler::Keys& keys : counts) {
    for (int shard = 0; shard < kDefaultShards; ++shard) {
      heat.requests_by_shard[shard] += keys.requests_by_shard[shard];
    }
  }
  const int64_t first = now - std::ssize(heat.requests_by_second);
  for (const TrafficSampler::Keys& keys : sampler.Collect(table, layout.name, first)) {
    if (keys.second < now) heat.requests_by_second[keys.second - first] += keys.traffic.requests;
  }
  return heat;
}

bool HasCapacityModel(Database& database) {
  return Engine::Of(database).options.capacity.has_value();
}

void JudgeBills(Database& database, CapacityModel::Judge judge) {
  Simulation::Of(database).capacity_model()->set_judge(std::move(judge));
}

Contention ContentionOf(Database& database) {
  Store& store = *Engine::Of(database).store;
  const Latches::Contention latches = store.latch_contention();
  return {latches.waits, latches.waited, store.transaction_aborts()};
}

bool HasInjectedLatency(Database& database) {
  return Simulation::Of(database).faults.any_latency();
}

Status CheckMemoryWithin(size_t max_memory) { return MemoryLimit(max_memory).CheckRoom(); }

}  // namespace stator
