#pragma once

// What can go wrong with a data folder.

#include "core/error_text.h"

namespace stator::errors {

constexpr ErrorText Storage(std::string_view pattern) {
  return {ErrorCode::kInternalServerError, pattern};
}

inline constexpr ErrorText kSystemCallFailed = Storage("Cannot {} {}: {}");

// Refusals to open.

inline constexpr ErrorText kFolderInUse{
    ErrorCode::kResourceInUse,
    "{} is in use by another Stator. Nothing was changed. Stop that one, or choose another folder"};
inline constexpr ErrorText kNotADataFolder =
    Storage("{} holds no Stator database. Name the folder that was given to --data-dir");
inline constexpr ErrorText kNewerFormat = Storage(
    "{} at offset {}: the file is in format version {}, newer than version {}, which this Stator "
    "reads. Nothing was changed. Upgrade Stator to open it");
inline constexpr ErrorText kDamagedFile =
    Storage("{} is damaged at offset {}: {}. Nothing was changed. Restore the folder from a copy");
inline constexpr ErrorText kDamagedLog = Storage(
    "{} is damaged at offset {}: record {} had been synced, and is not intact. Nothing was "
    "changed. Restore the folder from a copy. Or, to give up that record and all later ones, copy "
    "the folder, delete log.end, and cut the file there: truncate -s {} FILE");
inline constexpr ErrorText kLogCutShort = Storage(
    "{} is damaged at offset {}: it ends after record {}, and the log had been synced up to record "
    "{}. Nothing was changed. Restore the folder from a copy. Or, to give up the missing records, "
    "copy the folder and then delete {}");
inline constexpr ErrorText kOnlyEndIsLeft = Storage(
    "The database in {} is missing: only log.end is left of it. Nothing was changed. Restore the "
    "folder from a copy. Or, to start an empty database, delete that file");
inline constexpr ErrorText kUnreadableRecord = Storage(
    "{} at offset {}: the record is intact, but {}. Nothing was changed. If a newer Stator wrote "
    "it, upgrade. If not, restore the folder from a copy");
inline constexpr ErrorText kMissingSegment = Storage(
    "{} is missing: {} ends at offset {}, and the log goes on from record {}. Nothing was changed. "
    "Put the file back, or restore the folder from a copy");
inline constexpr ErrorText kMissingStart = Storage(
    "{} starts at record {} (offset {}), and the checkpoint or segment with records {} to {} is "
    "missing. Nothing was changed. Put the file back, or restore the folder from a copy");
inline constexpr ErrorText kUnusableFolder = Storage(
    "{}: every record is intact, but {}. Nothing was changed. If a newer Stator wrote them, "
    "upgrade. If not, restore the folder from a copy");

// This completes kUnusableFolder.
inline constexpr ErrorText kUnsoundTable =
    Storage("table '{}' is not as Stator would have stored it, or its stream is not there");

// These complete kUnreadableRecord.

inline constexpr ErrorText kUnknownStep = Storage("it has a step of unknown kind {}");
inline constexpr ErrorText kMalformedStep = Storage("one of its steps is malformed");
inline constexpr ErrorText kMalformedItem = Storage("an item in it is malformed");
inline constexpr ErrorText kStepOnMissingTable = Storage("its table '{}' does not exist");
inline constexpr ErrorText kStoredItemLacksKey = Storage("an item in it lacks the key of table {}");
inline constexpr ErrorText kUnknownDefinitionField =
    Storage("a table's definition in it has a field or a value that is not known");
inline constexpr ErrorText kUnusableDefinition =
    Storage("a table's definition in it has an impossible name or key");

// Notices.

inline constexpr ErrorText kTornTailCut = Storage(
    "{}: a write was interrupted there. The tail was cut off, and all records before it are kept");
inline constexpr ErrorText kNowReadOnly =
    Storage("{}. The database is read-only from now on. Mend the cause and restart");
inline constexpr ErrorText kCannotFallBack =
    Storage("{} cannot be read back either, so some reads will fail until the restart");
inline constexpr ErrorText kOnlyInMemory = Storage(
    "The data of {} is only in memory, and goes when this process ends. To keep it, export or copy "
    "it before then");
inline constexpr ErrorText kCheckpointFailed =
    Storage("A checkpoint failed, and will be tried again. The log still holds everything. {}");
inline constexpr ErrorText kNoCheckpoint = Storage(
    "The checkpoint has been deleted, and another could not be written. Until one is, the data is "
    "only in memory, and goes when this process ends. {}");

// While open.

inline constexpr ErrorText kLogIsGone = Storage(
    "{} has been deleted, moved or replaced, so no restart would find what is written to it");
inline constexpr ErrorText kOutcomeUnknown = Storage(
    "The outcome of this write is unknown: it may or may not be there after a restart. The "
    "database is now read-only. {}");
inline constexpr ErrorText kReadOnly = Storage(
    "The write was refused: the database is read-only since its log failed. Mend the cause and "
    "restart. {}");
inline constexpr ErrorText kReadWasNotDurable =
    Storage("This request saw a write that the disk then failed to store. Send it again");
inline constexpr ErrorText kUnstorableItem =
    Storage("The write was refused: an item for table {} could not be read back from the log");
inline constexpr ErrorText kFolderIsParents = Validation(
    "This database was opened before a fork(2), and its data folder belongs to the parent process. "
    "Open a database in the child, or call the parent's over HTTP");
inline constexpr ErrorText kBusyAtFork = Validation(
    "Another thread was using this database when the process forked, so the child's copy is not "
    "whole. Open a database in the child, or fork while no call is running");
inline constexpr ErrorText kBadStoredName =
    Validation("A database's name is 1 to 200 of a-z, A-Z, 0-9, '_', '.' and '-', not: {}");
inline constexpr ErrorText kRecordTooLarge =
    Validation("One commit may log at most {} bytes, and this one needs {}");

// SDKs retry a LimitExceededException, and waiting would not help.
}  // namespace stator::errors
