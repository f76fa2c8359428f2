#include <absl/strings/str_replace.h>

#include <array>
#include <cmath>
#include <concepts>

#include "core/shown_text.h"
#include "engine/tooling/inspection.h"
#include "engine/wire/json_writer.h"
#include "tools/lab/report/reports.h"
#include "tools/output/embedded.h"

namespace stator::app::lab {
namespace {

class ReportWriter {
 public:
  std::string Text(const Report& report) && {
    report_ = &report;
    Write(report);
    return std::string(json_.text()) + '\n';
  }

 private:
  template <typename T>
  void Write(const T& value) {
    if constexpr (std::same_as<T, bool>) {
      json_.Bool(value);
    } else if constexpr (std::integral<T>) {
      json_.Integer(static_cast<int64_t>(value));
    } else if constexpr (std::floating_point<T>) {
      json_.Double(std::round(value * 1e4) / 1e4);
    } else if constexpr (std::convertible_to<T, std::string_view>) {
      std::string text(value);
      MakeUtf8(text);
      json_.String(text);
    } else if constexpr (requires { value.begin(); }) {
      json_.OpenArray();
      for (const auto& element : value) Write(element);
      json_.CloseArray();
    } else {
      json_.OpenObject();
      Describe(value);
      json_.CloseObject();
    }
  }

  template <typename T>
  void Member(std::string_view name, const T& value) {
    json_.Name(name);
    Write(value);
  }
  template <typename T>
  void Member(std::string_view name, const std::optional<T>& value) {
    if (value) Member(name, *value);
  }

  void Object(std::string_view name, const auto& write_members) {
    json_.Name(name);
    json_.OpenObject();
    write_members();
    json_.CloseObject();
  }

  void Describe(const Report& report) {
    Member("name", report.name);
    Member("about", report.about);
    Member("runs", report.runs);
    Member("findings", report.findings);
    Member("notes", report.notes);
    if (!report.prices.source.empty()) Member("prices", report.prices.source);
  }

  void Describe(const Finding& finding) {
    Member("run", finding.run);
    Member("problem", finding.problem);
    Member("remedy", finding.remedy);
    Member("price", finding.price);
    Member("result", finding.result);
  }

  void Describe(const Run& run) {
    run_ = &run;
    Member("label", run.label);
    Member("remedy_for", run.remedy_for);
    Member("aws", run.forecast);
    Member("engine", run.measurement);
  }

  void Describe(const Forecast& forecast) {
    Member("seconds", forecast.duration.count());
    Member("slice_seconds", forecast.slice.count());
    Member("total", forecast.total);
    Member("monthly_dollars", run_->bill.all.total);
    Member("dollars", run_->bill.all);
    Member("bottleneck", forecast.bottleneck);
    Member("hot_keys", forecast.hot_keys);
    Member("comparison", run_->comparison);
    Member("resources", forecast.resources);
    Member("timeline", forecast.timeline);
    Object("requests", [&] {
      for (const auto& kind : forecast.kinds) {
        Object(kind.first, [&] {
          const Outcomes& outcomes = kind.second;
          Describe(outcomes);
          Member("read_units_each", outcomes.UnitsEach(kReads));
          Member("write_units_each", outcomes.UnitsEach(kWrites));
          Member("on_demand_dollars", report_->prices.OnDemand(outcomes.units, forecast.duration));
        });
      }
    });
  }

  void Describe(const Outcomes& outcomes) {
    Member("admitted", outcomes.admitted);
    Member("throttled", outcomes.throttled);
    Member("conflicts", outcomes.conflicts);
    Member("read_units", outcomes.units[kReads]);
    Member("write_units", outcomes.units[kWrites]);
  }

  void Describe(const Dollars& dollars) {
    Member("on_demand", dollars.on_demand);
    Member("provisioned", dollars.provisioned);
    Member("storage", dollars.storage);
    Member("storage_growth", dollars.storage_growth);
    Member("total", dollars.total);
  }

  void Describe(const Comparison& comparison) {
    Member("measure", Comparison::kMeasureNames[static_cast<size_t>(comparison.measure)]);
    Member("expected", comparison.per_second);
    Member("model", ModelFigure(*run_, comparison));
  }

