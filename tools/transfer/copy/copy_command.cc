// `stator copy` from start to end: plan, check, copy, follow, verify and finish.

#include <CLI/CLI.hpp>
#include <absl/algorithm/container.h>
#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <thread>

#include "core/hash.h"
#include "core/packed.h"
#include "core/try.h"
#include "tools/commands.h"
#include "tools/formats/data/record.h"
#include "tools/output/terminal.h"
#include "tools/output/wording.h"
#include "tools/transfer/copy/table_copy.h"

namespace stator::app::copy {
namespace {

// A count of items, and the sum of their hashes, which does not depend on their order. Equal items
// have equal bytes, however a server spells their numbers or orders their sets.
struct Checksum {
  void Add(uint64_t hash) {
    ++items;
    sum += hash;
  }
  std::string Text() const {
    return absl::StrCat(CountOf(items, "item"), ", checksum ", absl::Hex(sum, absl::kZeroPad16));
  }
  bool operator==(const Checksum&) const = default;

  int64_t items = 0;
  uint64_t sum = 0;
};

// Compares what the sources should give with what the target has. Time to live may delete an
// expired item from either side at any moment, so one that only one side has is left out. One that
// both have must be the same.
class Verification {
 public:
  explicit Verification(const Job& job) : job_(job) {}

  Status Run(const TableSource& from, Endpoint& target) {
    const auto expect = [&](const TableDescription& /*table*/, const Item& /*item*/,
                            const Translation& translation) {
      if (translation.fault) ++uncopiable_;
      if (translation.is_wanted()) Add(translation.mapped.item, expected_);
    };
    STATOR_TRY(Translator(job_).TranslateAll(from, "verifying", expect));
    ScanPosition position;
    STATOR_TRY((TableSource{target, kAnyRate}.Scan({.table_name = job_.target_name()}, "verifying",
                                                   position, [&](const std::vector<Item>& items) {
                                                     for (const Item& item : items)
                                                       Add(item, found_);
                                                     return Status();
                                                   })));
    const auto now = static_cast<double>(std::time(nullptr));
    for (const auto& [key, lone] : unpaired_) {
      if (lone.expiry > now) lone.side->Add(lone.hash);
      left_out_ += lone.expiry <= now;
    }
    unpaired_.clear();
    return {};
  }

  bool passed() const { return expected_ == found_ && uncopiable_ == 0; }

  std::string Verdict() const {
    const std::string& table = job_.target_name();
    if (uncopiable_ > 0) {
      return table + " failed verification: " + CountOf(uncopiable_, "item") +
             " cannot be copied, as --dry-run will show";
    }
    std::string verdict = passed() ? "copied to " + table + " and verified: " + found_.Text()
                                   : table + " failed verification: it has " + found_.Text() +
                                         ", but should have " + expected_.Text();
    if (left_out_ == 0) return verdict;
    return verdict + ", with " + CountOf(left_out_, "expired item") +
           " left out that only one side has";
  }

 private:
  struct Expiring {
    Checksum* side;
    uint64_t hash;
    double expiry;
  };

  // Only items that have expired, or will within a day, are held in memory. DynamoDB never deletes
  // one whose time is over five years past.
  void Add(const Item& item, Checksum& side) {
    constexpr double kDay = 86'400;
    const uint64_t hash = Xxh3(Payload(item.view()));
    if (!job_.target.ttl_attribute) return side.Add(hash);
    const ValueView ttl = item[*job_.target.ttl_attribute];
    const double expiry =
        ttl.type() == Type::kNumber ? std::strtod(ttl.AsNumber().c_str(), nullptr) : 0;
    const Item key = transfer::KeyOf(item, job_.target.schema.key_schema);
    const uint64_t key_hash = Xxh3(Payload(key.view()));
    if (const auto twin = unpaired_.extract(key_hash)) {
      twin.mapped().side->Add(twin.mapped().hash);
    } else if (expiry >= start_ - (5 * 365 + 1) * kDay && expiry <= start_ + kDay) {
      unpaired_[key_hash] = {&side, hash, expiry};
      return;
    }
    side.Add(hash);
  }

