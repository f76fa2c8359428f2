#include "wal/redo/replay.h"

#include "core/try.h"
#include "wal/host.h"
#include "wal/redo/untrusted_bytes.h"
#include "wal/storage_errors.h"

namespace stator {
namespace {

Status ReplayWrite(const Step& step, Table& table) {
  STATOR_ASSIGN(Item item, CheckedItem(step.body));
  for (const KeyAttribute& attribute : table.primary().layout().key) {
    const ValueView value = item[attribute.name];
    if (value.type() != attribute.type || Payload(value).empty()) {
      return errors::kStoredItemLacksKey(table.name());
    }
  }
  Lookup lookup = table.primary().StartLookup(table.KeyOf(item.view()));
  lookup.Finish();
  const bool is_put = step.action == Step::Action::kPut;
  Change change = table.Plan(lookup.key(), lookup.item(), is_put ? std::move(item) : Item());
  change.lookup = &lookup;
  table.Apply(change);
  return {};
}

}  // namespace

Status Replay::Apply(std::string_view record) {
  return ForEachStep(record, [this](const Step& step) { return ApplyStep(step); });
}

Result<wal::Recovered> Replay::Load(wal::Folder& folder,
                                    const std::function<Status(const Catalog&)>& vet,
                                    const std::function<void(uint64_t)>& on_record) {
  Result<wal::Recovered> recovered = wal::Recovered();
  wal::RunOnPassingThread([&] {
    recovered = wal::Recover(folder, [&](const wal::StoredRecord& record) {
      if (on_record) on_record(record.payload.size());
      return Apply(record.payload);
    });
  });
  STATOR_TRY(recovered.status());
  if (const Status vetted = vet(tables_); !vetted.ok()) {
    return errors::kUnusableFolder(folder.path(), vetted.error().message);
  }
  return recovered;
}

Status Replay::ApplyStep(const Step& step) {
  if (step.action == Step::Action::kReset) {
    tables_ = BuiltInTables(geometry_);
    return {};
  }
  const auto found = tables_.find(step.table);
  if (found == tables_.end()) {
    if (step.action == Step::Action::kDefine) return Define(step, nullptr);
    return errors::kStepOnMissingTable(step.table);
  }
  switch (step.action) {
    case Step::Action::kDefine:
    case Step::Action::kCopy:
      return Define(step, &found->second);
    case Step::Action::kDrop:
      if (step.table == kTokenTable) return errors::kMalformedStep();
      tables_.erase(found);
      return {};
    default:
      return ReplayWrite(step, found->second);
  }
}

// `table` is the one that the step names, if that exists.
Status Replay::Define(const Step& step, Table* table) {
  STATOR_ASSIGN(const Item packed, CheckedItem(step.body));
  STATOR_ASSIGN(TableSchema schema, codec_.unpack(packed));
  const std::string name = schema.name;
  const bool is_copy = step.action == Step::Action::kCopy;
  if (is_copy ? tables_.contains(name) : name != step.table) return errors::kUnusableDefinition();

  if (table == nullptr) {
    tables_.emplace(name, Table(std::move(schema), geometry_));
    return {};
  }
  if (schema.layouts.front() != table->primary().layout()) {
    return errors::kUnusableDefinition();
  }
  if (is_copy) table = &tables_.emplace(name, *table).first->second;
  table->Redefine(std::move(schema));
  return {};
}

}  // namespace stator
