#include "wal/host.h"

#include <absl/container/flat_hash_set.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <future>
#include <mutex>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>

#include "core/invariant.h"
#include "core/try.h"
#include "wal/posix/file.h"
#include "wal/storage_errors.h"

namespace stator::wal {
namespace {

// A child of fork(2) shares its parent's descriptors, and with them the locks. It would keep a
// folder locked long after the parent had been killed, so it closes them before it does anything.
class OpenFolders {
 public:
  // Never destroyed, since a database may be closed by a static object's destructor.
  static OpenFolders& OfProcess() {
    static auto* const kFolders = new OpenFolders;
    return *kFolders;
  }

  void Add(PosixFile& folder) {
    const std::lock_guard lock(mutex_);
    folders_.insert(&folder);
  }

  void Remove(PosixFile& folder) {
    const std::lock_guard lock(mutex_);
    folders_.erase(&folder);
  }

 private:
  OpenFolders() {
    const auto before = [] { OfProcess().mutex_.lock(); };
    const auto in_parent = [] { OfProcess().mutex_.unlock(); };
    const auto in_child = [] {
      for (PosixFile* folder : OfProcess().folders_) folder->Close();
      OfProcess().mutex_.unlock();
    };
    STATOR_INVARIANT(pthread_atfork(before, in_parent, in_child) == 0);
  }

  std::mutex mutex_;
  absl::flat_hash_set<PosixFile*> folders_;
};

class PosixFolder final : public Folder {
 public:
  PosixFolder(PosixFile folder, std::string path, std::string absolute_path)
      : folder_(std::move(folder)),
        path_(std::move(path)),
        absolute_path_(std::move(absolute_path)) {
    OpenFolders::OfProcess().Add(folder_);
  }
  ~PosixFolder() override {
    // Closing is not enough while a child that has just been forked still has its copy.
    flock(descriptor(), LOCK_UN);
    OpenFolders::OfProcess().Remove(folder_);
  }

