#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "engine/wire/json.h"
#include "engine/wire/session.h"
#include "stator/database.h"
#include "wal/posix/file.h"

namespace stator::app {

// Writes requests as a trace for `stator lab --trace`, in the form that docs/lab.md gives. Any
// thread may call it, for any database. Each line is in the file before its request is answered.
class TraceWriter {
 public:
  // Replaces an earlier trace, and refuses to replace any other file.
  static Result<std::shared_ptr<TraceWriter>> Open(const std::filesystem::path& path);
  explicit TraceWriter(wal::PosixFile file) : file_(std::move(file)) {}

  // Tell it of each request once that has been answered. It leaves out those that take no capacity
  // and change no table's, and those that were refused as invalid.
  void Record(Database& database, std::string_view target, std::string_view body,
              wire::Reply reply);

  // The first failure to write, which ended the trace.
  Status status();

 private:
  // Gives whether there were any.
  bool DefineNewTables(Database& database);
  void WriteLine(std::string_view operation, std::string_view request);

  std::mutex mutex_;
  wal::PosixFile file_;
  Status status_;
  wire::JsonParser parser_;
  std::set<std::string> table_ids_;
  // A trace's time never goes back. If a clock does, `shift_` makes up for it.
  Timestamp time_{};
  Timestamp::duration shift_{};
};

}  // namespace stator::app
