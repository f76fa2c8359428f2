#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/try.h"
#include "tests/wal/simulated_file.h"
#include "wal/file_system.h"

namespace stator::wal {

// A folder in memory that keeps only the promises in wal/file_system.h. One seed decides all that
// it does.
//
// To crash at every step, a test need not run its workload once for each. It sets `before_step`,
// and there takes a copy of the folder as a crash at that moment would leave it.
class SimulatedFolder final : public Folder {
 public:
  enum class Step { kCreate, kWrite, kTruncate, kSync, kRename, kRemove, kSyncFolder };
  static const char* NameOf(Step step) {
    return std::array{"create a file", "write",         "truncate",       "sync",
                      "rename a file", "remove a file", "sync the folder"}[static_cast<int>(step)];
  }

  explicit SimulatedFolder(uint64_t seed) : dice_(seed) {}

  // Called before each call that changes something. If it returns false, the call fails.
  std::function<bool(Step)> before_step;

  // The process dies. What it wrote can be read, and is still not safe.
  std::unique_ptr<SimulatedFolder> AfterKill() {
    const std::lock_guard lock(mutex_);
    auto copy = std::make_unique<SimulatedFolder>(dice_.Roll());
    copy->state_ = state_;
    return copy;
  }

  std::unique_ptr<SimulatedFolder> AfterPowerCut() {
    std::unique_ptr<SimulatedFolder> copy = AfterKill();
    State& state = copy->state_;
    for (const Relink& relink : state.unsynced) {
      if (copy->dice_.OneIn(2)) relink.ApplyTo(state.stored_names);
    }
    std::map<int, SimulatedFile> files;
    for (const auto& [name, inode] : state.stored_names) {
      (files[inode] = std::move(state.files[inode])).LosePower(copy->dice_);
    }
    state = {std::move(files), state.stored_names, state.stored_names, {}, state.inodes};
    return copy;
  }

  // Every file's bytes, by name.
  std::map<std::string, std::string> Contents() {
    const std::lock_guard lock(mutex_);
    std::map<std::string, std::string> contents;
    for (const auto& [name, inode] : state_.names) contents[name] = state_.files[inode].bytes();
    return contents;
  }

  // Puts a file straight on the disk.
  void Plant(const std::string& name, const std::string& bytes) {
    const std::lock_guard lock(mutex_);
    state_.names[name] = state_.stored_names[name] = ++state_.inodes;
    state_.files[state_.inodes] = SimulatedFile(bytes);
  }

  Result<std::vector<std::string>> List() override {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> names;
    for (const auto& [name, inode] : state_.names) names.push_back(name);
    return names;
  }

  Result<std::unique_ptr<File>> Open(const std::string& name, Access access) override {
    if (access == Access::kCreate) STATOR_TRY(Begin(Step::kCreate));
    const std::lock_guard lock(mutex_);
    if (!state_.names.contains(name)) {
      if (access != Access::kCreate) return Error{.message = "no file " + name};
      Make({name, ++state_.inodes});
    }
    const int inode = state_.names[name];
    if (access == Access::kCreate) state_.files[inode].Truncate(0);
    return {std::make_unique<Handle>(*this, inode)};
  }

  Status Rename(const std::string& from, const std::string& to) override {
    STATOR_TRY(Begin(to.empty() ? Step::kRemove : Step::kRename));
    const std::lock_guard lock(mutex_);
    if (!state_.names.contains(from)) return Error{.message = "no file " + from};
    Make({to, state_.names[from]});
    return {};
  }

  Status Remove(const std::string& name) override { return Rename(name, ""); }

  Status Sync() override {
    STATOR_TRY(Begin(Step::kSyncFolder));
    const std::lock_guard lock(mutex_);
    state_.stored_names = state_.names;
    state_.unsynced.clear();
    return {};
  }

  Status Lock() override { return {}; }

  Result<FileId> Identify(const std::string& name) override {
    const std::lock_guard lock(mutex_);
    const auto found = state_.names.find(name);
    return FileId{.inode = found != state_.names.end() ? static_cast<uint64_t>(found->second) : 0};
  }

  const std::string& path() const override { return path_; }

 private:
  using Names = std::map<std::string, int>;

  // Gives a file a name in place of the one it had, if any. A removal has an empty `to`.
  struct Relink {
    std::string to;
    int inode;

    void ApplyTo(Names& names) const {
      std::erase_if(names, [&](const auto& entry) { return entry.second == inode; });
      if (!to.empty()) names[to] = inode;
    }
  };

  struct State {
    std::map<int, SimulatedFile> files;
    Names names;
    Names stored_names;
    std::vector<Relink> unsynced;
    int inodes = 0;
  };

  class Handle final : public File {
   public:
    Handle(SimulatedFolder& folder, int inode)
        : folder_(folder), file_(folder.state_.files[inode]) {}

    Result<uint64_t> Size() override {
      const std::lock_guard lock(folder_.mutex_);
      return file_.bytes().size();
    }
    Result<size_t> Read(uint64_t offset, std::span<char> bytes) override {
      const std::lock_guard lock(folder_.mutex_);
      return file_.bytes().copy(bytes.data(), bytes.size(), offset);
    }
    Status Write(uint64_t offset, std::string_view bytes) override {
      Status status = folder_.Begin(Step::kWrite);
      const std::lock_guard lock(folder_.mutex_);
      if (!status.ok()) bytes = bytes.substr(0, folder_.dice_.Below(bytes.size() + 1));
      if (!bytes.empty()) file_.Write(offset, bytes);
      return status;
    }
    Status Truncate(uint64_t size) override {
      STATOR_TRY(folder_.Begin(Step::kTruncate));
      const std::lock_guard lock(folder_.mutex_);
      file_.Truncate(size);
      return {};
    }
    Status Sync() override {
      Status status = folder_.Begin(Step::kSync);
      const std::lock_guard lock(folder_.mutex_);
      status.ok() ? file_.Sync() : file_.FailSync(folder_.dice_);
      return status;
    }

   private:
    SimulatedFolder& folder_;
    SimulatedFile& file_;
  };

  Status Begin(Step step) const {
    if (before_step && !before_step(step)) return Error{.message = "simulated disk failure"};
    return {};
  }

  void Make(const Relink& relink) {
    relink.ApplyTo(state_.names);
    state_.unsynced.push_back(relink);
  }

  const std::string path_ = "sim";
  std::mutex mutex_;
  Dice dice_;
  State state_;
};

}  // namespace stator::wal
