// The client's half of DynamoDB's protocol. It uses the server's own descriptions, in
// engine/wire/shapes/, the other way about: requests are written and replies are read.

#include "tools/transfer/endpoint/endpoint.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "core/try.h"
#include "engine/tooling/tooling.h"
#include "engine/wire/session.h"
#include "engine/wire/shape_reader.h"
#include "engine/wire/shape_writer.h"
#include "engine/wire/shapes/item_shapes.h"
#include "engine/wire/shapes/stream_shapes.h"
#include "engine/wire/shapes/table_shapes.h"
#include "tools/output/terminal.h"

namespace stator::wire {

void Describe(ShapeReader& shape, Page& page) {
  PageReply reply{page, false};
  Describe(shape, reply);
}

}  // namespace stator::wire

namespace stator::app {

// These replies say more than Stator's own, and so have descriptions of their own.

struct RemoteTimeToLive {
  std::string status;
  std::optional<std::string> attribute_name;
};

void Describe(auto& shape, RemoteTimeToLive& ttl) {
  shape.Required("TimeToLiveStatus", ttl.status);
  shape.Optional("AttributeName", ttl.attribute_name);
}

void Describe(auto& shape, ShardListing::Shard& shard) {
  shape.Required("ShardId", shard.id);
  shape.Optional("ParentShardId", shard.parent_id);
  shape.Optional("SequenceNumberRange", shard.range);
}

void Describe(auto& shape, ShardListing& listing) {
  shape.Required("StreamStatus", listing.stream_status);
  shape.Required("Shards", listing.shards);
  shape.Optional("LastEvaluatedShardId", listing.last_evaluated_shard_id);
}

Result<std::string> Endpoint::Call(std::string_view target, std::string_view json,
                                   Support support) {
  if (http_) return http_->Post(target, json, support);
  wire::Session session;
  const wire::Reply reply = session.Call(*database_, target, json);
  if (reply.status != 200) return ReadRefusal(reply.status, reply.body, support).error;
  return std::string(reply.body);
}

template <typename Reply>
Result<Reply> Endpoint::Ask(const std::string& target, const auto& request, Hallmark hallmark,
                            Support support) {
  const auto unreadable = [&](const std::string& cause) {
    return Error{.message = Printable(absl::StrCat("the reply of ", name_, " to ",
                                                   target.substr(target.rfind('.') + 1),
                                                   " is not DynamoDB's: ", cause))};
  };
  STATOR_ASSIGN(const std::string body, Call(target, wire::ToJson(request), support));
  wire::JsonParser parser;
  const Result<wire::Json> json = parser.Parse(body);
  const auto member = json.ok() ? json->Find(hallmark.member) : std::nullopt;
  if (!member && !(json.ok() && hallmark.member.empty())) {
    return unreadable("it has no " +
                      std::string(hallmark.member.empty() ? "JSON" : hallmark.member));
  }
  Reply reply;
  const Status read =
      wire::ShapeReader::Tolerant().Read(hallmark.holds_reply ? *member : *json, reply);
  if (!read.ok()) return unreadable(read.error().message);
  return reply;
}

Result<ListTablesResponse> Endpoint::ListTables(const ListTablesRequest& request) {
  return Ask<ListTablesResponse>(tables_ + "ListTables", request, {"TableNames"});
}

Result<TableDescription> Endpoint::DescribeTable(const DescribeTableRequest& request) {
  if (database_) return database_->DescribeTable(request);
  return Ask<TableDescription>(tables_ + "DescribeTable", request, {"Table", true});
}

Status Endpoint::CreateTable(const CreateTableRequest& request) {
  if (database_) return database_->CreateTable(request).status();
  return Call(tables_ + "CreateTable", wire::ToJson(request), Support::kCertain).status();
}

Result<std::optional<std::string>> Endpoint::TtlAttributeOf(const std::string& table) {
  STATOR_ASSIGN(const auto ttl, Ask<RemoteTimeToLive>(tables_ + "DescribeTimeToLive",
                                                      DescribeTimeToLiveRequest{table},
                                                      {"TimeToLiveDescription", true}));
  return ttl.status.starts_with("ENABL") ? ttl.attribute_name : std::nullopt;
}

Status Endpoint::UpdateTimeToLive(const UpdateTimeToLiveRequest& request) {
  return Call(tables_ + "UpdateTimeToLive", wire::ToJson(request), Support::kCertain).status();
}

Result<Page> Endpoint::Scan(const ScanRequest& request) {
  return database_ ? database_->Scan(request) : Ask<Page>(scans_ + "Scan", request, {"Count"});
}

Result<BatchGetItemResponse> Endpoint::BatchGetItem(const BatchGetItemRequest& request) {
  return Ask<BatchGetItemResponse>(tables_ + "BatchGetItem", request, {"Responses"});
}

Result<BatchWriteItemResponse> Endpoint::BatchWriteItem(const BatchWriteItemRequest& request) {
  if (database_) return database_->BatchWriteItem(request);
  return Ask<BatchWriteItemResponse>(tables_ + "BatchWriteItem", request, {"UnprocessedItems"});
}

Result<ShardListing> Endpoint::ListShards(const std::string& stream_arn) {
  ShardListing all;
  DescribeStreamRequest request{stream_arn};
  do {
    STATOR_ASSIGN(const auto page, Ask<ShardListing>("DynamoDBStreams_20120810.DescribeStream",
                                                     request, {"StreamDescription", true}));
    all.stream_status = page.stream_status;
    all.shards.insert(all.shards.end(), page.shards.begin(), page.shards.end());
    request.exclusive_start_shard_id = page.last_evaluated_shard_id;
  } while (request.exclusive_start_shard_id);
  return all;
}

Result<std::string> Endpoint::GetShardIterator(const GetShardIteratorRequest& request,
                                               Support support) {
  STATOR_ASSIGN(const auto reply,
                Ask<GetShardIteratorResponse>("DynamoDBStreams_20120810.GetShardIterator", request,
                                              {}, support));
  return reply.shard_iterator;
}

Result<GetRecordsResponse> Endpoint::GetRecords(const GetRecordsRequest& request, Support support) {
  return Ask<GetRecordsResponse>("DynamoDBStreams_20120810.GetRecords", request, {"Records"},
                                 support);
}

Status Endpoint::Sync() { return database_ ? SyncToDisk(*database_) : Status(); }

void Endpoint::ScanUnobserved() {
  if (database_) return;
  const Result<std::string> reply = Call("Stator.Private.AccessPatterns", "{}");
  if (reply.ok() && absl::StrContains(*reply, "AccessPatterns")) scans_ = "Stator.Private.";
}

bool Endpoint::AskForSnapshot(const std::string& name, std::string_view action) {
  if (database_) return false;
  const std::string service = "Stator.Private.Snapshot." + name + ".";
  const Result<std::string> reply = Call(service + std::string(action), "{}");
  if (!reply.ok() || !absl::StrContains(*reply, "Snapshot")) return false;
  scans_ = service;
  return true;
}

std::unique_ptr<Endpoint> EndpointOf(Database& database) {
  return std::make_unique<Endpoint>("the database",
                                    std::shared_ptr<Database>(&database, [](Database*) {}));
}

Result<std::unique_ptr<Endpoint>> OpenRemoteEndpoint(const std::string& url,
                                                     const std::string& service) {
  STATOR_ASSIGN(auto http, HttpClient::Open(url));
  return std::make_unique<Endpoint>(url, std::move(http), service);
}

}  // namespace stator::app
