#include "tools/transfer/endpoint/table_scan.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <future>
#include <thread>
#include <utility>

#include "core/try.h"
#include "engine/wire/shape_reader.h"
#include "engine/wire/shape_writer.h"
#include "tools/formats/text_file.h"
#include "tools/output/terminal.h"
#include "tools/output/wording.h"
#include "wal/host.h"

namespace stator::app {
namespace {

constexpr double kMostScanSegments = 8;
constexpr double kUnitsInFullPage = 256;
constexpr double kShareOfCapacity = 0.25;

// Holds a scan to a rate. A page is charged at once, so a slow scan asks for small pages, and waits
// after each for as long as it takes to earn its cost.
class ReadPace {
 public:
  ReadPace(double read_units, size_t segments)
      : pace_(read_units), page_units_(std::max(1.0, read_units / segments)) {
    if (page_units_ < kUnitsInFullPage) limit_ = 1;
  }

  std::optional<int64_t> limit() const { return limit_; }

  void Charge(const Page& page) {
    if (pace_.rate() == kAnyRate || page.items.empty()) return;
    double units = 0;
    for (const Item& item : page.items) units += item.size_bytes() / kBytesInReadUnit;
    if (limit_) limit_ = std::max<int64_t>(1, page_units_ * page.items.size() / units);
    pace_.Spend(std::ceil(units));
    if (page.last_evaluated_key) pace_.Wait();
  }

