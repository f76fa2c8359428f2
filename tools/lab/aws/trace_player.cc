// Plays a trace, whose form is in docs/lab.md. The file is read a line at a time, and once for each
// pass: for its times, for its hot keys if it is scaled, and for each run.

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <absl/time/time.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <utility>

#include "core/try.h"
#include "engine/wire/session.h"
#include "engine/wire/shape_reader.h"
#include "engine/wire/shapes/table_shapes.h"
#include "tools/formats/text_file.h"
#include "tools/lab/aws/forecast.h"
#include "tools/output/wording.h"

namespace stator::app::lab {
namespace {

using wire::Json;

// The servers of one application write their logs a little out of order.
constexpr Seconds kMostDisorder(60);
constexpr size_t kMostKinds = 1000;

struct TraceLine {
  bool defines_a_table() const {
    return operation == "CreateTable" || operation == "UpdateTable" || operation == "DeleteTable" ||
           operation == "UpdateTimeToLive";
  }

  Seconds time{};  // Since 1970.
  std::string_view operation{};
  Json request{};
  std::string_view label{};
};

Result<Seconds> TimeIn(Json line) {
  constexpr double kYear2200 = 7.25e9;
  constexpr size_t kDateLength = 10;
  const std::optional<Json> time = line.Find("time");
  double seconds = time && time->is_number() ? time->AsDouble() : -1;
  if (std::string text(line.TextOf("time")); text.size() > kDateLength) {
    if (text[kDateLength] == ' ') text[kDateLength] = 'T';
    absl::Time parsed;
    if (absl::ParseTime(absl::RFC3339_full, text, &parsed, nullptr) ||
        absl::ParseTime("%Y-%m-%dT%H:%M:%E*S", text, &parsed, nullptr)) {
      seconds = absl::ToDoubleSeconds(parsed - absl::UnixEpoch());
    }
  }
  if (0 <= seconds && seconds < kYear2200) return Seconds(seconds);
  return Error{
      .message = (time ? "\"time\" is " + time->ToString().substr(0, 40) : "there is no \"time\"") +
                 ". Give seconds, not milliseconds, or a string such as "
                 "\"2026-03-01T09:30:00.250Z\""};
}

Result<TraceLine> ParseTraceLine(wire::JsonParser& parser, std::string_view text) {
  const Result<Json> json = parser.Parse(text);
  if (!json.ok() || json->kind() != Json::Kind::kObject) {
    return Error{.message = "a trace has one JSON object on each line, and this is none" +
                            (json.ok() ? "" : ". " + json.error().message)};
  }
  TraceLine line{.operation = json->TextOf("operation"), .label = json->TextOf("label")};
  STATOR_ASSIGN(line.time, TimeIn(*json));
  if (line.operation.empty()) {
    return Error{.message = "there is no \"operation\", such as \"PutItem\""};
  }
  const std::optional<Json> request = json->Find("request");
  if (!request || request->kind() != Json::Kind::kObject) {
    return Error{.message = "there is no \"request\", which is an object in DynamoDB's JSON"};
  }
  line.request = *request;
  return line;
}

// Calls `visit(line, text)` for each line, until it gives false. An error gets the line's number.
template <typename Visit>
Status ReadTrace(const std::string& path, const Visit& visit) {
  TextStream text(path, FileBytes(path));
  wire::JsonParser parser;
  while (text.SkipSpace()) {
    STATOR_ASSIGN(const std::string_view bytes,
                  text.Peek([&](std::string_view window) { return window.find(text.line_end()); }));
    const Result<TraceLine> line = ParseTraceLine(parser, bytes);
    const Result<bool> goes_on = line.ok() ? visit(*line, text) : line.status();
    if (!goes_on.ok()) return text.Fault(goes_on.error().message);
    if (!*goes_on) break;
    text.Consume(bytes.size());
  }
  return text.status();
}

// When the requests on items come.
struct Span {
  // With the time that the last instant stands for.
  Seconds duration() const {
    const auto count = static_cast<double>(instants);
    return std::max(Seconds(1), (last - first) * count / std::max(count - 1, 1.0));
  }

