#include "tools/transfer/import/load.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "core/try.h"
#include "tools/formats/data/csv.h"
#include "tools/formats/data/json_records.h"
#include "tools/formats/text_file.h"
#include "tools/output/terminal.h"
#include "tools/output/wording.h"
#include "tools/transfer/endpoint/endpoint.h"
#include "tools/transfer/import/intake.h"
#include "tools/transfer/import/sources.h"
#include "tools/transfer/import/targets.h"

namespace stator::app {
namespace transfer {
namespace {

constexpr int64_t kMostWarnings = 30;

// A template's error may take several lines.
Error PrintableError(const Error& error) {
  std::vector<std::string> lines = absl::StrSplit(error.message, '\n');
  for (std::string& line : lines) line = Printable(line);
  return {error.code, absl::StrJoin(lines, "\n")};
}

// Cuts one file into records, and hands each to the intake under its table.
class SourceReader {
 public:
  SourceReader(const Source& source, Router& router, Targets& targets, Intake& intake,
               const LoadOptions& options, Warn warn)
      : source_(source),
        router_(router),
        targets_(targets),
        intake_(intake),
        options_(options),
        warn_(warn),
        stream_(source.Open(options.encoding)) {}

  Status Read();

 private:
  Status Cut();
  Status CutCsv();
  Status Take(const Record& record);
  Status TurnTo(std::string_view listed);

  const Source& source_;
  Router& router_;
  Targets& targets_;
  Intake& intake_;
  const LoadOptions& options_;
  Warn warn_;

  std::shared_ptr<TextStream> stream_;
  std::optional<std::string> listed_;  // The table that the last record was listed under.
  Target* target_ = nullptr;           // Null while records are left out.
  int64_t count_ = 0;
};

Status SourceReader::Read() {
  STATOR_TRY(stream_->status());
  STATOR_TRY(Cut());
  if (stream_->guessed_windows()) {
    warn_(source_.name + ": is not UTF-8, so was read as Windows-1252");
  }
  if (source_.item_count && count_ != *source_.item_count) {
    return FileFault(source_.name, "it has " + CountOf(count_, "item") +
                                       ", but the manifest says " +
                                       std::to_string(*source_.item_count));
  }
  // A table is made or looked for even if there are no items for it.
  const bool is_for_one_table = source_.format != Format::kSchema && source_.tables.size() <= 1;
  return !listed_ && is_for_one_table ? TurnTo("") : Status();
}

Status SourceReader::Cut() {
  const auto take = [this](const Record& record) { return Take(record); };
  switch (source_.format) {
    case Format::kSchema:
      return {};
    case Format::kModel:
      return CutModelItems(*stream_, source_.tables, take);
    case Format::kJsonLines:
      return CutJsonLines(*stream_, take);
    case Format::kJsonArray:
      return CutJsonArray(*stream_, take);
    case Format::kCsv:
      return CutCsv();
    case Format::kEmpty:
      if (source_.name == kStandardInput && !options_.allow_empty_input) {
        return FileFault(source_.name,
                         "it is empty, as it would be after a command that failed. If it is the "
                         "export of an empty table, give `stator import` --allow-empty");
      }
      STATOR_TRY(TurnTo(""));
      warn_(source_.name + ": the file is empty, so it adds no items");
      return {};
    case Format::kJsonLists:
      break;
  }
  STATOR_ASSIGN(const bool more_follow, CutJsonLists(*stream_, take, warn_));
  if (more_follow && source_.schema_file.empty()) {
    warn_(source_.name + ": this is a page of a longer scan, so the table had more items");
  }
  return {};
}

Status SourceReader::CutCsv() {
  STATOR_TRY(TurnTo(""));
  if (target_ == nullptr) return {};
  STATOR_ASSIGN(CsvHeader read, ReadCsvHeader(*stream_, target_->rules, options_.csv, warn_));
  const auto header = std::make_shared<const CsvHeader>(std::move(read));
  STATOR_TRY(intake_.Begin(source_, *target_, header));
  const auto take = [this](const Record& record) { return Take(record); };
  return CutCsvRows(*stream_, *header, take, warn_);
}

Status SourceReader::Take(const Record& record) {
  ++count_;
  if (listed_ != record.table) STATOR_TRY(TurnTo(record.table));
  return target_ != nullptr ? intake_.Add(record) : Status();
}

Status SourceReader::TurnTo(std::string_view listed) {
  listed_ = listed;
  target_ = nullptr;
  STATOR_ASSIGN(const std::string table, router_.TableFor(source_, listed));
  if (table.empty()) {
    warn_(source_.name + ": left out items that are not for " + options_.table);
    return {};
  }
  STATOR_ASSIGN(Target* const target, targets_.Find(table, source_.name));
  if (target->is_left) return {};
  target_ = target;
  return intake_.Begin(source_, *target, nullptr);
}

class Loader {
 public:
  Loader(Inputs inputs, Destination& destination, const LoadOptions& options)
      : inputs_(std::move(inputs)),
        destination_(destination),
        options_(options),
        targets_(destination, options),
        bad_(options.rejects) {}

