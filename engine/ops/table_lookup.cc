#include "engine/ops/table_lookup.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <array>

#include "core/bytes.h"
#include "core/invariant.h"
#include "core/try.h"
#include "engine/errors/setting_errors.h"
#include "engine/errors/table_errors.h"
#include "engine/errors/tag_errors.h"
#include "engine/ops/constraints.h"

namespace stator {
namespace {

// Empty for a caller of no region.
std::string_view RegionOf(const OperationContext& context) {
  return context.caller() != nullptr ? context.caller()->region() : "";
}

std::string_view PreferredRegion(const OperationContext& context) {
  return context.caller() != nullptr ? context.caller()->account().region : "";
}

// Only the engine's own look-ups have no caller, and to them every change of status has ended.
Timestamp NowOf(const OperationContext& context) {
  return context.caller() != nullptr ? context.caller()->options.clock->Now() : Timestamp::max();
}

// Maintenance is about to drop it.
bool HasBeenDeleted(const OperationContext& context, const Table& table) {
  const TableDefinition& definition = table.definition();
  return definition.is_remnant() && definition.StatusAt(NowOf(context)) != TableStatus::kDeleting;
}

// Of every region.
std::vector<const Table*> TablesNamed(const OperationContext& context, std::string_view name) {
  std::vector<const Table*> found;
  const Catalog& tables = context.tables();
  if (const auto first = tables.find(name); first != tables.end()) found.push_back(&first->second);
  const std::string prefix = NameOfNamesake(name, "");
  for (auto next = tables.lower_bound(prefix);
       next != tables.end() && next->first.starts_with(prefix); ++next) {
    found.push_back(&next->second);
  }
  std::erase_if(found, [&](const Table* table) { return HasBeenDeleted(context, *table); });
  return found;
}

// As it is, and not caught up.
const Table* ChooseTable(const OperationContext& context, std::string_view name_or_arn) {
  const std::string_view name = TableNameIn(name_or_arn);
  if (IsHiddenTable(name)) return nullptr;
  const std::optional<Arn> arn = Arn::Parse(name_or_arn);
  const std::string_view region = arn ? arn->region : PreferredRegion(context);
  const bool any_will_do = !arn && RegionOf(context).empty();
  const Table* found = nullptr;
  for (const Table* table : TablesNamed(context, name)) {
    if (table->definition().ShowsIn(region) || (any_will_do && found == nullptr)) found = table;
  }
  return found != nullptr && CheckArn(context, name_or_arn, found).ok() ? found : nullptr;
}

[[gnu::noinline]] Table* SearchForTable(OperationContext& context, std::string_view name_or_arn) {
  const Table* found = ChooseTable(context, name_or_arn);
  return found != nullptr ? context.FindTable(found->name()) : nullptr;
}

// Whether nothing is afoot, and the caller would prefer no namesake.
[[gnu::always_inline]] inline bool IsPlain(const OperationContext& context,
                                           const TableDefinition& definition) {
  if (definition.transition) return false;
  return !definition.region || context.caller() == nullptr ||
         SameBytes(*definition.region, PreferredRegion(context));
}

// A search keeps the catalog latch from being let go. So the table's name is found first, and then
// the table catches up under that name.
[[gnu::noinline]] void CatchUpBeforeSearch(OperationContext& context,
                                           std::string_view name_or_arn) {
  const Table* plain = context.FindTableAsItIs(name_or_arn);
  if (plain != nullptr && IsPlain(context, plain->definition())) return;
  std::array<std::string, 1> name;
  context.CatchUpOnEach(std::array{name_or_arn}, [&](std::string_view given) {
    if (const Table* found = ChooseTable(context, given)) name[0] = found->name();
  });
  context.CatchUpOnEach(name, [&](const std::string& each) { context.FindTable(each); });
}

// Null unless this is the usual case: the table has the name that is given, and is plain.
[[gnu::always_inline]] inline Table* FindPlainTable(OperationContext& context,
                                                    std::string_view name) {
  context.CatchUpOnEach(std::array{name}, [&](auto given) { CatchUpBeforeSearch(context, given); });
  Table* table = IsHiddenTable(name) ? nullptr : context.FindTable(name);
  return table != nullptr && IsPlain(context, table->definition()) ? table : nullptr;
}

// The reply is AWS's. Where else the table is, the caller is told aside.
[[gnu::cold]] Status Missing(const OperationContext& context, std::string_view name_or_arn,
                             Error not_found) {
  STATOR_TRY(CheckArn(context, name_or_arn, nullptr));
  const std::string_view name = TableNameIn(name_or_arn);
  const std::string_view here = RegionOf(context);
  std::vector<std::string> elsewhere;
  for (const Table* table : TablesNamed(context, name)) {
    const TableDefinition& definition = table->definition();
    if (!definition.ShowsIn(here)) elsewhere.push_back(definition.region.value());
  }
  if (!here.empty() && !elsewhere.empty()) {
    context.caller()->origin->hint =
        errors::kTableIsElsewhere(name, here, absl::StrJoin(elsewhere, " and ")).message;
  }
  return not_found;
}

}  // namespace

std::string NameOfNamesake(std::string_view name, std::string_view region) {
  return std::string(name).append("@").append(region);
}

Table* FindUserTable(OperationContext& context, std::string_view name_or_arn) {
  Table* table = FindPlainTable(context, name_or_arn);
  return table != nullptr ? table : SearchForTable(context, name_or_arn);
}

Result<Table*> LookUpTable(OperationContext& context, std::string_view name_or_arn) {
  if (Table* plain = FindPlainTable(context, name_or_arn)) return plain;
  Table* table = SearchForTable(context, name_or_arn);
  if (table == nullptr) return Missing(context, name_or_arn, errors::kResourceNotFound());
  const TableStatus status = table->definition().StatusAt(NowOf(context));
  if (status == TableStatus::kActive || status == TableStatus::kUpdating) return table;
  return errors::kResourceNotFound();
}

Result<Table*> LookUpManagedTable(OperationContext& context, std::string_view name_or_arn) {
  return LookUpManagedTable(context, name_or_arn, errors::kNoSuchTable);
}

Result<Table*> LookUpManagedTable(OperationContext& context, std::string_view name_or_arn,
                                  const errors::ErrorText& if_missing) {
  STATOR_TRY(CheckTableName(name_or_arn));
  if (Table* table = FindUserTable(context, name_or_arn)) return table;
  return Missing(context, name_or_arn, if_missing(TableNameIn(name_or_arn)));
}

Status CheckArn(const OperationContext& context, std::string_view arn, const Table* found) {
  const std::optional<Arn> given = Arn::Parse(arn);
  const Caller* caller = context.caller();
  if (!given || caller == nullptr) return {};
  if (found != nullptr && IsInCallersRegion(context, found->definition())) {
    const std::optional<Arn> own = Arn::Parse(found->definition().arn());
    if (own && own->region == given->region && own->account_id == given->account_id) return {};
  }
  const Account account = caller->account();
  if (!account.AnswersTo(given->account_id)) {
    return errors::kAnotherAccountsResource(account.id, caller->operation, arn);
  }
  const bool is_near = caller->region().empty() || caller->region() == given->region;
  return is_near ? Status() : errors::kArnOfAnotherRegion(arn);
}

bool IsInCallersRegion(const OperationContext& context, const TableDefinition& definition) {
  return RegionOf(context).empty() || definition.ShowsIn(RegionOf(context));
}

std::vector<const Table*> VisibleTables(OperationContext& context) {
  std::vector<const Table*> tables;
  for (const auto& [name, table] : context.tables()) {
    if (IsHiddenTable(name) || HasBeenDeleted(context, table)) continue;
    if (IsInCallersRegion(context, table.definition())) tables.push_back(&table);
  }
  const auto name_of = [](const Table* table) -> const std::string& {
    return table->definition().description.table_name;
  };
  std::stable_sort(tables.begin(), tables.end(),
                   [&](const Table* a, const Table* b) { return name_of(a) < name_of(b); });
  const auto alike = [&](const Table* a, const Table* b) { return name_of(a) == name_of(b); };
  tables.erase(std::unique(tables.begin(), tables.end(), alike), tables.end());
  return tables;
}

void PlaceNewTable(SchemaChange& change, TableDefinition& definition) {
  const auto is_free = [&](const std::string& name) {
    const Table* holder = change.FindTableAsItIs(name);
    if (holder == nullptr || !HasBeenDeleted(change, *holder)) return holder == nullptr;
    change.DropTable(*holder);
    return true;
  };
  const std::string_view region = RegionOf(change);
  if (!region.empty()) definition.region = region;
  if (is_free(definition.description.table_name)) return;
  definition.catalog_name = NameOfNamesake(definition.description.table_name, region);
  const bool has_place = is_free(*definition.catalog_name);
  STATOR_INVARIANT(has_place);
}

}  // namespace stator
