#include "tools/transfer/copy/settings.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "core/try.h"
#include "engine/wire/json.h"
#include "engine/wire/shape_writer.h"
#include "tools/output/terminal.h"
#include "tools/transfer/endpoint/tables.h"

namespace stator::app::copy {
namespace {

using MaybeJson = std::optional<wire::Json>;

// Stands for the table's own ARN in a policy. JSON text cannot hold it.
constexpr char kOwnArn[] = "\x01";

MaybeJson MemberOf(MaybeJson object, std::string_view name) {
  return object ? object->Find(name) : std::nullopt;
}

std::string TextIn(MaybeJson object, std::string_view name) {
  return std::string(object ? object->TextOf(name) : "");
}

std::vector<wire::Json> ListIn(MaybeJson object, std::string_view name) {
  std::vector<wire::Json> list;
  const MaybeJson member = MemberOf(object, name);
  if (!member || member->kind() != wire::Json::Kind::kArray) return list;
  for (const wire::Json element : member->elements()) list.push_back(element);
  return list;
}

Result<std::string> CallOn(Endpoint& endpoint, const TableDescription& table,
                           const std::string& operation, const std::string& members) {
  const std::string subject = operation.find("Resource") != std::string::npos
                                  ? R"("ResourceArn":)" + wire::ToJson(table.table_arn)
                                  : R"("TableName":)" + wire::ToJson(table.table_name);
  return endpoint.Call(
      "DynamoDB_20120810." + operation,
      absl::StrCat("{", subject, members.empty() ? "" : ",",
                   absl::StrReplaceAll(members, {{kOwnArn, table.table_arn}}), "}"));
}

// Empty if there are none, which DynamoDB may describe as -1.
std::string MaximumsIn(const std::optional<OnDemandThroughput>& given) {
  const OnDemandThroughput units = given.value_or(OnDemandThroughput{});
  std::vector<std::string> members;
  for (const auto& [name, most] : {std::pair("Read", units.max_read_request_units),
                                   std::pair("Write", units.max_write_request_units)}) {
    if (most > 0) members.push_back(absl::StrCat(R"("Max)", name, R"(RequestUnits":)", *most));
  }
  return members.empty() ? "" : R"("OnDemandThroughput":{)" + absl::StrJoin(members, ",") + "}";
}

class SettingsReader {
 public:
  SettingsReader(Endpoint& endpoint, const TableDescription& table)
      : endpoint_(endpoint), table_(table) {}

  // A policy comes last, since it may forbid the other changes.
  std::vector<TableSetting> ReadAll() && {
    ReadTags();
    ReadRecovery();
    ReadThroughputAndInsights("", table_.on_demand_throughput);
    for (const GlobalSecondaryIndexDescription& index : table_.global_secondary_indexes) {
      ReadThroughputAndInsights(index.index_name, index.on_demand_throughput);
    }
    ReadWhatNoLaterCallSets();
    if (table_.deletion_protection_enabled) {
      found_.push_back(
          {"deletion protection", "UpdateTable", R"("DeletionProtectionEnabled":true)"});
    }
    if (const auto policy = TextIn(Ask("resource policy", "GetResourcePolicy"), "Policy");
        !policy.empty()) {
      found_.push_back({"resource policy", "PutResourcePolicy",
                        R"("Policy":)" + absl::StrReplaceAll(wire::ToJson(policy),
                                                             {{table_.table_arn, kOwnArn}})});
    }
    return std::move(found_);
  }

 private:
  // The reply is valid until the next call.
  MaybeJson Ask(const std::string& name, const std::string& operation,
                const std::string& members = "") {
    const Result<std::string> reply = CallOn(endpoint_, table_, operation, members);
    const Result<wire::Json> json = reply.ok() ? parser_.Parse(*reply) : reply.error();
    if (json.ok()) return *json;
    const ErrorCode code = json.error().code;
    if (code != ErrorCode::kUnknownOperation && code != ErrorCode::kPolicyNotFound) {
      Name(name + ", if any", json.error().message);
    }
    return std::nullopt;
  }

  void Name(const std::string& name, const std::string& obstacle) {
    found_.push_back({.name = name, .obstacle = obstacle});
  }

  void ReadTags() {
    std::vector<std::string> tags;
    std::string token;
    do {
      const MaybeJson page = Ask("tags", "ListTagsOfResource",
                                 token.empty() ? "" : R"("NextToken":)" + wire::ToJson(token));
      for (const wire::Json tag : ListIn(page, "Tags")) {
        const std::string key = TextIn(tag, "Key");
        if (key.starts_with("aws:")) {
          Name("tag " + key, "only AWS may set it");
        } else {
          tags.push_back(absl::StrCat(R"({"Key":)", wire::ToJson(key), R"(,"Value":)",
                                      wire::ToJson(TextIn(tag, "Value")), "}"));
        }
      }
      token = TextIn(page, "NextToken");
    } while (!token.empty());
    if (tags.empty()) return;
    std::sort(tags.begin(), tags.end());
    found_.push_back({"tags", "TagResource", R"("Tags":[)" + absl::StrJoin(tags, ",") + "]"});
  }

