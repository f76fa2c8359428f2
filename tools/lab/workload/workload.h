#pragma once

// A workload file, checked and with its names resolved. docs/lab.md describes each field.

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stator/capacity.h"
#include "stator/control.h"
#include "stator/error.h"
#include "tools/lab/workload/table_design.h"

namespace stator::app::lab {

inline constexpr int64_t kMaxSuffixes = 1000;

// How the values of one attribute are chosen.
struct Pattern {
  enum class Shape { kWeights, kUniform, kZipf, kRising, kMoving, kSorted, kSameAs };

  std::string attribute{};
  ScalarAttributeType type{};
  Shape shape{};
  std::string prefix{};
  // kWeights: the values, and for each the share of it and all before it.
  std::vector<std::string> values{};
  std::vector<double> shares_so_far{};
  // kUniform, kZipf, kMoving, kSorted: how many values there are.
  int64_t keys{1};
  double skew{0.99};
  // kMoving: `hot` keys get `share` of the draws. kSorted: each key comes `run` times in a row.
  int64_t hot{1};
  double share{0.9};
  int64_t run{1};
  // kRising, kMoving: how often the value or the hot set moves on.
  Seconds every{};
  // kSameAs: an earlier attribute.
  size_t source{};
  // Write sharding. The suffix is random, or is worked out from the attribute `shard_by`.
  int64_t shards{1};
  std::optional<size_t> shard_by{};
};

struct ItemKind {
  std::optional<size_t> Find(const std::string& attribute) const;

  std::string name{};
  std::vector<Pattern> patterns{};
  int64_t least_bytes{1};
  int64_t most_bytes{1};
  // How many the table holds before the first request.
  int64_t count{};
};

enum class Verb { kGet, kQuery, kPut, kUpdate, kDelete };

// One thing done to one item, or to the items that share its partition key.
struct Action {
  bool writes() const { return verb != Verb::kGet && verb != Verb::kQuery; }

  std::string place{};
  Verb verb{};
  size_t item{};
  // kQuery.
  std::optional<std::string> index{};
  // With none, it reads its whole partition, page by page.
  std::optional<int64_t> limit{10};
  // kGet, kQuery.
  bool consistent{};
  // kUpdate: the attributes that get new values.
  std::vector<size_t> set{};
};

// Requests a second. It runs straight from each point to the next, and is flat beyond them.
struct Rate {
  struct Point {
    Seconds time;
    double per_second;
  };

  double At(Seconds time) const;
  double MeanOver(Seconds start, Seconds end) const;

  std::vector<Point> points{};
};

// Requests of one kind.
struct Stream {
  std::string name{};
  // One, unless it is a transaction.
  std::vector<Action> actions{};
  bool transaction{};
  Rate rate{};
  // Whether the client repeats a refused request until it gets through, as a bulk loader does.
  bool retries{};
  // How long the client keeps what it has read.
  std::optional<Seconds> cache{};
};

// A figure from elsewhere, to show beside the model's.
struct Comparison {
  enum class Measure { kReadUnits, kWriteUnits, kThrottled };
  static constexpr std::array kMeasureNames = {"read_units", "write_units", "throttled"};

  Measure measure{};
  double per_second{};
};

// A reader that cannot know the suffixes of these attributes must try every combination.
struct FanOut {
  std::vector<size_t> attributes{};
  int64_t ways{1};
};

// All that one run needs.
struct Design {
  // The key that an action looks items up by.
  const KeyDesign& KeyOf(const Action& action) const;
  FanOut FanOutOf(const Action& action) const;
  // The streams' rates added up, and the moment at which that is highest.
  double RateAt(Seconds time) const;
  Seconds BusiestMoment() const;

  std::string label{"as written"};
  uint64_t seed{1};
  Seconds duration{600};
  CapacitySettings settings{};
  std::string table_place{};
  TableDesign table{};
  std::vector<ItemKind> items{};
  std::vector<Stream> streams{};
  std::optional<Comparison> comparison{};
  bool wants_remedies{true};
};

struct Workload {
  std::string name{};
  std::string about{};
  // The file's own design, then its variants.
  std::vector<Design> designs{};
};

// The YAML of each workload in tools/lab/workloads/, by name.
std::map<std::string, std::string_view> BuiltInWorkloads();

// Reads the file at that path or, if there is none, the built-in workload of that name.
Result<Workload> LoadWorkload(const std::string& path_or_name);

// `path` names the text in errors, and says where to look for a model file.
Result<Workload> ParseWorkload(const std::string& yaml, const std::filesystem::path& path);

}  // namespace stator::app::lab
