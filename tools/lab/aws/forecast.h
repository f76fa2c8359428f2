#pragma once

// "What would AWS do?" Every request really runs, on a database with a virtual clock. The engine
// makes out its bills as it does for the server, and they go through the server's capacity model:
//
//   workload_player.cc --+                                    +--> remedies.cc, which tries again
//                        +--> Database --> simulation.cc --> Forecast
//   trace_player.cc -----+              bills                 +--> prices.cc
//
// So no rule of DynamoDB's is written twice, and nothing waits: the clock jumps to each request.

#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/tooling/inspection.h"
#include "stator/error.h"
#include "tools/lab/workload/workload.h"

namespace stator::app::lab {

// A table with its local indexes, or a global index.
struct ResourceName {
  bool is_index() const { return !index.empty(); }
  const std::string& own_name() const { return is_index() ? index : table; }
  // "table Audit" or "index ByAction".
  std::string Describe() const { return (is_index() ? "index " : "table ") + own_name(); }
  auto operator<=>(const ResourceName&) const = default;

  std::string table{};
  std::string index{};
};

// How one resource differs from what the requests show.
struct Adjustment {
  std::optional<Provisioning> provisioning{};
  // Each partition key gets one of so many suffixes, by a hash of the rest of the item's key.
  int64_t shards{1};
  // The size of a table's items, or of what is written to an index, against what it was.
  double size{1};
};

// All that a remedy can change. It changes bills and not requests, so it works on a trace too.
struct Setup {
  std::string label{};
  CapacitySettings settings{};
  std::map<ResourceName, Adjustment> resources{};
  // How long the answers to a kind of request are kept.
  std::map<std::string, Seconds> caches{};
  // How often a request that meets a conflict is sent again.
  int conflict_retries{};
};

// What requests are played on.
class Stage {
 public:
  virtual ~Stage() = default;

  // What is asked of it outside Send is free, and is never refused.
  virtual Database& database() = 0;
  // Moves the clock on to `time` and runs `send`, which is one request. False if any part of it was
  // throttled or met a conflict. Otherwise it fails as `send` does.
  virtual Result<bool> Send(Seconds time, const std::string& kind,
                            absl::FunctionRef<Status()> send) = 0;
  // Whether the rest of the requests would tell nothing.
  virtual bool has_seen_enough() const { return false; }
  // Tells of a request that DynamoDB would refuse as invalid.
  virtual void NoteInvalid(const std::string& /*place*/, const Error& /*error*/) {}
  // Puts the database back as it began, to free memory.
  virtual void ForgetItems() {}
};

struct VirtualClock final : Clock {
  Timestamp Now() const override {
    return start + std::chrono::round<Timestamp::duration>(elapsed);
  }

  Timestamp start{};
  Seconds elapsed{};
};

// Requests that can be played again and again, from the same tables and items.
struct Scenario {
  // With no tables yet.
  explicit Scenario(Timestamp start);
  // A copy of `initial`, with the clock put back.
  Database Begin();

  std::shared_ptr<VirtualClock> clock;
  Database initial;
  std::function<Status(Stage&)> play;
  Seconds duration{};
  uint64_t seed{1};
  Setup setup;
  // Each request stands for `scale`, which follow it over about `spread`. Those copies have keys of
  // their own, but for the hot ones, which are listed by KeyPrint and ItemPrint.
  int64_t scale{1};
  Seconds spread{};
  absl::flat_hash_set<uint64_t> hot;
  // What a reader should know in order to judge the results.
  std::vector<std::string> notes;
};

uint64_t KeyPrint(const Bill& bill, const Draw& draw);
uint64_t ItemPrint(const Bill& bill, const Draw& draw);

// `design` must outlive it.
Result<Scenario> ScenarioOf(const Design& design);

struct TraceOptions {
  std::string path{};
  int64_t scale{1};
  // Adds the tables and items that are there before the first request.
  std::function<Status(Database&)> load = [](Database&) { return Status(); };
};

Result<Scenario> ScenarioOf(const TraceOptions& trace);

// What became of requests. Under a workload's `retry`, each attempt counts as one.
struct Outcomes {
  int64_t requests() const { return admitted + throttled + conflicts; }
  // What one request takes when it is served.
  double UnitsEach(Lane lane) const {
    return requests() == 0 ? 0 : asked[lane] / static_cast<double>(requests());
  }
  Outcomes& operator+=(const Outcomes& more);

  int64_t admitted{};
  int64_t throttled{};
  int64_t conflicts{};
  // With their indexes'. `asked` also has those that were refused.
  PerLane<double> units{};
  PerLane<double> asked{};
};

// Why requests were refused.
struct Cause {
  // Its place in Forecast::resources.
  size_t resource{};
  Lane lane{};
  // Null for a conflict with a transaction.
  std::optional<Limit> limit{};

