
#include <CLI/CLI.hpp>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "core/entropy.h"
#include "core/try.h"
#include "engine/tooling/tooling.h"
#include "tools/commands.h"
#include "tools/formats/text_file.h"
#include "tools/output/terminal.h"
#include "tools/output/wording.h"
#include "tools/transfer/endpoint/endpoint.h"
#include "tools/transfer/endpoint/table_scan.h"
#include "tools/transfer/endpoint/tables.h"
#include "tools/transfer/export/writers.h"
#include "wal/host.h"
#include "wal/posix/file.h"

namespace stator::app::exporting {
namespace {

// The flags of `stator export`.
struct ExportRequest {
  EndpointFlags endpoint{};
  // If empty: all of them for a Workbench model, and otherwise the only one.
  std::vector<std::string> tables{};
  std::string format{};
  // Standard output, if empty. A name that ends in .gz is compressed.
  std::filesystem::path file{};
  bool resume = false;
  std::optional<double> read_units{};
};

// An export to orders.csv works in files beside it, and gives it that name only when it is whole:
//
//   orders.csv.partial     the items scanned so far, a line each
//   orders.csv.resume      how much of that is sure, and where each scan had got to by then
//   orders.csv.finishing   the result in the making, if it is not those lines as they are
constexpr char kPartialSuffix[] = ".partial";
constexpr char kResumeSuffix[] = ".resume";
constexpr char kFinishingSuffix[] = ".finishing";
constexpr std::chrono::seconds kTimeBetweenSaves{1};

class PartialFile {
 public:
  // `job` says what is exported and how. Only the same job is resumed, and if there is nothing to
  // resume, it starts from the beginning.
  static Result<PartialFile> Open(const std::filesystem::path& target, const std::string& job,
                                  bool resume) {
    STATOR_ASSIGN(wal::PosixFile lines, OpenBeside(target, kPartialSuffix));
    PartialFile partial(target, std::move(lines));
    partial.point_.notes["job"] = job;
    const std::string record = target.string() + kResumeSuffix;
    if (resume) {
      STATOR_ASSIGN(std::optional<ResumePoint> saved, ResumePoint::Load(record));
      if (saved && saved->notes["job"] != job) {
        return FileFault(record, "it is of another export: " + saved->notes["job"] +
                                     ". Start again without --resume");
      }
      if (saved) partial.point_ = *std::move(saved);
    }
    // An older record must not outlive the lines that it speaks of.
    STATOR_TRY(partial.point_.Save(record));
    const uint64_t sure_bytes = partial.NotedCount("bytes");
    STATOR_ASSIGN(const uint64_t size, partial.lines_.Size());
    if (size < sure_bytes) {
      return FileFault(partial.lines_.name(),
                       "it is shorter than the export left it. Start again without --resume");
    }
    STATOR_TRY(partial.lines_.Truncate(sure_bytes));
    return partial;
  }

  wal::PosixFile& lines() { return lines_; }
  ScanPosition& PositionOf(const std::string& table) { return point_.scans[table]; }
  int64_t ItemsOf(const std::string& table) const { return NotedCount("items of " + table); }

  // The name of the snapshot that the lines are from, if there is one.
  std::string& snapshot() { return point_.notes["snapshot"]; }
  // Forgets the lines.
  Status Restart() {
    point_ = {.notes = {{"job", point_.notes["job"]}}};
    STATOR_TRY(Save());
    return lines_.Truncate(0);
  }
  bool empty() const { return NotedCount("bytes") == 0; }

  // Adds a page's lines. The table's position must not yet have moved past that page.
  Status Append(const std::string& table, std::string_view text, int64_t items) {
    if (!empty() && std::chrono::steady_clock::now() >= next_save_) STATOR_TRY(Save());
    STATOR_TRY(lines_.Append(text));
    point_.notes["bytes"] = std::to_string(NotedCount("bytes") + std::ssize(text));
    point_.notes["items of " + table] = std::to_string(ItemsOf(table) + items);
    return {};
  }

  // Makes sure of all that has been appended, whose positions must have moved on.
  Status Save() {
    STATOR_TRY(lines_.Sync());
    next_save_ = std::chrono::steady_clock::now() + kTimeBetweenSaves;
    return point_.Save(target_.string() + kResumeSuffix);
  }

