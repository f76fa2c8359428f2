#pragma once

#include <exception>
#include <optional>
#include <string_view>
#include <vector>

#include "txn/context.h"
#include "wal/redo/record.h"

namespace stator {

// An operation context that holds the catalog latch exclusively, and so may change which tables
// there are. Everyone else waits meanwhile, so no step's time depends on the number of items.
//
// Its steps cannot fail, so make every check before the first. They go into one log record,
// with any commits that follow the first, and so survive a crash all together or not at all.
class SchemaChange : public OperationContext {
 public:
  explicit SchemaChange(Store& store, std::optional<Timestamp> catch_up_to = std::nullopt)
      : OperationContext(store, catch_up_to, Mode::kExclusive) {}
  ~SchemaChange();

  // Fails if the store has become read-only.
  Status CheckWritable() const;

  // These two need a name that is not in use.
  Table& CreateTable(TableSchema schema);
  // The copy starts with the items of `source`, whose key schema it must have.
  Table& CopyTable(const Table& source, TableSchema schema);

  // A new index of a table with items is left building, for the listener to fill. The name cannot
  // change.
  void Redefine(Table& table, TableSchema schema);
  // `own_bytes` is for a table that is known to share the rest of what it holds.
  void DropTable(const Table& table, std::optional<uint64_t> own_bytes = std::nullopt);
  // Back to an empty store.
  void Reset();
  // Puts these in place of every table, and logs nothing: see Checkpointer::WriteInstead.
  void ReplaceTables(Catalog tables);

  // Finish will wait for every commit that it holds.
  Snapshot TakeSnapshot();
  // See OperationContext::Finish.
  Status Finish();

 private:
  Table& Add(Table table);
  // Adds a step to the record, if the store has a journal.
  void Record(Step::Action action, std::string_view table, const TableDefinition* body = nullptr);
  void AppendRecord();
  void Announce(Table& table, const Table* before);

  // Freed only after the catalog latch has opened again.
  std::vector<Table> dropped_;
  uint64_t dropped_bytes_ = 0;
  RecordWriter record_;
  bool made_backup_ = false;
  // From the first step until the record is in the log.
  bool is_half_made_ = false;
  const int exceptions_at_start_ = std::uncaught_exceptions();
};

}  // namespace stator
