// `stator lab` and `stator sweep`.

#include <CLI/CLI.hpp>
#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <system_error>
#include <thread>
#include <vector>

#include "core/try.h"
#include "tools/commands.h"
#include "tools/formats/text_file.h"
#include "tools/lab/report/reports.h"
#include "tools/lab/workload/workload.h"
#include "tools/output/terminal.h"
#include "tools/transfer/import/load.h"

namespace stator::app {
namespace {

struct ReportFlags {
  bool json = false;
  std::string html;
  std::string csv;
};

struct LabFlags {
  std::string workload;
  bool show = false;
  lab::TraceOptions trace;
  std::vector<std::string> loads;
  LoadOptions load;
  std::string prices;
  std::string only;
  int threads = 0;
  ReportFlags report;
};

struct SweepFlags {
  std::vector<std::string> workloads{std::string(lab::kMixes[0].name)};
  int64_t records = 100'000;
  double seconds = 0;
  std::vector<std::string> concurrency{"optimistic"};
  lab::Sweep sweep;
  ReportFlags report;
};

Status ListWorkloads() {
  std::cout << "Built-in workloads. Run one with `stator lab NAME`, or print it with --show.\n\n";
  for (const auto& [name, yaml] : lab::BuiltInWorkloads()) {
    STATOR_ASSIGN(const lab::Workload workload, lab::ParseWorkload(std::string(yaml), name));
    std::cout << absl::StrFormat("  %-10s %s\n", name, workload.about);
  }
  return {};
}

Status ShowWorkload(const std::string& name) {
  const auto built_in = lab::BuiltInWorkloads();
  if (!built_in.contains(name)) {
    return FileFault(name, "no built-in workload has that name. `stator lab` lists them");
  }
  std::cout << built_in.at(name);
  return {};
}

Status CheckWritten(const std::ostream& out, const std::string& name) {
  if (out) return {};
  return FileFault(name, "cannot be written: " + std::generic_category().message(errno));
}

Status CheckNoInputIsReplaced(const ReportFlags& flags, const std::vector<std::string>& inputs) {
  if (!flags.html.empty() && flags.html == flags.csv) {
    return FileFault(flags.html, "--html and --csv need a name each");
  }
  for (const std::string& output : {flags.html, flags.csv}) {
    for (const std::string& input : inputs) {
      if (std::error_code ignored; !std::filesystem::equivalent(output, input, ignored)) continue;
      return FileFault(output,
                       "the report would replace a file that is read. Give it another name");
    }
  }
  return {};
}

Status WriteReports(const lab::Report& report, const ReportFlags& flags) {
  std::cout << (flags.json ? lab::JsonReport(report) : lab::TextReport(report)) << std::flush;
  STATOR_TRY(CheckWritten(std::cout, "standard output"));
  for (const auto& [path, write] :
       {std::pair(flags.csv, &lab::CsvReport), std::pair(flags.html, &lab::HtmlReport)}) {
    if (path.empty()) continue;
    std::ofstream file(path, std::ios::binary);
    file << write(report) << std::flush;
    STATOR_TRY(CheckWritten(file, path));
  }
  return {};
}

lab::Progress ProgressOn(ProgressLine& line) {
  return [&line](const std::string& doing, double done) {
    line.Show(absl::StrFormat("%3.0f%%  %s", 100 * done, doing));
  };
}

int DefaultThreads() {
  return static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
}

Result<lab::Report> ReplayTrace(const LabFlags& flags, const lab::ExperimentOptions& options) {
  lab::TraceOptions trace = flags.trace;
  trace.load = [&](Database& database) {
    LoadOptions load = flags.load;
    load.on_warning = ProgressLine::Say;
    if (flags.loads.empty()) return Status();
    return Load(database, {flags.loads.begin(), flags.loads.end()}, load).status();
  };
  return lab::RunExperiment(trace, options);
}

Result<lab::Report> ExperimentFor(const LabFlags& flags) {
  ProgressLine line;
  STATOR_ASSIGN(const lab::Prices prices, lab::LoadPrices(flags.prices));
  if (!flags.trace.path.empty()) return ReplayTrace(flags, {prices, ProgressOn(line)});
  STATOR_ASSIGN(const lab::Workload workload, lab::LoadWorkload(flags.workload));
  lab::Report report{workload.name, workload.about};
  if (flags.only != "engine") {
    STATOR_ASSIGN(report, lab::RunExperiment(workload, {prices, ProgressOn(line)}));
    if (flags.only == "aws" || flags.threads == 0) return report;
  }
  lab::Sweep sweep{.threads = {flags.threads > 0 ? flags.threads : DefaultThreads()},
                   .length = Seconds(0.3),
                   .progress = ProgressOn(line)};
  for (const lab::Design& design : workload.designs) sweep.subjects.push_back({design});
  STATOR_ASSIGN(const lab::Report measured, lab::RunSweep(sweep));
  auto next = measured.runs.begin();
  for (lab::Run& run : report.runs) {
    if (!run.remedy_for) run.measurement = next++->measurement;
  }
  report.runs.insert(report.runs.end(), next, measured.runs.end());
  report.notes.insert(report.notes.end(), measured.notes.begin(), measured.notes.end());
  return report;
}

Status RunLab(const LabFlags& flags) {
  if (flags.show) return ShowWorkload(flags.workload);
  std::vector<std::string> inputs = flags.loads;
  inputs.insert(inputs.end(), {flags.workload, flags.trace.path, flags.prices});
  STATOR_TRY(CheckNoInputIsReplaced(flags.report, inputs));
  STATOR_ASSIGN(const lab::Report report, ExperimentFor(flags));
  return WriteReports(report, flags.report);
}

std::string MixNames() {
  return absl::StrJoin(lab::kMixes, ", ",
                       [](std::string* out, const lab::Mix& mix) { out->append(mix.name); });
}

Status AddSubjects(const std::string& name, int64_t records, std::vector<lab::Subject>& subjects) {
  for (const lab::Mix& mix : lab::kMixes) {
    if (mix.name != name) continue;
    subjects.push_back(lab::Subject::Of(mix, records));
    return {};
  }
  Result<lab::Workload> workload = lab::LoadWorkload(name);
  if (std::error_code ignored; !workload.ok() && !std::filesystem::exists(name, ignored)) {
    return Error{.message = workload.error().message + ". The mixes are: " + MixNames()};
  }
  STATOR_TRY(workload.status());
  for (lab::Design& design : workload->designs) {
    design.label = workload->name + (workload->designs.size() > 1 ? ": " + design.label : "");
    subjects.push_back({std::move(design)});
  }
  return {};
}

Status RunSweepCommand(const SweepFlags& flags) {
  STATOR_TRY(CheckNoInputIsReplaced(flags.report, flags.workloads));
  ProgressLine line;
  lab::Sweep sweep = flags.sweep;
  sweep.progress = ProgressOn(line);
  if (flags.seconds > 0) sweep.length = Seconds(flags.seconds);
  sweep.concurrency.clear();
  for (const std::string& name : flags.concurrency) {
    sweep.concurrency.push_back(name == "locking" ? Concurrency::kLocking
                                                  : Concurrency::kOptimistic);
  }
  for (const std::string& name : flags.workloads) {
    STATOR_TRY(AddSubjects(name, flags.records, sweep.subjects));
  }
  STATOR_ASSIGN(const lab::Report report, lab::RunSweep(sweep));
  line.Clear();
  return WriteReports(report, flags.report);
}

std::vector<CLI::Option*> AddReportFlags(CLI::App& command, ReportFlags& flags) {
  return {
      command.add_flag("--json", flags.json, "Print every figure as JSON, in place of the summary"),
      command.add_option("--html", flags.html, "Also write one self-contained page, with charts")
          ->type_name("FILE")};
}

CLI::Option* AddTraceFlags(CLI::App& command, LabFlags& flags) {
  CLI::Option* trace =
      command.add_option("--trace", flags.trace.path, "Replay a trace in place of a workload")
          ->type_name("FILE");
  command.add_option("--scale", flags.trace.scale, "Replay it at N times the rate")
      ->check(CLI::Range(1, 1'000'000))
      ->option_text("N")
      ->needs(trace);
  CLI::Option* load =
      command.add_option("--load", flags.loads, "Tables and items to replay it on; repeats")
          ->type_name("PATH")
          ->needs(trace);
  command.add_option("--table", flags.load.table, "The table for items whose file names none")
      ->type_name("NAME")
      ->needs(load);
  command.add_option("--key", flags.load.key, "Its key, such as id:S, if no file defines it")
      ->type_name("KEY")
      ->needs(load);
  AddParameterFlag(command, flags.load.parameters);
  return trace;
}

// CLI::Range lets NaN through.
CLI::Validator NumberFrom(double least, double most) {
  const auto check = [=](const std::string& text) {
    double number = 0;
    const bool is_in_range = absl::SimpleAtod(text, &number) && least <= number && number <= most;
    return is_in_range ? "" : absl::StrFormat("'%s' is not from %g to %g", text, least, most);
  };
  return {check, ""};
}

}  // namespace

void AddLabCommand(CLI::App& stator) {
  const auto flags = std::make_shared<LabFlags>();
  CLI::App* command = stator.add_subcommand(
      "lab", "See where a key design would be throttled, what fixes it, and what it costs");
  CLI::Option* workload =
      command->add_option("workload", flags->workload,
                          "A YAML file or a built-in workload. With none, lists the built-in ones");
  CLI::Option* show =
      command->add_flag("--show", flags->show, "Print a built-in workload, to start your own from")
          ->needs(workload);
  CLI::Option* trace = AddTraceFlags(*command, *flags)->excludes(workload);
  std::vector<CLI::Option*> of_a_run = AddReportFlags(*command, flags->report);
  of_a_run.insert(
      of_a_run.end(),
      {command->add_option("--prices", flags->prices, "Your own prices, in YAML")
           ->type_name("FILE"),
       command->add_option("--only", flags->only, "Ask what AWS would do, or time this engine")
           ->check(CLI::IsMember({"aws", "engine"})),
       command->add_option("--threads", flags->threads, "Also time this engine, as `sweep` does")
           ->check(CLI::Range(1, 256))
           ->excludes(trace)});
  for (CLI::Option* flag : of_a_run) flag->excludes(show);
  command->footer(
      "Example:\n"
      "  stator lab audit --html audit.html\n"
      "  stator lab --show audit > mine.yaml && stator lab mine.yaml\n"
      "  stator lab --trace recorded.jsonl --scale 100");
  command->callback([flags, of_a_run] {
    if (flags->only == "engine" && flags->workload.empty()) {
      throw CLI::RequiresError("--only engine", "workload");
    }
    if (!flags->workload.empty() || !flags->trace.path.empty()) return ExitIfFailed(RunLab(*flags));
    for (const CLI::Option* flag : of_a_run) {
      if (!flag->empty()) throw CLI::RequiresError(flag->get_name(), "a workload or --trace");
    }
    ExitIfFailed(ListWorkloads());
  });
}

void AddSweepCommand(CLI::App& stator) {
  const auto flags = std::make_shared<SweepFlags>();
  lab::Sweep& sweep = flags->sweep;
  sweep.threads = {DefaultThreads()};
  CLI::App& command =
      *stator.add_subcommand("sweep", "Time this engine under lists of its settings");
  command.add_option("workloads", flags->workloads, "Lab workloads, or of: " + MixNames())
      ->delimiter(',')
      ->capture_default_str();
  const auto list = [&](const char* name, auto& values, const char* help,
                        const CLI::Validator& check) {
    command.add_option(name, values, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(check)
        ->option_text("LIST");
  };
  list("--shards", sweep.shards, "Separately latched parts of each index (32)",
       NumberFrom(1, 1024));
  list("--fanout", sweep.fanout, "Entries in a node of a B+tree (48)", NumberFrom(4, 256));
  list("--concurrency", flags->concurrency, "optimistic or locking (optimistic)",
       CLI::IsMember({"optimistic", "locking"}));
  list("--skew", sweep.skew, "Zipf's exponent; 0 is even (0.99, or the workload's)",
       NumberFrom(0, 5));
  list("--threads", sweep.threads, "Threads that send (one for each core, up to 8)",
       NumberFrom(1, 256));
  list("--gsis", sweep.gsis, "Global indexes to add to the table (0)", NumberFrom(0, 20));
  command.add_option("--seconds", flags->seconds, "Of each repeat (2, or less to end in a minute)")
      ->check(NumberFrom(0.001, 86'400));
  command.add_option("--repeats", sweep.repeats, "Of each combination (3)")
      ->check(NumberFrom(1, 1000));
  command.add_option("--records", flags->records, "In the table of a mix (100000)")
      ->check(NumberFrom(2, 1e8));
  command.add_option("--csv", flags->report.csv, "Also write the table as CSV")->type_name("FILE");
  AddReportFlags(command, flags->report);
  command.footer(
      "Example:\n"
      "  stator sweep --concurrency optimistic,locking --skew 0,0.99,1.5 --html skew.html\n"
      "  stator sweep ycsb-a ycsb-e --shards 1,8,64 --csv shards.csv");
  command.callback([flags] { ExitIfFailed(RunSweepCommand(*flags)); });
}

}  // namespace stator::app
