#include "tools/server/databases.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "core/try.h"
#include "engine/tooling/tooling.h"
#include "tools/server/errors.h"
#include "wal/host.h"

namespace stator::app {

wire::Reply Snapshots::Call(Database& database, std::string_view target, std::string_view body,
                            std::string_view region, wire::Session& session) {
  constexpr size_t kMostSnapshots = 32;
  const std::string name(target.substr(0, target.rfind('.')));
  const std::string_view action = target.substr(name.size() + 1);
  std::shared_ptr<Database> snapshot;
  if (action == "Take") {
    snapshot = std::make_shared<Database>(UnobservedCopy(database));
    snapshot->FreezeClock();  // Or items would expire in it.
  }
  {
    const std::lock_guard lock(mutex_);
    if (snapshot && by_name_.size() == kMostSnapshots) {
      by_name_.erase(std::min_element(
          by_name_.begin(), by_name_.end(),
          [](const auto& a, const auto& b) { return a.second.used_at < b.second.used_at; }));
    }
    if (snapshot) by_name_[name] = {snapshot, {}};
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) {
      return session.Refuse(
          {ErrorCode::kResourceNotFound,
           "the server has dropped the snapshot, as it does after ten idle minutes or a restart"});
    }
    snapshot = found->second.database;
    found->second.used_at = std::chrono::steady_clock::now();
    if (action == "Release") by_name_.erase(found);
    any_ = !by_name_.empty();
  }
  if (action == "Scan")
    return session.Call(*snapshot, "DynamoDB_20120810.Scan", body, nullptr, region);
  return {200, R"({"Snapshot":true})"};
}

void Snapshots::DropIdleBefore(std::chrono::steady_clock::time_point time) {
  // Requests do not queue for this.
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return;
  std::erase_if(by_name_, [&](const auto& entry) { return entry.second.used_at < time; });
  any_ = !by_name_.empty();
}

Result<std::unique_ptr<Databases>> Databases::Open(const Options& options,
                                                   const DatabaseLimits& limits) {
  std::unique_ptr<Databases> databases(new Databases(options));
  databases->limits_ = limits;
  STATOR_ASSIGN(Database first, Database::Open(options));
  databases->default_ = std::make_shared<ServedDatabase>(std::move(first), databases->has_folder());
  if (databases->has_folder()) {
    STATOR_ASSIGN(const std::vector<std::string> names, ListNamedDatabases(options));
    for (const std::string& name : names) STATOR_TRY(databases->OpenNamed(name).status());
  }
  return databases;
}

std::unique_ptr<Databases> Databases::Around(std::shared_ptr<ServedDatabase> database,
                                             const Options& options) {
  Options in_memory = options;
  in_memory.data_dir.clear();
  std::unique_ptr<Databases> databases(new Databases(std::move(in_memory)));
  databases->default_ = std::move(database);
  return databases;
}

std::shared_ptr<ServedDatabase> Databases::Find(std::string_view name) const {
  if (name.empty()) return default_;
  const std::shared_lock lock(names_mutex_);
  const auto found = named_.find(name);
  return found == named_.end() ? nullptr : found->second;
}

Result<std::shared_ptr<ServedDatabase>> Databases::FindOrCreate(std::string_view name) {
  if (auto found = Find(name)) return found;
  STATOR_TRY(CheckDatabaseName(name));
  const std::lock_guard lock(change_mutex_);
  if (auto made_meanwhile = Find(name)) return made_meanwhile;
  STATOR_TRY(CheckRoomForAnother(has_folder()));
  return OpenNamed(name);
}

Result<std::shared_ptr<ServedDatabase>> Databases::Blank(std::string_view name) const {
  STATOR_TRY(CheckDatabaseName(name));
  Options in_memory = options_;
  in_memory.data_dir.clear();
  return std::make_shared<ServedDatabase>(Database(in_memory), false);
}

std::vector<std::string> Databases::Names() const {
  std::vector<std::string> names{""};
  const std::shared_lock lock(names_mutex_);
  for (const auto& [name, served] : named_) names.push_back(name);
  return names;
}

Status Databases::CheckEachStored(Status (*check)(Database&)) const {
  std::vector<std::string> failures;
  for (const std::string& name : has_folder() ? Names() : std::vector<std::string>{""}) {
    const std::shared_ptr<ServedDatabase> served = Find(name);
    const Status status = served != nullptr ? check(served->database) : Status();
    // One that is being dropped has rightly lost its folder.
    if (status.ok() || (!name.empty() && FindOnceSettled(name) != served)) continue;
    failures.push_back((name.empty() ? "the default database" : "/db/" + name) + ": " +
                       status.error().message);
  }
  return failures.empty() ? Status() : Error{.message = absl::StrJoin(failures, "\n")};
}

std::shared_ptr<ServedDatabase> Databases::FindOnceSettled(std::string_view name) const {
  const std::lock_guard lock(change_mutex_);
  return Find(name);
}

// The caller holds change_mutex_, so the counts stand still.
Status Databases::CheckRoomForAnother(bool stored) const {
  if (named_.size() >= limits_.named) return errors::kTooManyDatabases(limits_.named, "named");
  if (stored && stored_count_ >= limits_.stored) {
    return errors::kTooManyDatabases(limits_.stored, "stored");
  }
  return CheckMemoryWithin(options_.max_memory);
}

Result<std::shared_ptr<ServedDatabase>> Databases::OpenNamed(std::string_view name) {
  std::string folder;
  if (has_folder()) {
    STATOR_ASSIGN(folder, FolderOfNamedDatabase(options_, name));
  }
  STATOR_ASSIGN(Database database,
                has_folder() ? OpenNamedDatabase(options_, name) : Database::Open(options_));
  auto made = std::make_shared<ServedDatabase>(std::move(database), has_folder());
  made->folder = std::move(folder);
  Rebind(name, made);
  return made;
}

Status Databases::Fork(Database& original, std::string_view name, std::string_view parent) {
  STATOR_TRY(CheckDatabaseName(name));
  // These two are made and freed outside the lock: a fork may wait long for a busy original.
  auto fork = std::make_shared<ServedDatabase>(original.Fork(), false);
  fork->parent = parent;
  std::shared_ptr<ServedDatabase> replaced;
  const std::lock_guard lock(change_mutex_);
  replaced = Find(name);
  if (replaced && replaced->stored) return errors::kForkOverStored(name);
  if (!replaced) STATOR_TRY(CheckRoomForAnother(/*stored=*/false));
  Rebind(name, std::move(fork));
  return {};
}

Status Databases::Drop(std::string_view name) {
  if (name.empty()) return default_->database.Reset();
  std::shared_ptr<ServedDatabase> dropped;  // Freed after the lock is released.
  const std::lock_guard lock(change_mutex_);
  dropped = Find(name);
  Status status =
      dropped && dropped->stored ? DropNamedDatabase(options_, name, dropped->database) : Status();
  // A drop can fail after it has moved the folder. Writes that went there would be lost.
  if (status.ok() || wal::IsAbsent(dropped->folder)) Rebind(name, nullptr);
  return status;
}

void Databases::Rebind(std::string_view name, std::shared_ptr<ServedDatabase> database) {
  const std::lock_guard lock(names_mutex_);
  if (const auto old = named_.find(name); old != named_.end()) {
    old->second->retired = true;
    if (old->second->stored) --stored_count_;
    named_.erase(old);
  }
  if (database && database->stored) ++stored_count_;
  if (database) named_.emplace(name, std::move(database));
}

}  // namespace stator::app
