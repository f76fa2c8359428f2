// Reading a stream: GetShardIterator and GetRecords.

#include "engine/ops/streams/shard_iterator.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>
#include <absl/time/time.h>

#include <chrono>
#include <vector>

#include "core/hash.h"
#include "core/try.h"
#include "engine/errors/stream_errors.h"
#include "engine/ops/arn.h"
#include "engine/ops/call.h"
#include "engine/ops/constraints.h"
#include "engine/ops/streams/stream_catalog.h"
#include "engine/ops/streams/stream_log.h"

namespace stator {
namespace {

Status CheckIteratorRequest(const GetShardIteratorRequest& request, Timestamp now) {
  constexpr size_t kMinSequenceLength = 21;
  constexpr size_t kMaxSequenceLength = 40;
  Constraints constraints;
  constraints.Length("shardId", request.shard_id, kMinShardIdLength, kMaxShardIdLength);
  if (request.sequence_number) {
    constraints.Length("sequenceNumber", *request.sequence_number, kMinSequenceLength,
                       kMaxSequenceLength);
  }
  STATOR_TRY(constraints.status());

  const auto check = [](bool needed, bool given, std::string_view member,
                        std::string_view types) -> Status {
    if (needed == given) return {};
    return needed ? errors::kIteratorNeedsMember(member, types)
                  : errors::kIteratorTakesNoMember(member, types);
  };
  const ShardIteratorType type = request.shard_iterator_type;
  STATOR_TRY(check(type == ShardIteratorType::kAtSequenceNumber ||
                       type == ShardIteratorType::kAfterSequenceNumber,
                   request.sequence_number.has_value(), "SequenceNumber",
                   "AT_SEQUENCE_NUMBER or AFTER_SEQUENCE_NUMBER"));
  STATOR_TRY(check(type == ShardIteratorType::kAtTimestamp, request.timestamp.has_value(),
                   "Timestamp", "AT_TIMESTAMP"));
  return request.timestamp > now ? errors::kTimestampInFuture() : Status();
}

Result<int64_t> StartingPosition(const StreamLog& log, const GetShardIteratorRequest& request) {
  if (request.timestamp) return log.FirstSince(*request.timestamp);
  if (!request.sequence_number) {
    return request.shard_iterator_type == ShardIteratorType::kLatest ? log.end() : log.first();
  }

  // An empty shard's range starts at end(), so that is a number that a reader may have been given.
  const int64_t named = PositionOf(*request.sequence_number).value_or(0);
  if (named < 1 || named > log.end()) return errors::kBadSequenceNumber(*request.sequence_number);
  const bool after = request.shard_iterator_type == ShardIteratorType::kAfterSequenceNumber;
  const int64_t position = after && named < log.end() ? named + 1 : named;
  if (position < log.first()) return errors::kRecordsTrimmed();
  return position;
}

constexpr int64_t kMaxRecordsPerPage = 1000;
constexpr int64_t kMaxRecordBytesPerPage = 1 << 20;
constexpr size_t kMaxIteratorLength = 2048;
constexpr std::chrono::milliseconds kIteratorLifetime = std::chrono::minutes(15);

Result<ShardIterator> IteratorIn(const GetRecordsRequest& request, Timestamp now) {
  Constraints constraints;
  constraints.Length("shardIterator", request.shard_iterator, 1, kMaxIteratorLength);
  constraints.Range("limit", request.limit, 1, kMaxRecordsPerPage);
  STATOR_TRY(constraints.status());

  std::optional<ShardIterator> iterator = ShardIterator::Parse(request.shard_iterator);
  if (!iterator) return errors::kBadShardIterator();
  if (iterator->issued < now - kIteratorLifetime) {
    const auto print = [](Timestamp time) {
      return absl::FormatTime("%a %b %d %H:%M:%S UTC %Y",
                              absl::FromUnixNanos(time.time_since_epoch().count()),
                              absl::UTCTimeZone());
    };
    return errors::kIteratorExpired(print(iterator->issued), print(now), kIteratorLifetime.count());
  }
  return *std::move(iterator);
}

// Moves `iterator` past the records that it returns.
Result<std::vector<StreamEvent>> ReadRecordPage(const StreamLog& log, ShardIterator& iterator,
                                                int64_t limit) {
  const std::string& arn = log.definition().arn;
  const std::string_view region = Arn::Parse(arn).value().region;
  std::vector<StreamEvent> events;
  int64_t bytes = 0;
  for (const int64_t end = std::min(log.end(), iterator.position + limit); iterator.position < end;
       ++iterator.position) {
    STATOR_ASSIGN(StreamEvent event, log.EventAt(iterator.position));
    bytes += event.dynamodb.size_bytes;
    if (bytes > kMaxRecordBytesPerPage && !events.empty()) break;
    event.event_id = absl::StrFormat("%016x%016x", Xxh3(arn), iterator.position);
    event.event_version = "1.1";
    event.event_source = "aws:dynamodb";
    event.aws_region = region;
    events.push_back(std::move(event));
  }
  return events;
}

}  // namespace

std::optional<ShardIterator> ShardIterator::Parse(std::string_view text) {
  const std::vector<std::string> parts = absl::StrSplit(std::string(text), '|');
  int64_t position = 0;
  int64_t ticks = 0;
  if (parts.size() != 3 || !absl::SimpleAtoi(parts[1], &position) ||
      !absl::SimpleAtoi(parts[2], &ticks) || position < 1) {
    return std::nullopt;
  }
  return ShardIterator{parts[0], position, Timestamp(Timestamp::duration(ticks))};
}

std::string ShardIterator::ToString() const {
  return absl::StrCat(stream_arn, "|", position, "|", issued.time_since_epoch().count());
}

Result<GetShardIteratorResponse> RunGetShardIterator(Call& call,
                                                     const GetShardIteratorRequest& request) {
  const Timestamp now = call.Now();
  STATOR_TRY(CheckIteratorRequest(request, now));
  STATOR_TRY(call.Enter());
  OperationContext& context = call.context();
  STATOR_ASSIGN(const Table* stream, LookUpStream(context, request.stream_arn));
  if (request.shard_id != ShardIdOf(*stream)) return errors::kNoSuchShard();
  const StreamLog log(*stream);
  const SharedHold hold(context, log.latch());
  STATOR_ASSIGN(const int64_t position, StartingPosition(log, request));
  return GetShardIteratorResponse{ShardIterator{log.definition().arn, position, now}.ToString()};
}

Result<GetRecordsResponse> RunGetRecords(Call& call, const GetRecordsRequest& request) {
  const Timestamp now = call.Now();
  STATOR_ASSIGN(ShardIterator iterator, IteratorIn(request, now));
  STATOR_TRY(call.Enter());
  OperationContext& context = call.context();
  STATOR_ASSIGN(const Table* stream, LookUpStream(context, iterator.stream_arn));
  const StreamLog log(*stream);
  const SharedHold hold(context, log.latch());
  if (iterator.position < log.first()) return errors::kRecordsTrimmed();
  if (iterator.position > log.end()) return errors::kBadShardIterator();

  GetRecordsResponse response;
  const int64_t limit = request.limit.value_or(kMaxRecordsPerPage);
  STATOR_ASSIGN(response.records, ReadRecordPage(log, iterator, limit));
  iterator.issued = now;
  if (iterator.position < log.end() || !log.definition().disabled_at) {
    response.next_shard_iterator = iterator.ToString();
  }
  return response;
}

}  // namespace stator
