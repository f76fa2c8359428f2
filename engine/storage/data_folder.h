#pragma once

// Data folders: opening them, checking on them, and the databases that one holds.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "stator/database.h"

namespace stator {

class Store;

// For Database::Open: a store that keeps its changes in options.data_dir, if that is set.
Result<std::unique_ptr<Store>> OpenStore(const Options& options);

// A database in memory with what options.data_dir holds, which nobody may be using. It changes
// nothing there, not even a torn tail. It refuses all that Database::Open refuses, and also a
// folder that holds no database.
Result<Database> OpenCopyOfFolder(const Options& options);

// Fails, with the cause, if the database has become read-only, or its folder has been deleted,
// moved or replaced. It waits for no disk, unless it must write a deleted checkpoint again.
// A database in memory always passes.
Status CheckWritable(Database& database);

// Puts every write so far on the disk, in any sync mode, and fails if CheckWritable would.
Status SyncToDisk(Database& database);

// A data folder holds a default database, and any number of named ones:
//
//   DIR/                          the default database: Database::Open with data_dir = DIR
//   DIR/databases/NAME.db/        a named one, with files of the same kinds
//   DIR/databases/NAME+HASH.db/   one made while another's name differed from it only in case
//
// The last form keeps the two apart on a file system that ignores case, as a Mac's does.
//
// In each call below, options.data_dir is DIR. Open the default database first, which locks DIR,
// and open or drop only one named database at a time.

// A name is 1 to 200 of [A-Za-z0-9_.-].
Status CheckDatabaseName(std::string_view name);

// In alphabetical order.
Result<std::vector<std::string>> ListNamedDatabases(const Options& options);

// Where it is, or would be made.
Result<std::string> FolderOfNamedDatabase(const Options& options, std::string_view name);

// Creates it, durably, if there is none. If that fails, nothing of it is left.
Result<Database> OpenNamedDatabase(const Options& options, std::string_view name);

// Atomic and durable. `database` is the one of that name, and may still be in use: it goes on
// without a folder, and cannot disturb a new one of the same name.
Status DropNamedDatabase(const Options& options, std::string_view name, Database& database);

struct DatabaseFolder {
  std::string title;  // "The default database", or "Database NAME".
  std::string path;
  std::string name{};  // Empty for the default one.
};

// The databases in a data folder, the default one first. Fails if it is not a data folder.
Result<std::vector<DatabaseFolder>> FindDatabaseFolders(const std::string& data_dir);

}  // namespace stator
