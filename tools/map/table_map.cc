#include "tools/map/table_map.h"

#include <absl/algorithm/container.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "core/packed.h"
#include "core/try.h"
#include "tools/map/survey.h"
#include "tools/output/wording.h"
#include "tools/transfer/endpoint/table_scan.h"
#include "tools/transfer/endpoint/tables.h"

namespace stator::app::map {
namespace {

// Counts a table's partitions and keeps the largest, exactly and in bounded memory.
//
// A scan gives a partition's items one after another, so only the partition that ends a page can
// go on, at the start of its segment's next page. Other segments' pages may come in between.
class LargestPartitions {
 public:
  explicit LargestPartitions(std::string key_name) : key_name_(std::move(key_name)) {}

  void Add(const std::vector<Item>& page);
  // Fills in the map's partitions and largest_partitions.
  void Finish(TableMap& map) &&;

 private:
  struct Run {
    Value key{};
    int64_t items{};
    int64_t bytes{};
  };

  Run Resume(ValueView key);
  void Close(Run run);

  std::string key_name_;
  std::deque<Run> open_;  // The ends of the last pages.
  std::vector<Run> largest_;
  int64_t partitions_ = 0;
};

constexpr size_t kPartitionsShown = 10;
// Far more than a scan has segments.
constexpr size_t kMaxOpenRuns = 256;

std::string PartitionKeyText(ValueView key) {
  if (key.type() == Type::kNumber) return key.AsNumber();
  const std::string bytes(Payload(key));
  return key.type() == Type::kBinary ? absl::Base64Escape(bytes) : bytes;
}

void LargestPartitions::Add(const std::vector<Item>& page) {
  if (page.empty()) return;
  Run run = Resume(page.front()[key_name_]);
  for (const Item& item : page) {
    const ValueView key = item[key_name_];
    if (key != run.key.view()) Close(std::exchange(run, {.key = key}));
    ++run.items;
    run.bytes += static_cast<int64_t>(item.size_bytes());
  }
  open_.push_back(std::move(run));
  if (open_.size() <= kMaxOpenRuns) return;
  Close(std::move(open_.front()));
  open_.pop_front();
}

LargestPartitions::Run LargestPartitions::Resume(ValueView key) {
  const auto open = absl::c_find_if(open_, [&](const Run& run) { return run.key.view() == key; });
  if (open == open_.end()) return {.key = key};
  Run run = std::move(*open);
  open_.erase(open);
  return run;
}

void LargestPartitions::Close(Run run) {
  ++partitions_;
  const auto is_before = [](const Run& left, const Run& right) {
    return left.bytes != right.bytes ? left.bytes > right.bytes
                                     : Payload(left.key) < Payload(right.key);
  };
  const auto place = absl::c_upper_bound(largest_, run, is_before);
  largest_.insert(place, std::move(run));
  if (largest_.size() > kPartitionsShown) largest_.pop_back();
}

void LargestPartitions::Finish(TableMap& map) && {
  for (Run& run : open_) Close(std::move(run));
  map.partitions = partitions_;
  for (const Run& run : largest_) {
    map.largest_partitions.push_back({PartitionKeyText(run.key), run.items, run.bytes});
  }
}

std::string ReadInWords(const AccessPattern& pattern, const TableMap& map) {
  const std::string& source = pattern.index_name.empty() ? map.table : pattern.index_name;
  return absl::StrCat(CountOf(pattern.requests, pattern.operation + " request"), " to ", source,
                      " read ", CountOf(pattern.items_read, "item"), " and returned ",
                      Digits(pattern.items_returned));
}

void FlagRead(const AccessPattern& pattern, TableMap& map) {
  if (pattern.is_scan) {
    map.findings.push_back(
        {"scan", pattern.index_name,
         ReadInWords(pattern, map) + ", with no key. A scan's cost grows with the table."});
  }
  if (!pattern.filter.empty() && 2 * pattern.items_returned < pattern.items_read) {
    map.findings.push_back(
        {"wasteful_filter", pattern.index_name,
         absl::StrCat(ReadInWords(pattern, map), ", after the filter ", pattern.filter,
                      ". What a filter drops is still paid for.")});
  }
}

// A table that has only been loaded, or not used at all, says nothing about its indexes.
void FlagUnusedIndexes(const std::vector<AccessPattern>& patterns, TableMap& map) {
  const auto is_read = [](const AccessPattern& pattern) {
    return pattern.items_read > 0 || pattern.is_scan || !pattern.index_name.empty();
  };
  if (map.uncounted_requests > 0 || absl::c_none_of(patterns, is_read)) return;
  for (const KeyNames& key : map.keys) {
    const auto uses_it = [&](const AccessPattern& each) { return each.index_name == key.index; };
    if (key.index.empty() || absl::c_any_of(patterns, uses_it)) continue;
    map.findings.push_back({"unused_index", key.index,
                            "No request has read " + key.index +
                                ". Its storage and its writes are paid for all the same."});
  }
}

}  // namespace

void AddAccessPatterns(AccessPatterns seen, TableMap& map) {
  std::erase_if(seen.patterns,
                [&](const AccessPattern& pattern) { return pattern.table_name != map.table; });
  map.uncounted_requests = seen.uncounted_requests;
  for (const AccessPattern& pattern : seen.patterns) FlagRead(pattern, map);
  FlagUnusedIndexes(seen.patterns, map);
  map.access_patterns = std::move(seen.patterns);
}

Result<TableMap> MapItems(Endpoint& endpoint, const MapRequest& request,
                          const std::function<void(int64_t)>& on_page) {
  STATOR_ASSIGN(const TableDescription table, RequireTable(endpoint, request.table));
  const KeyColumns columns(table);
  TableMap map{.table = table.table_name, .keys = columns.keys};
  Survey survey(columns, request.type_attribute);
  LargestPartitions partitions(columns.all[0].name);
  const std::string named = request.type_attribute.value_or("");
  bool any_has_named = false;

  const auto visit = [&](const std::vector<Item>& page) -> Status {
    map.sampled = map.items >= request.enough_items && !page.empty();
    if (map.sampled) return Error{};  // Which ends the scan.
    for (const Item& item : page) {
      survey.Add(item);
      if (!named.empty() && item[named].exists()) any_has_named = true;
      map.bytes += static_cast<int64_t>(item.size_bytes());
    }
    partitions.Add(page);
    map.items += std::ssize(page);
    if (on_page) on_page(map.items);
    return {};
  };
  // Eventually consistent, which costs half as much.
  ScanPosition position;
  const double rate = request.read_units ? *request.read_units : DefaultReadRate(endpoint, table);
  const Status scan = ScanFrom(endpoint, {.table_name = request.table}, position, visit, rate);
  if (!scan.ok() && !map.sampled) return scan;

  SurveyResult surveyed = std::move(survey).Finish();
  if (!named.empty() && !surveyed.type_attribute && map.items > 0) {
    const char* reason = any_has_named
                             ? "it must have from 1 to 500 values, each a short string or a number"
                             : "no item has that attribute";
    return Error{.message =
                     named + " cannot be the type attribute of " + map.table + ": " + reason};
  }
  FindEntities(std::move(surveyed), columns, map);
  if (!request.type_attribute) DoubtGuessedType(map);
  std::move(partitions).Finish(map);
  return map;
}

Result<TableMap> MapTable(Database& database, const MapRequest& request) {
  Database copy = UnobservedCopy(database);
  STATOR_ASSIGN(TableMap map, MapItems(*EndpointOf(copy), request));
  AddAccessPatterns(AccessPatternsOf(database), map);
  return map;
}

}  // namespace stator::app::map
