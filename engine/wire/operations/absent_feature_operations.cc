// The operations of features that Stator does not have. Tools such as Terraform ask about some of
// them in passing, and are told the truth: it is off, or there are none. The rest are refused.

#include <absl/strings/ascii.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/errors/wire_errors.h"
#include "engine/ops/constraints.h"
#include "engine/ops/operations.h"
#include "engine/wire/operation.h"
#include "engine/wire/shapes/table_shapes.h"

namespace stator::wire {

// Shapes with no struct in the typed API, because all that they say is that a feature is off.

struct Endpoint {
  std::string address;
  int64_t cache_period_in_minutes = 1440;
};

void Describe(auto& shape, Endpoint& endpoint) {
  shape.Required("Address", endpoint.address);
  shape.Required("CachePeriodInMinutes", endpoint.cache_period_in_minutes);
}

struct NoKinesisDestinations {
  std::string table_name;
  std::vector<std::string> destinations{};
};

void Describe(auto& shape, NoKinesisDestinations& kinesis) {
  shape.Required("TableName", kinesis.table_name);
  shape.Required("KinesisDataStreamDestinations", kinesis.destinations);
}

// A member of a List operation's request, with the model's bounds on its length or its value.
struct ListMember {
  enum Kind { kText, kName, kHexToken, kPageSize };

  std::string_view name;
  Kind kind{};
  int64_t min = 0;
  int64_t max = INT32_MAX;
  std::optional<std::string> text{};
  std::optional<int64_t> number{};
};

struct ListRequest {
  std::vector<ListMember> members;
};

void Describe(auto& shape, ListRequest& request) {
  for (ListMember& member : request.members) {
    if (member.kind == ListMember::kPageSize) {
      shape.Optional(member.name, member.number);
    } else {
      shape.Optional(member.name, member.text);
    }
  }
}

namespace {

Status Refuse(Exchange& exchange) { return errors::kUnsupportedOperation(exchange.operation); }

Status DescribeKinesisStreamingDestination(Exchange& exchange) {
  STATOR_ASSIGN(const auto request, exchange.Read<DescribeTableRequest>());
  STATOR_ASSIGN(const auto table, ExecuteFrom(&exchange.origin, exchange.database, request));
  return exchange.Reply(NoKinesisDestinations{table.table_name});
}

// No member of the request can change an empty list, but each has its bounds.
Status ListNone(Exchange& exchange, std::string_view list, ListRequest request) {
  STATOR_TRY(exchange.reader.Read(exchange.body, request));
  Constraints constraints;
  for (const auto& [name, kind, min, max, text, number] : request.members) {
    const std::string path = absl::ascii_tolower(name[0]) + std::string(name.substr(1));
    constraints.Range(path, number, min, max);
    if (!text) continue;
    kind == ListMember::kName ? constraints.Name(path, *text)
                              : constraints.Length(path, *text, min, max);
    const bool is_hex =
        text->size() % 16 == 0 && text->find_first_not_of("0123456789abcdef") == std::string::npos;
    if (kind == ListMember::kHexToken && !is_hex)
      constraints.Violation(path, *text, errors::kRuleHexToken().message);
  }
  STATOR_TRY(constraints.status());
  return exchange.Reply(list, std::vector<std::string>{});
}

Status ListGlobalTables(Exchange& exchange) {
  using enum ListMember::Kind;
  return ListNone(
      exchange, "GlobalTables",
      {{{"ExclusiveStartGlobalTableName", kName}, {"RegionName"}, {"Limit", kPageSize, 1}}});
}

Status ListExports(Exchange& exchange) {
  using enum ListMember::Kind;
  return ListNone(
      exchange, "ExportSummaries",
      {{{"TableArn", kText, 1, 1024}, {"NextToken"}, {"MaxResults", kPageSize, 1, 25}}});
}

Status ListImports(Exchange& exchange) {
  using enum ListMember::Kind;
  return ListNone(exchange, "ImportSummaryList",
                  {{{"TableArn", kText, 1, 1024},
                    {"NextToken", kHexToken, 112, 1024},
                    {"PageSize", kPageSize, 1, 25}}});
}

Status ListBulkOperations(Exchange& exchange) {
  using enum ListMember::Kind;
  return ListNone(exchange, "BulkOperationsSummaryList",
                  {{{"NextToken", kHexToken, 1, 1024}, {"MaxResults", kPageSize, 1, 25}}});
}

// There is one endpoint: the one that the client is already using.
Status DescribeEndpoints(Exchange& exchange) {
  STATOR_TRY(exchange.Read<Nothing>().status());
  if (exchange.host == nullptr) return errors::kNeedsServer(exchange.operation);
  return exchange.Reply("Endpoints", std::vector<Endpoint>{{exchange.host->Address()}});
}

constexpr auto kAbsentFeatureOperations = std::to_array<Operation>({
    {"DescribeEndpoints", DescribeEndpoints},

    {"DescribeKinesisStreamingDestination", DescribeKinesisStreamingDestination},
    {"EnableKinesisStreamingDestination", Refuse},
    {"DisableKinesisStreamingDestination", Refuse},
    {"UpdateKinesisStreamingDestination", Refuse},

    {"ListGlobalTables", ListGlobalTables},
    {"CreateGlobalTable", Refuse},
    {"DescribeGlobalTable", Refuse},
    {"UpdateGlobalTable", Refuse},
    {"DescribeGlobalTableSettings", Refuse},
    {"UpdateGlobalTableSettings", Refuse},
    {"DescribeTableReplicaAutoScaling", Refuse},
    {"UpdateTableReplicaAutoScaling", Refuse},

    {"ListExports", ListExports},
    {"ListImports", ListImports},
    {"ListBulkOperations", ListBulkOperations},
    {"ExportTableToPointInTime", Refuse},
    {"DescribeExport", Refuse},
    {"ImportTable", Refuse},
    {"DescribeImport", Refuse},
    {"StartBulkPutItems", Refuse},
    {"DescribeBulkOperation", Refuse},
    {"CancelBulkOperation", Refuse},
});

}  // namespace

Operations AbsentFeatureOperations() { return kAbsentFeatureOperations; }

}  // namespace stator::wire
