
#include <absl/algorithm/container.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <chrono>
#include <span>
#include <utility>

#include "core/limits.h"
#include "core/try.h"
#include "tools/formats/field.h"
#include "tools/formats/text_file.h"
#include "tools/lab/workload/workload.h"
#include "tools/output/embedded.h"
#include "tools/output/wording.h"

namespace stator::app::lab {
namespace {

using formats::Field;
using formats::Node;
using Shape = Pattern::Shape;

constexpr int64_t kMostKeys = 1'000'000'000'000;
constexpr int64_t kMostStored = 100'000'000;
constexpr double kMostRequestsPerSecond = 10'000'000;
// A few hours' work.
constexpr double kMostRequests = 2e9;

// An entry whose name says what its map is, and the other entries that may then stand beside it.
template <typename Kind>
struct Syntax {
  Kind kind;
  std::string name;
  Field::Words options;
};

Field::Words NamesOf(const auto& things) {
  Field::Words names;
  for (const auto& thing : things) names.push_back(thing.name);
  return names;
}

// The section `items`.

std::vector<Syntax<Shape>> ShapeSyntaxes() {
  return {
      {Shape::kWeights, "one", {}},        {Shape::kWeights, "weights", {}},
      {Shape::kUniform, "uniform", {}},    {Shape::kZipf, "zipf", {"skew"}},
      {Shape::kRising, "rising", {}},      {Shape::kMoving, "moving", {"hot", "share", "every"}},
      {Shape::kSorted, "sorted", {"run"}}, {Shape::kSameAs, "same_as", {}}};
}

Status ReadWeights(const Field& weights, Pattern& pattern) {
  STATOR_ASSIGN(const std::vector<Field> entries, weights.Entries());
  double total = 0;
  for (const Field& entry : entries) {
    STATOR_ASSIGN(const double weight, entry.Number(0.000001, 1e9));
    pattern.values.push_back(entry.name());
    pattern.shares_so_far.push_back(total += weight);
  }
  for (double& share : pattern.shares_so_far) share /= total;
  return {};
}

// `value` is the entry of `field` that names the shape.
Status ReadShape(const Field& field, const Field& value, const Field::Words& earlier,
                 Pattern& pattern) {
  if (value.name() == "one") {
    STATOR_ASSIGN(pattern.values.emplace_back(), value.Line());
  } else if (pattern.shape == Shape::kWeights) {
    STATOR_TRY(ReadWeights(value, pattern));
  } else if (pattern.shape == Shape::kRising) {
    STATOR_ASSIGN(pattern.every, value.Duration(std::chrono::microseconds(1)));
  } else if (pattern.shape == Shape::kSameAs) {
    STATOR_ASSIGN(pattern.source, value.Choice(earlier));
  } else {
    STATOR_ASSIGN(pattern.keys, value.Count(1, kMostKeys));
  }
  if (pattern.shape == Shape::kMoving) {
    STATOR_ASSIGN(pattern.every, field.Need("every", "5m").Duration(std::chrono::milliseconds(1)));
  } else if (pattern.shape == Shape::kSorted) {
    STATOR_ASSIGN(pattern.run, field.Need("run", "1000").Count(1, kMostKeys));
  }
  STATOR_ASSIGN(pattern.skew, field["skew"].Number(0, 5, pattern.skew));
  STATOR_ASSIGN(pattern.hot, field["hot"].Count(1, pattern.keys, pattern.hot));
  STATOR_ASSIGN(pattern.share, field["share"].Number(0, 1, pattern.share));
  STATOR_ASSIGN(pattern.prefix, field["prefix"].Line(""));
  STATOR_ASSIGN(pattern.shards, field["shards"].Count(1, kMaxSuffixes, pattern.shards));
  return {};
}

// `all` names the item's attributes, of which this is number `at`.
Result<Pattern> ReadPattern(const Field& field, const Field::Words& all, size_t at) {
  Pattern pattern{.attribute = field.name()};
  if (!field.is(Node::Kind::kMap)) {
    STATOR_ASSIGN(pattern.values.emplace_back(), field.Line());
    return pattern;
  }
  for (Syntax<Shape>& syntax : ShapeSyntaxes()) {
    if (!field.Has(syntax.name)) continue;
    syntax.options.insert(syntax.options.end(), {syntax.name, "prefix", "shards", "shard_by"});
    STATOR_TRY(field.Allow(syntax.options));
    pattern.shape = syntax.kind;
    STATOR_TRY(ReadShape(field, field[syntax.name], {all.begin(), all.begin() + at}, pattern));
    if (!field.Has("shard_by")) return pattern;
    STATOR_TRY(field.Need("shards", "8").node().status());
    STATOR_ASSIGN(pattern.shard_by, field["shard_by"].Choice(all));
    if (pattern.shard_by != at) return pattern;
    return field["shard_by"].Refusal("`shard_by` must name another attribute");
  }
  const Field::Words shapes = NamesOf(ShapeSyntaxes());
  const Node::Refs entries = (*field.node())->Children();
  const bool may_be_misspelt = !entries.empty() &&
                               !absl::c_linear_search(shapes, entries[0].get().name) &&
                               !field.Has("prefix") && !field.Has("shards");
  if (may_be_misspelt) STATOR_TRY(field.Allow(shapes));
  return field.Refusal("`" + field.name() +
                       "` has no pattern. Add one of: " + absl::StrJoin(shapes, ", "));
}

// Whether every value that the pattern makes is all digits.
bool MakesDigits(const Pattern& pattern, const ItemKind& item) {
  const auto digits = [](const std::string& text) {
    return absl::c_all_of(text, absl::ascii_isdigit);
  };
  const Pattern* each = &pattern;
  while (digits(each->prefix) && each->shape == Shape::kSameAs) each = &item.patterns[each->source];
  return digits(each->prefix) && absl::c_all_of(each->values, digits);
}

Result<ItemKind> ReadItemKind(const Field& field, const TableDesign& table) {
  STATOR_TRY(field.Allow({"size", "count", "attributes"}));
  ItemKind item{.name = field.name()};
  STATOR_ASSIGN(item.count, field["count"].Count(0, kMostStored, item.count));
  const std::vector<Field> sizes = field["size"].OneOrMore();
  if (field.Has("size")) {
    STATOR_ASSIGN(item.least_bytes, sizes.front().Bytes(kMaxItemBytes));
    STATOR_ASSIGN(item.most_bytes, sizes.back().Bytes(kMaxItemBytes));
  }
  if (sizes.size() > 2 || item.least_bytes > item.most_bytes) {
    return field["size"].Refusal(
        "write one size, or the least and the most, such as `size: [200B, 4KB]`");
  }

  STATOR_ASSIGN(const auto attributes, field.Need("attributes", "{id: {uniform: 1000}}").Entries());
  Field::Words names;
  for (const Field& attribute : attributes) names.push_back(attribute.name());
  for (const Field& attribute : attributes) {
    STATOR_ASSIGN(Pattern pattern, ReadPattern(attribute, names, item.patterns.size()));
    if (table.types.contains(attribute.name())) pattern.type = table.types.at(attribute.name());
    if (pattern.type == ScalarAttributeType::kN && !MakesDigits(pattern, item)) {
      return attribute.Refusal("`" + attribute.name() + "` is a number, so give it only digits");
    }
    item.patterns.push_back(std::move(pattern));
  }
  for (const std::string& name : AttributesOf(table.primary())) {
    STATOR_TRY(field["attributes"].Need(name, "{uniform: 1000}").node().status());
  }
  return item;
}

// The section `requests`.

std::vector<Syntax<Verb>> VerbSyntaxes() {
  return {{Verb::kGet, "get", {"consistent", "cache"}},
          {Verb::kQuery, "query", {"index", "limit", "consistent", "cache"}},
          {Verb::kPut, "put", {}},
          {Verb::kUpdate, "update", {"set"}},
          {Verb::kDelete, "delete", {}}};
}

Status ReadQueryIndex(const Field& field, const Design& design, Action& action) {
  Field::Words names = NamesOf(std::span(design.table.resources).subspan(1));
  const size_t globals = names.size();
  for (const KeyDesign& index : design.table.local_indexes) names.push_back(index.name);
  STATOR_ASSIGN(const size_t chosen, field.Choice(names));
  if (chosen < globals && action.consistent) {
    return field.Refusal("a global index cannot be read consistently. Remove `consistent`");
  }
  action.index = names[chosen];
  const ItemKind& item = design.items[action.item];
  for (const std::string& name : AttributesOf(design.KeyOf(action))) {
    if (item.Find(name)) continue;
    return field.Refusal("`" + item.name + "` is not in that index. Give it the attribute `" +
                         name + "`");
  }
  return {};
}

Status ReadSetAttributes(const Field& field, const Design& design, Action& action) {
  Field::Words names;
  for (const Pattern& each : design.items[action.item].patterns) names.push_back(each.attribute);
  for (const Field& element : field.OneOrMore()) {
    STATOR_ASSIGN(action.set.emplace_back(), element.Choice(names));
    const std::string& name = names[action.set.back()];
    if (!absl::c_linear_search(AttributesOf(design.table.primary()), name)) continue;
    return element.Refusal("an update cannot change `" + name +
                           "`, which is in the table's key. Remove it");
  }
  return {};
}

// `others` may stand in `field` too.
Result<Action> ReadAction(const Field& field, const Design& design, Field::Words others) {
  const std::vector<Syntax<Verb>> syntaxes = VerbSyntaxes();
  const auto syntax = absl::c_find_if(syntaxes, [&](auto& each) { return field.Has(each.name); });
  if (syntax == syntaxes.end()) {
    return field.Refusal(
        "`" + field.name() +
        "` does nothing. Add get, query, put, update, delete or transact, such as `put: " +
        design.items[0].name + "`");
  }
  others.push_back(syntax->name);
  others.insert(others.end(), syntax->options.begin(), syntax->options.end());
  STATOR_TRY(field.Allow(others));

  Action action{.place = field.place().ToString(), .verb = syntax->kind};
  STATOR_ASSIGN(action.item, field[syntax->name].Choice(NamesOf(design.items)));
  STATOR_ASSIGN(action.consistent, field["consistent"].Bool(false));
  if (const Field limit = field["limit"]; (*limit.node())->text == "all") {
    action.limit.reset();
  } else {
    STATOR_ASSIGN(action.limit, limit.Count(1, 1'000'000, action.limit));
  }
  if (field.Has("index")) STATOR_TRY(ReadQueryIndex(field["index"], design, action));
  if (field.Has("set")) STATOR_TRY(ReadSetAttributes(field["set"], design, action));
  return action;
}

Result<Rate> ReadRate(const Field& field) {
  if (!field.is(Node::Kind::kMap)) {
    STATOR_ASSIGN(const double steady, field.Number(0, kMostRequestsPerSecond));
    return Rate{{{Seconds(), steady}}};
  }
  STATOR_ASSIGN(const std::vector<Field> points, field.Entries());
  Rate rate;
  for (const Field& point : points) {
    const formats::NodePtr time =
        MakeText(point.place(), point.name() == "0" ? "0s" : point.name());
    STATOR_ASSIGN(const Seconds at, Field(time, "rate").Duration(Seconds()));
    if (!rate.points.empty() && at <= rate.points.back().time) {
      return point.Refusal("`" + point.name() +
                           "` is no later than the time before it. List times in order");
    }
    STATOR_ASSIGN(const double per_second, point.Number(0, kMostRequestsPerSecond));
    rate.points.push_back({at, per_second});
  }
  return rate;
}

Result<Stream> ReadStream(const Field& field, const Design& design) {
  Stream stream{.name = field.name(), .transaction = field.Has("transact")};
  if (stream.transaction) {
    STATOR_TRY(field.Allow({"transact", "rate", "retry"}));
    for (const Field& each : field["transact"].OneOrMore()) {
      STATOR_ASSIGN(stream.actions.emplace_back(), ReadAction(each, design, {}));
      if (stream.actions.back().writes()) continue;
      return each.Refusal(
          "a transaction here is made of put, update and delete. Move the read to a "
          "request of its own");
    }
    if (stream.actions.size() > kMaxTransactionParts) {
      return field["transact"].Refusal("a transaction has at most 100 actions. Split it");
    }
  } else {
    STATOR_ASSIGN(stream.actions.emplace_back(), ReadAction(field, design, {"rate", "retry"}));
  }
  STATOR_ASSIGN(stream.rate, ReadRate(field.Need("rate", "500")));
  STATOR_ASSIGN(stream.retries, field["retry"].Bool(false));
  if (field.Has("cache")) {
    STATOR_ASSIGN(stream.cache, field["cache"].Duration(std::chrono::milliseconds(1)));
  }
  return stream;
}

Status CheckRequestCount(const Field& requests, const Design& design) {
  const Seconds busiest = design.BusiestMoment();
  double most = 0;
  for (const Stream& stream : design.streams) {
    const int64_t ways = design.FanOutOf(stream.actions[0]).ways;
    if (ways > kMaxSuffixes) {
      return requests.Refusal("`" + stream.name +
                              "` would fan out over 1,000 ways. Use fewer `shards`");
    }
    most += stream.rate.At(busiest) * design.duration.count() * static_cast<double>(ways);
  }
  if (most < 1) return requests.Refusal("no request would be sent. Raise a `rate`, or `duration`");
  if (most <= kMostRequests) return {};
  return requests.Refusal("that is up to " + Figure(most) + " requests, and the lab takes " +
                          Figure(kMostRequests) + ". Lower a `rate`, or `duration`");
}

// The other sections, and the whole.

Status ReadCapacitySettings(const Field& section, CapacitySettings& settings) {
  Field::Words known;
  const auto field = [&](const char* name) {
    return section.Has(known.emplace_back(name)) ? section[name] : section.Absent();
  };
  const auto number = [&](const char* name, double& setting, double least = 1,
                          double most = 1e9) -> Status {
    STATOR_ASSIGN(setting, field(name).Number(least, most, setting));
    return {};
  };
  const auto time = [&]<typename Duration>(const char* name, Duration& setting,
                                           double least) -> Status {
    STATOR_ASSIGN(const Seconds given, field(name).Duration(Seconds(least), setting));
    setting = std::chrono::round<Duration>(given);
    return {};
  };
  STATOR_TRY(number("partition_read_units", settings.partition_read_units));
  STATOR_TRY(number("partition_write_units", settings.partition_write_units));
  STATOR_TRY(number("partition_eventual_read_units", settings.partition_eventual_read_units));
  STATOR_TRY(number("on_demand_read_units", settings.on_demand_read_units));
  STATOR_TRY(number("on_demand_write_units", settings.on_demand_write_units));
  STATOR_TRY(number("account_units", settings.account_units));
  STATOR_TRY(number("heat_threshold", settings.heat_threshold, 0.01, 1));
  STATOR_TRY(number("split_share", settings.split_share, 0.01, 1));
  STATOR_TRY(time("burst", settings.burst, 0));
  STATOR_TRY(time("partition_burst", settings.partition_burst, 0.001));
  STATOR_TRY(time("index_backlog", settings.index_backlog, 0));
  STATOR_TRY(time("load_window", settings.load_window, 1));
  STATOR_TRY(time("on_demand_growth_delay", settings.on_demand_growth_delay, 1));
  STATOR_TRY(time("heat_split_delay", settings.heat_split_delay, 1));
  STATOR_TRY(time("transaction_hold", settings.transaction_hold, 0));
  STATOR_ASSIGN(settings.partition_bytes,
                field("partition_bytes").Bytes(int64_t{1} << 40, settings.partition_bytes));
  return section.Allow(known);
}

Result<Comparison> ReadComparison(const Field& field) {
  const Field::Words measures(Comparison::kMeasureNames.begin(), Comparison::kMeasureNames.end());
  STATOR_TRY(field.Allow(measures));
  STATOR_ASSIGN(const Field::Words given, field.Names());
  if (given.size() != 1) {
    return field.Refusal("give one figure a second, such as `compare: {write_units: 1000}`");
  }
  STATOR_ASSIGN(const double figure, field[given[0]].Number(0, 1e9));
  const auto measure = absl::c_find(measures, given[0]) - measures.begin();
  return Comparison{static_cast<Comparison::Measure>(measure), figure};
}

Field::Words DesignFields() {
  return {"table", "items", "requests", "duration", "seed", "settings", "compare", "remedies"};
}

Result<Design> ReadDesign(const Field& root, const std::filesystem::path& folder) {
  Design design;
  STATOR_ASSIGN(design.seed, root["seed"].Count(0, 1'000'000'000'000, design.seed));
  STATOR_ASSIGN(design.duration, root["duration"].Duration(Seconds(1), design.duration));
  if (root.Has("settings")) STATOR_TRY(ReadCapacitySettings(root["settings"], design.settings));
  if (root.Has("compare")) {
    STATOR_ASSIGN(design.comparison, ReadComparison(root["compare"]));
  }
  STATOR_ASSIGN(design.wants_remedies, root["remedies"].Bool(true));

  STATOR_ASSIGN(design.table, TableDesign::Read(root.Need("table", "{key: [id]}"), folder));
  design.table_place = root["table"].place().ToString();
  STATOR_ASSIGN(const std::vector<Field> items,
                root.Need("items", "{order: {attributes: {id: {uniform: 1000}}}}").Entries());
  for (const Field& item : items) {
    STATOR_ASSIGN(design.items.emplace_back(), ReadItemKind(item, design.table));
  }
  STATOR_ASSIGN(
      const std::vector<Field> requests,
      root.Need("requests", "{save: {put: " + items[0].name() + ", rate: 500}}").Entries());
  for (const Field& request : requests) {
    STATOR_ASSIGN(design.streams.emplace_back(), ReadStream(request, design));
  }
  STATOR_TRY(CheckRequestCount(root["requests"], design));
  return design;
}

// Lays a variant's `changes` over `base`. Maps are merged entry by entry and an empty entry
// removes one, but an attribute's pattern, a rate and a comparison are each replaced whole.
Node Overlay(Node base, const Node& changes) {
  if (base.kind != Node::Kind::kMap || changes.kind != Node::Kind::kMap) return changes;
  size_t last = 0;
  for (const auto& member : base.members) last = std::max(last, member.second->order);
  for (const Node& change : changes.Children()) {
    const Node* old = base.Find(change.name);
    if (old != nullptr && change.kind == Node::Kind::kNothing) {
      base.members.erase(change.name);
      continue;
    }
    const bool is_whole = old == nullptr || base.name == "attributes" || change.name == "rate" ||
                          change.name == "compare";
    Node changed = is_whole ? change : Overlay(*old, change);
    changed.order = old != nullptr ? old->order : ++last;
    base.members[change.name] = std::make_shared<Node>(std::move(changed));
  }
  return base;
}

}  // namespace

std::map<std::string, std::string_view> BuiltInWorkloads() {
  std::map<std::string, std::string_view> workloads;
  for (const EmbeddedFile& file : EmbeddedFiles()) {
    if (file.path.starts_with("lab/workloads/")) {
      workloads[std::filesystem::path(file.path).stem()] = file.content;
    }
  }
  return workloads;
}

Result<Workload> LoadWorkload(const std::string& path_or_name) {
  const std::map<std::string, std::string_view> built_in = BuiltInWorkloads();
  std::error_code ignored;
  const auto file = std::filesystem::status(path_or_name, ignored);
  if (built_in.contains(path_or_name) && !is_regular_file(file)) {
    return ParseWorkload(std::string(built_in.at(path_or_name)), path_or_name);
  }
  if (!exists(file)) {
    const auto name = [](std::string* out, const auto& entry) { *out += entry.first; };
    return FileFault(path_or_name, "there is no such file, and the built-in workloads are: " +
                                       absl::StrJoin(built_in, ", ", name));
  }
  STATOR_ASSIGN(const std::string yaml, ReadTextFile(path_or_name));
  return ParseWorkload(yaml, path_or_name);
}

Result<Workload> ParseWorkload(const std::string& yaml, const std::filesystem::path& path) {
  STATOR_ASSIGN(const Field root,
                Field::ParseOwnFormat(yaml, path.string(), "the workload",
                                      "`stator lab --show audit` prints an example"));
  Field::Words fields = DesignFields();
  fields.insert(fields.end(), {"name", "about", "label", "variants"});
  STATOR_TRY(root.Allow(fields));

  Workload workload;
  STATOR_ASSIGN(workload.name, root["name"].Line(path.stem().string()));
  STATOR_ASSIGN(workload.about, root["about"].Line(""));
  STATOR_ASSIGN(workload.designs.emplace_back(), ReadDesign(root, path.parent_path()));
  STATOR_ASSIGN(workload.designs[0].label, root["label"].Line(workload.designs[0].label));
  if (!root.Has("variants")) return workload;
  STATOR_ASSIGN(const std::vector<Field> variants, root["variants"].Entries());
  for (const Field& variant : variants) {
    STATOR_TRY(variant.AllowNames(DesignFields()));
    const Field whole(std::make_shared<Node>(Overlay(**root.node(), **variant.node())),
                      root.name());
    STATOR_ASSIGN(workload.designs.emplace_back(), ReadDesign(whole, path.parent_path()));
    workload.designs.back().label = variant.name();
  }
  return workload;
}

}  // namespace stator::app::lab