  const Job& job_;
  const double start_ = static_cast<double>(std::time(nullptr));
  Checksum expected_;
  Checksum found_;
  absl::flat_hash_map<uint64_t, Expiring> unpaired_;
  int64_t uncopiable_ = 0;
  int64_t left_out_ = 0;
};

using TableCopies = std::deque<TableCopy>;

// DynamoDB publishes a stream's records about this often, and asks not to be polled faster.
constexpr std::chrono::milliseconds kPollInterval(250);
constexpr std::chrono::milliseconds kStreamLag(1000);
constexpr int kCutOverAttempts = 3;

// A signal handler can reach nothing but a global.
std::atomic<bool> cut_over_asked = false;

void AskForCutOver(int signal) {
  cut_over_asked = true;
  std::signal(signal, SIG_DFL);
}

int64_t ChangesApplied(const TableCopies& copies) {
  int64_t changes = 0;
  for (const TableCopy& copy : copies) changes += copy.changes();
  return changes;
}

Status CatchUpWithStreams(TableCopies& copies) {
  ProgressLine progress;
  for (TableCopy& copy : copies) {
    for (bool at_end = false; !at_end;) {
      STATOR_ASSIGN(at_end, copy.CatchUp());
      if (!at_end) progress.Show("catching up: " + CountOf(ChangesApplied(copies), "change"));
    }
  }
  return {};
}

// Applies every change made until now, as far as a reader can be sure of that.
Status DrainStreams(TableCopies& copies) {
  for (TableCopy& copy : copies) copy.SeekEnd();
  return CatchUpWithStreams(copies);
}

// An item may be waiting only for a change that is still on its way.
Status StopIfAnItemIsStuck(TableCopies& copies) {
  for (TableCopy& copy : copies) {
    if (!copy.mirror().has_waiting()) continue;
    copy.mirror().MarkWaiting();
    std::this_thread::sleep_for(kStreamLag);
    STATOR_TRY(DrainStreams(copies));
    STATOR_TRY(copy.mirror().CheckNoneIsStuck());
  }
  return {};
}

Status FollowUntilCutOver(TableCopies& copies) {
  std::signal(SIGINT, AskForCutOver);
  STATOR_TRY(DrainStreams(copies));
  STATOR_TRY(StopIfAnItemIsStuck(copies));
  std::cerr << "following. To cut over, stop the application's writes, then press Ctrl-C\n";
  for (ProgressLine progress; !cut_over_asked;) {
    progress.Show("up to date, after " + CountOf(ChangesApplied(copies), "change"));
    std::this_thread::sleep_for(kPollInterval);
    STATOR_TRY(CatchUpWithStreams(copies));
    STATOR_TRY(StopIfAnItemIsStuck(copies));
  }
  STATOR_TRY(DrainStreams(copies));
  return StopIfAnItemIsStuck(copies);
}

Result<std::deque<Verification>> VerifyAll(const TableCopies& copies, const Route& route) {
  std::deque<Verification> results;
  for (const TableCopy& copy : copies) {
    STATOR_TRY(results.emplace_back(copy.job()).Run(copy.source(), *route.target));
  }
  return results;
}

// A stream lags, so the last changes may come in after a verification. That one then counts for
// nothing.
Result<std::deque<Verification>> VerifyOnceQuiet(TableCopies& copies, const Route& route) {
  for (int attempt = 0; attempt < kCutOverAttempts; ++attempt) {
    const int64_t changes = ChangesApplied(copies);
    STATOR_ASSIGN(std::deque<Verification> results, VerifyAll(copies, route));
    const bool passed = absl::c_all_of(results, std::mem_fn(&Verification::passed));
    std::this_thread::sleep_for(passed ? kPollInterval : kStreamLag);
    STATOR_TRY(DrainStreams(copies));
    if (ChangesApplied(copies) == changes) return results;
  }
  return Error{.message =
                   "the source is still being written to, so do not cut over yet. "
                   "Repeat the command to go on following"};
}

Status Conclude(TableCopies& copies, const std::deque<Verification>& results, bool followed) {
  std::vector<std::string> failures;
  for (size_t at = 0; at < copies.size(); ++at) {
    if (results[at].passed()) {
      STATOR_TRY(copies[at].Finish());
      std::cout << results[at].Verdict() << '\n';
    } else {
      failures.push_back(results[at].Verdict());
    }
  }
  if (failures.empty()) {
    for (TableCopy& copy : copies) copy.Forget();
    return {};
  }
  const std::string advice =
      followed ? "Do not cut over. Repeat the command to go on following; or delete the new table "
                 "first, to start afresh"
               : "Was either table written to? Delete the new one and repeat the command, with "
                 "--follow if writes must go on";
  return Error{.message = absl::StrJoin(failures, "; ") + ". " + advice};
}

// Every table is checked before any is written.
Status Migrate(CopyRequest request) {
  if (request.follow && !request.from.data_dir.empty()) {
    return Error{.message = "--follow needs --endpoint: nothing can write to a folder in use"};
  }
  const bool wants_every_table = request.tables.empty() && request.mapping_file.empty();
  STATOR_ASSIGN(request.from, ChooseDatabase(request.from, wants_every_table));
  STATOR_ASSIGN(Route route, Route::Open(request));
  STATOR_ASSIGN(const std::vector<Job> jobs, PlanJobs(request, route));
  route.source->ScanUnobserved();
  if (!request.follow && !request.dry_run && !request.from.url.empty()) {
    std::cerr << "warning: stop all writes to the source until the copy is done, or use --follow\n";
  }
  const Timestamp start = request.follow && !request.dry_run ? AwaitNewSecond() : Timestamp();
  TableCopies copies;
  for (const Job& job : jobs) STATOR_TRY(copies.emplace_back(request, route, job).Check(start));
  if (request.dry_run) return {};

  STATOR_TRY(route.MakeTargetFolder(request));
  for (TableCopy& copy : copies) {
    const Status copied = copy.CopyItems();
    if (!copied.ok())
      return Error{.message = copied.error().message + ". Repeat the command to resume"};
  }
  if (request.follow) STATOR_TRY(FollowUntilCutOver(copies));
  STATOR_ASSIGN(const auto results,
                request.follow ? VerifyOnceQuiet(copies, route) : VerifyAll(copies, route));
  return Conclude(copies, results, request.follow);
}

}  // namespace
}  // namespace stator::app::copy

