#include "engine/sim/capacity/capacity_model.h"

#include <algorithm>
#include <utility>

#include "core/try.h"
#include "engine/errors/capacity_errors.h"
#include "engine/ops/cancellation.h"
#include "engine/ops/items/item_collection.h"
#include "engine/sim/capacity/table_model.h"

namespace stator {
namespace {

Status CheckCapacitySettings(const CapacitySettings& settings) {
  const std::initializer_list<std::pair<std::string_view, bool>> checks = {
      {"partition_read_units", settings.partition_read_units > 0},
      {"partition_write_units", settings.partition_write_units > 0},
      {"partition_bytes", settings.partition_bytes > 0},
      {"burst", settings.burst.count() >= 0},
      {"on_demand_read_units", settings.on_demand_read_units > 0},
      {"on_demand_write_units", settings.on_demand_write_units > 0},
      {"account_units", settings.account_units > 0},
      {"partition_eventual_read_units", settings.partition_eventual_read_units > 0},
      {"partition_burst", settings.partition_burst.count() > 0},
      {"index_backlog", settings.index_backlog.count() >= 0},
      {"load_window", settings.load_window.count() > 0},
      {"on_demand_growth_delay", settings.on_demand_growth_delay.count() > 0},
      {"heat_threshold", settings.heat_threshold > 0},
      {"heat_split_delay", settings.heat_split_delay.count() > 0},
      {"split_share", settings.split_share > 0},
      {"transaction_hold", settings.transaction_hold.count() >= 0}};
  for (const auto& [name, in_range] : checks) {
    if (!in_range) return errors::kBadCapacitySetting(name);
  }
  return {};
}

// Of a table's description or a global index's.
template <typename Description>
Provisioning ProvisioningOf(const Description& description) {
  const auto pair = [](int64_t reads, int64_t writes) {
    return PerLane<double>{static_cast<double>(std::max<int64_t>(reads, 0)),
                           static_cast<double>(std::max<int64_t>(writes, 0))};
  };
  const ProvisionedThroughputDescription& provisioned = description.provisioned_throughput;
  Provisioning result{
      .on_demand = provisioned.write_capacity_units == 0,
      .units = pair(provisioned.read_capacity_units, provisioned.write_capacity_units)};
  if (const auto& most = description.on_demand_throughput; most && result.on_demand) {
    result.units =
        pair(most->max_read_request_units.value_or(0), most->max_write_request_units.value_or(0));
  }
  if (const auto& warm = description.warm_throughput) {
    result.warm_units = pair(warm->read_units_per_second, warm->write_units_per_second);
    // Every on-demand table is described as this warm. For one that was not warmed, settings rule.
    constexpr CapacitySettings kAws;
    const PerLane<double> unwarmed = {kAws.on_demand_read_units, kAws.on_demand_write_units};
    if (result.on_demand && result.warm_units == unwarmed) result.warm_units = {};
  }
  return result;
}

size_t ResourceNumber(const Table& table, const Index& index) {
  if (index.layout().kind != IndexKind::kGlobal) return 0;
  const auto& globals = table.definition().description.global_secondary_indexes;
  const auto named = [&](const auto& global) { return global.index_name == index.layout().name; };
  return 1 +
         static_cast<size_t>(std::find_if(globals.begin(), globals.end(), named) - globals.begin());
}

}  // namespace

Draws DrawsOf(const Bill& bill) {
  Draws draws;
  for (const Charge& charge : bill.charges) {
    const size_t resource = ResourceNumber(*bill.table, *charge.index);
    if (resource == 0 && !draws.empty()) {  // A local index is served by its table's partition.
      draws.front().units += charge.units;
      draws.front().added_bytes += charge.added_bytes;
    } else {
      draws.push_back({resource,
                       bill.access,
                       {charge.key.partition.hash, charge.key.sort},
                       charge.units,
                       charge.added_bytes,
                       charge.key.partition.bytes});
    }
  }
  return draws;
}

std::vector<Provisioning> ProvisioningsOf(const TableDescription& table) {
  std::vector<Provisioning> all = {ProvisioningOf(table)};
  for (const auto& index : table.global_secondary_indexes) all.push_back(ProvisioningOf(index));
  return all;
}

CapacityModel::CapacityModel(const CapacitySettings& settings, const Clock& clock)
    : settings_(settings), settings_status_(CheckCapacitySettings(settings)), clock_(clock) {}

Status CapacityModel::Admit(const Bill& bill, Throttlers& throttlers) {
  STATOR_TRY(settings_status_);
  const bool writes = bill.access == Access::kWrite;
  if (judge_) return judge_({&bill, 1}, writes ? Holding::kRespectHolds : Holding::kIgnoreHolds);
  const std::lock_guard lock(mutex_);
  const Timestamp now = clock_.Now();
  STATOR_TRY(Check(bill, /*respect_holds=*/writes, now, throttlers));
  ModelOf(*bill.table, now).Take(DrawsOf(bill), now);
  return {};
}

Status CapacityModel::AdmitTransaction(std::span<const Bill> bills, Holding holding,
                                       Throttlers& throttlers) {
  STATOR_TRY(settings_status_);
  if (judge_) return judge_(bills, holding);
  const std::lock_guard lock(mutex_);
  const Timestamp now = clock_.Now();
  Cancellation cancellation(bills.size());
  for (size_t part = 0; part < bills.size(); ++part) {
    Status verdict = Check(bills[part], holding != Holding::kIgnoreHolds, now, throttlers);
    if (verdict.ok()) continue;
    // The account's limit is not among the reasons for a cancellation.
    if (verdict.error().code == ErrorCode::kRequestLimitExceeded) return verdict;
    cancellation.Blame(part, verdict.error());
  }
  STATOR_TRY(cancellation.status());
  for (const Bill& bill : bills) {
    TableModel& model = ModelOf(*bill.table, now);
    const Draws draws = DrawsOf(bill);
    model.Take(draws, now);
    if (holding == Holding::kTakeHolds) {
      model.holds.Hold(draws.front().position, now + settings_.transaction_hold);
    }
  }
  return {};
}

std::vector<size_t> CapacityModel::CountPartitions(const Table& table) {
  if (!settings_status_.ok()) return {};
  const std::lock_guard lock(mutex_);
  const Timestamp now = clock_.Now();
  TableModel& model = ModelOf(table, now);
  model.AdvanceTo(now);
  std::vector<size_t> counts;
  counts.reserve(model.resources.size());
  for (const ResourceModel& resource : model.resources) {
    counts.push_back(resource.map().partitions().size());
  }
  return counts;
}

Status CapacityModel::Check(const Bill& bill, bool respect_holds, Timestamp now,
                            Throttlers& throttlers) {
  TableModel& model = ModelOf(*bill.table, now);
  const Draws draws = DrawsOf(bill);
  if (const std::optional<Throttle> throttle = model.Check(draws, now)) {
    throttlers[&bill] = tables_[*bill.table].index_names[throttle->resource];
    return ThrottleError(*throttle, bill.table->definition().description,
                         model.resources.front().provisioning().on_demand);
  }
  if (respect_holds && model.holds.IsHeld(draws.front().position, now)) return errors::kItemHeld();
  const int64_t added = draws.front().added_bytes;
  if (added > 0 && ItemCollectionExceeds(*bill.table, bill.charges.front().key.partition,
                                         settings_.partition_bytes - added)) {
    return errors::kItemCollectionFull();
  }
  return {};
}

TableModel& CapacityModel::ModelOf(const Table& table, Timestamp now) {
  Followed& followed = tables_[table];
  if (followed.definition.lock() != table.version()) {
    Follow(table.definition().description, followed, now);
    followed.definition = table.version();
  }
  return followed.model;
}

void CapacityModel::Follow(const TableDescription& table, Followed& followed, Timestamp now) const {
  const std::vector<std::string> old_names = std::exchange(followed.index_names, {});
  std::vector<ResourceModel> old = std::exchange(followed.model.resources, {});
  const auto follow = [&](const std::string& name, const Provisioning& provisioning) {
    followed.index_names.push_back(name);
    const auto at = static_cast<size_t>(std::find(old_names.begin(), old_names.end(), name) -
                                        old_names.begin());
    if (at < old.size()) {
      followed.model.resources.emplace_back(std::move(old[at])).Provision(provisioning, now);
      return;
    }
    const ResourceSpec spec{
        .provisioning = provisioning,
        .created = old.empty() ? table.creation_date_time : now,
        .is_index = !name.empty(),
        .has_local_index = name.empty() && !table.local_secondary_indexes.empty()};
    followed.model.resources.emplace_back(spec, settings_, now);
  };
  follow("", ProvisioningOf(table));
  for (const auto& index : table.global_secondary_indexes) {
    follow(index.index_name, ProvisioningOf(index));
  }
}

}  // namespace stator
