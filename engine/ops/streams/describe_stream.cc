// DescribeStream and ListStreams.

#include <algorithm>
#include <tuple>
#include <vector>

#include "core/try.h"
#include "engine/errors/stream_errors.h"
#include "engine/ops/arn.h"
#include "engine/ops/call.h"
#include "engine/ops/constraints.h"
#include "engine/ops/streams/stream_catalog.h"
#include "engine/ops/streams/stream_log.h"
#include "engine/ops/table_lookup.h"

namespace stator {
namespace {

StreamShard DescribeOnlyShard(OperationContext& context, const Table& stream) {
  const StreamLog log(stream);
  const SharedHold hold(context, log.latch());
  StreamShard shard{ShardIdOf(stream), {.starting_sequence_number = SequenceNumberOf(log.first())}};
  if (log.definition().disabled_at) {
    shard.sequence_number_range.ending_sequence_number =
        SequenceNumberOf(std::max(log.first(), log.end() - 1));
  }
  return shard;
}

}  // namespace

Result<StreamDescription> RunDescribeStream(Call& call, const DescribeStreamRequest& request) {
  Constraints constraints;
  constraints.Range("limit", request.limit, 1, Constraints::kLargestInteger);
  if (request.shard_filter) {
    constraints.Length("shardFilter.shardId", request.shard_filter->shard_id, kMinShardIdLength,
                       kMaxShardIdLength);
  }
  if (request.exclusive_start_shard_id) {
    constraints.Length("exclusiveStartShardId", *request.exclusive_start_shard_id,
                       kMinShardIdLength, kMaxShardIdLength);
  }
  STATOR_TRY(constraints.status());

  STATOR_TRY(call.Enter());
  OperationContext& context = call.context();
  STATOR_ASSIGN(const Table* stream, LookUpStream(context, request.stream_arn));
  const StreamDefinition& definition = stream->definition().stream.value();
  const Arn arn = Arn::Parse(definition.arn).value();
  StreamDescription description{
      .stream_arn = definition.arn,
      .stream_label = std::string(arn.id),
      .stream_status = definition.disabled_at ? StreamStatus::kDisabled : StreamStatus::kEnabled,
      .stream_view_type = definition.view_type,
      .creation_request_date_time = stream->definition().description.creation_date_time,
      .table_name = std::string(arn.table_name),
      .key_schema = definition.table_key};

  StreamShard shard = DescribeOnlyShard(context, *stream);
  if (request.shard_filter) {
    // The filter asks for a shard's children, and it has none.
    if (request.shard_filter->shard_id != shard.shard_id) return errors::kNoSuchShard();
  } else if (shard.shard_id > request.exclusive_start_shard_id.value_or("")) {
    description.shards.push_back(std::move(shard));
  }
  return description;
}

Result<ListStreamsResponse> RunListStreams(Call& call, const ListStreamsRequest& request) {
  constexpr int64_t kMaxPage = 100;
  Constraints constraints;
  constraints.Range("limit", request.limit, 1, Constraints::kLargestInteger);
  if (request.table_name) constraints.TableName("tableName", *request.table_name);
  STATOR_TRY(constraints.status());
  const int64_t limit = std::min(request.limit.value_or(kMaxPage), kMaxPage);

  std::optional<Arn> start;
  if (request.exclusive_start_stream_arn) {
    start = Arn::Parse(*request.exclusive_start_stream_arn);
    if (!start || start->kind != "stream") return errors::kBadStreamArn();
  }
  const auto comes_before = [](const Arn& a, const Arn& b) {
    return std::tie(a.table_name, a.id, a.region) < std::tie(b.table_name, b.id, b.region);
  };

  STATOR_TRY(call.Enter());
  const std::string_view table_name = request.table_name ? TableNameIn(*request.table_name) : "";
  const std::string prefix = std::string(kStreamTablePrefix).append(table_name);
  std::vector<Arn> arns;
  const Catalog& tables = call.context().tables();
  for (auto next = tables.lower_bound(prefix);
       next != tables.end() && next->first.starts_with(prefix); ++next) {
    const TableDefinition& stream = next->second.definition();
    const Arn arn = Arn::Parse(stream.arn()).value();
    if (!IsInCallersRegion(call.context(), stream) || (start && !comes_before(*start, arn)))
      continue;
    if (table_name.empty() || arn.table_name == table_name) arns.push_back(arn);
  }
  std::sort(arns.begin(), arns.end(), comes_before);

  ListStreamsResponse response;
  for (const Arn& arn : arns) {
    if (std::ssize(response.streams) == limit) {
      response.last_evaluated_stream_arn = response.streams.back().stream_arn;
      break;
    }
    response.streams.push_back({arn.ToString(), std::string(arn.table_name), std::string(arn.id)});
  }
  return response;
}

}  // namespace stator
