#include "tools/lab/experiment.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/try.h"
#include "tools/lab/aws/forecast.h"
#include "tools/lab/traffic/traffic.h"
#include "tools/output/wording.h"

namespace stator::app::lab {
namespace {

constexpr int kMostRemediesInARow = 8;

std::string RefusedShares(const Outcomes& total) {
  const auto share = [&](int64_t count) {
    return Percent(static_cast<double>(count) / static_cast<double>(total.requests()));
  };
  if (total.throttled == 0 && total.conflicts == 0) return "nothing is throttled";
  if (total.conflicts == 0) return share(total.throttled) + " of requests are throttled";
  return absl::StrCat(share(total.conflicts), " of requests fail on a conflict and ",
                      total.throttled == 0 ? "none" : share(total.throttled), " are throttled");
}

// A client that retries is slowed down, and its share of refused attempts would not show by how
// much. A trace has no design.
std::string Toll(const Design* design, const Forecast& forecast) {
  const std::string& kind = forecast.bottleneck.value().kind;
  for (size_t at = 0; design != nullptr && at < design->streams.size(); ++at) {
    const Stream& stream = design->streams[at];
    if (stream.name != kind || !stream.retries) continue;
    return absl::StrCat(
        " By retrying, \"", kind, "\" gets through ",
        Figure(static_cast<double>(forecast.kinds.at(kind).admitted) / forecast.duration.count()),
        " requests a second of the ", Figure(stream.rate.MeanOver(Seconds(), forecast.duration)),
        " that it would send.");
  }
  return " In all, " + RefusedShares(forecast.total) + ".";
}

// What the runs themselves show that a remedy costs.
std::string MeasuredPrice(const Run& before, const Run& after) {
  std::string price;
  const Forecast& was = before.forecast.value();
  for (const auto& [kind, outcomes] : after.forecast.value().kinds) {
    const double units = was.kinds.contains(kind) ? was.kinds.at(kind).UnitsEach(kReads) : 0;
    if (units == 0 || outcomes.UnitsEach(kReads) < 1.5 * units) continue;
    absl::StrAppend(&price, " Each \"", kind, "\" takes up to ", Figure(outcomes.UnitsEach(kReads)),
                    " read units in place of ", Figure(units), ".");
  }
  return absl::StrCat(price, " A month costs $", Figure(after.bill.all.total), ", where it cost $",
                      Figure(before.bill.all.total), " without the requests that were refused.");
}

// A variant may look better only because it does less.
std::optional<std::string> NoteOnDroppedRequests(const Design& first, const Design& variant) {
  std::vector<std::string> dropped;
  for (const Stream& stream : first.streams) {
    const bool kept = std::any_of(variant.streams.begin(), variant.streams.end(), [&](auto& each) {
      return each.name == stream.name && each.rate.MeanOver(Seconds(), variant.duration) > 0;
    });
    if (!kept && stream.rate.MeanOver(Seconds(), first.duration) > 0)
      dropped.push_back(stream.name);
  }
  if (dropped.empty()) return std::nullopt;
  return absl::StrCat("\"", variant.label, "\" drops \"", absl::StrJoin(dropped, "\" and \""),
                      "\", so it does not do the same work as \"", first.label, "\".");
}

class Experiment {
 public:
  Experiment(Scenario& scenario, const ExperimentOptions& options, Report& report)
      : scenario_(scenario), setup_(scenario.setup), options_(options), report_(report) {}

  // Adds the scenario's run, then a run for each remedy, until nothing is left or nothing helps.
  Status AddRuns(const Design* design) {
    STATOR_TRY(AddRun(setup_, std::nullopt).status());
    if (design != nullptr) report_.runs.back().comparison = design->comparison;
    for (const std::string& note : scenario_.notes) report_.notes.push_back(note);
    for (const std::string& note : report_.runs.back().forecast.value().notes) {
      report_.notes.push_back(setup_.label + ": " + note);
    }
    for (int round = 0; report_.runs.back().forecast.value().bottleneck; ++round) {
      const size_t number = report_.runs.size() - 1;
      const Forecast& seen = report_.runs.back().forecast.value();
      report_.findings.push_back({number, Explain(setup_, seen) + Toll(design, seen)});
      if ((design != nullptr && !design->wants_remedies) || round == kMostRemediesInARow) break;
      STATOR_TRY(TryRemedies(report_.findings.back()));
      if (report_.runs.size() == number + 1) break;
    }
    return {};
  }

 private:
  // False, and it adds none, if `trouble` shows itself again.
  Result<bool> AddRun(const Setup& setup, const std::optional<Cause>& trouble) {
    const auto show = [&](double done) { options_.progress("simulating: " + setup.label, done); };
    STATOR_ASSIGN(auto forecast, Simulate(scenario_, setup, {trouble, show}));
    if (!forecast) return false;
    MonthlyBill bill = BillFor(*forecast, options_.prices);
    report_.runs.push_back(
        {.label = setup.label, .forecast = std::move(forecast), .bill = std::move(bill)});
    return true;
  }

  Status TryRemedies(Finding& finding) {
    const Forecast& seen = report_.runs[finding.run].forecast.value();
    const Cause trouble = seen.bottleneck.value().cause;
    finding.remedy = LastResort(seen);
    for (Remedy& remedy : RemediesFor(setup_, seen)) {
      STATOR_ASSIGN(const bool helps, AddRun(remedy.setup, trouble));
      if (!helps) continue;
      Run& after = report_.runs.back();
      after.remedy_for = finding.run;
      finding.remedy = remedy.change;
      finding.price = remedy.price + MeasuredPrice(report_.runs[finding.run], after);
      finding.result = (after.forecast.value().bottleneck ? "That limit is gone, but " : "Now ") +
                       RefusedShares(after.forecast.value().total) + ".";
      setup_ = std::move(remedy.setup);
      break;
    }
    return {};
  }

