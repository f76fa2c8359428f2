#pragma once

// What makes a Store durable. A store in memory has none, and pays one test of a null pointer.
//
// A commit appends its record while it holds its latches, so the log has conflicting commits in the
// order in which they happened. But it lets the latches go before the record is on the disk, or
// every write to a hot item would need a sync of its own. Others can therefore see a write that a
// crash would still undo, and they must not tell anyone of it yet:
//
//   writer   | latch, append 7, apply, unlatch |  wait for 7 . . . . . . .  reply
//   reader                                  | latch, read, unlatch |  wait for 7  reply
//
// So each latch remembers the last record written under it, and an operation notes the highest
// among the latches it takes: its commit dependency. It waits for that record as it finishes.
// Nearly always the record is safe long since, and the reader has made two loads and no store. The
// scheme is known as early lock release.

#include <absl/functional/function_ref.h>

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>

#include "stator/options.h"
#include "txn/store.h"
#include "wal/log.h"
#include "wal/redo/checkpointer.h"
#include "wal/redo/record.h"

namespace stator {

struct JournalOptions {
  SyncMode sync = SyncMode::kAlways;
  std::function<void(std::string_view)> on_notice = [](std::string_view /*notice*/) {};
  wal::LogId new_log_id = 0;
  // The last chance to refuse a folder, with its tables loaded and none of its files changed.
  std::function<Status(const Catalog&)> vet = [](const Catalog& /*tables*/) { return Status(); };
  // Tests that must repeat exactly turn the thread off.
  bool automatic_checkpoints = true;
  Geometry geometry{};
};

class Journal final : private CheckpointSource {
 public:
  // Locks the folder, and gives a store that holds what is in it and keeps its changes there.
  static Result<std::unique_ptr<Store>> OpenStore(std::shared_ptr<wal::Folder> folder,
                                                  DefinitionCodec codec, JournalOptions options);
  // Called by the store as it goes.
  void Close();

  // Appends a commit that is about to be applied. It gives 0 if that changes nothing.
  Result<wal::Lsn> AppendCommit(std::span<const Change> changes);
  // Appends a schema change that has been applied. It holds the catalog latch exclusively.
  wal::Lsn AppendSchemaChange(const RecordWriter& record, uint64_t dropped_bytes);

  // Waits until a reply may show what `lsn` did. The caller holds no latch, nor the catalog latch.
  Status Await(wal::Lsn lsn);

  // Fails once the store is read-only.
  Status CheckWritable() const { return log_->CheckWritable(); }
  // The same, after a look at whether the folder is still in its place.
  Status CheckFolder();
  // Runs `remove`, which takes the folder away, between checkpoints. If it succeeds, the store goes
  // on without it and reports nothing.
  Status DropFolder(absl::FunctionRef<Status()> remove);
  // Puts every commit so far on the disk, in any sync mode.
  Status Sync() { return log_->Sync(); }
  Checkpointer& checkpointer() { return checkpointer_; }
  DefinitionCodec codec() const { return codec_; }

 private:
  Journal(Store& store, std::shared_ptr<wal::Folder> folder, std::unique_ptr<wal::Log> log,
          const wal::Recovered& recovered, DefinitionCodec codec, JournalOptions options);

  Result<Snapshot> TakeCut() override;
  Catalog Glance() override;
  void FallBackToDisk();

  Store& store_;
  const DefinitionCodec codec_;
  const JournalOptions options_;
  const std::shared_ptr<wal::Folder> folder_;
  const std::unique_ptr<wal::Log> log_;
  Checkpointer checkpointer_;
  std::once_flag fallen_back_;
};

}  // namespace stator
