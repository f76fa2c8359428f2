// The three operations of Contributor Insights. The setting is kept and given back, and nothing is
// sent to CloudWatch. Database::Stats has the hot keys, whatever it says.

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <string>
#include <utility>

#include "engine/errors/setting_errors.h"
#include "engine/ops/call.h"
#include "engine/ops/constraints.h"
#include "engine/ops/table_lookup.h"
#include "engine/ops/tables/transition.h"

namespace stator {
namespace {

template <typename Request>
Status CheckInsightsSubject(const Request& request) {
  STATOR_TRY(CheckTableName(request.table_name));
  Constraints constraints;
  if (request.index_name) constraints.Name("indexName", *request.index_name);
  return constraints.status();
}

// The table's own index, or the global one of that name.
Result<const Index*> WatchedIndex(const Table& table, const std::optional<std::string>& name) {
  if (!name) return &table.primary();
  const Index* index = table.FindIndex(*name);
  if (index != nullptr && index->layout().kind == IndexKind::kGlobal) return index;
  return errors::kNoIndexForInsights(*name, table.definition().description.table_name);
}

ContributorInsightsSummary SummaryOfInsights(const Table& table, const InsightsSetting& setting) {
  return {table.definition().description.table_name, setting.index_name,
          setting.mode ? ContributorInsightsStatus::kEnabled : ContributorInsightsStatus::kDisabled,
          setting.mode};
}

// CloudWatch has a rule for the most accessed (C) and the most throttled (T) of the partition keys
// (PK), and of the whole keys (SK).
std::vector<std::string> InsightsRules(const ContributorInsightsSummary& summary,
                                       const IndexLayout& layout, Timestamp since) {
  const bool only_throttled =
      summary.contributor_insights_mode == ContributorInsightsMode::kThrottledKeys;
  std::vector<std::string> rules;
  for (const std::string kind : {"PKC", "SKC", "PKT", "SKT"}) {
    if ((kind[0] == 'S' && layout.sort_count == 0) || (kind[2] == 'C' && only_throttled)) continue;
    rules.push_back(absl::StrCat("DynamoDBContributorInsights-", kind, "-", summary.table_name, "-",
                                 layout.name, layout.name.empty() ? "" : "-",
                                 since.time_since_epoch() / std::chrono::milliseconds(1)));
  }
  return rules;
}

}  // namespace

Result<ContributorInsightsSummary> RunUpdateContributorInsights(
    Call& call, const UpdateContributorInsightsRequest& request) {
  STATOR_TRY(CheckInsightsSubject(request));
  STATOR_TRY(call.EnterExclusive());
  STATOR_ASSIGN(Table* const table, LookUpManagedTable(call.context(), request.table_name));
  STATOR_TRY(CheckIsLive(table->definition(), call.Now()));
  STATOR_TRY(WatchedIndex(*table, request.index_name).status());

  InsightsSetting setting{.index_name = request.index_name, .updated = call.Now()};
  if (request.contributor_insights_action == ContributorInsightsAction::kEnable) {
    setting.mode = request.contributor_insights_mode.value_or(
        ContributorInsightsMode::kAccessedAndThrottledKeys);
  }
  TableDefinition definition = table->definition();
  std::vector<InsightsSetting>& settings = definition.insights;
  std::erase_if(settings, [&](const auto& each) { return each.index_name == request.index_name; });
  settings.push_back(setting);
  std::sort(settings.begin(), settings.end(),
            [](const auto& left, const auto& right) { return left.index_name < right.index_name; });
  call.change().Redefine(*table, std::move(definition));

  ContributorInsightsSummary reply = SummaryOfInsights(*table, setting);
  reply.contributor_insights_status =
      setting.mode ? ContributorInsightsStatus::kEnabling : ContributorInsightsStatus::kDisabling;
  return reply;
}

Result<DescribeContributorInsightsResponse> RunDescribeContributorInsights(
    Call& call, const DescribeContributorInsightsRequest& request) {
  STATOR_TRY(CheckInsightsSubject(request));
  STATOR_TRY(call.Enter());
  STATOR_ASSIGN(const Table* table, LookUpManagedTable(call.context(), request.table_name));
  STATOR_ASSIGN(const Index* index, WatchedIndex(*table, request.index_name));

  DescribeContributorInsightsResponse reply{SummaryOfInsights(*table, {request.index_name})};
  for (const InsightsSetting& setting : table->definition().insights) {
    if (setting.index_name != request.index_name) continue;
    reply = {SummaryOfInsights(*table, setting), {}, setting.updated};
    if (setting.mode) {
      reply.contributor_insights_rule_list = InsightsRules(reply, index->layout(), setting.updated);
    }
  }
  return reply;
}

Result<ListContributorInsightsResponse> RunListContributorInsights(
    Call& call, const ListContributorInsightsRequest& request) {
  constexpr int64_t kMaxPage = 100;
  Constraints constraints;
  constraints.Range("maxResults", request.max_results, 0, kMaxPage);
  if (request.table_name) constraints.TableName("tableName", *request.table_name);
  STATOR_TRY(constraints.status());
  const int64_t limit = request.max_results > 0 ? *request.max_results : kMaxPage;

  STATOR_TRY(call.Enter());
  std::vector<const Table*> tables;
  if (request.table_name) {
    STATOR_ASSIGN(tables.emplace_back(), LookUpManagedTable(call.context(), *request.table_name));
  } else {
    tables = VisibleTables(call.context());
  }
  ListContributorInsightsResponse reply;
  for (const Table* table : tables) {
    for (const InsightsSetting& setting : table->definition().insights) {
      ContributorInsightsSummary summary = SummaryOfInsights(*table, setting);
      // A token is the first place of its page. A space sorts before all that a name may hold.
      const std::string place = summary.table_name + " " + setting.index_name.value_or("");
      if (!setting.mode || place < request.next_token) continue;
      if (std::ssize(reply.contributor_insights_summaries) == limit) {
        reply.next_token = place;
        return reply;
      }
      reply.contributor_insights_summaries.push_back(std::move(summary));
    }
  }
  return reply;
}

}  // namespace stator
