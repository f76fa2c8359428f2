#include "tools/transfer/copy/stream_reader.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <set>
#include <thread>
#include <utility>

#include "core/try.h"

namespace stator::app::copy {
namespace {

constexpr int kEmptyPagesToBeSure = 100;
constexpr size_t kShardsReadAtOnce = 16;
constexpr std::chrono::hours kRecordsAreKept(24);
constexpr std::chrono::minutes kPatienceWithStream(10);
constexpr std::chrono::minutes kPatienceWithChild(1);
// DescribeStream allows ten calls a second.
constexpr std::chrono::milliseconds kBetweenListings(200);

constexpr char kSinceNote[] = "@since";
constexpr char kCaughtUpNote[] = "@caught up";

Timestamp WallTime() { return std::chrono::system_clock::now(); }

std::string SecondsText(Timestamp time) {
  return std::to_string(std::chrono::floor<std::chrono::seconds>(time.time_since_epoch()).count());
}

Error ChangesWereLost() {
  return {ErrorCode::kTrimmedDataAccess,
          "the stream has dropped changes that were not yet copied, as it does after 24 hours. "
          "Delete the new table and copy again"};
}

// Whether a new iterator may fare better.
bool IsStale(const Error& error) {
  return error.code == ErrorCode::kExpiredIterator || error.code == ErrorCode::kTrimmedDataAccess;
}

// A page holds at most 1,000 records or 1 MB.
bool MayBeFull(const std::vector<StreamEvent>& records) {
  int64_t bytes = 0;
  for (const StreamEvent& event : records) bytes += event.dynamodb.size_bytes;
  return records.size() >= 1000 || bytes > 500'000;
}

}  // namespace

// The further half second is for a server whose clock is a little behind.
Timestamp AwaitNewSecond() {
  const Timestamp start = std::chrono::ceil<std::chrono::seconds>(WallTime());
  std::this_thread::sleep_until(start + std::chrono::milliseconds(500));
  return start;
}

Result<StreamReader> StreamReader::Open(Endpoint& endpoint, std::string arn, const Positions& saved,
                                        Timestamp start) {
  StreamReader reader(endpoint, std::move(arn));
  reader.caught_up_at_ = reader.shard_ended_at_ = start;
  STATOR_TRY(saved.empty() ? reader.Begin(start) : reader.Resume(saved));
  return reader;
}

Status StreamReader::Begin(Timestamp start) {
  auto open = shards_.end();
  for (;; std::this_thread::sleep_for(kBetweenListings)) {
    STATOR_ASSIGN(const std::string status, ListShards());
    open = std::find_if(shards_.begin(), shards_.end(),
                        [](const ShardEntry& entry) { return !entry.second.is_closed; });
    if (status != "ENABLING" && open != shards_.end()) break;
    if (WallTime() - start > kPatienceWithStream) {
      return Error{.message = "the stream " + arn_ + " is still not ready after ten minutes"};
    }
  }
  // The scan will see all that the closed shards hold.
  for (auto& [id, shard] : shards_) shard.position = shard.is_closed ? "end" : "";
  // A server refuses a time in its future, so a time that it takes now is not too late. AWS takes
  // signatures from clocks up to 15 minutes off. Some servers know no AT_TIMESTAMP, and moto fails
  // only when the iterator is used.
  for (const Timestamp time : {start, start - std::chrono::minutes(15)}) {
    Result<std::string> iterator = IteratorAt(open->first, time, Support::kDoubtful);
    if (!iterator.ok()) continue;
    const auto trial = endpoint_.GetRecords({*iterator, 1}, Support::kDoubtful);
    if (!trial.ok() && !IsStale(trial.error())) continue;
    open->second.iterator = std::move(*iterator);
    since_ = time;
    return {};
  }
  STATOR_ASSIGN(open->second.iterator, IteratorAt(open->first, std::nullopt, Support::kCertain));
  return {};
}

Status StreamReader::Resume(const Positions& saved) {
  is_resumed_ = true;
  for (const auto& [name, value] : saved) {
    int64_t seconds = 0;
    if (!name.starts_with('@')) {
      shards_[name].position = value;
    } else if (absl::SimpleAtoi(value, &seconds)) {
      (name == kSinceNote ? since_.emplace() : caught_up_at_) =
          Timestamp(std::chrono::seconds(seconds));
    }
  }
  STATOR_TRY(ListShards().status());
  // A time that has been trimmed away gives the oldest record, and no error. So ask whether a day
  // has passed by the server's clock.
  for (const auto& [id, shard] : shards_) {
    if (!since_ || !shard.position.empty()) continue;
    if (IteratorAt(id, caught_up_at_ + kRecordsAreKept, Support::kDoubtful).ok())
      return ChangesWereLost();
    break;
  }
  return {};
}

StreamReader::Positions StreamReader::positions() const {
  Positions positions = {{kCaughtUpNote, SecondsText(caught_up_at_)}};
  if (since_) positions[kSinceNote] = SecondsText(*since_);
  for (const auto& [id, shard] : shards_) positions[id] = shard.position;
  return positions;
}

Result<std::string> StreamReader::ListShards() {
  const Result<ShardListing> listing = endpoint_.ListShards(arn_);
  if (!listing.ok() && listing.error().code == ErrorCode::kUnknownOperation) {
    return Error{.message =
                     endpoint_.name() +
                     " does not serve streams. DynamoDB has another host for them: give it as in "
                     "--streams-endpoint https://streams.dynamodb.REGION.amazonaws.com"};
  }
  STATOR_TRY(listing.status());
  if (listing->stream_status.starts_with("DISABL")) {
    return Error{.message =
                     "the stream " + arn_ + " was turned off. Delete the new table and copy again"};
  }
  listed_at_ = WallTime();
  std::map<std::string, Shard> known = std::exchange(shards_, {});
  std::set<std::string> parents;
  for (const ShardListing::Shard& listed : listing->shards) parents.insert(listed.parent_id);
  for (const ShardListing::Shard& listed : listing->shards) {
    Shard& shard = shards_[listed.id];
    if (auto old = known.extract(listed.id)) shard = std::move(old.mapped());
    shard.parent = listed.parent_id;
    shard.has_child = parents.contains(listed.id);
    shard.is_closed = shard.has_child || listed.range.ending_sequence_number;
  }
  for (const auto& [id, gone] : known) {
    if (!gone.is_finished()) return ChangesWereLost();
  }
  return listing->stream_status;
}

// A closed shard's children may be listed late, and one long after the other.
Result<bool> StreamReader::AwaitsShard() {
  bool has_unfinished = false;
  bool lacks_child = false;
  for (const auto& [id, shard] : shards_) {
    has_unfinished |= !shard.is_finished();
    lacks_child |= shard.is_finished() && !shard.has_child;
  }
  const auto waited = WallTime() - shard_ended_at_;
  if (!has_unfinished && waited > kPatienceWithStream) {
    return Error{.message = "the stream " + arn_ + " has had no open shard for ten minutes"};
  }
  return !has_unfinished || (lacks_child && waited < kPatienceWithChild);
}

void StreamReader::SeekEnd() {
  sought_at_ = WallTime();
  listed_at_ = {};
  for (auto& [id, shard] : shards_) {
    shard.is_current = false;
    shard.empty_pages = 0;
  }
}

Result<bool> StreamReader::Poll(const Visitor& visit) {
  if (WallTime() - listed_at_ > std::chrono::seconds(2)) STATOR_TRY(ListShards().status());
  const auto is_behind = [](const ShardEntry& entry) {
    return !entry.second.is_finished() && (entry.second.is_closed || !entry.second.is_current);
  };
  const bool any_is_behind = std::any_of(shards_.begin(), shards_.end(), is_behind);
  std::vector<ShardEntry*> due;
  for (ShardEntry& entry : shards_) {
    const auto parent = shards_.find(entry.second.parent);
    if (parent != shards_.end() && !parent->second.is_finished()) continue;
    if (any_is_behind ? is_behind(entry) : !entry.second.is_finished()) due.push_back(&entry);
  }
  for (size_t first = 0; first < due.size(); first += kShardsReadAtOnce) {
    std::vector<std::future<Result<GetRecordsResponse>>> pages;
    for (size_t at = first; at < std::min(due.size(), first + kShardsReadAtOnce); ++at) {
      pages.push_back(
          std::async(std::launch::async, &StreamReader::NextPage, this, std::ref(*due[at])));
    }
    for (size_t at = 0; at < pages.size(); ++at) {
      STATOR_ASSIGN(const GetRecordsResponse page, pages[at].get());
      if (!page.records.empty()) STATOR_TRY(visit(page.records));
      MovePast(page, due[first + at]->second);
    }
  }
  if (std::any_of(shards_.begin(), shards_.end(), is_behind)) return false;
  STATOR_ASSIGN(const bool awaits_shard, AwaitsShard());
  if (awaits_shard) {
    std::this_thread::sleep_for(kBetweenListings);
    listed_at_ = {};
    return false;
  }
  caught_up_at_ = WallTime();
  return true;
}

void StreamReader::MovePast(const GetRecordsResponse& page, Shard& shard) {
  if (page.records.empty()) {
    shard.is_current |= ++shard.empty_pages >= kEmptyPagesToBeSure;
  } else {
    const StreamRecord& last = page.records.back().dynamodb;
    shard.position = last.sequence_number;
    shard.empty_pages = 0;
    shard.is_current =
        last.approximate_creation_date_time >= sought_at_ && !MayBeFull(page.records);
  }
  shard.iterator = page.next_shard_iterator.value_or("");
  if (page.next_shard_iterator) return;
  shard.position = "end";
  shard_ended_at_ = WallTime();
  listed_at_ = {};
}

Result<std::string> StreamReader::IteratorAt(const std::string& shard,
                                             std::optional<Timestamp> time, Support support) {
  const auto type = time ? ShardIteratorType::kAtTimestamp : ShardIteratorType::kTrimHorizon;
  return endpoint_.GetShardIterator(
      {.stream_arn = arn_, .shard_id = shard, .shard_iterator_type = type, .timestamp = time},
      support);
}

// An iterator lasts a quarter of an hour, which a long scan outlives. A position lasts a day.
Result<GetRecordsResponse> StreamReader::NextPage(ShardEntry& entry) {
  constexpr int kMostAttempts = 8;
  auto& [id, shard] = entry;
  for (BackOff back_off;; back_off.Wait()) {
    Result<std::string> iterator = std::exchange(shard.iterator, "");
    if (iterator->empty() && shard.position.empty()) {
      if (WallTime() - caught_up_at_ > kRecordsAreKept) return ChangesWereLost();
      iterator = IteratorAt(id, since_, Support::kCertain);
    } else if (iterator->empty()) {
      iterator = endpoint_.GetShardIterator(
          {arn_, id, ShardIteratorType::kAfterSequenceNumber, shard.position}, Support::kCertain);
      if (!iterator.ok() && iterator.error().code == ErrorCode::kTrimmedDataAccess) {
        // A reader that began at the oldest record may still be among those from before the copy.
        if (since_ || is_resumed_) return ChangesWereLost();
        shard.position.clear();
      }
    }
    if (iterator.ok() && iterator->empty()) return GetRecordsResponse{};
    Result<GetRecordsResponse> page =
        iterator.ok() ? endpoint_.GetRecords({*iterator}, Support::kCertain) : iterator.error();
    if (page.ok() || !IsStale(page.error()) || back_off.waits() == kMostAttempts) return page;
  }
}

}  // namespace stator::app::copy