  Result<LoadReport> Run() {
    const Status gathered = Gather();
    if (warnings_ > kMostWarnings) {
      Tell("and " + CountOf(warnings_ - kMostWarnings, "more warning"));
    }
    if (!gathered.ok() || (bad_.count() > 0 && !options_.rejects)) return Refusal(gathered);

    if (const Status finished = destination_.Finish(); !finished.ok()) {
      return PrintableError(finished.error());
    }
    for (const std::string& line : bad_.Listing()) Tell(line);
    LoadReport report = targets_.Report();
    if (bad_.count() > 0) {
      report.push_back(Printable("skipped " + CountOf(bad_.count(), "bad record") + ", saved in " +
                                 options_.rejects.value().string()));
    }
    return report;
  }

 private:
  Status Gather() {
    const auto warn = [this](const std::string& line) {
      if (++warnings_ <= kMostWarnings) Tell(line);
    };
    STATOR_ASSIGN(const auto defined, ReadDefinitions(inputs_, options_, warn));
    STATOR_TRY(CheckOptionsFitSources());
    for (const TableSchema& schema : defined) STATOR_TRY(targets_.Define(schema));

    Router router(inputs_.sources, defined, destination_.tables(), options_, warn);
    Intake intake(destination_, bad_, options_, warn);
    Status read;
    for (auto source = inputs_.sources.begin(); read.ok() && source != inputs_.sources.end();
         ++source) {
      read = SourceReader(*source, router, targets_, intake, options_, warn).Read();
    }
    // A bad record before a break in the file may well be its cause.
    const bool is_worth_draining = read.ok() || read.error().code == ErrorCode::kValidation;
    const Status drained = is_worth_draining ? intake.Drain() : Status();
    STATOR_TRY(read);
    STATOR_TRY(drained);
    if (targets_.Report().empty()) {
      return FileFault(inputs_.sources.front().name, "there is no DynamoDB table to load");
    }
    return bad_.Save();
  }

  Status CheckOptionsFitSources() const {
    bool has_csv = false;
    for (const Source& source : inputs_.sources) {
      has_csv |= source.format == Format::kCsv;
      std::error_code no_such_file;
      if (options_.rejects &&
          std::filesystem::equivalent(*options_.rejects, source.name, no_such_file)) {
        return FileFault(source.name, "it is to be read, so the rejects cannot be saved in it");
      }
    }
    if (has_csv || options_.csv.types.empty()) return {};
    return FileFault("--type", "it is for the columns of a CSV file, and there is none");
  }

  Error Refusal(const Status& gathered) const {
    if (bad_.count() == 0) return PrintableError(gathered.error());
    std::string message = "nothing was written, because of " + CountOf(bad_.count(), "bad record");
    if (gathered.ok()) message += " (`stator import --skip-bad` loads the rest)";
    for (const std::string& line : bad_.Listing()) message += "\n" + Printable(line);
    if (!gathered.ok()) message += "\n" + Printable(gathered.error().message);
    return {ErrorCode::kValidation, message};
  }

  void Tell(const std::string& line) const {
    if (options_.progress != nullptr) options_.progress->Clear();
    if (options_.on_warning) options_.on_warning(Printable(line));
  }

  Inputs inputs_;
  Destination& destination_;
  const LoadOptions& options_;
  Targets targets_;
  BadRecords bad_;
  int64_t warnings_ = 0;
};

Result<std::unique_ptr<Destination>> DestinationAt(Endpoint& endpoint, const LoadOptions& options) {
  if (Database* database = endpoint.database()) return LocalDestination(*database, options);
  return RemoteDestination(endpoint, options);
}

Result<LoadReport> LoadSources(Endpoint& endpoint, Result<Inputs> inputs,
                               const LoadOptions& options) {
  if (!inputs.ok()) return PrintableError(inputs.error());
  if (inputs->sources.empty()) return LoadReport();
  STATOR_ASSIGN(const std::unique_ptr<Destination> destination, DestinationAt(endpoint, options));
  return Loader(std::move(*inputs), *destination, options).Run();
}

}  // namespace
}  // namespace transfer

Result<LoadReport> Load(Endpoint& endpoint, const std::vector<std::filesystem::path>& paths,
                        const LoadOptions& options) {
  return transfer::LoadSources(endpoint, transfer::FindInputs(paths, options.encoding), options);
}

Result<LoadReport> Load(Database& database, const std::vector<std::filesystem::path>& paths,
                        const LoadOptions& options) {
  return Load(*EndpointOf(database), paths, options);
}

Result<LoadReport> LoadBytes(Database& database, const std::string& name, std::string_view bytes,
                             const LoadOptions& options) {
  return transfer::LoadSources(*EndpointOf(database),
                               transfer::InputsInMemory(name, bytes, options.encoding), options);
}

}  // namespace stator::app