  Result<std::vector<std::string>> List() override {
    // A listing moves its descriptor's position, so it gets one of its own.
    const int own = openat(descriptor(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (own < 0) return FailureTo("list", path());
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(fdopendir(own), closedir);
    if (listing == nullptr) {
      close(own);
      return FailureTo("list", path());
    }
    std::vector<std::string> names;
    for (;;) {
      errno = 0;
      const dirent* entry = readdir(listing.get());
      if (entry == nullptr && errno != 0) return FailureTo("list", path());
      if (entry == nullptr) return names;
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") names.emplace_back(name);
    }
  }

  Result<std::unique_ptr<File>> Open(const std::string& name, Access access) override {
    std::string file_path = PathOf(name);
    int flags = O_CLOEXEC | (access == Access::kRead ? O_RDONLY : O_RDWR);
    if (access == Access::kCreate) flags |= O_CREAT | O_TRUNC;
    for (;;) {
      const int file = openat(descriptor(), name.c_str(), flags, 0666);
      if (file >= 0) return {std::make_unique<PosixFile>(file, std::move(file_path))};
      if (errno != EINTR)
        return FailureTo(access == Access::kCreate ? "create" : "open", file_path);
    }
  }

  Status Rename(const std::string& from, const std::string& to) override {
    if (renameat(descriptor(), from.c_str(), descriptor(), to.c_str()) == 0) return {};
    return FailureTo("rename", PathOf(from));
  }

  Status Remove(const std::string& name) override {
    if (unlinkat(descriptor(), name.c_str(), 0) != 0) return FailureTo("remove", PathOf(name));
    return {};
  }

  Status Sync() override {
#ifdef __APPLE__
    return folder_.Sync();
#else
    return fsync(descriptor()) == 0 ? Status() : FailureTo("sync", path_);
#endif
  }

  // The lock is on the folder itself: there is no lock file to go stale, or to be deleted.
  Status Lock() override { return folder_.Lock(); }

  Result<FileId> Identify(const std::string& name) override {
    const std::string file_path = absolute_path_ + name;
#ifdef STATX_INO
    // Not stat. Once a file's times have been asked for, Linux gives its next write a time of its
    // own, and storing that makes a synced write 40% slower.
    struct statx facts {};
    if (statx(AT_FDCWD, file_path.c_str(), 0, STATX_INO, &facts) == 0) {
      return FileId{uint64_t{facts.stx_dev_major} << 32 | facts.stx_dev_minor, facts.stx_ino};
    }
#else
    struct stat facts {};
    if (stat(file_path.c_str(), &facts) == 0) {
      return FileId{static_cast<uint64_t>(facts.st_dev), facts.st_ino};
    }
#endif
    if (errno == ENOENT || errno == ENOTDIR) return FileId();
    return FailureTo("examine", PathOf(name));
  }

  const std::string& path() const override { return path_; }

 private:
  int descriptor() const { return folder_.descriptor(); }

  PosixFile folder_;
  const std::string path_;
  const std::string absolute_path_;  // The host may change its directory. It ends in a slash.
};

class PosixThread final : public Thread {
 public:
  explicit PosixThread(std::function<void()> job)
      : thread_(std::make_unique<std::thread>(std::move(job))) {}

  ~PosixThread() override {
    // The child of a fork(2) has no such thread to wait for.
    if (getpid() == process_) {
      thread_->join();
    } else {
      std::ignore = thread_.release();
    }
  }

 private:
  const pid_t process_ = getpid();
  std::unique_ptr<std::thread> thread_;
};

class ThreadRepeater final : public Repeater {
 public:
  ThreadRepeater(std::function<void()> job, std::optional<std::chrono::milliseconds> period)
      : job_(std::move(job)), period_(period) {}

  ~ThreadRepeater() override {
    Raise(stopping_);
    thread_.join();
  }

  void Wake() override { Raise(woken_); }

 private:
  void Raise(bool& flag) {
    const std::lock_guard lock(mutex_);
    flag = true;
    changed_.notify_one();
  }

  // False once it is time to stop.
  bool AwaitNextRun() {
    std::unique_lock lock(mutex_);
    const auto is_called = [&] { return woken_ || stopping_; };
    if (period_) {
      changed_.wait_for(lock, *period_, is_called);
    } else {
      changed_.wait(lock, is_called);
    }
    return std::exchange(woken_, false) || !stopping_;
  }

  const std::function<void()> job_;
  const std::optional<std::chrono::milliseconds> period_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool woken_ = false;
  bool stopping_ = false;
  std::thread thread_{[this] {
    while (AwaitNextRun()) job_();
  }};
};

}  // namespace

Result<std::unique_ptr<Folder>> OpenFolder(const std::string& path) {
  STATOR_ASSIGN(PosixFile folder, PosixFile::Open(path, O_RDONLY | O_DIRECTORY));
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::canonical(path, error);
  if (error) return errors::kSystemCallFailed("find the folder", path, error.message());
  const size_t without_last_slashes = path.find_last_not_of('/') + 1;
  return {std::make_unique<PosixFolder>(std::move(folder), path.substr(0, without_last_slashes),
                                        absolute / "")};
}

Result<std::unique_ptr<Folder>> MakeFolder(const std::string& path) {
  std::filesystem::path so_far;
  for (const std::filesystem::path& step : std::filesystem::path(path)) {
    so_far /= step;
    if (access(so_far.c_str(), F_OK) == 0) continue;
    if (mkdir(so_far.c_str(), 0777) != 0 && errno != EEXIST) return FailureTo("create", so_far);
    STATOR_ASSIGN(const auto parent, OpenFolder(so_far / ".."));
    STATOR_TRY(parent->Sync());
  }
  return OpenFolder(path);
}

bool IsAbsent(const std::string& path) {
  std::error_code error;
  return !std::filesystem::exists(path, error) && !error;
}

void RemoveFolder(const std::string& path) {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

std::unique_ptr<Thread> StartThread(std::function<void()> job) {
  try {
    return std::make_unique<PosixThread>(std::move(job));
  } catch (const std::exception&) {
    return nullptr;
  }
}

std::unique_ptr<Repeater> StartRepeater(std::function<void()> job,
                                        std::optional<std::chrono::milliseconds> period) {
  return std::make_unique<ThreadRepeater>(std::move(job), period);
}

void RunOnPassingThread(const std::function<void()>& job) {
  std::async(std::launch::async, job).get();
}

void OnForkInChild(void (*handler)()) {
  STATOR_INVARIANT(pthread_atfork(nullptr, nullptr, handler) == 0);
}

}  // namespace stator::wal
