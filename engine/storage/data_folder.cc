#include "engine/storage/data_folder.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <iostream>
#include <string_view>
#include <utility>

#include "core/entropy.h"
#include "core/hash.h"
#include "core/try.h"
#include "engine/ops/engine.h"
#include "engine/storage/folder_contents.h"
#include "engine/storage/hidden_tables.h"
#include "engine/storage/stored_definition.h"
#include "txn/journal.h"
#include "txn/schema_change.h"
#include "txn/store.h"
#include "wal/folder_layout.h"
#include "wal/host.h"
#include "wal/recovery.h"
#include "wal/redo/replay.h"
#include "wal/storage_errors.h"

namespace stator {
namespace {

void PrintNotice(std::string_view notice) { std::cerr << "stator: " + std::string(notice) + "\n"; }

Geometry GeometryOf(const Options& options) {
  return {.fanout = options.fanout, .shards = options.shards};
}

// With a suffix, even "." and ".." are harmless names.
constexpr std::string_view kLiveSuffix = ".db";
constexpr std::string_view kDroppedSuffix = ".dropped";

std::string NamedDatabasesFolder(const Options& options) { return options.data_dir + "/databases"; }

std::string PathOfEntry(const Options& options, const std::string& entry) {
  return NamedDatabasesFolder(options) + "/" + entry;
}

Result<std::vector<std::string>> ListEntries(const Options& options) {
  if (wal::IsAbsent(NamedDatabasesFolder(options))) return std::vector<std::string>();
  STATOR_ASSIGN(const auto parent, wal::OpenFolder(NamedDatabasesFolder(options)));
  return parent->List();
}

std::string PlainEntry(std::string_view name) { return std::string(name).append(kLiveSuffix); }

std::string HashedEntry(std::string_view name) {
  return PlainEntry(absl::StrFormat("%s+%016x", std::string(name), Xxh3(name)));
}

// It goes by the listing, since asking for a path would find a name in any case.
Result<std::string> EntryOf(const Options& options, std::string_view name) {
  STATOR_TRY(CheckDatabaseName(name));
  STATOR_ASSIGN(const std::vector<std::string> entries, ListEntries(options));
  const std::string plain = PlainEntry(name);
  const std::string hashed = HashedEntry(name);
  bool is_taken = false;
  for (const std::string& entry : entries) {
    if (entry == plain || entry == hashed) return entry;
    is_taken |= absl::EqualsIgnoreCase(entry, plain);
  }
  return is_taken ? hashed : plain;
}

// As a crash or a full disk can leave one. A folder that cannot be read may hold a database.
bool HoldsNoDatabase(const std::string& path) {
  const Result<std::unique_ptr<wal::Folder>> folder = wal::OpenFolder(path);
  if (!folder.ok()) return false;
  const Result<wal::Listing> files = wal::ListFiles(**folder);
  return files.ok() && files->empty() && !files->has_end_file;
}

// Dropped folders are no part of the data, so one that stays does no harm until the next try.
void SweepDropped(wal::Folder& parent) {
  const Result<std::vector<std::string>> names = parent.List();
  if (!names.ok()) return;
  for (const std::string& name : *names) {
    if (name.ends_with(kDroppedSuffix)) wal::RemoveFolder(parent.PathOf(name));
  }
}

// Removing the files one by one could be cut short, and leave half a database. A rename cannot.
Status MoveAside(wal::Folder& parent, const std::string& entry) {
  if (wal::IsAbsent(parent.PathOf(entry))) return {};
  SweepDropped(parent);
  const std::string stem = entry.substr(0, entry.size() - kLiveSuffix.size());
  return parent.Rename(entry, std::string(stem).append(kDroppedSuffix));
}

}  // namespace

Result<std::unique_ptr<Store>> OpenStore(const Options& options) {
  if (options.data_dir.empty()) return std::make_unique<Store>(GeometryOf(options));
  STATOR_ASSIGN(auto folder, wal::MakeFolder(options.data_dir));
  return Journal::OpenStore(std::move(folder), kDefinitionCodec,
                            {.sync = options.sync,
                             .on_notice = options.on_notice ? options.on_notice : PrintNotice,
                             .new_log_id = Entropy(),
                             .vet = CheckHiddenTables,
                             .geometry = GeometryOf(options)});
}

Result<FolderContents> ReadFolder(const Options& options,
                                  const std::function<void(uint64_t)>& on_record) {
  STATOR_ASSIGN(const auto folder, wal::OpenFolder(options.data_dir));
  STATOR_TRY(folder->Lock());
  Replay replay(kDefinitionCodec, GeometryOf(options));
  STATOR_ASSIGN(wal::Recovered files, replay.Load(*folder, CheckHiddenTables, on_record));
  if (!files.id) return errors::kNotADataFolder(options.data_dir);
  return FolderContents{std::move(replay.tables()), std::move(files)};
}

Result<Database> OpenCopyOfFolder(const Options& options) {
  STATOR_ASSIGN(FolderContents contents, ReadFolder(options));
  return DatabaseHolding(std::move(contents.tables), options);
}

Database DatabaseHolding(Catalog tables, Options options) {
  options.data_dir.clear();
  Database database(options);
  SchemaChange(*Engine::Of(database).store).ReplaceTables(std::move(tables));
  return database;
}

Status CheckWritable(Database& database) {
  STATOR_TRY(Engine::Of(database).store->process_guard().Check());
  Journal* journal = Engine::Of(database).store->journal();
  if (journal == nullptr) return {};
  STATOR_TRY(journal->CheckFolder());
  return journal->checkpointer().ReplaceIfGone();
}

Status SyncToDisk(Database& database) {
  STATOR_TRY(CheckWritable(database));
  Journal* journal = Engine::Of(database).store->journal();
  return journal != nullptr ? journal->Sync() : Status();
}

Status CheckDatabaseName(std::string_view name) {
  constexpr size_t kLongestName = 200;
  const bool is_name = !name.empty() && name.size() <= kLongestName &&
                       std::all_of(name.begin(), name.end(), [](char c) {
                         return absl::ascii_isalnum(c) || c == '_' || c == '.' || c == '-';
                       });
  return is_name ? Status() : errors::kBadStoredName(name);
}

Result<std::vector<std::string>> ListNamedDatabases(const Options& options) {
  STATOR_ASSIGN(const std::vector<std::string> entries, ListEntries(options));
  std::vector<std::string> names;
  for (const std::string& entry : entries) {
    if (!entry.ends_with(kLiveSuffix)) continue;
    std::string name =
        entry.substr(0, std::min(entry.find('+'), entry.size() - kLiveSuffix.size()));
    const bool is_ours =
        CheckDatabaseName(name).ok() && (entry == PlainEntry(name) || entry == HashedEntry(name));
    if (is_ours && !HoldsNoDatabase(PathOfEntry(options, entry))) names.push_back(std::move(name));
  }
  std::sort(names.begin(), names.end());
  return names;
}

Result<std::string> FolderOfNamedDatabase(const Options& options, std::string_view name) {
  STATOR_ASSIGN(const std::string entry, EntryOf(options, name));
  return PathOfEntry(options, entry);
}

Result<Database> OpenNamedDatabase(const Options& options, std::string_view name) {
  STATOR_ASSIGN(const std::string entry, EntryOf(options, name));
  // If DIR has been deleted, making it again would hide that.
  STATOR_TRY(wal::OpenFolder(options.data_dir).status());
  Options own = options;
  own.data_dir = PathOfEntry(options, entry);
  const bool is_new = wal::IsAbsent(own.data_dir);
  Result<Database> database = Database::Open(own);
  if (!database.ok() && is_new) {
    const auto parent = wal::OpenFolder(NamedDatabasesFolder(options));
    if (parent.ok() && MoveAside(**parent, entry).ok()) SweepDropped(**parent);
  }
  return database;
}

Status DropNamedDatabase(const Options& options, std::string_view name, Database& database) {
  STATOR_ASSIGN(const std::string entry, EntryOf(options, name));
  STATOR_ASSIGN(const auto parent, wal::OpenFolder(NamedDatabasesFolder(options)));
  STATOR_TRY(
      Engine::Of(database).store->journal()->DropFolder([&] { return MoveAside(*parent, entry); }));
  STATOR_TRY(parent->Sync());
  SweepDropped(*parent);
  return {};
}

Result<std::vector<DatabaseFolder>> FindDatabaseFolders(const std::string& data_dir) {
  STATOR_ASSIGN(const auto root, wal::OpenFolder(data_dir));
  STATOR_ASSIGN(const wal::Listing files, wal::ListFiles(*root));
  if (files.empty()) return errors::kNotADataFolder(data_dir);

  const Options options{.data_dir = root->path()};
  std::vector<DatabaseFolder> folders = {{"The default database", data_dir}};
  STATOR_ASSIGN(const std::vector<std::string> names, ListNamedDatabases(options));
  for (const std::string& name : names) {
    STATOR_ASSIGN(std::string path, FolderOfNamedDatabase(options, name));
    folders.push_back({"Database " + name, std::move(path), name});
  }
  return folders;
}

}  // namespace stator
