#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/transfer/copy/plan.h"
#include "tools/transfer/copy/stream_reader.h"
#include "tools/transfer/copy/translator.h"
#include "tools/transfer/endpoint/table_scan.h"

namespace stator::app::copy {

// How far a job has come. It is kept in the working folder under a name made from the job's
// fingerprint, so the same command finds it again.
class Bookmark {
 public:
  // One that was kept for a table that has since been deleted or replaced is passed over.
  static Result<Bookmark> Find(const Job& job);

  // Whether an earlier run may have written items.
  bool is_resumed() const { return is_resumed_; }

  ScanPosition& scan(const TableDescription& source) { return point_.scans[source.table_name]; }
  StreamReader::Positions stream(const TableDescription& source) const;
  void set_stream(const TableDescription& source, const StreamReader::Positions& positions);
  // Whether this job made the target, in any run.
  bool made_target() const { return point_.notes.contains(kMadeNote); }
  void set_made_target() { point_.notes[kMadeNote] = "yes"; }
  void set_target(const TableDescription& target) {
    point_.notes[kTargetNote] = IdentityOf(target);
  }

  // A copy that cannot keep its bookmark can still be done, so a failure is only a warning.
  void Save();
  bool is_stale() const { return std::chrono::steady_clock::now() >= next_save_; }
  void Remove();

 private:
  static constexpr const char* kMadeNote = "made the target";
  static constexpr const char* kTargetNote = "target";

  std::filesystem::path file_;
  ResumePoint point_;
  bool is_resumed_ = false;
  bool has_warned_ = false;
  std::chrono::steady_clock::time_point next_save_{};
};

// One job, step by step:
//
//   Check       opens the streams, then surveys the sources. Writes nothing
//   CopyItems   makes the target, and scans the sources into it
//   CatchUp     applies the streams from where they were opened, as often as need be
//   Finish      once the copy has been verified, gives the target its settings
//
// The scan sees each item as it was at some moment after the streams were opened, and the stream
// then goes over every version from before that moment to the last. So the last is what stays, and
// each key that the item had on the way is deleted by the change that took the item from it.

class TableCopy {
 public:
  // All three must outlive it.
  TableCopy(const CopyRequest& request, const Route& route, const Job& job)
      : request_(request), route_(route), job_(job), source_{*route.source, request.read_units} {}

  // With --follow, `start` is from AwaitNewSecond.
  Status Check(Timestamp start);
  Status CopyItems();
  // Applies some of the changes. Gives whether all that were made before SeekEnd are applied.
  Result<bool> CatchUp();
  void SeekEnd() {
    for (StreamReader& stream : streams_) stream.SeekEnd();
  }
  Status Finish();
  // There is then nothing to resume.
  void Forget() { bookmark_.Remove(); }

  const Job& job() const { return job_; }
  const TableSource& source() const { return source_; }
  Mirror& mirror() { return *mirror_; }
  // How many CatchUp has applied. Expiries are not counted, since nobody can stop them.
  int64_t changes() const { return changes_; }

 private:
  Status CheckTargetIsEmpty();
  Status SurveySources();
  Status PrepareTarget();
  Status MakeTarget();
  Status ApplyEvent(const TableDescription& source, const StreamEvent& event);
  Status SaveProgress();

  const CopyRequest& request_;
  const Route& route_;
  const Job& job_;
  const TableSource source_;
  Bookmark bookmark_;
  std::vector<StreamReader> streams_;  // One for each source, with --follow.
  std::optional<Mirror> mirror_;
  int64_t changes_ = 0;
};

}  // namespace stator::app::copy
