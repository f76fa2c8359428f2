#include "tools/transfer/import/targets.h"

#include <absl/algorithm/container.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>

#include <filesystem>
#include <utility>

#include "core/try.h"
#include "tools/formats/text_file.h"
#include "tools/output/wording.h"
#include "tools/transfer/endpoint/tables.h"
#include "tools/transfer/import/sources.h"

namespace stator::app::transfer {
namespace {

std::string OnlyTableOf(const Source& source) {
  return source.tables.size() == 1 ? source.tables[0] : "";
}

bool IsFileOfItems(const Source& source) {
  return source.format != Format::kSchema && source.format != Format::kModel;
}

// orders.2026.csv gives orders.2026, and then orders.
std::vector<std::string> StemsOf(const Source& source) {
  std::filesystem::path name = std::filesystem::path(source.name).filename();
  std::vector<std::string> stems;
  do {
    stems.push_back(name.replace_extension().string());
  } while (name.has_extension());
  return stems;
}

// Empty if there is none. A file's own name may be in another letter case.
std::string MatchAmong(const std::vector<std::string>& tables, const Source& source,
                       const std::string& named) {
  const auto has = [&](const std::string& name) { return absl::c_linear_search(tables, name); };
  if (has(named)) return named;
  if (named != OnlyTableOf(source)) return "";
  for (const std::string& stem : StemsOf(source)) {
    if (has(stem)) return stem;
    const auto is_alike = [&](const std::string& name) {
      return absl::EqualsIgnoreCase(name, stem);
    };
    if (absl::c_count_if(tables, is_alike) != 1) continue;
    return *absl::c_find_if(tables, is_alike);
  }
  return "";
}

// Capacity has no bearing on items, and another server's may be beyond our limits.
CreateTableRequest ShapeOf(const TableDescription& table) {
  TableDescription on_demand = table;
  on_demand.provisioned_throughput = {};
  return SchemaOf(on_demand);
}

Result<TableRules> RulesOf(const TableSchema& schema) {
  Result<TableRules> rules = TableRules::Of(schema.request);
  if (!rules.ok()) return FileFault(schema.place, rules.error().message);
  return rules;
}

Status CheckSameKey(const TableSchema& schema, const TableRules& actual) {
  STATOR_ASSIGN(const TableRules wanted, RulesOf(schema));
  if (wanted.DescribeKey() == actual.DescribeKey()) return {};
  return FileFault(schema.place, "the key of " + actual.name() + " is " + actual.DescribeKey() +
                                     ", not " + wanted.DescribeKey());
}

// With a key that cannot be at fault, only the name can be.
Status CheckNewName(const std::string& table, const std::string& file, const LoadOptions& options) {
  STATOR_ASSIGN(const TableSchema plain, DefineByKey(table, "id:S"));
  const Result<TableRules> rules = TableRules::Of(plain.request);
  if (rules.ok()) return {};
  if (!options.table.empty()) return FileFault("--table " + table, rules.error().message);
  return FileFault(file, "the table's name came from this file, but no table can be named " +
                             Quoted(table) + ". Give a name with --table");
}

std::string Summary(const Target& target) {
  const std::string& name = target.rules.name();
  if (target.is_left) return "did not load " + name + ": the table already exists";
  std::string line = "loaded " + name + ": " + CountOf(target.added + target.replaced, "item");
  if (target.replaced > 0) line += ", " + std::to_string(target.replaced) + " in place of others";
  if (target.already_there > 0) {
    line += "; " + std::to_string(target.already_there) + " already there";
  }
  if (target.repeated > 0) line += "; " + CountOf(target.repeated, "repeat") + " left out";
  return line;
}

}  // namespace

Router::Router(const std::vector<Source>& sources, const std::vector<TableSchema>& defined,
               Endpoint& existing, const LoadOptions& options, Warn warn)
    : sources_(sources), existing_(existing), options_(options), warn_(warn) {
  for (const TableSchema& schema : defined) defined_.push_back(schema.request.table_name);
  for (const Source& source : sources) {
    named_in_data_.insert(source.tables.begin(), source.tables.end());
  }
}

Result<std::string> Router::TableFor(const Source& source, std::string_view listed) {
  std::string named = listed.empty() ? OnlyTableOf(source) : std::string(listed);
  if (!options_.table.empty()) return ChosenTable(source, named);
  if (source.is_seed) return named;
  STATOR_ASSIGN(std::string table, LikeliestTable(source, named));
  if (!named.empty() && table != named) {
    warn_(source.name + ": took its items for " + table + ", though it names " + Quoted(named));
  }
  return table;
}

Result<std::string> Router::LikeliestTable(const Source& source, const std::string& named) {
  if (std::string table = MatchAmong(defined_, source, named); !table.empty()) return table;
  if (!existing_names_) {
    STATOR_ASSIGN(existing_names_, ListAllTables(existing_));
  }
  if (std::string table = MatchAmong(*existing_names_, source, named); !table.empty()) return table;
  if (!options_.key.empty()) return named.empty() ? StemsOf(source).back() : named;
  if (source.format == Format::kEmpty) {
    return FileFault(source.name,
                     std::string(kFileIsEmpty) +
                         ". If it is the export of an empty table, give `stator import` a --table");
  }
  if (MayGuess(source, named)) {
    if (named.empty() && absl::c_count_if(sources_, IsFileOfItems) > 1) {
      warn_(source.name + ": took its items for " + defined_[0] + ", the only table defined");
    }
    return defined_[0];
  }
  if (!named.empty()) return named;
  return FileFault(source.name,
                   "nothing says which table its items are for. Name the file after the table, "
                   "load that table's schema with it, or give `stator import` a --table");
}

// Of one table, --table gives the name. Of several, it picks one.
Result<std::string> Router::ChosenTable(const Source& source, const std::string& named) const {
  const std::string& chosen = options_.table;
  if (named.empty() || named == chosen) return chosen;
  if (named_in_data_ == std::set{named}) return chosen;
  if (named_in_data_.contains(chosen)) return std::string();
  std::set<std::string> names = named_in_data_;
  names.insert(named);
  return FileFault(source.name, "there are items for several tables (" +
                                    absl::StrJoin(names, ", ") +
                                    "). Leave --table out to load them all");
}

bool Router::MayGuess(const Source& source, const std::string& named) const {
  if (defined_.size() != 1 || named != OnlyTableOf(source)) return false;
  return absl::c_none_of(sources_, [&](const Source& other) {
    if (!IsFileOfItems(other)) return false;
    return other.tables != source.tables || !MatchAmong(defined_, other, named).empty();
  });
}

Status Targets::Define(const TableSchema& schema) {
  STATOR_ASSIGN(TableRules rules, RulesOf(schema));
  STATOR_ASSIGN(const auto existing, FindTable(destination_.tables(), rules.name()));
  if (existing) {
    STATOR_TRY(AddExisting(*existing));
    if (targets_.back().is_left) return {};
    STATOR_TRY(CheckSameKey(schema, targets_.back().rules));
    const auto note_lacking = [&](const auto& wanted, const auto& present) {
      for (const auto& index : wanted) {
        const auto is_it = [&](const auto& other) { return other.index_name == index.index_name; };
        if (!options_.on_warning || absl::c_any_of(present, is_it)) continue;
        options_.on_warning(existing->table_name + " exists without the schema's index " +
                            index.index_name + ", and is left so");
      }
    };
    note_lacking(schema.request.global_secondary_indexes, existing->global_secondary_indexes);
    note_lacking(schema.request.local_secondary_indexes, existing->local_secondary_indexes);
    const TableBlueprint rest{schema.request, schema.ttl_attribute, /*is_created=*/true};
    STATOR_ASSIGN(const bool is_half_built, IsHalfBuilt(destination_.tables(), *existing, rest));
    if (is_half_built) return destination_.Create(rest);
    if (!rest.ttl_attribute) return {};
    // Turning it on could delete items that the table has.
    STATOR_ASSIGN(const auto ttl_attribute,
                  destination_.tables().TtlAttributeOf(existing->table_name));
    if (ttl_attribute != rest.ttl_attribute && options_.on_warning) {
      options_.on_warning(existing->table_name +
                          " exists without the schema's time to live, and is left so");
    }
    return {};
  }
  const Status created = destination_.Create({schema.request, schema.ttl_attribute});
  if (!created.ok()) return FileFault(schema.place, created.error().message);
  targets_.push_back({std::move(rules)});
  return {};
}

Status Targets::AddExisting(const TableDescription& table) {
  STATOR_ASSIGN(TableRules rules, TableRules::Of(ShapeOf(table)));
  targets_.push_back({std::move(rules), options_.if_table_exists == IfTableExists::kLeave});
  return {};
}

Result<Target*> Targets::Find(const std::string& table, const std::string& file) {
  std::optional<TableSchema> by_key;
  if (!options_.key.empty()) {
    STATOR_ASSIGN(by_key, DefineByKey(table, options_.key));
  }
  for (Target& target : targets_) {
    if (target.rules.name() != table) continue;
    if (by_key) STATOR_TRY(CheckSameKey(*by_key, target.rules));
    return &target;
  }
  if (by_key) {
    STATOR_TRY(CheckNewName(table, file, options_));
    STATOR_TRY(Define(*by_key));
    return &targets_.back();
  }
  const auto existing = FindTable(destination_.tables(), table);
  if (!existing.ok()) return FileFault(file, existing.error().message);
  if (!*existing) {
    return FileFault(file,
                     "there is no table " + table +
                         ". Load its schema with this file, or give `stator import` its --key");
  }
  STATOR_TRY(AddExisting(**existing));
  return &targets_.back();
}

LoadReport Targets::Report() const {
  LoadReport report;
  for (const Target& target : targets_) report.push_back(Summary(target));
  return report;
}

}  // namespace stator::app::transfer
