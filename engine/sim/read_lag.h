#pragma once

// Stale reads, on request. DynamoDB's replicas and global indexes trail its writes. Ours never do,
// so to imitate that we remember the past: before each write we copy each table, which is
// cheap since a copy shares its nodes. A read that may be stale takes the oldest copy that is
// younger than the lag, or the table itself if there is none.
//
//   time         0        1        2        3          with a lag of 2
//   operation    put A    put B
//   copy before  {}       {A}
//   a read sees  {}       {}       {A}      {A, B}
//
// Memory is bounded: once a table has 64 copies, the next must be a 64th of the lag later than the
// last. So there are at most 128, and a write may show that much early, but never late.

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "core/made_once.h"
#include "stator/clock.h"
#include "stator/control.h"
#include "stator/error.h"
#include "txn/store.h"

namespace stator {

class Call;

class ReadLag {
 public:
  // Zero turns it off. Every write so far becomes visible.
  Status Set(Seconds lag);
  Timestamp::duration lag() const { return lag_.load(std::memory_order_relaxed); }
  bool is_on() const { return lag() != Timestamp::duration::zero(); }

  // Call it before a write enters the store, with no latch held. It keeps no reader waiting, and
  // the writers of a table only while that table's roots are copied. It passes over a table that is
  // behind with its maintenance, so the writer's own must have caught up. `due` is what
  // Store::BeforeOperation gave.
  void Remember(Store& store, const Clock& clock, std::optional<Timestamp> due);
  // The same for a call that writes, whose tables it first catches up.
  void RememberBefore(Call& call);

  // What a stale read sees of `table`. Null if that is the table itself. A copy has the table's
  // definition, and so the same indexes in the same order.
  std::shared_ptr<const Table> Recall(const Table& table, Timestamp now);

 private:
  struct Copy {
    Timestamp taken;
    std::shared_ptr<const Table> table;
  };
  using Copies = std::deque<Copy>;  // Of one table, oldest first.
  struct Past {
    std::mutex mutex;
    std::map<std::string, Copies> by_table;
  };

  void ForgetOld(Copies& copies, const Table& table, Timestamp now) const;
  bool WantsAnother(const Copies& copies, Timestamp now) const;

  std::atomic<Timestamp::duration> lag_{};
  MadeOnce<Past> past_;
};

}  // namespace stator
