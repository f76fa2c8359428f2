#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "tools/transfer/copy/plan.h"
#include "tools/transfer/endpoint/table_scan.h"

namespace stator::app::copy {

// What becomes of one item of a source.
struct Translation {
  bool is_wanted() const { return !key.empty(); }

  MappedItem mapped{};
  // Empty if the item is skipped, or has a fault.
  Item key{};
  // Why it cannot be copied, completing "the item ...". Many items may have the same fault.
  std::optional<std::string> fault{};
};

// Applies a job's mapping, if it has one, and tries each result on a scratch table like the
// target. The engine thus finds, by its own rules, whatever DynamoDB would refuse.
class Translator {
 public:
  explicit Translator(const Job& job);

  Translation Translate(const TableDescription& source, const Item& item);

  // Translates every item of every source. Shows progress, as "`doing` TABLE".
  using Visitor = std::function<void(const TableDescription& source, const Item& item,
                                     const Translation& translation)>;
  Status TranslateAll(const TableSource& from, const std::string& doing, const Visitor& visit);

 private:
  std::optional<std::string> FaultIn(const MappedItem& mapped, const Item& key);

  const Job& job_;
  Database scratch_;
};

// Which source item owns each new key. It is what keeps one item from overwriting another.

class KeyLedger {
 public:
  // A hash of a source item's table and key.
  using Owner = uint64_t;
  static Owner OwnerOf(const TableDescription& source, const Item& item);

  // Whether the key is now, or was already, the owner's.
  bool Claim(const Item& key, Owner owner);
  // Whether the key is now free. It is not if another item has it.
  bool Release(const Item& key, Owner owner);

 private:
  // 128 bits stand for a key, however long it is.
  using Digest = std::pair<uint64_t, uint64_t>;
  struct FirstHalf {
    size_t operator()(const Digest& digest) const noexcept { return digest.first; }
  };
  static Digest DigestOf(const Item& key);

  std::unordered_map<Digest, Owner, FirstHalf> owners_;
};

// Turns changes in the sources into writes to the target.
//
// Under live writes, two items may seem to want one key though they never had it together: A gives
// the key up and B takes it, but their changes come through different shards, B's first. So an
// item that finds its key taken waits, and is written when the owner lets go. Only one that is
// still waiting when the stream has been read to its end has truly collided. An item that cannot be
// copied waits too, since a later change may mend it.

class Mirror {
 public:
  Mirror(const Job& job, KeyLedger ledger);

  // Either image may be absent. If the item cannot be copied, its old copy goes.
  // Applying the same changes again, in order, ends in the same state.
  void Apply(const TableDescription& source, const std::optional<Item>& before,
             const std::optional<Item>& after);
  // Sends what has been applied.
  Status Flush(Endpoint& target);

  bool has_waiting() const { return !waiting_.empty(); }
  void MarkWaiting() {
    for (auto& [owner, waiting] : waiting_) waiting.is_marked = true;
  }
  // Call it once the streams have been read to their end. It fails if a marked item still waits.
  Status CheckNoneIsStuck() const;

 private:
  struct WaitingItem {
    std::string trouble;
    Item key{};  // Empty if it cannot be copied.
    Item item{};
    bool is_marked = false;
  };

  void Vacate(const Item& key, KeyLedger::Owner owner);
  void Queue(const Item& key, WriteRequest write);

  const Job& job_;
  Translator translator_;
  KeyLedger ledger_;
  std::map<KeyLedger::Owner, WaitingItem> waiting_;
  // By the key's bytes. Only the last write to a key counts, and a batch may not hold two.
  std::map<std::string, WriteRequest> queued_;
};

}  // namespace stator::app::copy