  // Gives the lines the target's name.
  Status Publish() { return MoveIntoPlace(lines_); }
  // The same for what `convert` makes of them.
  Status Publish(const std::function<Status(wal::PosixFile&)>& convert) {
    STATOR_TRY(Save());
    STATOR_ASSIGN(wal::PosixFile result, OpenBeside(target_, kFinishingSuffix));
    STATOR_TRY(result.Truncate(0));
    STATOR_TRY(convert(result));
    return MoveIntoPlace(result);
  }

  // Removes the working files.
  void Discard() const {
    for (const char* suffix : {kResumeSuffix, kFinishingSuffix, kPartialSuffix}) {
      std::error_code ignored;
      std::filesystem::remove(target_.string() + suffix, ignored);
    }
  }

 private:
  PartialFile(std::filesystem::path target, wal::PosixFile lines)
      : target_(std::move(target)), lines_(std::move(lines)) {}

  // What will replace a private file is private from the start.
  static Result<wal::PosixFile> OpenBeside(const std::filesystem::path& target,
                                           const char* suffix) {
    STATOR_ASSIGN(wal::PosixFile file,
                  wal::PosixFile::Open(target.string() + suffix, O_RDWR | O_CREAT | O_NOFOLLOW));
    // A file system that has no locks is no reason to refuse.
    if (const Status locked = file.Lock();
        !locked.ok() && locked.error().code == ErrorCode::kResourceInUse) {
      return FileFault(file.name(), "another export is writing it");
    }
    std::error_code error;
    const std::filesystem::file_status old = std::filesystem::status(target, error);
    if (!error) {
      const auto permissions = old.permissions() | std::filesystem::perms::owner_write;
      std::filesystem::permissions(file.name(), permissions, error);
    }
    return file;
  }

  Status MoveIntoPlace(wal::PosixFile& file) {
    STATOR_TRY(file.Sync());
    STATOR_ASSIGN(
        const auto folder,
        wal::OpenFolder(target_.has_parent_path() ? target_.parent_path().string() : "."));
    STATOR_TRY(folder->Rename(std::filesystem::path(file.name()).filename(), target_.filename()));
    Discard();
    return folder->Sync();
  }

  int64_t NotedCount(const std::string& name) const {
    const auto note = point_.notes.find(name);
    int64_t count = 0;
    return note != point_.notes.end() && absl::SimpleAtoi(note->second, &count) ? count : 0;
  }

  std::filesystem::path target_;
  wal::PosixFile lines_;
  ResumePoint point_;
  std::chrono::steady_clock::time_point next_save_{};
};

// A file's name chooses only a format that loses nothing.
Result<std::string> FormatFor(const std::string& file) {
  const std::string name = absl::AsciiStrToLower(file);
  for (const char* ending : {".xlsx", ".xls", ".ods", ".tsv", ".tsv.gz"}) {
    if (!name.ends_with(ending)) continue;
    return Error{.message = Printable(file) + ": there is no export to " + ending +
                            ". For a spreadsheet, end the name in .csv. Or give --format"};
  }
  return std::string(name.ends_with(".csv") || name.ends_with(".csv.gz") ? "csv" : "dynamodb-json");
}

Result<std::vector<ExportedTable>> ChooseTables(Endpoint& endpoint, const ExportRequest& request) {
  std::vector<std::string> names = request.tables;
  if (names.empty()) {
    STATOR_ASSIGN(names, RequireSomeTables(endpoint));
  }
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  if (names.size() > 1 && request.format != "workbench") {
    return Error{.message = "this format holds one table. Choose it with --table: " +
                            absl::StrJoin(names, ", ")};
  }
  std::vector<ExportedTable> tables;
  for (const std::string& name : names) {
    STATOR_ASSIGN(tables.emplace_back().description, RequireTable(endpoint, name));
  }
  return tables;
}

class ExportJob {
 public:
  ExportJob(Endpoint& endpoint, const ExportRequest& request, std::vector<ExportedTable> tables)
      : endpoint_(endpoint), request_(request), tables_(std::move(tables)) {}
  ~ExportJob() {
    if (!snapshot_.empty() && !is_resumable_) endpoint_.AskForSnapshot(snapshot_, "Release");
  }

  Status WriteToStream(wal::PosixFile stream) {
    TakeSnapshot();
    Output output(stream, IsCompressed());
    if (IsLineByLine()) {
      STATOR_TRY(ScanInto([&](std::string_view text) { return output.Write(text); }));
      return output.Finish();
    }
    STATOR_ASSIGN(wal::PosixFile lines, wal::PosixFile::Temporary());
    STATOR_TRY(ScanInto([&](std::string_view text) { return lines.Append(text); }));
    return Convert(lines, output);
  }

