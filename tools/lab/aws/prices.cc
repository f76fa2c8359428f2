
#include <algorithm>
#include <cmath>
#include <string_view>

#include "core/try.h"
#include "tools/formats/field.h"
#include "tools/formats/text_file.h"
#include "tools/lab/aws/forecast.h"
#include "tools/output/embedded.h"

namespace stator::app::lab {
namespace {

constexpr double kHoursInAMonth = 730;
constexpr Seconds kMonth(kHoursInAMonth * 3600);

Status ReadPrices(std::string_view yaml, const std::string& path, Prices& prices) {
  STATOR_ASSIGN(const formats::Field root,
                formats::Field::ParseOwnFormat(yaml, path, "the prices",
                                               "Write `gigabyte_month: 0.25` or the like"));
  const std::pair<const char*, double*> amounts[] = {
      {"million_read_units", &prices.million_units[kReads]},
      {"million_write_units", &prices.million_units[kWrites]},
      {"provisioned_read_unit_hour", &prices.provisioned_unit_hour[kReads]},
      {"provisioned_write_unit_hour", &prices.provisioned_unit_hour[kWrites]},
      {"gigabyte_month", &prices.gigabyte_month}};
  formats::Field::Words known = {"source", "utilization"};
  for (const auto& [name, price] : amounts) known.emplace_back(name);
  STATOR_TRY(root.Allow(known));
  for (const auto& [name, price] : amounts) {
    STATOR_ASSIGN(*price, root[name].Number(0, 1000, *price));
  }
  STATOR_ASSIGN(prices.utilization, root["utilization"].Number(0.01, 1, prices.utilization));
  STATOR_ASSIGN(prices.source, root["source"].Line(path + ", and otherwise " + prices.source));
  return {};
}

}  // namespace

double Prices::OnDemand(PerLane<double> units, Seconds time) const {
  return (units[kReads] * million_units[kReads] + units[kWrites] * million_units[kWrites]) / 1e6 *
         (kMonth / time);
}

Result<Prices> LoadPrices(const std::string& path) {
  Prices prices;
  STATOR_TRY(ReadPrices(EmbeddedContent("lab/aws/prices.yaml").value(), "prices.yaml", prices));
  if (path.empty()) return prices;
  STATOR_ASSIGN(const std::string yaml, ReadTextFile(path));
  STATOR_TRY(ReadPrices(yaml, path, prices));
  return prices;
}

MonthlyBill BillFor(const Forecast& forecast, const Prices& prices) {
  const double per_byte = prices.gigabyte_month / 0x1p30;
  MonthlyBill bill;
  for (const ResourceForecast& resource : forecast.resources) {
    const Provisioning& has = resource.provisioning;
    Dollars& dollars = bill.resources.emplace_back();
    dollars.on_demand = prices.OnDemand(
        {resource.total[kReads].units, resource.total[kWrites].units}, forecast.duration);
    for (const Lane lane : kLanes) {
      const double needed = std::max(1.0, std::ceil(resource.peak[lane] / prices.utilization));
      dollars.provisioned += (has.on_demand ? needed : has.units[lane]) *
                             prices.provisioned_unit_hour[lane] * kHoursInAMonth;
    }
    dollars.storage = resource.stored_bytes * per_byte;
    dollars.storage_growth =
        std::max(0.0, resource.added_bytes) * (kMonth / forecast.duration) * per_byte;
    dollars.total = dollars.storage + (has.on_demand ? dollars.on_demand : dollars.provisioned);
    for (const auto part : {&Dollars::on_demand, &Dollars::provisioned, &Dollars::storage,
                            &Dollars::storage_growth, &Dollars::total}) {
      bill.all.*part += dollars.*part;
    }
  }
  return bill;
}

}  // namespace stator::app::lab
