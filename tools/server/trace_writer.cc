#include "tools/server/trace_writer.h"

#include <absl/strings/str_format.h>
#include <fcntl.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "core/try.h"
#include "engine/tooling/tooling.h"
#include "engine/wire/shape_writer.h"
#include "engine/wire/shapes/table_shapes.h"
#include "tools/formats/text_file.h"
#include "tools/output/terminal.h"
#include "tools/transfer/endpoint/tables.h"

namespace stator::app {
namespace {

constexpr std::string_view kTraceStart = R"({"time":)";

// CreateTable is not here, since a table is defined when it is first seen, however it was made.
// Nor is DeleteTable: a fork may drop a table that the next test still has.
constexpr auto kTraced = std::to_array<std::string_view>(
    {"GetItem", "PutItem", "UpdateItem", "DeleteItem", "Query", "Scan", "BatchGetItem",
     "BatchWriteItem", "TransactGetItems", "TransactWriteItems", "ExecuteStatement",
     "BatchExecuteStatement", "ExecuteTransaction", "UpdateTable", "UpdateTimeToLive"});

bool WasInvalid(wire::Reply reply) {
  using enum ErrorCode;
  const std::array codes = {kValidation, kSerialization, kUnknownOperation, kResourceNotFound};
  return reply.status != 200 && std::any_of(codes.begin(), codes.end(), [&](ErrorCode code) {
           return reply.body.find("#" + std::string(ExceptionName(code))) != std::string_view::npos;
         });
}

// Adds the limits that SchemaOf leaves out, to a table or to a global index.
void CopyThroughput(const auto& description, auto& request) {
  request.on_demand_throughput = description.on_demand_throughput;
  if (const auto& warm = description.warm_throughput; warm && !request.provisioned_throughput) {
    request.warm_throughput = {warm->read_units_per_second, warm->write_units_per_second};
  }
}

}  // namespace

Result<std::shared_ptr<TraceWriter>> TraceWriter::Open(const std::filesystem::path& path) {
  if (std::error_code ignored; is_regular_file(path, ignored)) {
    std::string start(kTraceStart.size(), '\0');
    const bool has_bytes = std::ifstream(path).read(start.data(), std::ssize(start)).gcount() > 0;
    if (has_bytes && start != kTraceStart) {
      return FileFault(path.string(),
                       "it is not a trace, and would be replaced. Give another name");
    }
  }
  STATOR_ASSIGN(wal::PosixFile file,
                wal::PosixFile::Open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND));
  return std::make_shared<TraceWriter>(std::move(file));
}

void TraceWriter::Record(Database& database, std::string_view target, std::string_view body,
                         wire::Reply reply) {
  const std::string_view operation = target.substr(target.find('.') + 1);
  if (std::count(kTraced.begin(), kTraced.end(), operation) == 0 || WasInvalid(reply)) return;
  const std::lock_guard lock(mutex_);
  const Result<wire::Json> request = parser_.Parse(body);
  const Result<Timestamp> now = database.AdvanceClock(Seconds());
  if (!status_.ok() || !request.ok() || !now.ok()) return;
  shift_ = std::max(shift_, time_ - *now);
  time_ = *now + shift_;
  // A definition that is written after an UpdateTable has its change already.
  if (DefineNewTables(database) && operation == "UpdateTable") return;
  WriteLine(operation, request->ToString());
}

Status TraceWriter::status() {
  const std::lock_guard lock(mutex_);
  return status_;
}

bool TraceWriter::DefineNewTables(Database& database) {
  const size_t known = table_ids_.size();
  for (const TableDescription& description : DefinedTables(database)) {
    if (!table_ids_.insert(description.table_id).second) continue;
    CreateTableRequest request = SchemaOf(description);
    CopyThroughput(description, request);
    for (size_t at = 0; at < request.global_secondary_indexes.size(); ++at) {
      CopyThroughput(description.global_secondary_indexes[at],
                     request.global_secondary_indexes[at]);
    }
    WriteLine("CreateTable", wire::ToJson(request));
  }
  return table_ids_.size() > known;
}

void TraceWriter::WriteLine(std::string_view operation, std::string_view request) {
  if (!status_.ok()) return;
  std::string line(kTraceStart);
  // In integers. By way of a double, equal steps of the clock would differ by a microsecond, and
  // that is enough for a replay to throttle other requests.
  const auto time = std::chrono::floor<std::chrono::microseconds>(time_.time_since_epoch()).count();
  absl::StrAppendFormat(&line, R"(%d.%06d,"operation":"%s","request":)", time / std::micro::den,
                        time % std::micro::den, std::string(operation));
  status_ = file_.Append(line.append(request).append("}\n"));
  if (!status_.ok()) ProgressLine::Say("warning: the trace ends here. " + status_.error().message);
}

}  // namespace stator::app