  void ReadRecovery() {
    const std::string name = "point-in-time recovery";
    const MaybeJson backups =
        MemberOf(Ask(name, "DescribeContinuousBackups"), "ContinuousBackupsDescription");
    const MaybeJson recovery = MemberOf(backups, "PointInTimeRecoveryDescription");
    if (TextIn(recovery, "PointInTimeRecoveryStatus") != "ENABLED") return;
    std::string members =
        R"("PointInTimeRecoverySpecification":{"PointInTimeRecoveryEnabled":true)";
    if (const MaybeJson days = MemberOf(recovery, "RecoveryPeriodInDays");
        days && days->is_number()) {
      absl::StrAppend(&members, R"(,"RecoveryPeriodInDays":)", days->AsInteger());
    }
    found_.push_back({name, "UpdateContinuousBackups", members + "}"});
  }

  // Of the table, if `index` is empty.
  void ReadThroughputAndInsights(const std::string& index,
                                 const std::optional<OnDemandThroughput>& units) {
    const std::string of_index = index.empty() ? "" : " of " + index;
    const std::string naming = index.empty() ? "" : R"("IndexName":)" + wire::ToJson(index);
    if (std::string members = MaximumsIn(units); !members.empty()) {
      if (!index.empty()) {
        members = R"("GlobalSecondaryIndexUpdates":[{"Update":{)" + naming + "," + members + "}}]";
      }
      found_.push_back({"on-demand maximums" + of_index, "UpdateTable", members});
    }
    const std::string name = "Contributor Insights" + of_index;
    const MaybeJson insights = Ask(name, "DescribeContributorInsights", naming);
    if (!TextIn(insights, "ContributorInsightsStatus").starts_with("ENABL")) return;
    std::string members =
        naming + (index.empty() ? "" : ",") + R"("ContributorInsightsAction":"ENABLE")";
    if (const std::string mode = TextIn(insights, "ContributorInsightsMode"); !mode.empty()) {
      members += R"(,"ContributorInsightsMode":)" + wire::ToJson(mode);
    }
    found_.push_back({name, "UpdateContributorInsights", members});
  }

  void ReadWhatNoLaterCallSets() {
    // These two are set as the table is built, so they are named only if that could not be done.
    if (const auto ttl = endpoint_.TtlAttributeOf(table_.table_name); ttl.ok() && *ttl) {
      Name("time to live on " + **ttl, "it is set only on a new table whose sources agree");
    }
    if (table_.sse_description) {
      Name("encryption with " + table_.sse_description->kms_master_key_arn,
           "the table has another key");
    }
    const ProvisionedThroughputDescription& units = table_.provisioned_throughput;
    const WarmThroughputDescription warm =
        table_.warm_throughput.value_or(WarmThroughputDescription{});
    if (warm.read_units_per_second > std::max<int64_t>(12'000, units.read_capacity_units) ||
        warm.write_units_per_second > std::max<int64_t>(4'000, units.write_capacity_units)) {
      Name("warm throughput", "AWS charges for raising it");
    }
    const MaybeJson kinesis = Ask("Kinesis destination", "DescribeKinesisStreamingDestination");
    for (const wire::Json destination : ListIn(kinesis, "KinesisDataStreamDestinations")) {
      if (TextIn(destination, "DestinationStatus").starts_with("DISABL")) continue;
      Name("Kinesis destination " + TextIn(destination, "StreamArn"),
           "its readers would get two tables' changes");
    }
    const MaybeJson table = MemberOf(Ask("replicas", "DescribeTable"), "Table");
    if (!ListIn(table, "Replicas").empty()) Name("replicas", "a copy makes one table");
  }

  Endpoint& endpoint_;
  const TableDescription& table_;
  wire::JsonParser parser_;
  std::vector<TableSetting> found_;
};

}  // namespace

std::vector<TableSetting> ReadSettings(Endpoint& endpoint, const TableDescription& table) {
  return SettingsReader(endpoint, table).ReadAll();
}

Status CarrySettings(const std::vector<TableSetting>& settings, Endpoint& endpoint,
                     const std::string& table, bool may_change) {
  if (settings.empty()) return {};
  STATOR_ASSIGN(const TableDescription target, RequireTable(endpoint, table));
  const std::vector<TableSetting> present = ReadSettings(endpoint, target);
  for (const TableSetting& setting : settings) {
    const bool is_unknown = setting.name.ends_with(", if any");
    if (!is_unknown && std::find(present.begin(), present.end(), setting) != present.end())
      continue;
    std::string obstacle = may_change ? setting.obstacle : "an existing table is used as it is";
    if (obstacle.empty()) {
      STATOR_TRY(AwaitActiveTable(endpoint, table));
      const Result<std::string> reply =
          CallOn(endpoint, target, setting.operation, setting.members);
      if (reply.ok()) continue;
      obstacle = reply.error().message;
    }
    ProgressLine::Say(Printable(
        absl::StrCat("warning: not carried to ", table, ": ", setting.name, " (", obstacle, ")")));
  }
  return {};
}

}  // namespace stator::app::copy
