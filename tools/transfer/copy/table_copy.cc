#include "tools/transfer/copy/table_copy.h"

#include <absl/strings/str_cat.h>

#include <iostream>
#include <utility>

#include "core/hash.h"
#include "core/try.h"
#include "tools/output/terminal.h"
#include "tools/transfer/copy/survey.h"

namespace stator::app::copy {
namespace {

// Is followed by a shard's id.
std::string StreamNotePrefix(const TableDescription& source) {
  return "stream of " + source.table_name + " ";
}

}  // namespace

Result<Bookmark> Bookmark::Find(const Job& job) {
  Bookmark bookmark;
  bookmark.file_ =
      absl::StrCat("stator-copy-", absl::Hex(Xxh3(job.fingerprint), absl::kZeroPad16), ".json");
  STATOR_ASSIGN(std::optional<ResumePoint> kept, ResumePoint::Load(bookmark.file_));
  if (!kept || !job.existing) return bookmark;
  const auto target = kept->notes.find(kTargetNote);
  if (target == kept->notes.end()) {  // It was stopped while the table was being made.
    if (kept->notes.contains(kMadeNote)) bookmark.set_made_target();
  } else if (target->second == IdentityOf(*job.existing)) {
    bookmark.is_resumed_ = true;
    bookmark.point_ = std::move(*kept);
  }
  return bookmark;
}

StreamReader::Positions Bookmark::stream(const TableDescription& source) const {
  const std::string prefix = StreamNotePrefix(source);
  StreamReader::Positions positions;
  for (const auto& [name, value] : point_.notes) {
    if (name.starts_with(prefix)) positions[name.substr(prefix.size())] = value;
  }
  return positions;
}

void Bookmark::set_stream(const TableDescription& source,
                          const StreamReader::Positions& positions) {
  const std::string prefix = StreamNotePrefix(source);
  std::erase_if(point_.notes, [&](const auto& note) { return note.first.starts_with(prefix); });
  for (const auto& [shard, position] : positions) point_.notes[prefix + shard] = position;
}

void Bookmark::Save() {
  next_save_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  const Status saved = point_.Save(file_);
  if (saved.ok() || std::exchange(has_warned_, true)) return;
  ProgressLine::Say("warning: this copy cannot resume if it is interrupted: " +
                    saved.error().message);
}

void Bookmark::Remove() {
  std::error_code never_saved;
  std::filesystem::remove(file_, never_saved);
}

Status TableCopy::Check(Timestamp start) {
  STATOR_ASSIGN(bookmark_, Bookmark::Find(job_));
  const bool adopts_target = job_.existing && !bookmark_.is_resumed();
  if (request_.dry_run) {
    // A dry run is worth seeing whatever the target holds.
    STATOR_TRY(SurveySources());
    return adopts_target ? CheckTargetIsEmpty() : Status();
  }
  for (const TableDescription& source : job_.sources) {
    if (!request_.follow) break;
    ProgressLine progress;
    progress.Show("opening the stream of " + source.table_name);
    STATOR_ASSIGN(StreamReader stream,
                  StreamReader::Open(*route_.streams, *source.latest_stream_arn,
                                     bookmark_.stream(source), start));
    streams_.push_back(std::move(stream));
  }
  if (adopts_target) STATOR_TRY(CheckTargetIsEmpty());
  if (job_.mapping || adopts_target) return SurveySources();
  // Items that keep their keys, in a table made like their own, can meet no trouble.
  mirror_.emplace(job_, KeyLedger());
  return {};
}

Status TableCopy::CheckTargetIsEmpty() {
  STATOR_ASSIGN(const bool has_items, TableHasItems(*route_.target, job_.target_name()));
  if (!has_items) return {};
  const std::string table = job_.target_name() + " at " + route_.target->name();
  // Two URLs may lead to one server. The usual advice would then be to delete the source.
  for (const TableDescription& source : job_.sources) {
    const bool is_same_table =
        source.table_name == job_.target_name() && IdentityOf(source) == IdentityOf(*job_.existing);
    if (!is_same_table) continue;
    return Error{.message =
                     table + " is the source itself, or a fork of it. Give the copy another name"};
  }
  return Error{
      .message =
          table +
          " already has items, and a copy overwrites none. Delete it, or give the copy another "
          "name. To resume an interrupted copy, repeat its command in the same folder"};
}

Status TableCopy::SurveySources() {
  STATOR_ASSIGN(Survey survey, Survey::Take(job_, source_, request_.dry_run));
  if (request_.dry_run) {
    PrintSurvey(job_, survey, std::cout);
  } else {
    if (job_.mapping && survey.allows_copy()) PrintSkipped(*job_.mapping, survey, std::cerr);
    PrintTroubles(job_, survey, std::cerr);
  }
  if (!survey.allows_copy()) {
    return Error{.message = "not every item can go into " + job_.target_name() + ", so " +
                            (bookmark_.is_resumed() ? "no more" : "nothing") + " was written"};
  }
  mirror_.emplace(job_, std::move(survey.ledger));
  return {};
}

Status TableCopy::PrepareTarget() {
  if (bookmark_.is_resumed()) {
    std::cerr << "resuming the copy to " << job_.target_name() << '\n';
    return {};
  }
  if (!job_.existing || bookmark_.made_target()) STATOR_TRY(MakeTarget());
  STATOR_ASSIGN(const TableDescription target, RequireTable(*route_.target, job_.target_name()));
  bookmark_.set_target(target);
  return SaveProgress();
}

// A KMS key serves one region, and a server may know none. Finish names the key if it was given up.
Status TableCopy::MakeTarget() {
  bookmark_.set_made_target();
  bookmark_.Save();
  ProgressLine progress;
  progress.Show("making " + job_.target_name());
  for (CreateTableRequest schema = job_.target.schema; !job_.existing;) {
    Status created = route_.target->CreateTable(schema);
    if (created.ok()) break;
    std::optional<SseSpecification>& encryption = schema.sse_specification;
    if (!encryption) return created;
    if (!std::exchange(encryption->kms_master_key_id, std::nullopt)) encryption.reset();
  }
  return AwaitActiveTable(*route_.target, job_.target_name());
}

Status TableCopy::CopyItems() {
  STATOR_TRY(PrepareTarget());
  for (const TableDescription& source : job_.sources) {
    const auto copy_page = [&](const std::vector<Item>& items) -> Status {
      if (bookmark_.is_stale()) STATOR_TRY(SaveProgress());
      for (const Item& item : items) mirror_->Apply(source, std::nullopt, item);
      return mirror_->Flush(*route_.target);
    };
    const Status copied = source_.Scan(source, "copying", bookmark_.scan(source), copy_page);
    const Status saved = SaveProgress();
    STATOR_TRY(copied);
    STATOR_TRY(saved);
  }
  return {};
}

Result<bool> TableCopy::CatchUp() {
  bool at_end = true;
  for (size_t at = 0; at < streams_.size(); ++at) {
    const auto apply = [&](const std::vector<StreamEvent>& events) -> Status {
      for (const StreamEvent& event : events) STATOR_TRY(ApplyEvent(job_.sources[at], event));
      return mirror_->Flush(*route_.target);
    };
    STATOR_ASSIGN(const bool stream_at_end, streams_[at].Poll(apply));
    at_end &= stream_at_end;
  }
  if (bookmark_.is_stale()) STATOR_TRY(SaveProgress());
  return at_end;
}

Status TableCopy::ApplyEvent(const TableDescription& source, const StreamEvent& event) {
  const StreamRecord& record = event.dynamodb;
  const bool had_item = event.event_name != OperationType::kInsert;
  const bool has_item = event.event_name != OperationType::kRemove;
  // Without a mapping, the old key is all there is to know of the old item.
  const std::optional<Item> before = job_.mapping ? record.old_image : record.keys;
  if ((had_item && !before) || (has_item && !record.new_image)) {
    return Error{.message = "a record of " + NameOf(source, record.keys) + " lacks an image"};
  }
  mirror_->Apply(source, had_item ? before : std::nullopt,
                 has_item ? record.new_image : std::nullopt);
  if (!event.user_identity) ++changes_;
  return {};
}

// A waiting item is only in memory, so a later run must come across it again.
Status TableCopy::SaveProgress() {
  if (mirror_->has_waiting()) return {};
  STATOR_TRY(route_.target->Sync());
  for (size_t at = 0; at < streams_.size(); ++at) {
    bookmark_.set_stream(job_.sources[at], streams_[at].positions());
  }
  bookmark_.Save();
  return {};
}

// These come last. With time to live, the target would lose items while it is being verified; with
// maximums it would fill slowly; and with deletion protection a failed copy could not be deleted.
Status TableCopy::Finish() {
  const bool is_ours = bookmark_.made_target();
  const TableBlueprint rest{job_.target.schema, job_.target.ttl_attribute, /*is_created=*/true};
  if (is_ours) STATOR_TRY(BuildTable(*route_.target, rest));
  STATOR_TRY(CarrySettings(job_.settings, *route_.target, job_.target_name(), is_ours));
  return route_.target->Sync();
}

}  // namespace stator::app::copy