  Status WriteToFile(const std::filesystem::path& target) {
    STATOR_ASSIGN(PartialFile partial, PartialFile::Open(target, Identity(), request_.resume));
    STATOR_TRY(ChooseSnapshot(partial));
    Status written = FillAndPublish(partial);
    if (written.ok()) return {};
    if (partial.empty()) {
      partial.Discard();
      return written;
    }
    is_resumable_ = partial.Save().ok();
    if (!is_resumable_) return written;
    return Error{written.error().code,
                 written.error().message + "\nWhat was read is in " + partial.lines().name() +
                     ". To go on from there, run the command again with --resume"};
  }

  // Says what was written, and what the format lost.
  void Report() {
    if (request_.format == "jsonl") {
      notes_.emplace_back("plain JSON has sets as lists, and binary values as base64 strings");
    }
    if (request_.format == "workbench") {
      notes_.emplace_back(
          "a model has no streams, time to live, tags, class, encryption or index throughputs");
    }
    if (snapshot_.empty() && (endpoint_.database() == nullptr || request_.resume)) {
      notes_.emplace_back(
          "this is no snapshot: it may have only some of the writes made since it began");
    }
    for (const ExportedTable& table : tables_) {
      notes_.push_back("exported " + table.description.table_name + ": " +
                       CountOf(table.items, "item"));
    }
    progress_.Clear();
    for (const std::string& note : notes_) std::cerr << Printable(note) << '\n';
  }

 private:
  bool IsCompressed() const {
    return absl::EqualsIgnoreCase(request_.file.extension().string(), ".gz");
  }
  bool IsLineByLine() const {
    return request_.format == "dynamodb-json" || request_.format == "jsonl";
  }

  void TakeSnapshot() {
    snapshot_ = absl::StrCat(Entropy());
    if (!endpoint_.AskForSnapshot(snapshot_, "Take")) snapshot_.clear();
  }

  // Lines from one snapshot must not be joined to lines from another.
  Status ChooseSnapshot(PartialFile& partial) {
    snapshot_ = partial.snapshot();
    if (!snapshot_.empty() && !endpoint_.AskForSnapshot(snapshot_, "Keep")) {
      notes_.emplace_back("started again, since the server has dropped the export's snapshot");
      STATOR_TRY(partial.Restart());
    }
    if (partial.empty() && partial.snapshot().empty()) TakeSnapshot();
    partial.snapshot() = snapshot_;
    return {};
  }

  // A table that was dropped and made again has another id.
  std::string Identity() const {
    std::string identity = request_.format == "jsonl" ? "plain" : "typed";
    identity += " items from " + endpoint_.name();
    for (const ExportedTable& table : tables_) {
      identity += ", table " + table.description.table_name + " " + table.description.table_id;
    }
    return identity;
  }

  Status Scan(ExportedTable& table, ScanPosition& position,
              const std::function<Status(std::string_view text, int64_t items)>& write) {
    const auto append =
        request_.format == "jsonl" ? &JsonLines::AppendPlain : &JsonLines::AppendTyped;
    JsonLines json;
    std::string text;
    const auto write_page = [&](const std::vector<Item>& items) -> Status {
      text.clear();
      for (const Item& item : items) (json.*append)(item, text);
      STATOR_TRY(write(text, std::ssize(items)));
      table.items += std::ssize(items);
      return {};
    };
    const TableSource source{endpoint_, request_.read_units};
    return source.Scan(table.description, "exporting", position, write_page);
  }

  Status ScanInto(const std::function<Status(std::string_view)>& write) {
    for (ExportedTable& table : tables_) {
      ScanPosition position;
      STATOR_TRY(
          Scan(table, position, [&](std::string_view text, int64_t) { return write(text); }));
    }
    return {};
  }

  Status FillAndPublish(PartialFile& partial) {
    for (ExportedTable& table : tables_) {
      const std::string& name = table.description.table_name;
      table.items = partial.ItemsOf(name);
      if (table.items > 0) {
        notes_.push_back("resumed " + name + " after " + CountOf(table.items, "item"));
      }
      STATOR_TRY(Scan(table, partial.PositionOf(name), [&](std::string_view text, int64_t items) {
        return partial.Append(name, text, items);
      }));
    }
    if (IsLineByLine() && !IsCompressed()) return partial.Publish();
    return partial.Publish([&](wal::PosixFile& result) {
      Output output(result, IsCompressed());
      return Convert(partial.lines(), output);
    });
  }

