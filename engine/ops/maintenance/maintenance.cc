#include "engine/ops/maintenance/maintenance.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <chrono>
#include <new>
#include <utility>

#include "core/allocator.h"
#include "core/memory_use.h"
#include "core/try.h"
#include "engine/errors/control_errors.h"
#include "engine/ops/maintenance/expiry.h"
#include "engine/ops/streams/stream_catalog.h"
#include "engine/ops/streams/stream_log.h"
#include "engine/ops/table_definition.h"
#include "txn/commit.h"

namespace stator {
namespace {

constexpr Timestamp kNever = Timestamp::max();
constexpr Timestamp kAtOnce = Timestamp::min();
constexpr std::chrono::seconds kRetryAfterFailure{1};
constexpr std::chrono::seconds kLongestExpiryLag = std::chrono::days(30);

bool Expires(const Table& table) {
  return table.expiry_order() != nullptr && !table.definition().backup;
}

// When a closed stream, or what is left of a deleted table, is to be dropped.
Timestamp EndOf(const Table& table) {
  const TableDefinition& definition = table.definition();
  return definition.is_remnant() ? definition.transition->table_until : EndOfStream(table);
}

Timestamp DueTime(const Table& table) {
  if (table.definition().is_remnant()) return EndOf(table);
  return Expires(table) || table.definition().stream ? table.schedule().due.load() : kNever;
}

// A backup's indexes are never read. One that is half built goes on in the restored table.
bool NeedsBackfill(const Table& table) {
  return table.building_index() != nullptr && !table.definition().backup;
}

}  // namespace

void Maintenance::InheritSettings(const Maintenance& parent) {
  pace_ = parent.pace_;
  expiry_lag_ = parent.expiry_lag_.load();
  forked_at_ = parent.forked_at_.load();
}

bool Maintenance::HasLongBackfill(const Table& table) const {
  return NeedsBackfill(table) && table.primary().totals().items > pace_.small_table_items;
}

void Maintenance::RingBy(Timestamp time) {
  if (time >= next_alarm_.load()) return;
  const std::lock_guard lock(mutex_);
  next_alarm_ = std::min(next_alarm_.load(), time);
  alarm_ = std::min(alarm_.load(), time);
}

// The caller holds a base latch of the table exclusively. A table's time is only put back under all
// of them, so that no writer is between bringing it forward and applying its change.
void Maintenance::RingBy(const Table& table, Timestamp time) {
  std::atomic<Timestamp>& due = table.schedule().due;
  Timestamp earlier = due.load();
  while (time < earlier && !due.compare_exchange_weak(earlier, time)) {
  }
  RingBy(time);
}

// Following commits and schema changes.

void Maintenance::OnCommit(Commit& commit) {
  bool has_stream = false;
  bool has_recovery = false;
  std::optional<Timestamp> now = commit.maintenance_time();
  for (const Change& change : commit.changes()) {
    const TableDefinition& table = change.table->definition();
    if (!table.ttl_attribute && !table.description.stream_specification &&
        !table.recovery_period_in_days)
      continue;
    if (!now) now = clock_->Now();
    if (table.ttl_attribute && change.new_item != nullptr) NoteExpiry(change, *now);
    has_stream |= table.description.stream_specification.has_value();
    has_recovery |= table.recovery_period_in_days.has_value();
  }
  if (has_stream) {
    StageStreamRecords(commit, *now,
                       [&](const Table& stream, Timestamp trim_at) { RingBy(stream, trim_at); });
  }
  if (has_recovery) recovery_.OnCommit(commit, *now);
}

void Maintenance::NoteExpiry(const Change& change, Timestamp now) {
  const Table& table = *change.table;
  const std::optional<Timestamp> expiry = ExpiryOf(table, *change.new_item, now);
  if (!expiry) return;
  Timestamp due = *expiry + expiry_lag_.load();
  // If the table is due by then too, the clock has passed that time only since this call began.
  if (due <= now && due < table.schedule().due.load()) {
    const std::lock_guard lock(mutex_);
    due = GrantGrace(table.schedule(), *expiry, *expiry, now);
  }
  RingBy(table, due);
}

void Maintenance::OnSchemaChange(Store& store, Table& table, const Table* before) {
  if (table.name() == kChangedTable) recovery_.LookAgain();
  if (table.definition().is_remnant()) return RingBy(EndOf(table));
  const bool starts_to_expire = Expires(table) && before != nullptr && !Expires(*before);
  if (!Expires(table) && !table.definition().stream && !NeedsBackfill(table)) return;
  const Timestamp now = clock_->Now();
  Schedule& schedule = table.schedule();
  if (starts_to_expire) {
    schedule.graces = {};
    const Timestamp grace_ends = GrantGrace(schedule, kAtOnce, now - expiry_lag_.load(), now);
    schedule.due = table.expiry_order()->building() ? grace_ends : now;
  } else if (table.definition().stream) {
    schedule.due = now;
  }
  RingBy(kAtOnce);
  if (!HasLongBackfill(table) || sweeping_.exchange(true)) return;
  sweep_time_ = now;
  SweepInBackground(store);
}

Status Maintenance::SetExpiryLag(Store& store, Seconds lag) {
  const bool in_range = lag.count() >= 0 && lag <= kLongestExpiryLag;  // NaN is not.
  if (!in_range) return errors::kBadExpiryLag(kLongestExpiryLag.count());
  const auto exact = std::chrono::round<Timestamp::duration>(lag);
  if (exact == expiry_lag_.load()) return {};
  // What has expired under the old lag must not come back under a longer one.
  std::vector<std::string> names;
  {
    const OperationContext context(store);
    for (const auto& [name, table] : context.tables()) names.push_back(name);
  }
  OperationContext context(store, store.BeforeOperation());
  context.CatchUpOnEach(names, [&](const std::string& name) { context.FindTable(name); });
  static_cast<void>(context.Finish());
  expiry_lag_ = exact;
  ReconsiderExpiry(store, /*end_grace=*/false);
  return {};
}

void Maintenance::EndGrace(Store& store) {
  if (alarm_.load() != kNever) ReconsiderExpiry(store, /*end_grace=*/true);
}

void Maintenance::BeforeFork(Store& store) {
  if (alarm_.load() == kNever) return;
  forked_at_ = clock_->Now();
  static_cast<void>(BeforeOperation(store));
}

void Maintenance::ReconsiderExpiry(Store& store, bool end_grace) {
  const Timestamp now = clock_->Now();
  OperationContext context(store);
  for (const auto& [name, table] : context.tables()) {
    if (!Expires(table)) continue;
    const Commit latched(context, LatchOf(table.primary(), 0));
    if (end_grace) {
      const std::lock_guard lock(mutex_);
      if (!RevokeGrace(table.schedule())) continue;
    }
    RingBy(table, now);
  }
}

// Catching up on one table.

std::optional<Timestamp> Maintenance::BeforeOperation(Store& store) {
  recovery_.BeforeOperation(store, *clock_);
  const Timestamp alarm = alarm_.load();
  if (alarm == kNever) return std::nullopt;
  const Timestamp now = clock_->Now();
  // A reset, or a host's clock, may have gone back in the middle of a sweep.
  if (now < sweep_time_.load()) sweep_time_ = now;
  if (now < alarm) return std::nullopt;
  if (sweeping_.load() || sweeping_.exchange(true)) return now;
  sweep_time_ = now;
  if (short_of_memory_above_ != SIZE_MAX && MemoryInUse() < short_of_memory_above_)
    short_of_memory_above_ = SIZE_MAX;
  if (Sweep(store, short_of_memory_above_ == SIZE_MAX ? pace_.first_items : SIZE_MAX)) {
    sweeping_ = false;
  } else {
    SweepInBackground(store);
  }
  return now;
}

Table* Maintenance::TableToCatchUp(OperationContext& context, std::string_view name,
                                   Timestamp now) const {
  Table* table = context.FindTableAsItIs(name);
  if (table == nullptr || table->definition().is_remnant()) return nullptr;
  if (const std::optional<StreamDefinition>& stream = table->definition().stream) {
    // A stream must have the records of its table's expiries. One that has ended is left to a
    // sweep.
    Table* source = stream->disabled_at ? nullptr : context.FindTableAsItIs(SourceOfStream(*table));
    if (source != nullptr && DueTime(*source) <= now) return source;
    if (EndOfStream(*table) <= now) return nullptr;
  }
  if (DueTime(*table) <= now) return table;
  return NeedsBackfill(*table) && !HasLongBackfill(*table) ? table : nullptr;
}

bool Maintenance::IsBehind(OperationContext& context, std::string_view table, Timestamp now) {
  return TableToCatchUp(context, table, now) != nullptr;
}

bool Maintenance::CatchUp(OperationContext& context, std::string_view table, Timestamp now) {
  Table* behind = TableToCatchUp(context, table, now);
  // If the store is refusing writes, each writer is told so. That is no reason to fail a read.
  return behind != nullptr && Tend(context, *behind, now).ok();
}

Result<size_t> Maintenance::Tend(OperationContext& context, Table& table, Timestamp now) {
  STATOR_TRY(context.store().CheckIntact());
  if (table.definition().stream) {
    STATOR_ASSIGN(const size_t trimmed, TrimStream(context, table, now, pace_.batch_items));
    RingBy(table.schedule().due.load());
    return trimmed;
  }
  const bool is_due = DueTime(table) <= now;
  if (is_due && !table.expiry_order()->building()) return Expire(context, table, now);
  const Index* index = is_due ? table.expiry_order() : table.building_index();
  if (index == nullptr) return size_t{0};
  if (HeapIsExhausted()) return OutOfMemory();
  const size_t filled = context.Backfill(table, *index, pace_.batch_items);
  if (index == table.expiry_order() && !index->building()) {
    const Commit latched(context, LatchOf(table.primary(), 0));
    RingBy(table, now);
  }
  return filled;
}

Result<size_t> Maintenance::Expire(OperationContext& context, Table& table, Timestamp now) {
  const auto what_is_due = [&] {
    const Timestamp due = table.schedule().due;
    const std::lock_guard lock(mutex_);
    return DueItems(table, due == kAtOnce ? opened_at_ : due, now, expiry_lag_, forked_at_);
  };
  const DueItems due_before = what_is_due();
  size_t deleted = 0;
  for (int shard = 0; shard < table.primary().shard_count(); ++shard) {
    const Latch latch = LatchOf(table.primary(), shard);
    if (const SharedHold hold(context, latch); due_before.In(shard, 1).empty()) continue;
    Commit commit(context, latch);
    commit.MarkAsMaintenance(now);
    // Asked again, since an item may just have been written with a grace.
    const std::vector<Item> entries = what_is_due().In(shard, pace_.batch_items - deleted);
    if (entries.empty()) continue;
    for (const Item& entry : entries) {
      commit.StageDelete(table, *commit.Read(table, table.KeyOf(entry.view())));
    }
    STATOR_TRY(commit.Apply());
    deleted += entries.size();
    if (deleted == pace_.batch_items) return deleted;
  }
  const SharedHold no_writers(context, LatchSet::AllOf(table.primary()));
  const Timestamp next = what_is_due().NextTime();
  if (next > now) table.schedule().due = next;
  RingBy(next);
  return deleted;
}

// Sweeping all tables.

void Maintenance::SweepInBackground(Store& store) {
  const auto job = [this, &store] {
    do {
      Sweep(store, SIZE_MAX);
      sweeping_ = false;
      // A schema change may have rung just then, and left its work to us.
    } while (!stopping_ && alarm_.load() <= sweep_time_.load() && !sweeping_.exchange(true));
  };
  if (pace_.use_thread && worker_.Start(store.process_guard(), job)) return;
  to_free_.clear();
  sweeping_ = false;
}

bool Maintenance::Sweep(Store& store, size_t budget) {
  const bool may_wait = budget == SIZE_MAX;
  // One table's failure must not stop the others, so it is set aside until the next sweep.
  std::vector<std::string> failed;
  try {
    for (size_t done = 0; !stopping_;) {
      if (may_wait) to_free_.clear();
      std::vector<std::string> names = TablesWithWork(store, sweep_time_);
      std::erase_if(names,
                    [&](const std::string& name) { return std::ranges::count(failed, name) > 0; });
      if (names.empty()) break;
      for (const std::string& name : names) {
        if (done >= budget) return false;
        const Result<size_t> count = SweepTable(store, name, sweep_time_, may_wait);
        if (!count.ok()) failed.push_back(name);
        done += count.ok() ? std::max<size_t>(*count, 1) : 1;
      }
    }
    if (!failed.empty()) RingBy(sweep_time_.load() + kRetryAfterFailure);
  } catch (const std::bad_alloc&) {
    RingBy(sweep_time_.load() + kRetryAfterFailure);
  }
  const std::lock_guard lock(mutex_);
  if (!to_free_.empty()) return false;
  alarm_ = next_alarm_.load();
  return true;
}

// It gathers the next alarm from the other tables.
std::vector<std::string> Maintenance::TablesWithWork(Store& store, Timestamp now) {
  {
    const std::lock_guard lock(mutex_);
    next_alarm_ = kNever;
  }
  std::vector<std::string> names;
  const OperationContext context(store);
  for (const auto& [name, table] : context.tables()) {
    const Timestamp due = DueTime(table);
    if (due <= now || NeedsBackfill(table)) {
      names.push_back(name);
    } else {
      RingBy(due);
    }
  }
  return names;
}

Result<size_t> Maintenance::SweepTable(Store& store, const std::string& name, Timestamp now,
                                       bool may_wait) {
  {
    OperationContext context(store);
    Table* table = context.FindTableAsItIs(name);
    if (table == nullptr) return size_t{0};
    if (EndOf(*table) > now) {
      STATOR_ASSIGN(const size_t count, Tend(context, *table, now));
      // Nobody is told of this work, so the wait only keeps the log's buffer short.
      if (may_wait) STATOR_TRY(context.Finish());
      return count;
    }
  }
  SchemaChange change(store);
  STATOR_TRY(change.CheckWritable());
  const Table* ended = change.FindTableAsItIs(name);
  if (ended == nullptr || EndOf(*ended) > now) return size_t{0};
  if (std::cmp_greater(ended->primary().totals().items, pace_.first_items))
    to_free_.push_back(*ended);
  change.DropTable(*ended);
  return size_t{1};
}

void Maintenance::Stop() {
  stopping_ = true;
  worker_.Join();
}

std::string Maintenance::OnMemoryFull(const Catalog& tables, size_t limit) {
  short_of_memory_above_ = limit / 2;
  int64_t in_tables = 0;
  int64_t in_backups = 0;
  int64_t in_streams = 0;
  int64_t in_closed_streams = 0;
  for (const auto& [name, table] : tables) {
    const TableDefinition& definition = table.definition();
    if (definition.recovery_point) continue;
    int64_t* sum = definition.backup ? &in_backups : &in_tables;
    if (definition.stream) sum = definition.stream->disabled_at ? &in_closed_streams : &in_streams;
    *sum += table.primary().totals().bytes;
  }
  constexpr double kMiB = 1 << 20;
  return absl::StrFormat(
      "The limit covers all databases of the process. This one's items come to %.1f MiB in tables, "
      "%.1f MiB in backups, %.1f MiB in streams, and %.1f MiB in the streams of deleted tables and "
      "disabled streams, with an item that is shared counted each time. A stream keeps its records "
      "for 24 hours: to free them sooner, advance the clock by a day or reset the database. ",
      in_tables / kMiB, in_backups / kMiB, in_streams / kMiB, in_closed_streams / kMiB);
}

}  // namespace stator
