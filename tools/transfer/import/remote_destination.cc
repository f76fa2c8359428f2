#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/blob.h"
#include "core/hash.h"
#include "core/packed.h"
#include "core/try.h"
#include "core/varint.h"
#include "tools/output/terminal.h"
#include "tools/output/wording.h"
#include "tools/transfer/endpoint/http_client.h"
#include "tools/transfer/endpoint/table_scan.h"
#include "tools/transfer/import/destination.h"
#include "wal/posix/file.h"

namespace stator::app::transfer {
namespace {

constexpr size_t kKeysInBatch = 100;
constexpr int kMostFruitlessReads = 40;

// The keys of a load so far, in a hash table on disk, with linear probing. A slot holds 128 bits of
// the key's hash, which two keys will not share, and 64 of the item's.
class SeenKeys {
 public:
  explicit SeenKeys(wal::PosixFile file) : file_(std::move(file)) {}

  // Gives kNone, kSameInLoad or kOtherInLoad.
  Result<Rival> Add(const std::string& identity, std::string_view item) {
    if (2 * count_ >= runs_ * Run().size()) STATOR_TRY(Grow());
    return Insert({{Xxh3(identity), Xxh3(identity + '+') | 1}, Xxh3(item)});
  }

 private:
  struct Slot {
    std::array<uint64_t, 2> key;  // Zeros if the slot is free.
    uint64_t item;
  };
  // Slots are read a run at a time.
  using Run = std::array<Slot, 16>;

  Result<Rival> Insert(const Slot& added) {
    for (uint64_t at = added.key[0] % runs_;; at = (at + 1) % runs_) {
      Run run{};  // What has never been written stays zero.
      STATOR_TRY(file_.Read(at * sizeof run, {reinterpret_cast<char*>(&run), sizeof run}).status());
      for (Slot& slot : run) {
        if (slot.key == added.key) {
          return slot.item == added.item ? Rival::kSameInLoad : Rival::kOtherInLoad;
        }
        if (slot.key[1] != 0) continue;
        slot = added;
        ++count_;
        STATOR_TRY(file_.Write(at * sizeof run, {reinterpret_cast<char*>(&run), sizeof run}));
        return Rival::kNone;
      }
    }
  }

  Status Grow() {
    STATOR_ASSIGN(wal::PosixFile file, wal::PosixFile::Temporary());
    SeenKeys larger(std::move(file));
    larger.runs_ = 4 * runs_;
    for (uint64_t at = 0; at < runs_; ++at) {
      Run run{};  // What has never been written stays zero.
      STATOR_TRY(file_.Read(at * sizeof run, {reinterpret_cast<char*>(&run), sizeof run}).status());
      for (const Slot& slot : run) {
        if (slot.key[1] != 0) STATOR_TRY(larger.Insert(slot).status());
      }
    }
    *this = std::move(larger);
    return {};
  }

  wal::PosixFile file_;
  uint64_t runs_ = 64;
  uint64_t count_ = 0;
};

// Marks those of `entries` whose keys the table has.
Status FindRivalsInTable(Endpoint& endpoint, const TableRules& rules, std::span<Entry*> entries) {
  std::map<std::string, Entry*> by_identity;
  BatchGetItemRequest request;
  KeysAndAttributes& wanted = request.request_items[rules.name()];
  wanted.consistent_read = true;
  for (Entry* entry : entries) {
    by_identity[rules.IdentityOf(entry->item)] = entry;
    wanted.keys.push_back(rules.KeyOf(entry->item));
  }
  for (BackOff back_off; back_off.waits() < kMostFruitlessReads; back_off.Wait()) {
    STATOR_ASSIGN(BatchGetItemResponse response, endpoint.BatchGetItem(request));
    for (const Item& stored : response.responses[rules.name()]) {
      const auto found = by_identity.find(rules.IdentityOf(stored));
      if (found == by_identity.end()) continue;
      Entry& entry = *found->second;
      entry.rival = stored == entry.item ? Rival::kSameInTable : Rival::kOtherInTable;
    }
    std::vector<Item>& left = response.unprocessed_keys[rules.name()].keys;
    if (left.empty()) return {};
    if (left.size() < wanted.keys.size()) back_off = {};
    wanted.keys = std::move(left);
  }
  return Error{ErrorCode::kThrottling,
               endpoint.name() + " has left every read of " + rules.name() + " unprocessed"};
}

// Gives a second's worth of `waiting`, when it is time to send them.
template <typename Request>
std::span<Request> AwaitTurn(Pace& pace, std::span<Request> waiting, const auto& units_of) {
  pace.Wait();
  size_t count = 0;
  double units = 0;
  while (count < waiting.size() && units < pace.rate()) {
    units += std::ceil(units_of(waiting[count++]));
  }
  pace.Spend(units);
  return waiting.first(count);
}

class SpoolDestination final : public Destination {
 public:
  SpoolDestination(Endpoint& endpoint, const LoadOptions& options, wal::PosixFile spool,
                   wal::PosixFile keys)
      : endpoint_(endpoint), options_(options), spool_(std::move(spool)), seen_(std::move(keys)) {}

  Endpoint& tables() override { return endpoint_; }

  Status Create(const TableBlueprint& table) override {
    new_tables_.push_back(table);
    uses_[table.schema.table_name] = {.writes = Pace(options_.write_units.value_or(kAnyRate))};
    return {};
  }