  Status Convert(wal::PosixFile& lines, Output& output) {
    ScannedTables scanned(tables_, lines, progress_);
    if (request_.format == "csv") {
      STATOR_TRY(WriteCsv(scanned, output, notes_));
    } else if (request_.format == "workbench") {
      STATOR_TRY(WriteWorkbenchModel(scanned, output, notes_));
    } else {
      STATOR_TRY(CopyLines(lines, output));
    }
    return output.Finish();
  }

  Status CopyLines(wal::PosixFile& lines, Output& output) {
    int64_t done = 0;
    return ForEachLine(lines, [&](std::string_view line) -> Status {
      progress_.Count("compressing", ++done, tables_[0].items);
      STATOR_TRY(output.Write(line));
      return output.Write("\n");
    });
  }

  Endpoint& endpoint_;
  const ExportRequest& request_;
  std::vector<ExportedTable> tables_;
  std::vector<std::string> notes_;
  std::string snapshot_;  // Empty if the source has none.
  bool is_resumable_ = false;
  ProgressLine progress_;
};

Status Export(ExportRequest request) {
  if (request.format.empty()) {
    STATOR_ASSIGN(request.format, FormatFor(request.file.string()));
  }
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::file_status status = fs::status(request.file, error);
  // A device or a pipe is written to, and never replaced.
  const bool is_stream =
      request.file.empty() || (fs::exists(status) && !fs::is_regular_file(status));
  if (is_stream && request.resume)
    return Error{.message = "only an export to a file can be resumed"};

  STATOR_ASSIGN(const auto endpoint, OpenEndpoint(request.endpoint, EndpointUse::kRead));
  STATOR_ASSIGN(std::vector<ExportedTable> tables, ChooseTables(*endpoint, request));
  ExportJob job(*endpoint, request, std::move(tables));
  if (request.file.empty()) {
    STATOR_TRY(job.WriteToStream({dup(STDOUT_FILENO), "standard output"}));
  } else if (is_stream) {
    STATOR_ASSIGN(wal::PosixFile stream, wal::PosixFile::Open(request.file, O_WRONLY));
    STATOR_TRY(job.WriteToStream(std::move(stream)));
  } else {
    const bool is_link = fs::exists(status) && fs::is_symlink(request.file, error);
    const fs::path target = is_link ? fs::canonical(request.file, error) : request.file;
    // Even a new file could take a name that the log will read as its own.
    if (FindDatabaseFolders(fs::absolute(target, error).parent_path()).ok()) {
      return FileFault(request.file.string(), "it is in a data folder. Export to another place");
    }
    STATOR_TRY(job.WriteToFile(target));
  }
  job.Report();
  return {};
}

}  // namespace
}  // namespace stator::app::exporting

namespace stator::app {

void AddExportCommand(CLI::App& stator) {
  const auto flags = std::make_shared<exporting::ExportRequest>();
  CLI::App& command = *stator.add_subcommand(
      "export", "Write a table out as DynamoDB JSON, plain JSON, CSV or a Workbench model");
  command.footer(
      "Examples:\n"
      "  stator export orders.json.gz --table Orders --endpoint http://127.0.0.1:8000\n"
      "  stator export --table Orders --format jsonl --data-dir ./data | jq .total");
  const auto take_file = [flags](const std::string& file) {
    if (file != "-" && file != "/dev/stdout") flags->file = file;
  };
  command.add_option_function<std::string>(
      "FILE", take_file, "Where to write, if not to stdout. A name in .gz is compressed");
  AddEndpointFlags(command, flags->endpoint);
  command
      .add_option("--table", flags->tables,
                  "The table, if there are several. A model takes all, or each that is named")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command
      .add_option("--format", flags->format, "Default: dynamodb-json, or csv for a FILE in .csv")
      ->check(CLI::IsMember({"dynamodb-json", "jsonl", "csv", "workbench"}));
  AddRateFlag(command, flags->read_units);
  command.add_flag("--resume", flags->resume, "Go on from where an export to FILE stopped");
  command.callback([flags] { ExitIfFailed(exporting::Export(*flags)); });
}

}  // namespace stator::app
