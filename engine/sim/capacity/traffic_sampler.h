#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/made_once.h"
#include "core/prefetch.h"
#include "core/thread_number.h"
#include "engine/ops/meter.h"
#include "engine/sim/capacity/per_table.h"
#include "stator/stats.h"

namespace stator {

inline Traffic& operator+=(Traffic& sum, const Traffic& more) {
  sum.requests += more.requests;
  sum.throttled_requests += more.throttled_requests;
  sum.read_units += more.read_units;
  sum.write_units += more.write_units;
  return sum;
}

// Finds the busiest keys of a stream in fixed memory (the Space-Saving algorithm).
//
// It has a few seats. A key without one takes the seat with the lowest count, and that count too,
// as the most that it could have had before. A key with more than its seat's share of the stream
// can therefore never be pushed out. `traffic` is only what a key got since it sat down.
class TopKeys {
 public:
  static constexpr size_t kSeats = 64;

  struct Seat {
    uint64_t fingerprint{};
    int64_t count{};
    Traffic traffic{};
    std::string key{};
  };

  // If the key is new, calls `describe` to append its bytes to an empty string.
  template <typename Describe>
  void Add(uint64_t fingerprint, const Traffic& traffic, Describe describe) {
    Seat* seat = SeatFor(fingerprint);
    if (seat->fingerprint != fingerprint || seat->count == 0) {
      seat->fingerprint = fingerprint;
      seat->traffic = {};
      seat->key.clear();
      describe(seat->key);
    }
    seat->count += traffic.requests;
    seat->traffic += traffic;
  }

  const std::vector<Seat>& seats() const { return seats_; }

 private:
  Seat* SeatFor(uint64_t fingerprint) {
    const auto tag = static_cast<char>(fingerprint);
    const std::string_view tags(tags_.data(), seats_.size());
    size_t at = tags.find(tag);
    for (; at != std::string_view::npos; at = tags.find(tag, at + 1)) {
      if (seats_[at].fingerprint == fingerprint) return &seats_[at];
    }
    at = seats_.size() < kSeats ? seats_.size() : LowestSeat();
    if (at == seats_.size()) seats_.emplace_back();
    tags_[at] = tag;
    return &seats_[at];
  }

  // Counts only grow, and many seats tie for the lowest. So it goes round from the last that it
  // gave, and works out the lowest count anew only when no seat is left at it.
  size_t LowestSeat() {
    for (size_t looked_at = 0; looked_at < kSeats; ++looked_at) {
      hand_ = (hand_ + 1) % kSeats;
      if (seats_[hand_].count == lowest_count_) return hand_;
    }
    const auto by_count = [](const Seat& left, const Seat& right) {
      return left.count < right.count;
    };
    hand_ = static_cast<size_t>(std::min_element(seats_.begin(), seats_.end(), by_count) -
                                seats_.begin());
    lowest_count_ = seats_[hand_].count;
    return hand_;
  }

  std::vector<Seat> seats_;
  // A byte of each seat's fingerprint, side by side so that a search is quick.
  std::array<char, kSeats> tags_{};
  size_t hand_ = 0;
  int64_t lowest_count_ = 0;
};

// Learns which keys are hot, at almost no cost to the requests.
//
// Each thread counts in a stripe of its own, so readers of one hot key share no cache line. And
// most requests only count down to the next one that is looked at, which stands for those that
// were skipped. The gaps start at nothing, so a short test is counted exactly, and widen as the
// total grows. They are random, so that they cannot fall in step with a pattern in the requests.
//
// A sample is only written down at first. Ranking its keys, which costs as much as a GetItem, waits
// until a few hundred have gathered or somebody asks. So most forks never pay for it.
//
// It reads no clock. A thread that tells it the time gets counts by the second too, and its gaps
// start at nothing in each second, so that a trickle which follows a flood is still seen.
class TrafficSampler {
 public:
  static constexpr int64_t kSecondsKept = 30;

  // What is known of a table with its local indexes, or of one global index.
  struct Keys {
    Traffic traffic{};
    TopKeys partition_keys{};
    // A partition key and a sort key as one encoded key. Unused where there is no sort key.
    TopKeys items{};
    // A Scan is in none.
    std::array<int64_t, kDefaultShards> requests_by_shard{};
    // The one second that these count, if they do. Such counts have no `items`.
    int64_t second{};
  };

  // This thread's next requests come in this second since 1970.
  void Tick(int64_t second) {
    Stripe& stripe = StripeOfThisThread();
    if (stripe.second.load(std::memory_order_relaxed) != second) StartSecond(stripe, second);
  }

  // How many requests this one stands for. If that is not 0, Record its bills.
  int64_t Weigh() {
    Stripe& stripe = StripeOfThisThread();
    // Not one atomic step, which would cost more. Threads that share a stripe may lose a count.
    const int64_t skip = stripe.skip.load(std::memory_order_relaxed);
    if (skip == 0) return StartGap(stripe);
    stripe.skip.store(skip - 1, std::memory_order_relaxed);
    return 0;
  }
  // `throttler` names the index that refused the bill, and is null if none did.
  void Record(const Bill& bill, int64_t weight, const std::string* throttler);

  // What each stripe knows: in all, or of each second from `since` on. The table's own index name
  // is empty.
  std::vector<Keys> Collect(const Table& table, const std::string& index_name,
                            std::optional<int64_t> since = {});
  void Reset();

 private:
  static constexpr size_t kStripes = 16;

  struct Sample {
    Traffic traffic;
    Key key;  // It has a sort key only if it counts for an item.
    bool is_scan;
    int64_t second;
  };

  struct Counts {
    std::vector<Sample> backlog;
    Keys all;
    std::vector<Keys> by_second;  // Oldest first.

    void CountBacklog();
    Keys& In(int64_t second);
  };

  struct alignas(kCacheLineBytes) Stripe {
    std::atomic<int64_t> skip{0};
    std::atomic<int64_t> second{0};  // Until the first Tick.
    std::mutex mutex;
    int64_t gap = 1;
    int64_t requests = 0;
    PerTable<std::map<std::string, Counts>> tables;
  };

  Stripe& StripeOfThisThread() { return stripes_[ThreadNumber() % kStripes].GetOrMake(); }
  static int64_t StartGap(Stripe& stripe);
  static void StartSecond(Stripe& stripe, int64_t second);

  std::array<MadeOnce<Stripe>, kStripes> stripes_;
};

}  // namespace stator