  Status Stage(Batch& batch) override {
    const TableRules& rules = *batch.rules;
    std::vector<Entry*> firsts;
    for (Entry& entry : batch.entries) {
      if (!entry.fault.ok()) continue;
      STATOR_ASSIGN(entry.rival,
                    seen_.Add(rules.IdentityOf(entry.item), Payload(entry.item.view())));
      if (entry.rival == Rival::kNone) firsts.push_back(&entry);
    }
    STATOR_TRY(LookAt(rules.name()));
    TableUse& use = uses_[rules.name()];
    for (std::span rest(firsts); use.has_items && !rest.empty();) {
      // A stored item is taken to be the size of its rival.
      const std::span<Entry*> some =
          AwaitTurn(use.reads, rest.first(std::min(kKeysInBatch, rest.size())),
                    [](const Entry* entry) { return entry->item.size_bytes() / kBytesInReadUnit; });
      STATOR_TRY(FindRivalsInTable(endpoint_, rules, some));
      rest = rest.subspan(some.size());
    }
    return Spool(rules.name(), firsts);
  }

  Status Finish() override {
    Status written = WriteAll();
    if (written.ok()) return written;
    return Error{written.error().code,
                 written.error().message + ". The import is incomplete: at least " +
                     Digits(written_) + " of " + CountOf(spooled_, "item") +
                     " were written. Run the same command again to write the rest"};
  }

 private:
  // Packed items, each after its length.
  struct Chunk {
    std::string table;
    uint64_t offset;
    size_t size;
  };

  struct TableUse {
    bool has_items = false;
    Pace reads{};
    Pace writes{};
  };

  // A table that has items may have an application too, which needs most of its capacity.
  Status LookAt(const std::string& name) {
    if (uses_.contains(name)) return {};
    STATOR_ASSIGN(const bool has_items, TableHasItems(endpoint_, name));
    std::optional<double> reads = options_.read_units;
    std::optional<double> writes = options_.write_units;
    if (has_items) {
      endpoint_.ScanUnobserved();
      STATOR_ASSIGN(const TableDescription table, RequireTable(endpoint_, name));
      if (!reads) reads = DefaultLookUpRate(endpoint_, table);
      if (!writes) writes = DefaultWriteRate(endpoint_, table);
    }
    uses_[name] = {has_items, Pace(reads.value_or(kAnyRate)), Pace(writes.value_or(kAnyRate))};
    return {};
  }

  Status Spool(const std::string& table, const std::vector<Entry*>& entries) {
    const bool overwrite = options_.if_table_exists == IfTableExists::kOverwrite;
    std::string bytes;
    for (const Entry* entry : entries) {
      const bool replaces = overwrite && entry->rival == Rival::kOtherInTable;
      if (entry->rival != Rival::kNone && !replaces) continue;
      const std::string_view packed = Payload(entry->item.view());
      AppendVarint(bytes, packed.size());
      bytes += packed;
      ++spooled_;
    }
    const uint64_t offset = chunks_.empty() ? 0 : chunks_.back().offset + chunks_.back().size;
    chunks_.push_back({table, offset, bytes.size()});
    return spool_.Write(offset, bytes);
  }

  Status WriteAll() {
    for (const TableBlueprint& table : new_tables_) {
      if (options_.progress != nullptr) {
        options_.progress->Show("creating " + table.schema.table_name);
      }
      STATOR_TRY(BuildTable(endpoint_, table));
    }
    for (const Chunk& chunk : chunks_) STATOR_TRY(WriteChunk(chunk));
    return {};
  }

  Status WriteChunk(const Chunk& chunk) {
    std::string bytes(chunk.size, '\0');
    STATOR_TRY(spool_.Read(chunk.offset, bytes).status());
    std::vector<WriteRequest> writes;
    for (const char* at = bytes.data(); at != bytes.data() + bytes.size();) {
      writes.emplace_back(PutRequest{Blob::Make(ReadSized(at))});
    }
    for (std::span rest(writes); !rest.empty();) {
      if (options_.progress != nullptr)
        options_.progress->Count("writing " + chunk.table, written_, spooled_);
      const std::span<WriteRequest> some =
          AwaitTurn(uses_[chunk.table].writes, rest, [](const WriteRequest& write) {
            return std::get<PutRequest>(write).item.size_bytes() / kBytesInWriteUnit;
          });
      STATOR_TRY(WriteItems(endpoint_, chunk.table, some));
      written_ += std::ssize(some);
      rest = rest.subspan(some.size());
    }
    return {};
  }

  Endpoint& endpoint_;
  const LoadOptions& options_;
  std::vector<TableBlueprint> new_tables_;
  std::map<std::string, TableUse> uses_;
  wal::PosixFile spool_;
  std::vector<Chunk> chunks_;
  SeenKeys seen_;
  int64_t spooled_ = 0;
  int64_t written_ = 0;
};

}  // namespace

Result<std::unique_ptr<Destination>> RemoteDestination(Endpoint& endpoint,
                                                       const LoadOptions& options) {
  STATOR_ASSIGN(wal::PosixFile spool, wal::PosixFile::Temporary());
  STATOR_ASSIGN(wal::PosixFile keys, wal::PosixFile::Temporary());
  return std::unique_ptr<Destination>(
      std::make_unique<SpoolDestination>(endpoint, options, std::move(spool), std::move(keys)));
}

}  // namespace stator::app::transfer
