#include "engine/sim/read_lag.h"

#include "engine/errors/control_errors.h"
#include "engine/ops/call.h"
#include "engine/ops/table_lookup.h"
#include "engine/sim/faults.h"
#include "txn/context.h"

namespace stator {
namespace {

constexpr std::chrono::seconds kLongestLag = std::chrono::hours(24);
constexpr int kExactCopies = 64;

}  // namespace

Status ReadLag::Set(Seconds lag) {
  const bool in_range = lag.count() >= 0 && lag <= kLongestLag;  // NaN is not.
  if (!in_range) return errors::kBadReadLag(kLongestLag.count());
  if (lag == Seconds::zero() && !is_on()) return {};
  Past& past = past_.GetOrMake();
  const std::lock_guard lock(past.mutex);
  lag_ = std::chrono::round<Timestamp::duration>(lag);
  past.by_table.clear();
  return {};
}

void ReadLag::Remember(Store& store, const Clock& clock, std::optional<Timestamp> due) {
  OperationContext context(store);
  Past& past = past_.GetOrMake();
  std::unique_lock lock(past.mutex);
  const Timestamp now = clock.Now();
  std::erase_if(past.by_table,
                [&](const auto& of) { return !context.tables().contains(of.first); });
  for (const auto& [name, table] : context.tables()) {
    if (IsHiddenTable(name)) continue;
    ForgetOld(past.by_table[name], table, now);
    if (!WantsAnother(past.by_table[name], now)) continue;
    // Its copy would hold items that have expired.
    if (due && store.listener()->IsBehind(context, name, *due)) continue;
    // Readers need not wait for the copy.
    lock.unlock();
    auto copy = std::make_shared<const Table>(context.CopyOf(table));
    lock.lock();
    Copies& copies = past.by_table[name];
    if (is_on() && WantsAnother(copies, now)) copies.push_back({now, std::move(copy)});
  }
}

void ReadLag::RememberBefore(Call& call) {
  const std::optional<Timestamp> due = call.store().BeforeOperation();
  if (due) {
    OperationContext context(call.store(), due);
    context.set_caller(&call.caller());
    context.CatchUpOnEach(PartsOfRequest(call.request()),
                          [&](const CallPart& part) { FindUserTable(context, part.table); });
  }
  Remember(call.store(), *call.engine().options.clock, due);
}

std::shared_ptr<const Table> ReadLag::Recall(const Table& table, Timestamp now) {
  Past& past = past_.GetOrMake();
  const std::lock_guard lock(past.mutex);
  Copies& copies = past.by_table[table.name()];
  ForgetOld(copies, table, now);
  return copies.empty() ? nullptr : copies.front().table;
}

// A copy with another definition may lack an index, or be of an earlier table of that name.
// One from during a backfill lacks entries.
void ReadLag::ForgetOld(Copies& copies, const Table& table, Timestamp now) const {
  while (!copies.empty() && (copies.front().taken + lag() <= now ||
                             copies.front().table->version() != table.version() ||
                             copies.front().table->building_index() != nullptr)) {
    copies.pop_front();
  }
}

bool ReadLag::WantsAnother(const Copies& copies, Timestamp now) const {
  if (copies.empty()) return true;
  const Timestamp::duration gap = now - copies.back().taken;
  return std::ssize(copies) < kExactCopies ? gap.count() > 0 : gap > lag() / kExactCopies;
}

}  // namespace stator
