#include "tools/transfer/import/intake.h"

#include <absl/strings/escaping.h>

#include <cerrno>
#include <system_error>
#include <thread>

#include "core/hash.h"
#include "core/try.h"
#include "core/utf8.h"
#include "engine/wire/json_writer.h"
#include "tools/formats/text_file.h"
#include "tools/output/terminal.h"
#include "tools/output/wording.h"

namespace stator::app::transfer {
namespace {

constexpr size_t kMostListed = 20;

// JSON can hold only UTF-8, so other text is written with C's escapes.
void WriteTextMember(wire::JsonWriter& json, std::string_view name, std::string_view text) {
  json.Name(name);
  json.String(IsUtf8(text) ? std::string(text) : absl::CHexEscape({text.data(), text.size()}));
}

constexpr size_t kBatchBytes = size_t{512} << 10;
constexpr size_t kMostBatchesParsing = 3;
constexpr size_t kMostPlacesKept = 20'000;

std::string KeyText(const TableRules& rules, const Item& item) {
  return DescribeItem(rules.KeyOf(item), /*in_full=*/false);
}

}  // namespace

Status BadRecords::Add(const std::string& file, int64_t line, const std::string& reason,
                       std::string_view record) {
  ++count_;
  if (first_few_.size() < kMostListed) {
    first_few_.push_back(PlaceOfLine(file, line) + ": " + reason);
  }
  if (!rejects_) return {};

  wire::JsonWriter json;
  json.OpenObject();
  WriteTextMember(json, "file", file);
  json.Name("line");
  json.Integer(line);
  WriteTextMember(json, "reason", reason);
  WriteTextMember(json, "record", record);
  json.CloseObject();
  if (!saved_.is_open()) saved_.open(*rejects_, std::ios::binary);
  saved_ << json.text() << '\n';
  return CheckSaved();
}

Status BadRecords::Save() {
  if (saved_.is_open()) saved_.close();
  return CheckSaved();
}

Status BadRecords::CheckSaved() const {
  if (!saved_.fail()) return {};
  const std::string cause = std::generic_category().message(errno);
  return FileFault(rejects_.value().string(), cause + ". --rejects names another file");
}

std::vector<std::string> BadRecords::Listing() const {
  std::vector<std::string> lines = first_few_;
  const int64_t unlisted = count_ - std::ssize(first_few_);
  if (unlisted > 0) lines.push_back("and " + std::to_string(unlisted) + " more");
  return lines;
}

Status Intake::Begin(const Source& file, Target& target, std::shared_ptr<const CsvHeader> csv) {
  STATOR_TRY(Dispatch());
  filling_ = {&file.name,
              &target,
              {.rules = &target.rules,
               .csv = std::move(csv),
               .is_from_model = file.format == Format::kModel}};
  is_first_batch_ = true;
  return {};
}

Status Intake::Add(const Record& record) {
  Batch& batch = filling_.batch;
  batch.entries.push_back({record.line, batch.text.size(), record.text.size()});
  batch.text += record.text;
  return batch.text.size() < kBatchBytes ? Status() : Dispatch();
}

Status Intake::Drain() {
  STATOR_TRY(Dispatch());
  while (!parsing_.empty()) STATOR_TRY(StageOldest());
  return {};
}

Status Intake::Dispatch() {
  Batch& batch = filling_.batch;
  if (batch.entries.empty()) return {};
  if (std::exchange(is_first_batch_, false)) batch.is_typed = !batch.csv && batch.StartsTyped();

  // A small file is not worth a thread, nor is a machine with one core. WebAssembly has just one.
  const bool is_aside = batch.text.size() >= kBatchBytes && std::thread::hardware_concurrency() > 1;
  Work work{filling_.file, filling_.target,
            std::exchange(batch, {batch.rules, batch.csv, batch.is_typed, batch.is_from_model})};
  const auto parse = [](Work parsed) {
    parsed.batch.Decode();
    return parsed;
  };
  const std::launch when = is_aside ? std::launch::async : std::launch::deferred;
  parsing_.push_back(std::async(when, parse, std::move(work)));
  return parsing_.size() > kMostBatchesParsing ? StageOldest() : Status();
}

Status Intake::StageOldest() {
  Work work = parsing_.front().get();
  parsing_.pop_front();
  STATOR_TRY(destination_.Stage(work.batch));
  for (const Entry& entry : work.batch.entries) STATOR_TRY(Account(work, entry));
  staged_ += std::ssize(work.batch.entries);
  if (options_.progress != nullptr) options_.progress->Count("reading " + *work.file, staged_);
  return {};
}

Status Intake::Account(const Work& work, const Entry& entry) {
  Target& target = *work.target;
  const auto reject = [&](const std::string& reason) {
    return bad_.Add(*work.file, entry.line + entry.lines_to_fault, reason,
                    work.batch.RecordOf(entry));
  };
  if (!entry.fault.ok()) return reject(entry.fault.error().message);
  if (!entry.note.empty() && notes_told_.emplace(work.file, entry.note).second) {
    warn_(PlaceOfLine(*work.file, entry.line) + ": " + std::string(entry.note) +
          ", here and in any later item");
  }
  if (first_places_.size() < kMostPlacesKept) {
    first_places_.emplace(Xxh3(target.rules.IdentityOf(entry.item)), Place{work.file, entry.line});
  }
  switch (entry.rival) {
    case Rival::kNone:
      ++target.added;
      break;
    case Rival::kSameInTable:
      ++target.already_there;
      break;
    case Rival::kOtherInTable:
      if (options_.if_table_exists != IfTableExists::kOverwrite) {
        return reject(target.rules.name() + " has a different item with the key " +
                      KeyText(target.rules, entry.item) + ". --overwrite replaces it");
      }
      ++target.replaced;
      break;
    case Rival::kSameInLoad:
      ++target.repeated;
      warn_(PlaceOfLine(*work.file, entry.line) + ": " + EarlierRecord(work, entry) +
            ". The two items are the same, so one was kept");
      break;
    case Rival::kOtherInLoad:
      return reject(EarlierRecord(work, entry));
  }
  return {};
}

std::string Intake::EarlierRecord(const Work& work, const Entry& entry) const {
  const TableRules& rules = work.target->rules;
  std::string earlier = "an earlier record";
  const auto found = first_places_.find(Xxh3(rules.IdentityOf(entry.item)));
  if (found != first_places_.end()) {
    const auto [file, line] = found->second;
    earlier = file == work.file ? "line " + std::to_string(line) : PlaceOfLine(*file, line);
  }
  return "duplicate key " + KeyText(rules, entry.item) + ", which " + earlier + " also has";
}

}  // namespace stator::app::transfer
