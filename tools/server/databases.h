#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <vector>

#include "engine/wire/session.h"
#include "stator/database.h"
#include "tools/inspector/refusals.h"
#include "tools/server/limits.h"

namespace stator::app {

// Snapshots that `stator export` reads over many requests. It names each one, and calls
// Stator.Private.Snapshot.NAME.ACTION, where ACTION is Take, Keep, Scan or Release.

class Snapshots {
 public:
  static constexpr std::string_view kTargetPrefix = "Stator.Private.Snapshot.";

  wire::Reply Call(Database& database, std::string_view target, std::string_view body,
                   std::string_view region, wire::Session& session);
  // Frees those that have not been used for ten minutes, since an export may have been killed. A
  // snapshot takes memory only as its database is written, so every request calls this.
  void DropIdle() {
    if (any_) DropIdleBefore(std::chrono::steady_clock::now() - std::chrono::minutes(10));
  }

 private:
  struct Snapshot {
    std::shared_ptr<Database> database;
    std::chrono::steady_clock::time_point used_at;
  };

  void DropIdleBefore(std::chrono::steady_clock::time_point time);

  std::atomic<bool> any_ = false;
  std::mutex mutex_;
  std::map<std::string, Snapshot> by_name_;
};

// A database that has, or had, a name on the server. Requests share its ownership, so dropping it
// never pulls it from under one, and the last to finish frees it.
struct ServedDatabase {
  ServedDatabase(Database opened, bool is_stored)
      : database(std::move(opened)), stored(is_stored) {}

  Database database;
  const bool stored;
  std::string folder;  // Of one that is named and stored.
  // The name that its original had, if it is a fork.
  std::optional<std::string> parent;
  // Set once its name has been dropped or given to a fork.
  std::atomic<bool> retired = false;
  // The requests under way that may be waiting for the disk.
  std::atomic<int> writers = 0;
};

// A server's databases, by name. The default one, which is served at "/", is named "". The rule
// for stored names holds for all, so that adding --data-dir breaks no client.
//
// Looking one up here takes a lock. So a connection remembers what it found, and looks again only
// when it is asked for another name or finds that database retired.
class Databases {
 public:
  // With a data folder, opens every database in it, whatever the limits.
  static Result<std::unique_ptr<Databases>> Open(const Options& options,
                                                 const DatabaseLimits& limits = {});
  // For serving a database that is already open, as the default one. The rest are in memory.
  static std::unique_ptr<Databases> Around(std::shared_ptr<ServedDatabase> database,
                                           const Options& options);

  const Options& options() const { return options_; }
  Snapshots& snapshots() { return snapshots_; }
  inspector::Refusals& refusals() { return refusals_; }

  // Null if there is none. It never waits for the disk.
  std::shared_ptr<ServedDatabase> Find(std::string_view name) const;
  Result<std::shared_ptr<ServedDatabase>> FindOrCreate(std::string_view name);
  // What a name that is not in use stands for: an empty database, which nothing keeps.
  Result<std::shared_ptr<ServedDatabase>> Blank(std::string_view name) const;
  // In order, so the default one's is first.
  std::vector<std::string> Names() const;

  // Calls `check` on each database that is in the data folder. The error has a line for each
  // failure.
  Status CheckEachStored(Status (*check)(Database&)) const;

  // Replaces what has that name, unless it is stored.
  Status Fork(Database& original, std::string_view name, std::string_view parent = {});
  // The default database always exists, so dropping it empties it.
  Status Drop(std::string_view name);

 private:
  explicit Databases(Options options) : options_(std::move(options)) {}

  bool has_folder() const { return !options_.data_dir.empty(); }
  // Find, after any change that is under way.
  std::shared_ptr<ServedDatabase> FindOnceSettled(std::string_view name) const;

  Status CheckRoomForAnother(bool stored) const;
  Result<std::shared_ptr<ServedDatabase>> OpenNamed(std::string_view name);
  // Gives `name` to `database`, or to none if that is null. What had the name is retired.
  void Rebind(std::string_view name, std::shared_ptr<ServedDatabase> database);

  const Options options_;
  DatabaseLimits limits_;
  std::shared_ptr<ServedDatabase> default_;  // It locks the folder, so it is closed last.
  mutable std::mutex change_mutex_;          // Held for a whole change, and so across its I/O.
  mutable std::shared_mutex names_mutex_;    // Held only to touch named_.
  std::map<std::string, std::shared_ptr<ServedDatabase>, std::less<>> named_;
  size_t stored_count_ = 0;
  Snapshots snapshots_;
  inspector::Refusals refusals_;
};

}  // namespace stator::app