  auto operator<=>(const Cause&) const = default;
};

// A cause of refusals, and the key that pressed on it hardest. Rates are for a second, and are
// those of the few seconds in which it refused most.
struct Bottleneck {
  // Whether that key would overload a partition that it had to itself.
  bool KeyIsTheLimit() const { return key_demand > ceiling; }
  bool IsOneItem() const { return reach == Bill::Reach::kItem && item_share > 0.5; }

  Cause cause{};
  int64_t refused{};
  double refusal_rate{};
  // When it was worst, and the first and last refusal.
  Seconds time{};
  Seconds from{};
  Seconds until{};
  // The units asked of the table or index in this lane, what it allows, and its partitions.
  double demand{};
  double overall_limit{};
  size_t partitions{};
  double ceiling{};
  // The busiest partition key of the busiest partition. For conflicts, the busiest item's.
  std::string key{};
  double key_demand{};
  double key_requests{};
  // How much of that key's demand is for its busiest item.
  double item_share{};
  bool sort_key_rises{};
  // Of the kind of request that asks most of that key.
  std::string kind{};
  Access access{};
  Bill::Reach reach{};
};

struct PartitionForecast {
  size_t id{};
  // Where it starts, as a share of the hash's range.
  double start{};
  // The slice of time in which it appears. The vectors start there.
  size_t first_slice{};
  // The share of its ceiling that its busier lane used.
  std::vector<double> load{};
  std::vector<int64_t> throttled{};
  PerLane<Tally> total{};
};

struct ResourceForecast {
  ResourceName name{};
  std::vector<KeyAttribute> partition_key{};
  Provisioning provisioning{};
  bool has_local_index{};

  PerLane<Tally> total{};
  // Units a second in the busiest minute.
  PerLane<double> peak{};
  // What it holds at the end, as AWS counts it, and what the admitted writes added.
  double stored_bytes{};
  double added_bytes{};
  // As they are at the end, in key order.
  std::vector<PartitionForecast> partitions{};
  // A simulation starts at the clock's epoch.
  std::vector<PartitionSplit> splits{};
};

struct Forecast {
  Seconds duration{};
  Seconds slice{};
  std::vector<Outcomes> timeline{};
  Outcomes total{};
  std::map<std::string, Outcomes> kinds{};
  // In the order in which requests came to them, each table before its indexes.
  std::vector<ResourceForecast> resources{};
  // Of the cause that refused most.
  std::optional<Bottleneck> bottleneck{};
  // Each key that was too much for its partition or was fought over, in order of time.
  std::vector<Bottleneck> hot_keys{};
  std::vector<std::string> notes{};
};

struct SimulateOptions {
  // The simulation gives nothing if this shows itself.
  std::optional<Cause> unless{};
  std::function<void(double done)> progress = [](double) {};
};

Result<std::optional<Forecast>> Simulate(Scenario& scenario, const Setup& setup,
                                         const SimulateOptions& options = {});

// These three are about the forecast's bottleneck.

// In plain words: what the limit is, how hard it is pressed, and why DynamoDB does not lift it.
std::string Explain(const Setup& setup, const Forecast& forecast);

// A changed setup, whose label names the change.
struct Remedy {
  Setup setup;
  std::string change{};
  std::string price{};
};

// Changes that leave the application's answers right, and might remove the bottleneck. The cheapest
// is first. They are guesses until simulated.
std::vector<Remedy> RemediesFor(const Setup& setup, const Forecast& forecast);

// What to say when none of those works.
std::string LastResort(const Forecast& forecast);

// What a month of a run's traffic would cost. The built-in prices are in prices.yaml.

struct Prices {
  // For a month of so many units in each `time`, on demand.
  double OnDemand(PerLane<double> units, Seconds time) const;

  std::string source{};
  PerLane<double> million_units{};
  PerLane<double> provisioned_unit_hour{};
  double gigabyte_month{};
  double utilization{};
};

// The built-in prices, but for those that the file gives, if `path` is not empty.
Result<Prices> LoadPrices(const std::string& path = "");

// All for a month.
struct Dollars {
  // The requests, under either mode of billing.
  double on_demand{};
  double provisioned{};
  // What is stored at the end of the run, and how much each month of these writes adds to that.
  double storage{};
  double storage_growth{};
  // Storage, and the requests under the mode that each table has.
  double total{};
};

struct MonthlyBill {
  Dollars all{};
  // Beside Forecast::resources.
  std::vector<Dollars> resources{};
};

MonthlyBill BillFor(const Forecast& forecast, const Prices& prices);

}  // namespace stator::app::lab