  Seconds first{};
  Seconds last{};
  int64_t instants{};
  int64_t requests{};
};

Result<Span> SpanOf(const std::string& path) {
  Span span;
  STATOR_TRY(ReadTrace(path, [&](const TraceLine& line, const TextStream&) -> Result<bool> {
    if (line.defines_a_table()) return true;
    if (span.requests++ == 0) span = {line.time, line.time, 1, 1};
    if (line.time < span.last - kMostDisorder) {
      return Error{.message = "this is " + TimeSpan(span.last - line.time) +
                              " earlier than a line before it. Sort the trace by time"};
    }
    if (line.time > span.last) ++span.instants;
    span.last = std::max(span.last, line.time);
    return true;
  }));
  if (span.requests == 0) return FileFault(path, "there is no request on items in it");
  return span;
}

class TracePlayer {
 public:
  TracePlayer(Seconds start, Stage& stage) : start_(start), stage_(stage) {}

  Result<bool> Play(const TraceLine& line, const TextStream& text) {
    Status outcome;
    if (line.operation == "CreateTable") {
      STATOR_TRY(Create(line.request));
    } else if (line.defines_a_table()) {
      outcome = Call(line);
    } else {
      // A double holds a time since 1970 to a microsecond, and any finer digits are noise.
      const Seconds elapsed = std::chrono::round<std::chrono::microseconds>(line.time - start_);
      now_ = std::max(now_, elapsed);
      outcome = stage_.Send(now_, KindOf(line), [&] { return Call(line); }).status();
    }
    if (outcome.ok()) return !stage_.has_seen_enough();
    using enum ErrorCode;
    const Error& error = outcome.error();
    if (error.code == kResourceNotFound) {
      return Error{.message =
                       "this names a table that is not defined. Put a CreateTable line "
                       "before it, or give --load a file that defines the table"};
    }
    if (error.code != kValidation) return error;
    // It may be valid with other items in the table, so the rest of the trace is still of use.
    stage_.NoteInvalid(PlaceOfLine(text.name(), text.line()), error);
    return true;
  }

 private:
  // A table that was loaded stays as it is. One that the trace made is made anew.
  Status Create(Json json) {
    CreateTableRequest request;
    STATOR_TRY(wire::ShapeReader().Read(json, request));
    // A stream would keep a day of the trace in memory, and takes no capacity.
    request.stream_specification.reset();
    request.deletion_protection_enabled = false;
    Database& database = stage_.database();
    if (database.DescribeTable({request.table_name}).ok()) {
      if (!created_.contains(request.table_name)) return {};
      STATOR_TRY(database.DeleteTable({request.table_name}).status());
    }
    created_.insert(request.table_name);
    return database.CreateTable(request).status();
  }

  // Fails only if the request is at fault. A failed condition is an answer, and is charged.
  Status Call(const TraceLine& line) {
    const std::string target = "DynamoDB_20120810." + std::string(line.operation);
    const wire::Reply reply = session_.Call(stage_.database(), target, line.request.ToString());
    if (reply.status == 200) return {};
    STATOR_ASSIGN(const Json refusal, replies_.Parse(reply.body));
    using enum ErrorCode;
    for (const ErrorCode code : {kValidation, kSerialization, kUnknownOperation, kResourceNotFound,
                                 kInternalServerError}) {
      if (!refusal.TextOf("__type").ends_with(ExceptionName(code))) continue;
      if (code == kUnknownOperation) {
        return Error{code, "DynamoDB has no operation \"" + std::string(line.operation) + "\""};
      }
      return Error{code, std::string(refusal.TextOf("message")).append(refusal.TextOf("Message"))};
    }
    return {};
  }

  // The line's label, or the likes of "Query Audit ByAction".
  std::string KindOf(const TraceLine& line) {
    if (!line.label.empty() && labels_.size() < kMostKinds) labels_.emplace(line.label);
    if (labels_.contains(line.label)) return std::string(line.label);
    std::string kind(line.operation);
    for (const char* member : {"TableName", "IndexName"}) {
      const std::string_view name = line.request.TextOf(member);
      if (!name.empty()) kind.append(" ").append(name);
    }
    return kind;
  }

