#include "wal/redo/checkpointer.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/try.h"
#include "wal/checkpoint_writer.h"
#include "wal/folder_layout.h"
#include "wal/redo/record.h"
#include "wal/storage_errors.h"

namespace stator {

Checkpointer::Checkpointer(CheckpointSource& source, DefinitionCodec codec, wal::Folder& folder,
                           wal::Log& log, const wal::Recovered& recovered)
    : source_(source),
      codec_(codec),
      folder_(folder),
      log_(log),
      last_checkpoint_(recovered.checkpoint.value_or(0)),
      bytes_before_newest_segment_(recovered.checkpoint_bytes) {
  for (size_t i = 0; i + 1 < recovered.segments.size(); ++i) {
    bytes_before_newest_segment_ += recovered.segments[i].end;
  }
}

Status Checkpointer::Checkpoint() {
  const std::lock_guard lock(one_at_a_time_);
  log_.LookForSegment();
  return log_.appended() == last_checkpoint_ && !IsGone() ? log_.failure() : Write();
}

Status Checkpointer::ReplaceIfGone() {
  // Whoever has the lock is writing one already, or giving the folder up.
  const std::unique_lock lock(one_at_a_time_, std::try_to_lock);
  if (!lock || !IsGone()) return {};
  log_.LookForSegment();
  return log_.failure().ok() ? Write() : Status();
}

// A log that starts at its first record needs none.
bool Checkpointer::IsGone() const {
  if (last_checkpoint_ == 0) return false;
  const Result<wal::FileId> found =
      folder_.Identify(wal::FileName(wal::FileKind::kCheckpoint, last_checkpoint_));
  return found.ok() && *found == wal::FileId();
}

Status Checkpointer::CheckpointIfDue() {
  const std::lock_guard lock(one_at_a_time_);
  // Set before the look, so that a change that the look misses counts towards the next.
  churn_until_look_ = kSlackBytes / 4;
  const auto estimate = static_cast<double>(CheckpointPlan(source_.Glance()).estimated_bytes());
  const auto live = static_cast<uint64_t>(correction_ * estimate);
  // A look walks the differences between backups, so a large database gets fewer.
  churn_until_look_ += static_cast<int64_t>(live / 16);
  const uint64_t folder = bytes_before_newest_segment_ + log_.segment_bytes();
  if (folder < std::max(2 * live + kSlackBytes, retry_at_folder_bytes_)) return {};
  retry_at_folder_bytes_ = folder + live + kSlackBytes;
  return Write();
}

Status Checkpointer::Write() {
  if (log_.dropped()) return {};
  STATOR_TRY(StartSegment());
  STATOR_ASSIGN(Snapshot cut, source_.TakeCut());
  const wal::Lsn lsn = cut.last_record();
  return WriteFile(std::move(cut).Release(), lsn);
}

Status Checkpointer::WriteInstead(Catalog tables) {
  // A record with no steps gives the checkpoint a number of its own.
  STATOR_ASSIGN(const wal::Lsn lsn, log_.Append(""));
  STATOR_TRY(StartSegment());
  return WriteFile(std::move(tables), lsn);
}

Status Checkpointer::StartSegment() {
  const uint64_t finished_segment_bytes = log_.segment_bytes();
  STATOR_TRY(log_.StartSegment());
  bytes_before_newest_segment_ += finished_segment_bytes;
  return {};
}

Status Checkpointer::WriteFile(Catalog tables, wal::Lsn lsn) {
  // Otherwise a crash could leave a checkpoint that is ahead of the log.
  STATOR_TRY(log_.Sync());

  CheckpointPlan plan(std::move(tables));
  const auto estimate = static_cast<double>(plan.estimated_bytes());
  wal::CheckpointWriter file(folder_, log_.id(), lsn);
  STATOR_TRY(std::move(plan).WriteTo(file, codec_));
  STATOR_TRY(file.Finish());

  last_checkpoint_ = lsn;
  bytes_before_newest_segment_ = file.bytes();
  correction_ = static_cast<double>(file.bytes()) / estimate;
  retry_at_folder_bytes_ = 0;
  return {};
}

void Checkpointer::NoteChurn(uint64_t bytes) {
  const auto churn = static_cast<int64_t>(bytes);
  const int64_t left = churn_until_look_.fetch_sub(churn, std::memory_order_relaxed);
  if (left > 0 && left <= churn && watcher_ != nullptr) watcher_->Wake();
}

void Checkpointer::Start(std::function<void(const Error&)> on_failure) {
  on_failure_ = std::move(on_failure);
  // A try writes the whole database, so each failure doubles the number of looks until the next.
  auto look = [this, wait = 0, waited = 0]() mutable {
    constexpr int kLongestWait = 60;
    if (waited++ < wait) return;
    const Status replaced = ReplaceIfGone();
    wait = replaced.ok() ? 0 : std::min(2 * wait + 1, kLongestWait);
    waited = 0;
    const Status status = replaced.ok() && churn_until_look_ <= 0 ? CheckpointIfDue() : replaced;
    if (status.ok()) return;
    // A failure of the log itself is the log's to report, and the loss of the folder is one.
    log_.LookForSegment();
    if (!log_.failure().ok()) return;
    const std::string& cause = status.error().message;
    on_failure_(replaced.ok() ? errors::kCheckpointFailed(cause) : errors::kNoCheckpoint(cause));
  };
  // While its checkpoint is deleted, a kill would lose the database. So that must not last long.
  watcher_ = wal::StartRepeater(look, std::chrono::seconds(1));
  watcher_->Wake();
}

void Checkpointer::Stop() {
  if (watcher_ == nullptr) return;
  watcher_.reset();
  if (const Status whole = ReplaceIfGone(); !whole.ok()) {
    on_failure_(errors::kNoCheckpoint(whole.error().message));
  }
}

}  // namespace stator
