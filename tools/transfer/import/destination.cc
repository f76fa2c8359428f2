#include "tools/transfer/import/destination.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/try.h"
#include "core/utf8.h"
#include "engine/tooling/tooling.h"
#include "tools/formats/data/csv.h"
#include "tools/formats/data/json_items.h"
#include "tools/formats/json_text.h"
#include "tools/formats/text_file.h"
#include "tools/output/terminal.h"

namespace stator::app::transfer {
namespace {

void TakeItem(Result<Item> item, const TableRules& rules, Entry& entry) {
  entry.fault = item.ok() ? rules.Check(*item) : item.status();
  if (entry.fault.ok()) entry.item = std::move(*item);
}

// The quick parsers tell neither where nor why.
void ExplainBrokenJson(std::string_view record, Entry& entry) {
  if (!IsUtf8(record)) {
    entry.fault = BadRecord(std::string(kNotUtf8));
  } else if (std::optional<JsonBreak> broken = FindJsonBreak(record)) {
    entry.fault = BadRecord(std::move(broken->reason));
    entry.lines_to_fault = std::count(record.begin(), record.begin() + broken->offset, '\n');
  }
}

Rival RivalOf(const Item& item, const BulkLoad::Earlier& earlier) {
  if (earlier.item.empty()) return Rival::kNone;
  const bool is_same = earlier.item == item;
  if (earlier.is_from_load) return is_same ? Rival::kSameInLoad : Rival::kOtherInLoad;
  return is_same ? Rival::kSameInTable : Rival::kOtherInTable;
}

class DraftDestination final : public Destination {
 public:
  DraftDestination(Database& database, const LoadOptions& options)
      : options_(options), load_(database), draft_(EndpointOf(load_.draft())) {}

  Endpoint& tables() override { return *draft_; }

  Status Create(const TableBlueprint& table) override {
    is_changed_ = true;
    return BuildTable(*draft_, table);
  }

  Status Stage(Batch& batch) override {
    const bool overwrite = options_.if_table_exists == IfTableExists::kOverwrite;
    for (Entry& entry : batch.entries) {
      if (!entry.fault.ok()) continue;
      STATOR_ASSIGN(const auto earlier, load_.Put(batch.rules->name(), entry.item, overwrite));
      entry.rival = RivalOf(entry.item, earlier);
      is_changed_ |= entry.rival == Rival::kNone || entry.rival == Rival::kOtherInTable;
    }
    return {};
  }

  Status Finish() override {
    if (!is_changed_) return {};
    if (options_.progress != nullptr) options_.progress->Show("writing");
    Status finished = load_.Finish();
    if (finished.ok()) return finished;
    return Error{finished.error().code,
                 finished.error().message + ". The folder holds none of the load, or else all"};
  }

 private:
  const LoadOptions& options_;
  BulkLoad load_;
  std::unique_ptr<Endpoint> draft_;
  bool is_changed_ = false;
};

}  // namespace

bool Batch::StartsTyped() const {
  constexpr size_t kVoters = 9;
  int lead = 0;
  for (size_t i = 0; i < std::min(kVoters, entries.size()); ++i) {
    const std::string_view record = RecordOf(entries[i]);
    if (const std::optional<bool> typed = LooksTyped(record)) lead += *typed ? 1 : -1;
  }
  return lead >= 0;
}

void Batch::Decode() {
  if (csv != nullptr) {
    CsvItemReader reader(*csv);
    for (Entry& entry : entries) TakeItem(reader.Read(RecordOf(entry)), *rules, entry);
    return;
  }
  JsonItemReader reader(*rules, is_typed);
  for (Entry& entry : entries) {
    TakeItem(reader.Read(RecordOf(entry)), *rules, entry);
    if (!entry.fault.ok() && is_typed && is_from_model) {
      const Status strictly = entry.fault;
      TakeItem(reader.ReadLoosely(RecordOf(entry)), *rules, entry);
      if (!entry.fault.ok()) entry.fault = strictly;
    }
    entry.note = reader.note();
    if (!entry.fault.ok()) ExplainBrokenJson(RecordOf(entry), entry);
  }
}

std::unique_ptr<Destination> LocalDestination(Database& database, const LoadOptions& options) {
  return std::make_unique<DraftDestination>(database, options);
}

}  // namespace stator::app::transfer
