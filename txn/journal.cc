#include "txn/journal.h"

#include <chrono>
#include <limits>
#include <utility>

#include "core/invariant.h"
#include "core/try.h"
#include "txn/schema_change.h"
#include "wal/redo/replay.h"
#include "wal/storage_errors.h"

namespace stator {
namespace {

wal::LogOptions LogOptionsFor(const JournalOptions& options) {
  constexpr std::chrono::milliseconds kSyncInterval(100);
  wal::LogOptions log{.sync_before_reply = options.sync == SyncMode::kAlways,
                      .new_id = options.new_log_id};
  if (options.sync == SyncMode::kInterval) log.sync_interval = kSyncInterval;
  log.on_failure = [notify = options.on_notice](const Error& error) {
    notify(errors::kNowReadOnly(error.message).message);
  };
  return log;
}

}  // namespace

Result<std::unique_ptr<Store>> Journal::OpenStore(std::shared_ptr<wal::Folder> folder,
                                                  DefinitionCodec codec, JournalOptions options) {
  STATOR_TRY(folder->Lock());
  Replay replay(codec, options.geometry);
  STATOR_ASSIGN(const wal::Recovered recovered, replay.Load(*folder, options.vet));
  STATOR_ASSIGN(auto log, wal::Log::Open(*folder, recovered, LogOptionsFor(options)));
  if (recovered.torn_bytes > 0) {
    options.on_notice(errors::kTornTailCut(wal::DescribeTornTail(recovered)).message);
  }
  std::unique_ptr<Store> store(new Store(options.geometry, std::move(replay.tables())));
  auto* journal =
      new Journal(*store, std::move(folder), std::move(log), recovered, codec, std::move(options));
  store->journal_.reset(journal);
  store->process_guard().NoteFolder();
  if (journal->options_.automatic_checkpoints) {
    journal->checkpointer_.Start(
        [journal](const Error& error) { journal->options_.on_notice(error.message); });
  }
  return store;
}

Journal::Journal(Store& store, std::shared_ptr<wal::Folder> folder, std::unique_ptr<wal::Log> log,
                 const wal::Recovered& recovered, DefinitionCodec codec, JournalOptions options)
    : store_(store),
      codec_(codec),
      options_(std::move(options)),
      folder_(std::move(folder)),
      log_(std::move(log)),
      checkpointer_(*this, codec, *folder_, *log_, recovered) {}

void Journal::Close() {
  checkpointer_.Stop();
  static_cast<void>(log_->Close());  // The log reports its own failure.
}

Result<wal::Lsn> Journal::AppendCommit(std::span<const Change> changes) {
  RecordWriter record;
  STATOR_TRY(record.AddChanges(changes));
  if (record.bytes().empty()) return wal::Lsn{0};
  STATOR_ASSIGN(const wal::Lsn lsn, log_->Append(record.bytes()));

  uint64_t churn = wal::kFrameHeaderBytes + record.bytes().size();
  for (const Change& change : changes) {
    if (change.old_item != nullptr) churn += change.old_item->size_bytes();
  }
  checkpointer_.NoteChurn(churn);
  return lsn;
}

wal::Lsn Journal::AppendSchemaChange(const RecordWriter& record, uint64_t dropped_bytes) {
  const Result<wal::Lsn> lsn = log_->Append(record.bytes());
  // If the log failed during the change, it gets a number that will never be durable. Whoever sees
  // the change waits for that, fails, and falls back to the disk.
  STATOR_INVARIANT(lsn.ok() || !log_->failure().ok());
  checkpointer_.NoteChurn(record.bytes().size() + dropped_bytes);
  return lsn.ok() ? *lsn : std::numeric_limits<wal::Lsn>::max();
}

Status Journal::Await(wal::Lsn lsn) {
  Status status = log_->Await(lsn);
  if (!status.ok()) std::call_once(fallen_back_, [this] { FallBackToDisk(); });
  return status;
}

Result<Snapshot> Journal::TakeCut() {
  const SchemaChange exclusive(store_);
  STATOR_TRY(store_.CheckIntact());
  return Snapshot(exclusive.tables(), log_->appended());
}

Catalog Journal::Glance() {
  OperationContext context(store_);
  Catalog copies;
  for (const auto& [name, table] : context.tables()) copies.emplace(name, context.CopyOf(table));
  return copies;
}

Status Journal::CheckFolder() {
  log_->LookForSegment();
  return CheckWritable();
}

Status Journal::DropFolder(absl::FunctionRef<Status()> remove) {
  const auto no_checkpoint = checkpointer_.Pause();
  log_->set_dropped(true);
  Status removed = remove();
  log_->set_dropped(removed.ok());
  return removed;
}

// The log has failed, and memory holds commits that the disk may not. There is no undo, so the
// tables are loaded afresh. If that fails too they stay, and Await goes on turning away every
// reader that takes a latch under which such a commit was made.
//
// But if the files have been deleted, memory has the only copy, and no commit in it is safer than
// another. Then all of it stays readable, so that it can be exported.
void Journal::FallBackToDisk() {
  const auto no_checkpoint = checkpointer_.Pause();
  const wal::Lsn safe = log_->acknowledged();
  Replay replay(codec_, options_.geometry);
  const Result<wal::Recovered> found = wal::RecoverPrefix(*folder_, safe, replay.visitor());
  const bool reloaded = found.ok() && found->id == log_->id() && found->last_lsn == safe;
  if (!reloaded) {
    const bool is_gone = log_->SegmentIsGone();
    options_.on_notice(
        (is_gone ? errors::kOnlyInMemory : errors::kCannotFallBack)(folder_->path()).message);
    if (!is_gone) return;
  }
  const SchemaChange exclusive(store_);
  // A copy of a table has new latches, which remember no record.
  if (!reloaded) replay.tables() = store_.tables_;
  store_.tables_.swap(replay.tables());
  store_.catalog_latch_.last_record(0) = 0;
}

}  // namespace stator
