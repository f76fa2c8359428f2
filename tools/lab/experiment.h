#pragma once

// Start reading tools/lab/ here. There are two questions, and each gives a Report (report/):
//
//   stator lab     What would AWS do with a workload (workload/, traffic/) or a trace?     aws/
//   stator sweep   How fast is this engine, under each of its settings?                    engine/

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/lab/aws/forecast.h"
#include "tools/lab/engine/measurement.h"
#include "tools/lab/workload/workload.h"

namespace stator::app::lab {

// A design, a remedy or a point of a sweep, and the answers for it.
struct Run {
  std::string label{};
  // The run that this is a remedy for.
  std::optional<size_t> remedy_for{};
  std::optional<Comparison> comparison{};
  std::optional<Forecast> forecast{};
  MonthlyBill bill{};
  std::optional<Measurement> measurement{};
};

struct Finding {
  size_t run{};
  std::string problem{};
  // If remedies were tried: what to change, or that none helped.
  std::string remedy{};
  // If one helped: what it costs, and how its run went.
  std::string price{};
  std::string result{};
};

struct Report {
  std::string name{};
  std::string about{};
  Prices prices{};
  std::vector<Run> runs{};
  std::vector<Finding> findings{};
  // What a reader should know in order to judge the figures.
  std::vector<std::string> notes{};
};

// Is told what is being done, and the share of that which is done.
using Progress = std::function<void(const std::string&, double)>;

struct ExperimentOptions {
  Prices prices{};
  Progress progress = [](const std::string&, double) {};
};

Result<Report> RunExperiment(const Workload& workload, const ExperimentOptions& options);
Result<Report> RunExperiment(const TraceOptions& trace, const ExperimentOptions& options);

// The model's figure for what the run's design compares with.
double ModelFigure(const Run& run, const Comparison& comparison);

// Measures each of `subjects` under every combination of the lists.
struct Sweep {
  std::vector<Subject> subjects{};
  std::vector<int> shards{Options().shards};
  std::vector<int> fanout{Options().fanout};
  std::vector<Concurrency> concurrency{Options().concurrency};
  std::vector<double> skew{};  // If empty, each subject keeps its own.
  std::vector<int> threads{1};
  std::vector<int> gsis{0};
  int repeats{3};
  // Of each repeat. If unset, the whole sweep takes at most about a minute.
  std::optional<Seconds> length{};
  Progress progress = [](const std::string&, double) {};
};

Result<Report> RunSweep(const Sweep& sweep);

}  // namespace stator::app::lab