  void Describe(const Bottleneck& found) {
    const Cause& cause = found.cause;
    const ResourceForecast& resource = run_->forecast.value().resources[cause.resource];
    const size_t number = resource.name.is_index() ? 1 : 0;
    Member("reason", cause.limit ? ThrottleReason({number, cause.lane, *cause.limit})
                                 : "TransactionConflict");
    Member("table", resource.name.table);
    Member("resource", resource.name.own_name());
    Member("attribute", resource.partition_key[0].name);
    Member("key", found.key);
    Member("share", found.key_demand / found.demand);
    Member("key_units", found.key_demand);
    Member("resource_units", found.demand);
    Member("partition_ceiling", found.ceiling);
    Member("at_seconds", found.time.count());
    Member("from_seconds", found.from.count());
    Member("until_seconds", found.until.count());
    Member("refused", found.refused);
  }

  void Describe(const ResourceForecast& resource) {
    const auto number = static_cast<size_t>(&resource - run_->forecast.value().resources.data());
    Member("table", resource.name.table);
    Member("name", resource.name.own_name());
    Member("is_index", resource.name.is_index());
    Member("stored_bytes", resource.stored_bytes);
    Member("dollars", run_->bill.resources[number]);
    Member("reads", resource.total[kReads]);
    Member("writes", resource.total[kWrites]);
    Member("splits", resource.splits);
    Member("partitions", resource.partitions);
  }

  void Describe(const Tally& tally) {
    Member("admitted", tally.admitted);
    Member("throttled", tally.throttled);
    Member("units", tally.units);
  }

  void Describe(const PartitionSplit& split) {
    constexpr std::array kCauses = {"throughput", "size", "heat"};
    Member("at_seconds", Seconds(split.time.time_since_epoch()).count());
    Member("cause", kCauses[static_cast<size_t>(split.cause)]);
    Member("partition", split.partition);
    Member("new_partition", split.new_partition);
    Member("inside_key", split.inside_key);
  }

  void Describe(const PartitionForecast& partition) {
    Member("id", partition.id);
    Member("start", partition.start);
    Member("reads", partition.total[kReads]);
    Member("writes", partition.total[kWrites]);
    Member("first_slice", partition.first_slice);
    Member("load", partition.load);
    Member("throttled", partition.throttled);
  }

  void Describe(const Measurement& result) {
    Object("settings", [&] {
      for (const auto& setting : result.settings) Member(setting.first, setting.second);
    });
    Member("repeats", result.passes.size());
    const auto median = [&](double Pass::*member) { return result.SpreadOf(member).median; };
    Member("threads", median(&Pass::threads));
    Member("requests", median(&Pass::requests));
    Member("failed", median(&Pass::failed));
    Member("latch_waits", median(&Pass::latch_waits));
    Member("latch_wait_us", median(&Pass::latch_wait_us));
    Member("transaction_aborts", median(&Pass::transaction_aborts));
    for (const Metric& metric : kMetrics) Member(metric.name, median(metric.member));
    Object("spread", [&] {
      for (const Metric& metric : kMetrics) {
        const Spread spread = result.SpreadOf(metric.member);
        Member(metric.name, std::array{spread.min, spread.max});
      }
    });
  }

  wire::JsonWriter json_;
  const Report* report_ = nullptr;
  const Run* run_ = nullptr;  // The one being written.
};

std::string PagePart(std::string_view path) { return std::string(EmbeddedContent(path).value()); }

}  // namespace

std::string JsonReport(const Report& report) { return ReportWriter().Text(report); }

std::string HtmlReport(const Report& report) {
  // The user's text reaches the page only as JSON, where without "<" it cannot end its element.
  const std::string json = absl::StrReplaceAll(JsonReport(report), {{"<", "\\u003c"}});
  return absl::StrReplaceAll(PagePart("lab/page/page.html"),
                             {{"/* page.css */", PagePart("lab/page/page.css")},
                              {"/* chart.min.js */", PagePart("chart.min.js")},
                              {"/* page.js */", PagePart("lab/page/page.js")},
                              {"\"the report\"", json}});
}

}  // namespace stator::app::lab
