// `stator check` and `stator wal`.

#include <CLI/CLI.hpp>

#include <iostream>
#include <limits>
#include <memory>
#include <ostream>
#include <string>

#include "core/try.h"
#include "engine/tooling/inspection.h"
#include "engine/tooling/tooling.h"
#include "index/check.h"
#include "tools/commands.h"
#include "tools/output/terminal.h"
#include "tools/output/wording.h"
#include "tools/storage/step_text.h"
#include "wal/host.h"
#include "wal/recovery.h"
#include "wal/redo/record.h"

namespace stator::app {
namespace {

Result<FolderContents> ReadShowingProgress(const std::string& path) {
  ProgressLine progress;
  uint64_t bytes = 0;
  return ReadFolder({.data_dir = path}, [&](uint64_t record_bytes) {
    const uint64_t mebibytes = bytes >> 20;
    bytes += record_bytes;
    if (bytes >> 20 > mebibytes) progress.Show("read " + std::to_string(bytes >> 20) + " MiB");
  });
}

Status CheckShowingProgress(const Table& table) {
  ProgressLine progress;
  progress.Show("checking " + table.name());
  return CheckTable(table);
}

int64_t EntryCount(const Index& index) {
  int64_t count = 0;
  for (int shard = 0; shard < index.shard_count(); ++shard) count += index.totals(shard).items;
  return count;
}

Status CheckDatabase(const std::string& path, std::ostream& report) {
  STATOR_ASSIGN(const FolderContents contents, ReadShowingProgress(path));
  const wal::Recovered& found = contents.files;
  report << "  files: intact up to record " << found.last_lsn << ", with a checkpoint at record "
         << found.checkpoint.value_or(0) << '\n';
  if (found.torn_bytes > 0) {
    report << "  " << wal::DescribeTornTail(found) << ". The next start will cut it\n";
  }
  for (const auto& [name, table] : contents.tables) {
    STATOR_TRY(CheckShowingProgress(table));
    const int64_t items = EntryCount(table.primary());
    if (name == kTokenTable && items == 0) continue;
    report << "  table " << Printable(name) << ": " << CountOf(items, "item") << '\n';
    for (const Index& index : table.secondary_indexes()) {
      report << "    index " << Printable(index.layout().name) << ": "
             << CountOf(EntryCount(index), "item") << ", as the table calls for\n";
    }
  }
  return {};
}

// Loads each database in a data folder as a server would, but writes nothing, and runs the
// structure checker on every table. Goes on past a bad database, so as to name them all.
Status CheckDataFolder(const std::string& data_dir, std::ostream& report) {
  STATOR_ASSIGN(const std::vector<DatabaseFolder> databases, FindDatabaseFolders(data_dir));
  std::string faults;
  for (const DatabaseFolder& database : databases) {
    report << database.title << '\n';
    Status status = CheckDatabase(database.path, report);
    if (status.ok()) continue;
    if (status.error().code == ErrorCode::kResourceInUse) return status;
    report << "  FAILED\n";
    faults += (faults.empty() ? "" : "\n") + Printable(status.error().message);
  }
  if (!faults.empty()) return Error{.message = faults};
  report << "ok\n";
  return {};
}

struct LogListingRequest {
  std::string path;
  bool with_checkpoint = false;
  bool in_full = false;
};

class RecordPrinter {
 public:
  RecordPrinter(const LogListingRequest& request, std::ostream& out)
      : request_(request), out_(out) {}

  Status Print(const wal::StoredRecord& record) {
    const bool in_log = record.kind == wal::FileKind::kSegment;
    if (record.path != file_) {
      file_ = record.path;
      out_ << '\n' << file_ << '\n';
      if (!in_log) out_ << "  the data as it was after record " << record.synced << '\n';
      if (!in_log && !request_.with_checkpoint) out_ << "  (--checkpoint prints it)\n";
    }
    if (!in_log && !request_.with_checkpoint) return {};

    out_ << (in_log ? "  record " : "  part ") << record.lsn << " at offset " << record.offset
         << ", " << CountOf(record.payload.size(), "byte");
    if (in_log) out_ << ", written when the disk had up to " << record.synced;
    out_ << '\n';
    return ForEachStep(record.payload, [&](const Step& step) -> Status {
      STATOR_ASSIGN(const std::string line, DescribeStep(step, request_.in_full));
      out_ << "    " << line << '\n';
      return {};
    });
  }

 private:
  const LogListingRequest& request_;
  std::ostream& out_;
  std::string file_;
};

// Lets go of the lock at once, so that a listing left in a pager keeps no server from starting.
bool IsInUse(const std::string& path) {
  const Result<std::unique_ptr<wal::Folder>> folder = wal::OpenFolder(path);
  if (!folder.ok()) return false;
  const Status locked = (*folder)->Lock();
  return !locked.ok() && locked.error().code == ErrorCode::kResourceInUse;
}

Status ListLog(const std::string& path, const LogListingRequest& request, std::ostream& out) {
  STATOR_ASSIGN(const auto folder, wal::OpenFolder(path));
  RecordPrinter printer(request, out);
  const auto print = [&](const wal::StoredRecord& record) { return printer.Print(record); };
  // The end of a log that is being written can look torn or damaged when it is neither.
  const bool in_use = IsInUse(path);
  STATOR_ASSIGN(const wal::Recovered found,
                in_use ? wal::RecoverPrefix(*folder, std::numeric_limits<wal::Lsn>::max(), print)
                       : wal::Recover(*folder, print));
  out << '\n';
  if (found.torn_bytes > 0) out << wal::DescribeTornTail(found) << ".\n";
  out << "The log ends after record " << found.last_lsn
      << (in_use ? " for now: it is in use.\n" : ".\n");
  return {};
}

// Prints, for each database in a data folder, the records that recovery would replay.
// At damage it fails as recovery would, having printed all that comes before.
Status ListLogs(const LogListingRequest& request, std::ostream& out) {
  STATOR_ASSIGN(const std::vector<DatabaseFolder> databases, FindDatabaseFolders(request.path));
  for (const DatabaseFolder& database : databases) {
    out << (&database == &databases.front() ? "" : "\n") << database.title << '\n';
    STATOR_TRY(ListLog(database.path, request, out));
  }
  return {};
}

}  // namespace

void AddCheckCommand(CLI::App& stator) {
  const auto path = std::make_shared<std::string>();
  CLI::App& check = *stator.add_subcommand(
      "check", "Verify a data folder's files, trees and indexes, changing nothing");
  check.footer("Example:\n  stator check ./data");
  check.add_option("DIR", *path, "A folder that no server is using")->required();
  check.callback([path] { ExitIfFailed(CheckDataFolder(*path, std::cout)); });
}

void AddWalCommand(CLI::App& stator) {
  const auto request = std::make_shared<LogListingRequest>();
  CLI::App& wal = *stator.add_subcommand("wal", "Print the records in a data folder's log");
  wal.footer("Example:\n  stator wal ./data | less");
  wal.add_option("DIR", request->path, "A data folder; a server may be using it")->required();
  wal.add_flag("--checkpoint", request->with_checkpoint, "Print the checkpoint's records too");
  wal.add_flag("--full", request->in_full, "Print whole items and definitions, however long");
  wal.callback([request] { ExitIfFailed(ListLogs(*request, std::cout)); });
}

}  // namespace stator::app
