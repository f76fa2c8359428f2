#include <absl/strings/str_replace.h>

#include <barrier>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "core/clock.h"
#include "docs/tour/programs/chapters.h"
#include "docs/tour/programs/tables.h"
#include "wal/folder_layout.h"
#include "wal/host.h"
#include "wal/log.h"
#include "wal/recovery.h"

namespace stator::tour {
namespace {

namespace fs = std::filesystem;

fs::path LogIn(const fs::path& folder) {
  return folder / wal::FileName(wal::FileKind::kSegment, 1);
}

// Record 1 makes the table, record 2 opens two accounts, and records 3 and 4 each move 10.
void WriteLedger(const fs::path& folder) {
  // A table records when it was made. A fixed time keeps the offsets the same in every run.
  Database db({.clock = std::make_shared<ManualClock>(Timestamp()), .data_dir = folder});
  db.CreateTable(SortedTable("Accounts", "bank", "owner")).value();
  for (const int moved : {0, 10, 20}) {
    Transaction both = db.Begin();
    both.PutItem({"Accounts", {{"bank", "b"}, {"owner", "ada"}, {"has", 100 - moved}}}).value();
    both.PutItem({"Accounts", {{"bank", "b"}, {"owner", "bo"}, {"has", moved}}}).value();
    both.Commit().ThrowIfError();
  }
}

// Gives the offset of the middle of each record, by its number.
std::vector<uint64_t> ListRecords(const fs::path& folder) {
  std::vector<uint64_t> middles = {0};
  wal::Recover(*wal::OpenFolder(folder).value(), [&](const wal::StoredRecord& record) {
    std::cout << "  record " << record.lsn << " at offset " << record.offset << " says: synced "
              << record.synced << '\n';
    middles.push_back(record.offset + wal::kFrameHeaderBytes + record.payload.size() / 2);
    return Status();
  }).value();
  return middles;
}

void Restart(const fs::path& folder) {
  const auto tell = [&](std::string_view text) {
    const std::string log = LogIn(folder);
    std::cout << "  "
              << absl::StrReplaceAll(std::string(text),
                                     {{log, "LOG"}, {folder.string() + "/", ""}, {". ", ".\n  "}})
              << '\n';
  };
  Result<Database> db = Database::Open({.data_dir = folder, .on_notice = tell});
  if (!db.ok()) {
    tell(db.error().message);
    return;
  }
  for (const Item& account : db->Scan({"Accounts"}).value().items) {
    std::cout << "  " << account["owner"].AsString() << " has " << account["has"] << '\n';
  }
}

// Writes 24 records. The barrier has every thread append before any waits, as under a heavy load.
void CountSyncs(const fs::path& path, int thread_count) {
  const std::unique_ptr<wal::Folder> folder = wal::MakeFolder(path).value();
  const std::unique_ptr<wal::Log> log = wal::Log::Open(*folder, {}, {}).value();
  std::barrier together(thread_count);
  const auto commit = [&] {
    for (int record = 0; record < 24; record += thread_count) {
      const wal::Lsn lsn = log->Append("a commit").value();
      together.arrive_and_wait();
      log->Await(lsn).ThrowIfError();
      together.arrive_and_wait();
    }
  };
  std::vector<std::thread> threads(thread_count);
  for (std::thread& thread : threads) thread = std::thread(commit);
  for (std::thread& thread : threads) thread.join();

  // The records of one group all say the same of how far the log had been synced.
  std::set<wal::Lsn> groups;
  wal::Recover(*folder, [&](const wal::StoredRecord& record) {
    groups.insert(record.synced);
    return Status();
  }).value();
  std::cout << "  threads: " << thread_count << ", records: " << log->appended()
            << ", syncs: " << groups.size() << '\n';
}

void CountRecords(const fs::path& folder) {
  int in_checkpoint = 0;
  int in_log = 0;
  wal::Recover(*wal::OpenFolder(folder).value(), [&](const wal::StoredRecord& record) {
    ++(record.kind == wal::FileKind::kCheckpoint ? in_checkpoint : in_log);
    return Status();
  }).value();
  std::cout << "a restart reads " << in_checkpoint << " from the checkpoint, and " << in_log
            << " from the log\n";
}

void ShowCheckpoint(const fs::path& folder) {
  Database db({.data_dir = folder, .sync = SyncMode::kNever});
  db.CreateTable(SortedTable("Accounts", "bank", "owner")).value();
  const auto overwrite = [&](int times) {
    for (int has = 0; has < times; ++has) {
      db.PutItem({"Accounts", {{"bank", "b"}, {"owner", "ada"}, {"has", has}}}).value();
    }
    std::cout << "  Write one item " << times << " times: ";
    CountRecords(folder);
  };
  overwrite(1000);
  db.Checkpoint().ThrowIfError();
  std::cout << "  Checkpoint: ";
  CountRecords(folder);
  overwrite(5);
}

}  // namespace

void Recovery() {
  const fs::path scratch =
      fs::temp_directory_path() / ("stator-tour-" + std::to_string(std::random_device()()));
  WriteLedger(scratch / "whole");
  fs::copy(scratch / "whole", scratch / "torn");
  fs::copy(scratch / "whole", scratch / "damaged");

  std::cout << "The log:\n";
  const std::vector<uint64_t> middle_of = ListRecords(scratch / "whole");

  std::cout << "\nRestart:\n";
  Restart(scratch / "whole");

  std::cout << "\nCut the log inside record 4, and restart:\n";
  fs::resize_file(LogIn(scratch / "torn"), middle_of[4]);
  Restart(scratch / "torn");

  std::cout << "\nDelete log.end too, as if the power had gone before record 4 was synced:\n";
  fs::remove(scratch / "torn" / wal::kEndFileName);
  Restart(scratch / "torn");

  std::cout << "\nChange one byte of record 3, and restart:\n";
  std::fstream(LogIn(scratch / "damaged")).seekp(middle_of[3]).put('!');
  Restart(scratch / "damaged");

  std::cout << "\nGroup commit:\n";
  CountSyncs(scratch / "alone", 1);
  CountSyncs(scratch / "together", 8);

  std::cout << "\nRecords, before and after a checkpoint:\n";
  ShowCheckpoint(scratch / "checkpointed");

  fs::remove_all(scratch);
}

}  // namespace stator::tour