  Scenario& scenario_;
  Setup setup_;  // Of the last run.
  const ExperimentOptions& options_;
  Report& report_;
};

// Replaces each point by one for each of `values`.
template <typename Values, typename Set>
void Vary(std::vector<EnginePoint>& points, const Values& values, Set set) {
  if (values.empty()) return;
  for (EnginePoint point : std::exchange(points, {})) {
    for (const auto& value : values) {
      set(point, value);
      points.push_back(point);
    }
  }
}

Result<std::vector<EnginePoint>> PointsOf(const Sweep& sweep) {
  constexpr double kMostPoints = 10'000;
  double count = 1;
  for (const size_t size :
       {sweep.subjects.size(), sweep.shards.size(), sweep.fanout.size(), sweep.concurrency.size(),
        sweep.skew.size(), sweep.threads.size(), sweep.gsis.size()}) {
    count *= static_cast<double>(std::max<size_t>(size, 1));
  }
  if (count > kMostPoints) {
    return Error{.message = "those lists make " + Figure(count) +
                            " combinations, and a sweep takes " + Figure(kMostPoints)};
  }
  std::vector<EnginePoint> points(1);
  Vary(points, sweep.subjects, [](auto& point, const Subject& each) { point.subject = &each; });
  Vary(points, sweep.shards, [](auto& point, int each) { point.options.shards = each; });
  Vary(points, sweep.fanout, [](auto& point, int each) { point.options.fanout = each; });
  Vary(points, sweep.gsis, [](auto& point, int each) { point.gsis = each; });
  Vary(points, sweep.threads, [](auto& point, int each) { point.threads = each; });
  Vary(points, sweep.skew, [](auto& point, double each) { point.skew = each; });
  Vary(points, sweep.concurrency, [](auto& point, auto each) { point.options.concurrency = each; });
  for (const EnginePoint& point : points) STATOR_TRY(CheckPoint(point));
  return points;
}

}  // namespace

Result<Report> RunExperiment(const Workload& workload, const ExperimentOptions& options) {
  // What DynamoDB would refuse is found before any long run.
  for (const Design& design : workload.designs) STATOR_TRY(CheckDesign(design));
  Report report{workload.name, workload.about, options.prices};
  for (const Design& design : workload.designs) {
    if (auto note = NoteOnDroppedRequests(workload.designs[0], design))
      report.notes.push_back(*note);
    STATOR_ASSIGN(Scenario scenario, ScenarioOf(design));
    STATOR_TRY(Experiment(scenario, options, report).AddRuns(&design));
  }
  return report;
}

Result<Report> RunExperiment(const TraceOptions& trace, const ExperimentOptions& options) {
  options.progress("reading the trace", 0);
  STATOR_ASSIGN(Scenario scenario, ScenarioOf(trace));
  Report report{.name = std::filesystem::path(trace.path).filename(), .prices = options.prices};
  STATOR_TRY(Experiment(scenario, options, report).AddRuns(nullptr));
  const Forecast& first = report.runs[0].forecast.value();
  if (first.total.requests() == 0) {
    return Error{.message = trace.path + ": no request in it takes capacity. " +
                            absl::StrJoin(first.notes, " ")};
  }
  return report;
}

double ModelFigure(const Run& run, const Comparison& comparison) {
  using enum Comparison::Measure;
  const Forecast& forecast = run.forecast.value();
  const double amount =
      comparison.measure == kThrottled
          ? static_cast<double>(forecast.total.throttled)
          : forecast.total.units[comparison.measure == kReadUnits ? kReads : kWrites];
  return amount / forecast.duration.count();
}

Result<Report> RunSweep(const Sweep& sweep) {
  constexpr Seconds kBudget(50);
  constexpr Seconds kLongEnough(2);
  STATOR_ASSIGN(const std::vector<EnginePoint> points, PointsOf(sweep));
  Report report{.name = "sweep"};
  for (const EnginePoint& point : points) {
    report.runs.push_back(
        {.label = point.subject->design.label, .measurement = Measurement{SettingsOf(point)}});
  }
  // A point's repeats are far apart, so that a passing disturbance shows in its spread.
  const size_t passes = points.size() * static_cast<size_t>(sweep.repeats);
  const PassLength length = sweep.length
                                ? PassLength{*sweep.length}
                                : PassLength{std::min(kLongEnough, kBudget / passes), true};
  double least_cpu_share = 1;
  for (size_t at = 0; at < passes; ++at) {
    Run& run = report.runs[at % points.size()];
    sweep.progress(absl::StrCat("measuring ", run.label, ": pass ", at + 1, " of ", passes),
                   static_cast<double>(at) / static_cast<double>(passes));
    STATOR_ASSIGN(const Pass pass, Measure(points[at % points.size()], length, at / points.size()));
    least_cpu_share = std::min(least_cpu_share, pass.cpu_share);
    run.measurement.value().passes.push_back(pass);
  }
  if (least_cpu_share < 0.8) {
    report.notes.push_back(
        "Warning: the machine is too busy to trust these figures. In one pass the "
        "threads got only " +
        Percent(least_cpu_share) + " of a core each. Stop other programs, or use fewer --threads.");
  }
  return report;
}

}  // namespace stator::app::lab