  Seconds start_;
  Stage& stage_;
  Seconds now_{};
  wire::Session session_;
  wire::JsonParser replies_;
  std::set<std::string> created_;
  std::set<std::string, std::less<>> labels_;
};

// Finds the keys and items that stay hot when a trace is scaled. It counts in stretches, so that
// its memory is bounded and a key that is hot for only a part of the trace is found.
class HotKeySurvey final : public Stage {
 public:
  static constexpr int64_t kStretch = 10'000;
  static constexpr int64_t kHotPercent = 2;
  static constexpr int64_t kFewestRequests = 10;

  explicit HotKeySurvey(Scenario& scenario) : scenario_(scenario), database_(scenario.Begin()) {
    JudgeBills(database_, [this](std::span<const Bill> bills, auto /*holding*/) {
      for (const Bill& bill : bills) Count(bill);
      return Status();
    });
  }

  Database& database() override { return database_; }
  Result<bool> Send(Seconds time, const std::string& /*kind*/,
                    absl::FunctionRef<Status()> send) override {
    scenario_.clock->elapsed = time;
    STATOR_TRY(send());
    return true;
  }

  // Says how the trace will be scaled.
  std::string Finish() {
    for (auto& [name, counts] : resources_) EndStretch(counts);
    return absl::StrCat(
        "Each request stands for ", Digits(scenario_.scale), ", spread over ",
        TimeSpan(scenario_.spread), ". A key or an item stays hot if it has at least ",
        kFewestRequests, " requests, and ", kHotPercent, "% of those to its table or index in a ",
        "stretch of up to ", Digits(kStretch), ". That finds ", CountOf(hot_keys_, "partition key"),
        ". Every other key becomes ", Digits(scenario_.scale),
        " different ones, and storage grows as much. A query or a scan reads no more than it did.");
  }

 private:
  struct Counts {
    int64_t requests{};
    absl::flat_hash_map<uint64_t, int64_t> keys{};
    absl::flat_hash_map<uint64_t, int64_t> items{};
  };

  void Count(const Bill& bill) {
    for (const Draw& draw : DrawsOf(bill)) {
      Counts& counts = resources_[{bill.table->name(), draw.resource}];
      ++counts.keys[KeyPrint(bill, draw)];
      ++counts.items[ItemPrint(bill, draw)];
      if (++counts.requests % kStretch == 0) EndStretch(counts);
    }
  }

  void EndStretch(Counts& counts) {
    const int64_t least =
        std::max(kFewestRequests, std::min(counts.requests, kStretch) * kHotPercent / 100);
    for (const auto& [print, requests] : std::exchange(counts.keys, {})) {
      if (requests >= least && scenario_.hot.insert(print).second) ++hot_keys_;
    }
    for (const auto& [print, requests] : std::exchange(counts.items, {})) {
      if (requests >= least) scenario_.hot.insert(print);
    }
  }

  Scenario& scenario_;
  Database database_;
  std::map<std::pair<std::string, size_t>, Counts> resources_;
  int64_t hot_keys_ = 0;
};

}  // namespace

Result<Scenario> ScenarioOf(const TraceOptions& trace) {
  std::error_code ignored;
  if (trace.path == "-" || is_other(std::filesystem::status(trace.path, ignored))) {
    return FileFault(trace.path, "a trace is read more than once, so save it in a file first");
  }
  STATOR_ASSIGN(const Span span, SpanOf(trace.path));
  Scenario scenario{Timestamp(std::chrono::round<Timestamp::duration>(span.first))};
  STATOR_TRY(trace.load(scenario.initial));
  scenario.play = [path = trace.path, start = span.first](Stage& stage) {
    TracePlayer player(start, stage);
    return ReadTrace(path, [&](const TraceLine& line, const TextStream& text) {
      return player.Play(line, text);
    });
  };
  scenario.duration = span.duration();
  scenario.setup.label = trace.scale == 1 ? "as recorded" : Digits(trace.scale) + " times the rate";
  if (scenario.duration < Seconds(10)) {
    scenario.notes.push_back(
        "The trace is under 10s long. A partition can take twice its ceiling for a second or two, "
        "so longer traffic like this may be throttled more.");
  }
  if (trace.scale == 1) return scenario;
  scenario.scale = trace.scale;
  scenario.spread = std::max(Seconds(1), scenario.duration / span.instants);
  HotKeySurvey survey(scenario);
  STATOR_TRY(scenario.play(survey));
  scenario.notes.push_back(survey.Finish());
  return scenario;
}

}  // namespace stator::app::lab