namespace stator::app {
namespace {

constexpr const char* kCopyExamples = R"(Examples:
  stator copy --endpoint http://127.0.0.1:8001 --to-endpoint http://127.0.0.1:8000
  stator copy --data-dir ./data --table Orders --to-table OrdersBefore
  stator copy --endpoint http://127.0.0.1:8000 --mapping orders.yaml --dry-run

A mapping:
  from: Orders
  table: {name: Shop, key: [PK, SK]}
  entities:
    order:
      set:
        PK: CUSTOMER#{customerId}
        SK: ORDER#{date}#{orderId}

After an interruption, repeat the command in the same folder, and it resumes.)";

}  // namespace

void AddCopyCommand(CLI::App& stator) {
  const auto request = std::make_shared<copy::CopyRequest>();
  CLI::App& command = *stator.add_subcommand(
      "copy", "Copy tables to another name, place or key design, and verify the copy");
  command.footer(kCopyExamples);
  const auto add = [&](const char* flag, auto& value, const char* type, const char* help) {
    return command.add_option(flag, value, help)->type_name(type);
  };
  AddEndpointFlags(command, request->from);
  CLI::Option* table =
      add("--table", request->tables, "NAME", "A table to copy; it repeats. By default, all")
          ->allow_extra_args(false);
  CLI::Option* to_table = add("--to-table", request->to_table, "NAME", "The name of the copy");
  CLI::Option* to_url =
      add("--to-endpoint", request->to.url, "URL", "Where the copy goes, if not beside its source");
  add("--to-data-dir", request->to.data_dir, "DIR", "The same, for a data folder")
      ->excludes(to_url);
  add("--mapping", request->mapping_file, "FILE", "YAML that names the tables and the new keys")
      ->excludes(table)
      ->excludes(to_table);
  AddRateFlag(command, request->read_units);
  command.add_flag("--dry-run", request->dry_run,
                   "Write nothing. Show samples, collisions, gaps and the largest partitions");
  CLI::Option* follow = command.add_flag("--follow", request->follow,
                                         "Then apply the source's stream, until Ctrl-C cuts over");
  add("--streams-endpoint", request->streams_url, "URL",
      "Where the source's streams are, if at another host, as on AWS")
      ->needs(follow);
  command.callback([request] {
    const Status status = copy::Migrate(*request);
    if (!status.ok()) ExitIfFailed(Error{.message = Printable(status.error().message)});
  });
}

}  // namespace stator::app