 private:
  Pace pace_;
  const double page_units_;
  std::optional<int64_t> limit_;
};

// Of a table or an index. It is kAnyRate for one that is on demand and has no maximum.
double CeilingOf(const auto& described, bool of_writes) {
  const auto& provisioned = described.provisioned_throughput;
  int64_t units = of_writes ? provisioned.write_capacity_units : provisioned.read_capacity_units;
  if (const auto& most = described.on_demand_throughput; units == 0 && most) {
    units = (of_writes ? most->max_write_request_units : most->max_read_request_units).value_or(0);
  }
  return units > 0 ? static_cast<double>(units) : kAnyRate;
}

// DynamoDB Local describes a capacity, but has none.
bool NeedsSparing(const Endpoint& endpoint, const TableDescription& table) {
  return endpoint.scans_use_capacity() && !absl::StrContains(table.table_arn, ":ddblocal:");
}

// It tells the user. `kind` is "read" or "write".
double ShareOf(double ceiling, const char* doing, const TableDescription& table, const char* kind) {
  if (ceiling == kAnyRate) return kAnyRate;
  const double rate = kShareOfCapacity * ceiling;
  ProgressLine::Say(absl::StrCat(doing, " ", Printable(table.table_name), " with ", Figure(rate),
                                 " of its ", Digits(static_cast<int64_t>(ceiling)), " ", kind,
                                 " units a second. --", kind, "-units changes that"));
  return rate;
}

}  // namespace

void Pace::Spend(double units) {
  const auto earliest = std::chrono::steady_clock::now() - std::chrono::seconds(1);
  paid_until_ = std::max(paid_until_, earliest) +
                std::chrono::ceil<std::chrono::microseconds>(Seconds(units / rate_));
}

void Pace::Wait() const { std::this_thread::sleep_until(paid_until_); }

// Each unfinished segment has one page on its way, and they are visited in turn.
Status ScanFrom(Endpoint& endpoint, const ScanRequest& request, ScanPosition& position,
                const PageVisitor& visit, double read_units) {
  const bool is_remote = endpoint.database() == nullptr;
  if (position.empty()) {
    position.resize(static_cast<size_t>(
        std::clamp(read_units / kUnitsInFullPage, 1.0, is_remote ? kMostScanSegments : 1)));
  }
  ReadPace pace(read_units, position.size());
  std::deque<std::pair<size_t, std::future<Result<Page>>>> awaited;
  const auto fetch = [&](size_t segment, const std::optional<Item>& after) {
    ScanRequest part = request;
    if (pace.limit()) part.limit = pace.limit();
    part.exclusive_start_key = after;
    part.segment = segment;
    part.total_segments = position.size();
    const auto policy = is_remote ? std::launch::async : std::launch::deferred;
    awaited.emplace_back(segment, std::async(policy, &Endpoint::Scan, &endpoint, std::move(part)));
  };
  for (size_t segment = 0; segment < position.size(); ++segment) {
    if (!position[segment].done) fetch(segment, position[segment].after);
  }
  for (; !awaited.empty(); awaited.pop_front()) {
    const size_t segment = awaited.front().first;
    STATOR_ASSIGN(Page page, awaited.front().second.get());
    pace.Charge(page);
    if (page.last_evaluated_key) fetch(segment, page.last_evaluated_key);
    STATOR_TRY(visit(page.items));
    position[segment] = {page.last_evaluated_key, !page.last_evaluated_key};
  }
  return {};
}

double DefaultReadRate(const Endpoint& endpoint, const TableDescription& table) {
  constexpr int64_t kOfNewOnDemandTable = 12'000;
  const double rate = DefaultLookUpRate(endpoint, table);
  if (rate != kAnyRate || !NeedsSparing(endpoint, table)) return rate;
  const int64_t warm = table.warm_throughput ? table.warm_throughput->read_units_per_second : 0;
  return kShareOfCapacity * std::max(warm, kOfNewOnDemandTable);
}

double DefaultLookUpRate(const Endpoint& endpoint, const TableDescription& table) {
  if (!NeedsSparing(endpoint, table)) return kAnyRate;
  return ShareOf(CeilingOf(table, /*of_writes=*/false), "reading", table, "read");
}

// An index that cannot keep up throttles its table's writes.
double DefaultWriteRate(const Endpoint& endpoint, const TableDescription& table) {
  if (!NeedsSparing(endpoint, table)) return kAnyRate;
  double ceiling = CeilingOf(table, /*of_writes=*/true);
  for (const GlobalSecondaryIndexDescription& index : table.global_secondary_indexes) {
    ceiling = std::min(ceiling, CeilingOf(index, /*of_writes=*/true));
  }
  return ShareOf(ceiling, "writing", table, "write");
}

Status TableSource::Scan(const TableDescription& table, const std::string& doing,
                         ScanPosition& position, const PageVisitor& visit) const {
  const double rate = read_units ? *read_units : DefaultReadRate(endpoint, table);
  ProgressLine progress;
  int64_t count = 0;
  const auto count_and_visit = [&](std::vector<Item>& items) {
    count += std::ssize(items);
    // AWS counts a table's items only every six hours.
    progress.Count(doing + " " + table.table_name, count,
                   table.item_count < count ? 0 : table.item_count);
    return visit(items);
  };
  return ScanFrom(endpoint, {.table_name = table.table_name, .consistent_read = true}, position,
                  count_and_visit, rate);
}

void Describe(auto& shape, SegmentPosition& segment) {
  shape.Optional("After", segment.after);
  shape.Required("Done", segment.done);
}

void Describe(auto& shape, ResumePoint& point) {
  shape.Required("Scans", point.scans);
  shape.Required("Notes", point.notes);
}

Result<std::optional<ResumePoint>> ResumePoint::Load(const std::filesystem::path& file) {
  std::error_code unreadable;
  if (!std::filesystem::exists(file, unreadable)) return std::optional<ResumePoint>();
  STATOR_ASSIGN(const std::string text, ReadTextFile(file));
  wire::JsonParser parser;
  const Result<wire::Json> json = parser.Parse(text);
  ResumePoint point;
  if (!json.ok() || !wire::ShapeReader().Read(*json, point).ok()) {
    return FileFault(file.string(), "this record of progress is damaged. Delete it to start again");
  }
  return std::optional(std::move(point));
}

Status ResumePoint::Save(const std::filesystem::path& file) const {
  STATOR_ASSIGN(const auto folder,
                wal::OpenFolder(file.has_parent_path() ? file.parent_path().string() : "."));
  const std::string name = file.filename();
  const std::string temporary = name + ".tmp";
  STATOR_ASSIGN(const auto draft, folder->Open(temporary, wal::Access::kCreate));
  STATOR_TRY(draft->Write(0, wire::ToJson(*this)));
  STATOR_TRY(draft->Sync());
  STATOR_TRY(folder->Rename(temporary, name));
  return folder->Sync();
}

}  // namespace stator::app
