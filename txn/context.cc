#include "txn/context.h"

#include <bitset>
#include <new>

#include "core/bytes.h"
#include "core/try.h"

namespace stator {

Table* OperationContext::FindTableAsItIs(std::string_view name) {
  if (name.empty()) return nullptr;
  const size_t letters = name.size() + static_cast<uint8_t>(name.back()) +
                         size_t{3} * static_cast<uint8_t>(name.front());
  std::atomic<Table*>& place = store_.tables_found_[letters % store_.tables_found_.size()];
  Table* const known = place.load(std::memory_order_relaxed);
  if (known != nullptr && SameBytes(known->name(), name)) return known;

  const auto found = store_.tables_.find(name);
  if (found == store_.tables_.end()) return nullptr;
  if (known == nullptr && catalog_mode_ == Mode::kShared)
    place.store(&found->second, std::memory_order_relaxed);
  return &found->second;
}

void OperationContext::ForgetTablesFound() {
  for (std::atomic<Table*>& place : store_.tables_found_)
    place.store(nullptr, std::memory_order_relaxed);
}

// A long catch-up under the catalog latch would keep a schema change waiting, and behind that every
// other operation. So each batch has a context of its own, if this one can step aside.
void OperationContext::CatchUp(std::string_view table) {
  StoreListener& listener = *store_.listener_;
  if (!listener.IsBehind(*this, table, *catch_up_to_)) return;
  if (has_lent_tables_) {
    while (listener.CatchUp(*this, table, *catch_up_to_)) {
    }
    return;
  }
  ReleaseCatalog();
  for (bool more = true; more;) {
    OperationContext batch(store_);
    more = listener.CatchUp(batch, table, *catch_up_to_);
  }
  TakeCatalog();
}

Item OperationContext::Get(const Table& table, KeyView key) {
  return Holding(LatchOf(table.primary(), key.partition), Mode::kShared, [&] {
    const Blob* item = table.primary().Find(key);
    return item != nullptr ? item->Snapshot() : Item();
  });
}

std::vector<Item> OperationContext::GetMany(const Table& table, std::span<const KeyView> keys) {
  const Index& primary = table.primary();
  std::bitset<kMaxShards> shards;
  for (const KeyView& key : keys) shards[primary.ShardOf(key.partition.hash)] = true;
  LatchSet latches;
  for (int shard = 0; shard < primary.shard_count(); ++shard) {
    if (shards[shard]) latches |= LatchOf(primary, shard);
  }
  std::vector<Lookup> lookups;
  std::vector<Item> items;
  lookups.reserve(keys.size());
  items.reserve(keys.size());

  const SharedHold hold(*this, std::move(latches));
  for (const KeyView& key : keys) lookups.push_back(primary.StartLookup(key));
  Lookup::FinishAll(lookups);
  for (const Lookup& lookup : lookups) {
    items.push_back(lookup.item() != nullptr ? lookup.item()->Share() : Item());
  }
  return items;
}

bool OperationContext::Scan(const Index& index, HashRange hashes, const std::optional<Key>& after,
                            ItemVisitor visit) {
  const int first = index.ShardOf(std::max(hashes.first, after ? after->hash : 0));
  for (int shard = first; shard <= index.ShardOf(hashes.last); ++shard) {
    const auto scan = [&] { return index.ScanShard(shard, hashes, after, visit); };
    if (!Holding(LatchOf(index, shard), Mode::kShared, scan)) return false;
  }
  return true;
}

Totals OperationContext::TotalsOf(const Index& index) {
  Totals sum;
  for (int shard = 0; shard < index.shard_count(); ++shard) {
    const Totals part =
        Holding(LatchOf(index, shard), Mode::kShared, [&] { return index.totals(shard); });
    sum.items += part.items;
    sum.bytes += part.bytes;
  }
  return sum;
}

// Whoever changes an index holds a base latch too, so those are enough.
Table OperationContext::CopyOf(const Table& table) {
  const SharedHold hold(*this, LatchSet::AllOf(table.primary()));
  Table copy = table;
  if (dependency_ == 0) return copy;
  // Whoever reads the copy depends on the commits in it.
  for (const Index& index : copy.all_indexes()) {
    for (int shard = 0; shard < index.shard_count(); ++shard)
      index.latches().last_record(shard) = dependency_;
  }
  return copy;
}

size_t OperationContext::Backfill(Table& table, const Index& index, size_t limit) {
  const int shard = index.backfill_shard();
  if (shard == index.shard_count()) return 0;
  const Latch base = LatchOf(table.primary(), shard);
  const auto put = [&](IndexChange& step) {
    const Latch latch = LatchOf(index, step.new_key->view().partition);
    Holding(latch, Mode::kExclusive, [&] {
      // A reader of the entry depends on the commit that wrote its item.
      uint64_t& last_record = latch.row->last_record(latch.shard);
      last_record = std::max(last_record, base.row->last_record(shard));
      try {
        step.index->Put(step.new_key->view(), std::move(step.entry));
      } catch (const std::bad_alloc&) {
        store_.broken_ = true;
        step.index->Abandon(latch.shard);
        throw;
      }
    });
  };
  return Holding(base, Mode::kExclusive, [&] {
    // Another thread may have finished the shard meanwhile.
    return index.backfill_shard() == shard ? table.Backfill(index, limit, put) : 0;
  });
}

Status OperationContext::ReserveMemory(size_t bytes) {
  STATOR_TRY(memory_limit().CheckRoom(bytes));
  reserved_memory_ = true;
  return {};
}

}  // namespace stator
