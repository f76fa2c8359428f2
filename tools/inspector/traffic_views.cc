#include <algorithm>
#include <chrono>

#include "core/try.h"
#include "engine/tooling/tooling.h"
#include "engine/wire/session.h"
#include "engine/wire/shape_reader.h"
#include "tools/inspector/errors.h"
#include "tools/inspector/views.h"

namespace stator::app::inspector {
namespace {

void DescribeRequest(const RecentRequest& request, Answer& answer) {
  answer.Text("operation", request.operation);
  answer.Text("body", request.body);
  answer.Count("bodyBytes", static_cast<int64_t>(request.body_bytes));
  answer.Text("table", request.table_name);
  answer.Text("index", request.index_name);
  answer.Text("keyCondition", request.key_condition);
  answer.Text("filter", request.filter);
  answer.Flag("scan", request.is_scan);
  answer.Count("read", request.items_read);
  answer.Count("returned", request.items_returned);
  if (request.error_code) answer.Text("error", ExceptionName(*request.error_code));
  if (request.failed()) answer.Text("message", request.error_message);
}

// A write would be lost with the copy that it ran on, after it had seemed to succeed.
Status CheckOnlyReads(const Question& question) {
  if (question.operation == "Query" || question.operation == "Scan" ||
      question.operation == "GetItem")
    return {};
  if (question.operation != "ExecuteStatement") return errors::kInspectorOnlyReads();

  wire::JsonParser parser;
  STATOR_ASSIGN(const wire::Json json, parser.Parse(question.request));
  ExecuteStatementRequest request;
  STATOR_TRY(wire::ShapeReader().Read(json, request));
  STATOR_ASSIGN(const bool is_select, IsSelect(request));
  return is_select ? Status() : errors::kInspectorOnlyReads();
}

void DescribeTraffic(const Traffic& traffic, Answer& answer) {
  answer.Count("requests", traffic.requests);
  answer.Count("throttled", traffic.throttled_requests);
  answer.Amount("readUnits", traffic.read_units);
  answer.Amount("writeUnits", traffic.write_units);
}

void DescribeHeat(const IndexHeat& heat, const Index& index, Answer& answer) {
  answer.Text("name", index.layout().name);
  DescribeTraffic(heat.keys.traffic, answer);
  answer.List("keys", heat.keys.hot_partition_keys, [&](const HotKey& hot) {
    answer.Typed("key", hot.key.view());
    answer.Count("shard", index.ShardOf(index.Hashed(PartitionKeyOf(index, hot.key).value()).hash));
    DescribeTraffic(hot.traffic, answer);
  });
  answer.Counts("shards", heat.requests_by_shard);
  answer.Counts("rates", heat.requests_by_second);
}

}  // namespace

Status ShowRequests(const Look& look, Answer& answer) {
  std::vector<RecentRequest> requests = RecentRequestsOf(*look.database);
  for (Refusals::Entry& refusal : look.subjects.refusals.NewestFirst()) {
    if (refusal.database == look.question.database) requests.push_back(std::move(refusal.request));
  }
  std::stable_sort(requests.begin(), requests.end(),
                   [](const auto& left, const auto& right) { return left.time > right.time; });
  answer.List("requests", requests, [&](const RecentRequest& request) {
    answer.Count(
        "time",
        std::chrono::floor<std::chrono::milliseconds>(request.time.time_since_epoch()).count());
    answer.Text("reply", request.reply);
    DescribeRequest(request, answer);
  });
  return {};
}

Status ShowQuery(const Look& look, Answer& answer) {
  const Question& question = look.question;
  STATOR_TRY(CheckOnlyReads(question));
  Database copy = UnobservedCopy(*look.database);
  wire::Session session;
  answer.Text("reply",
              session.Call(copy, "DynamoDB_20120810." + question.operation, question.request).body);
  // The copy's history has just this request, and knows more of it than its reply tells.
  DescribeRequest(RecentRequestsOf(copy).at(0), answer);
  return {};
}

Status ShowHeat(const Look& look, Answer& answer) {
  STATOR_ASSIGN(const Table table, look.CopyTable());
  // A local index's traffic counts as its table's.
  std::vector<const Index*> indexes = {&table.primary()};
  for (const Index& index : table.secondary_indexes()) {
    if (index.layout().kind == IndexKind::kGlobal) indexes.push_back(&index);
  }
  std::optional<int64_t> seconds = look.question.seconds;
  if (seconds) seconds = std::clamp<int64_t>(*seconds, 0, TrafficSampler::kSecondsKept - 1);
  answer.Flag("throttles", HasCapacityModel(*look.database));
  answer.List("indexes", indexes, [&](const Index* index) {
    DescribeHeat(HeatOf(*look.database, table, *index, seconds), *index, answer);
  });
  return {};
}

}  // namespace stator::app::inspector
