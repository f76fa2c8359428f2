#include "engine/ops/streams/stream_catalog.h"

#include <absl/strings/str_format.h>
#include <absl/time/time.h>

#include <algorithm>
#include <utility>

#include "core/hash.h"
#include "core/invariant.h"
#include "core/try.h"
#include "engine/errors/stream_errors.h"
#include "engine/ops/arn.h"
#include "engine/ops/constraints.h"
#include "engine/ops/hidden_names.h"
#include "engine/ops/table_lookup.h"

namespace stator {
namespace {

// A label is the time of creation, moved on past the table's last one if the clock has not been.
std::string NewStreamLabel(const Catalog& tables, const TableDefinition& table, Timestamp now) {
  constexpr const char* kFormat = "%Y-%m-%dT%H:%M:%E3S";
  absl::Time time = absl::FromUnixNanos(now.time_since_epoch().count());
  // An earlier table with this ARN may have had either name in the catalog.
  const Arn arn = Arn::Parse(table.description.table_arn).value();
  for (const std::string& name :
       {std::string(arn.table_name), NameOfNamesake(arn.table_name, arn.region)}) {
    absl::Time last;
    if (absl::ParseTime(kFormat, LastIdUnder(tables, StreamTableName(name, "")), &last, nullptr)) {
      time = std::max(time, last + absl::Milliseconds(1));
    }
  }
  return absl::FormatTime(kFormat, time, absl::UTCTimeZone());
}

TableDescription StreamTableNamed(std::string name, Timestamp now) {
  const std::string partition(kStreamLabelAttribute);
  const std::string sort(kSequenceAttribute);
  return {.table_name = std::move(name),
          .attribute_definitions = {{partition, ScalarAttributeType::kS},
                                    {sort, ScalarAttributeType::kS}},
          .key_schema = {{partition, KeyType::kHash}, {sort, KeyType::kRange}},
          .creation_date_time = now};
}

}  // namespace

std::string StreamTableName(std::string_view table_name, std::string_view label) {
  return std::string(kStreamTablePrefix).append(table_name).append("/").append(label);
}

std::string_view SourceOfStream(const Table& stream) {
  const std::string_view name = std::string_view(stream.name()).substr(kStreamTablePrefix.size());
  return name.substr(0, name.rfind('/'));
}

void OpenStream(SchemaChange& change, TableDefinition& source, Timestamp now) {
  TableDescription& table = source.description;
  const std::string label = NewStreamLabel(change.tables(), source, now);
  const std::string arn = table.table_arn + "/stream/" + label;
  const StreamViewType view = table.stream_specification.value().stream_view_type.value();
  change.CreateTable(TableDefinition{
      .description = StreamTableNamed(StreamTableName(source.name_in_catalog(), label), now),
      .stream = StreamDefinition{arn, table.key_schema, view},
      .region = source.region});
  table.latest_stream_label = label;
  table.latest_stream_arn = arn;
}

void CloseStream(SchemaChange& change, const TableDefinition& table, Timestamp now) {
  Table& stream = OpenStreamOf(change, table);
  TableDefinition definition = stream.definition();
  definition.stream.value().disabled_at = now;
  change.Redefine(stream, std::move(definition));
}

Table& OpenStreamOf(OperationContext& context, const TableDefinition& table) {
  Table* stream = context.FindTableAsItIs(
      StreamTableName(table.name_in_catalog(), table.description.latest_stream_label.value()));
  STATOR_INVARIANT(stream != nullptr);
  return *stream;
}

Result<Table*> LookUpStream(OperationContext& context, const std::string& stream_arn) {
  Constraints constraints;
  constraints.Length("streamArn", stream_arn, kMinArnLength, kMaxArnLength);
  STATOR_TRY(constraints.status());
  const std::optional<Arn> arn = Arn::Parse(stream_arn);
  if (!arn || arn->kind != "stream") return errors::kBadStreamArn();
  Table* stream = context.FindTable(StreamTableName(arn->table_name, arn->id));
  if (stream == nullptr || !stream->definition().ShowsIn(arn->region)) {
    stream =
        context.FindTable(StreamTableName(NameOfNamesake(arn->table_name, arn->region), arn->id));
  }
  STATOR_TRY(CheckArn(context, stream_arn, stream));
  if (stream == nullptr) return errors::kNoSuchStream(stream_arn);
  return stream;
}

std::string ShardIdOf(const Table& stream) {
  const absl::Time created = absl::FromUnixNanos(
      stream.definition().description.creation_date_time.time_since_epoch().count());
  return absl::StrFormat("shardId-%020d-%08x", absl::ToUnixMillis(created),
                         static_cast<uint32_t>(Xxh3(stream.name())));
}

}  // namespace stator
