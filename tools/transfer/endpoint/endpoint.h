#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stator/database.h"
#include "tools/transfer/endpoint/http_client.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}  // namespace CLI

namespace stator::app {

struct ShardListing {
  struct Shard {
    std::string id{};
    std::string parent_id{};
    SequenceNumberRange range{};
  };

  std::string stream_status{};
  std::vector<Shard> shards{};
  std::optional<std::string> last_evaluated_shard_id{};
};

// Where tables are: a Database in this process, or any server that speaks DynamoDB's protocol.
// Each call is DynamoDB's operation of that name. Any number of threads may call at once.
//
// A remote endpoint backs off and tries again when it is throttled, fails or does not answer, so
// an error from it is final.
//
// For whole jobs, see tables.h and table_scan.h.
class Endpoint {
 public:
  Endpoint(std::string name, std::shared_ptr<Database> database)
      : name_(std::move(name)), database_(std::move(database)) {}
  Endpoint(std::string url, std::unique_ptr<HttpClient> http, const std::string& service)
      : name_(std::move(url)), http_(std::move(http)), tables_(service + ".") {}

  // For messages: the URL or the folder.
  const std::string& name() const { return name_; }
  // Null if it is remote.
  Database* database() { return database_.get(); }

  Result<ListTablesResponse> ListTables(const ListTablesRequest& request);
  Result<TableDescription> DescribeTable(const DescribeTableRequest& request);
  Status CreateTable(const CreateTableRequest& request);
  // The attribute that DescribeTimeToLive gives, if that is on or is being turned on.
  Result<std::optional<std::string>> TtlAttributeOf(const std::string& table);
  Status UpdateTimeToLive(const UpdateTimeToLiveRequest& request);

  Result<Page> Scan(const ScanRequest& request);
  Result<BatchGetItemResponse> BatchGetItem(const BatchGetItemRequest& request);
  Result<BatchWriteItemResponse> BatchWriteItem(const BatchWriteItemRequest& request);

  // Every page of DescribeStream.
  Result<ShardListing> ListShards(const std::string& stream_arn);
  // Empty if the shard is closed and has nothing from there on.
  Result<std::string> GetShardIterator(const GetShardIteratorRequest& request, Support support);
  Result<GetRecordsResponse> GetRecords(const GetRecordsRequest& request, Support support);

  // Any other operation, from JSON to JSON: Call("Stator.Stats", "{}").
  Result<std::string> Call(std::string_view target, std::string_view json,
                           Support support = Support::kDoubtful);

  // Makes every write so far durable. A data folder is not synced until then, so a command that
  // writes calls this before it reports success.
  Status Sync();

  // If the server is a Stator, later scans use none of its capacity, and meet none of its faults.
  void ScanUnobserved();
  // Asks a Stator to "Take", "Keep" or "Release" the snapshot of that name, which later scans then
  // read. Gives false if the server does not, as any other kind will not.
  bool AskForSnapshot(const std::string& name, std::string_view action);
  // Whether scans may take read capacity that an application needs.
  bool scans_use_capacity() const { return database_ == nullptr && scans_ == tables_; }

 private:
  // `member` is one that the reply must have, or any server's {} would pass for an empty table.
  struct Hallmark {
    std::string_view member{};
    bool holds_reply = false;
  };

  template <typename Reply>
  Result<Reply> Ask(const std::string& target, const auto& request, Hallmark hallmark,
                    Support support = Support::kCertain);

  std::string name_;
  std::shared_ptr<Database> database_;
  std::unique_ptr<HttpClient> http_;
  // How X-Amz-Target starts.
  std::string tables_ = "DynamoDB_20120810.";
  std::string scans_ = tables_;
};

// The database must outlive the endpoint.
std::unique_ptr<Endpoint> EndpointOf(Database& database);

// `url` must be one that the user typed: requests go there and nowhere else. Sends nothing yet.
// `service` starts the X-Amz-Target of the typed calls on tables and items.
Result<std::unique_ptr<Endpoint>> OpenRemoteEndpoint(
    const std::string& url, const std::string& service = "DynamoDB_20120810");

struct EndpointFlags {
  std::string url{};
  std::string data_dir{};
  std::string database{};

  bool given() const { return !url.empty() || !data_dir.empty(); }
};

// Adds --endpoint URL, --data-dir DIR and --database NAME. `flags` must outlive parsing.
void AddEndpointFlags(CLI::App& command, EndpointFlags& flags);

// Gives flags that name the very folder of the database to read. Without --database, that is the
// only one with tables. Of several it is the default one, with a note, unless `wants_every_table`.
Result<EndpointFlags> ChooseDatabase(const EndpointFlags& flags, bool wants_every_table);

// Reading makes and changes nothing in a folder. Writing makes the folder if need be, and locks it.
enum class EndpointUse { kRead, kWrite };

// Fails if neither place was given: there is no default.
Result<std::unique_ptr<Endpoint>> OpenEndpoint(const EndpointFlags& flags, EndpointUse use);

}  // namespace stator::app
