#include "tools/transfer/export/writers.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>
#include <zlib.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <new>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "core/packed.h"
#include "core/try.h"
#include "engine/tooling/tooling.h"
#include "engine/wire/item_reader.h"
#include "engine/wire/shape_writer.h"
#include "engine/wire/shapes/table_shapes.h"
#include "tools/formats/data/record.h"
#include "tools/formats/formula_guard.h"
#include "tools/formats/text_file.h"
#include "tools/output/wording.h"

namespace stator::app::exporting {
namespace {

constexpr size_t kOutputBlockBytes = size_t{64} << 10;
constexpr size_t kBytesKeptBack = 2;

}  // namespace

Status ForEachLine(wal::File& file, const std::function<Status(std::string_view)>& visit) {
  std::string block(size_t{1} << 20, '\0');
  std::string unread;
  for (uint64_t offset = 0;;) {
    STATOR_ASSIGN(const size_t count, file.Read(offset, block));
    if (count == 0) return {};
    offset += count;
    unread.append(block, 0, count);
    size_t start = 0;
    for (size_t end = unread.find('\n'); end != std::string::npos; end = unread.find('\n', start)) {
      STATOR_TRY(visit(std::string_view(unread).substr(start, end - start)));
      start = end + 1;
    }
    unread.erase(0, start);
  }
}

Output::Output(wal::PosixFile& file, bool compress) : file_(file) {
  if (!compress) return;
  constexpr int kWithGzipHeader = 16;
  constexpr int kDefaultMemoryLevel = 8;
  gzip_ = std::make_unique<z_stream>();
  if (deflateInit2(gzip_.get(), Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + kWithGzipHeader,
                   kDefaultMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

Output::~Output() {
  if (gzip_) deflateEnd(gzip_.get());
}

Status Output::Write(std::string_view bytes) {
  buffer_.append(bytes);
  if (buffer_.size() < kOutputBlockBytes) return {};
  const size_t ready = buffer_.size() - kBytesKeptBack;
  STATOR_TRY(Send(ready, /*is_last=*/false));
  buffer_.erase(0, ready);
  return {};
}

Status Output::Finish() { return Send(buffer_.size(), /*is_last=*/true); }

Status Output::Send(size_t count, bool is_last) {
  if (!gzip_) return file_.Append({buffer_.data(), count});
  gzip_->next_in = reinterpret_cast<Bytef*>(buffer_.data());
  gzip_->avail_in = count;
  char block[kOutputBlockBytes];
  do {
    gzip_->next_out = reinterpret_cast<Bytef*>(block);
    gzip_->avail_out = sizeof block;
    deflate(gzip_.get(), is_last ? Z_FINISH : Z_NO_FLUSH);
    STATOR_TRY(file_.Append({block, sizeof block - gzip_->avail_out}));
  } while (gzip_->avail_out == 0);
  return {};
}

namespace {

void CloseWithoutLastComma(char bracket, std::string& text) {
  if (text.back() == ',') text.pop_back();
  text += bracket;
}

}  // namespace

void JsonLines::AppendTyped(const Item& item, std::string& text) {
  json_.Clear();
  json_.Attributes(item.view());
  text.append(R"({"Item":)").append(json_.text()).append("}\n");
}

void JsonLines::AppendPlain(const Item& item, std::string& text) {
  AppendPlainValue(item.view(), text);
  text += '\n';
}

void JsonLines::AppendPlainValue(ValueView value, std::string& text) {
  switch (value.type()) {
    case Type::kString:
      return AppendQuoted(value.AsString(), text);
    case Type::kBinary:
      return AppendQuoted(ScalarText(value), text);
    case Type::kNumber:
    case Type::kBool:
      text += ScalarText(value);
      return;
    case Type::kNull:
      text += "null";
      return;
    case Type::kMap:
      text += '{';
      for (const auto& [name, member] : Entries(value)) {
        AppendQuoted(name, text);
        text += ':';
        AppendPlainValue(member, text);
        text += ',';
      }
      return CloseWithoutLastComma('}', text);
    default:
      text += '[';
      for (const ValueView element : Elements(value)) {
        AppendPlainValue(element, text);
        text += ',';
      }
      return CloseWithoutLastComma(']', text);
  }
}

void JsonLines::AppendQuoted(std::string_view string, std::string& text) {
  json_.Clear();
  json_.String(string);
  text += json_.text();
}

std::string ScalarText(ValueView value) {
  switch (value.type()) {
    case Type::kString:
      return std::string(value.AsString());
    case Type::kNumber:
      return value.AsNumber();
    case Type::kBinary:
      return absl::Base64Escape({value.AsBinary().data(), value.AsBinary().size()});
    case Type::kBool:
      return value.AsBool() ? "true" : "false";
    default:
      return "true";
  }
}

Status ScannedTables::ForEachItem(size_t table, const std::function<Status(const Item&)>& visit) {
  int64_t lines_before = 0;
  for (size_t earlier = 0; earlier < table; ++earlier) lines_before += tables_[earlier].items;
  const int64_t count = tables_[table].items;
  const std::string doing = "converting " + description(table).table_name;
  wire::JsonParser parser;
  wire::ItemReader reader;
  int64_t line_number = 0;
  return ForEachLine(lines_, [&](std::string_view line) -> Status {
    const int64_t item_number = ++line_number - lines_before;
    if (item_number < 1 || item_number > count) return {};
    progress_.Count(doing, item_number, count);
    const Result<wire::Json> json = parser.Parse(line);
    const std::optional<wire::Json> attributes = json.ok() ? json->Find("Item") : std::nullopt;
    if (!attributes) return FileFault(lines_.name(), "it is damaged. Start again without --resume");
    STATOR_ASSIGN(const Item item, reader.ReadItem(*attributes));
    return visit(item);
  });
}

namespace {

// Excel's limits.
constexpr size_t kMaxSheetColumns = 16'384;
constexpr int64_t kMaxSheetRows = 1'048'576;
constexpr size_t kMaxCellCharacters = 32'767;

using CsvColumn = std::pair<std::string, Type>;

// The keys, and then the others by name.
Result<std::vector<CsvColumn>> FindCsvColumns(ScannedTables& tables) {
  std::set<CsvColumn> others;
  STATOR_TRY(tables.ForEachItem(0, [&](const Item& item) -> Status {
    for (const auto& [name, value] : Entries(item.view())) others.emplace(name, value.type());
    if (others.size() <= kMaxSheetColumns) return {};
    return Error{ErrorCode::kValidation,
                 "the items need over 16,384 columns, which no spreadsheet has. Choose another "
                 "--format"};
  }));

  const TableDescription& table = tables.description(0);
  std::vector<CsvColumn> columns;
  for (const KeySchemaElement& key : table.key_schema) {
    const Type type = transfer::KeyTypeOf(table.attribute_definitions, key.attribute_name);
    others.erase(columns.emplace_back(key.attribute_name, type));
  }
  columns.insert(columns.end(), others.begin(), others.end());
  return columns;
}

std::string CsvCellText(ValueView value, wire::JsonWriter& json) {
  const Type type = value.type();
  if (type == Type::kNumber) return ScalarText(value);
  if (type != Type::kList && type != Type::kMap && !IsSet(type)) {
    return WithFormulaGuard(ScalarText(value));
  }
  // What is inside {"L":...}.
  json.Clear();
  json.TypedValue(value);
  const size_t start = json.text().find(':') + 1;
  // A spreadsheet that splits at semicolons must find no formula after one.
  return absl::StrReplaceAll(std::string(json.text().substr(start, json.text().size() - start - 1)),
                             {{";", "\\u003b"}});
}

// Semicolons and tabs are quoted too, since a spreadsheet may split at them as well.
void AppendCsvCell(const std::string& text, std::string& row) {
  const bool is_bare = !text.empty() && text.front() != ' ' && text.back() != ' ' &&
                       text.find_first_of(",;\t\r\n\"") == std::string::npos;
  row += is_bare ? text : '"' + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + '"';
}

bool IsReadAsAnotherNumber(std::string_view text) {
  constexpr int64_t kDigitsKept = 15;
  if (text.size() < 2 || text.find_first_not_of("-.0123456789") != std::string_view::npos)
    return false;
  if (text[0] == '0' && text[1] != '.') return text.find('-') == std::string_view::npos;
  text.remove_prefix(std::min(text.size(), text.find_first_of("123456789")));
  text = text.substr(0, text.find_last_of("123456789") + 1);
  return std::ssize(text) - std::count(text.begin(), text.end(), '.') > kDigitsKept;
}

bool OverflowsACell(const std::string& text) {
  return text.size() > kMaxCellCharacters && CountCharacters(text) > kMaxCellCharacters;
}

}  // namespace

Status WriteCsv(ScannedTables& tables, Output& output, std::vector<std::string>& notes) {
  STATOR_ASSIGN(const std::vector<CsvColumn> columns, FindCsvColumns(tables));
  std::string row = "\xEF\xBB\xBF";  // Without this mark, Excel reads the local code page.
  for (const auto& [name, type] : columns) {
    AppendCsvCell(WithFormulaGuard(name + " (" + std::string(TypeName(type)) + ")"), row);
    row += ',';
  }
  row.pop_back();
  STATOR_TRY(output.Write(row + "\r\n"));

  int64_t rows = 1;
  int64_t long_cells = 0;
  int64_t changed_cells = 0;
  wire::JsonWriter json;
  STATOR_TRY(tables.ForEachItem(0, [&](const Item& item) {
    row.clear();
    for (const auto& [name, type] : columns) {
      if (const ValueView value = item[name]; value.type() == type) {
        std::string text = CsvCellText(value, json);
        // Where commas do not split it, a row that starts with a minus is all one formula.
        if (row.empty() && type == Type::kNumber) text = WithFormulaGuard(text);
        if (type != Type::kBinary && IsReadAsAnotherNumber(text)) ++changed_cells;
        if (OverflowsACell(text)) ++long_cells;
        AppendCsvCell(text, row);
      }
      row += ',';
    }
    row.pop_back();
    ++rows;
    return output.Write(row.append("\r\n"));
  }));

  if (rows > kMaxSheetRows) notes.emplace_back("a spreadsheet will show only 1,048,576 rows");
  if (changed_cells > 0) {
    notes.push_back("a spreadsheet will drop leading zeros, or digits after the 15th, in " +
                    CountOf(changed_cells, "cell"));
  }
  if (long_cells > 0) {
    notes.push_back("a spreadsheet will cut " + CountOf(long_cells, "cell") +
                    " of over 32,767 characters");
  }
  return {};
}

namespace {

// "Mar 01, 2026, 09:30 AM"
std::string WorkbenchDate(Timestamp time) {
  return absl::FormatTime("%b %d, %Y, %I:%M %p",
                          absl::FromUnixNanos(time.time_since_epoch().count()),
                          absl::UTCTimeZone());
}

// A model has room for one partition key and one sort key.
bool FitsAModel(const std::vector<KeySchemaElement>& keys) {
  return keys.size() == 1 || (keys.size() == 2 && keys[1].key_type == KeyType::kRange);
}

class ModelWriter {
 public:
  ModelWriter(ScannedTables& tables, Output& output, std::vector<std::string>& notes)
      : tables_(tables), output_(output), notes_(notes) {}

  Status WriteModel() {
    const std::string date = WorkbenchDate(tables_.description(0).creation_date_time);
    json_.OpenObject();
    Text("ModelName", tables_.description(0).table_name);
    json_.Name("ModelMetadata");
    json_.OpenObject();
    Text("Author", "");
    Text("DateCreated", date);
    Text("DateLastModified", date);
    Text("Description", "");
    Text("AWSService", "Amazon DynamoDB");
    Text("Version", "3.0");
    json_.CloseObject();
    STATOR_TRY(Send("", ",\n\"DataModel\":["));
    for (size_t table = 0; table < tables_.size(); ++table) STATOR_TRY(WriteTable(table));
    return output_.Write("]}\n");
  }

 private:
  Status WriteTable(size_t number) {
    const TableDescription& table = tables_.description(number);
    json_.OpenObject();
    Text("TableName", table.table_name);
    Keys(table, table.key_schema);
    STATOR_TRY(OtherAttributes(number));
    Indexes("GlobalSecondaryIndexes", table, table.global_secondary_indexes);
    Indexes("LocalSecondaryIndexes", table, table.local_secondary_indexes);
    Billing(table.provisioned_throughput);
    if (!table.local_secondary_indexes.empty()) {
      notes_.push_back(table.table_name + " has local indexes, which only Stator reads in a model");
    }
    STATOR_TRY(Send(number == 0 ? "\n" : ",\n", ",\n\"TableData\":["));

    std::string_view separator = "\n";
    STATOR_TRY(tables_.ForEachItem(number, [&](const Item& item) {
      json_.Attributes(item.view());
      return Send(std::exchange(separator, ",\n"), "");
    }));
    return output_.Write("]}");
  }

  // Workbench shows only the attributes that are declared, each with one type.
  Status OtherAttributes(size_t number) {
    const TableDescription& table = tables_.description(number);
    std::map<std::string, Type> types;
    for (const AttributeDefinition& key : table.attribute_definitions) {
      types.emplace(key.attribute_name,
                    transfer::KeyTypeOf(table.attribute_definitions, key.attribute_name));
    }
    STATOR_TRY(tables_.ForEachItem(number, [&](const Item& item) {
      for (const auto& [name, value] : Entries(item.view())) {
        Type& type = types.try_emplace(std::string(name), value.type()).first->second;
        if (type == Type::kNull) type = value.type();
      }
      return Status();
    }));
    for (const KeySchemaElement& key : table.key_schema) types.erase(key.attribute_name);
    json_.Name("NonKeyAttributes");
    json_.OpenArray();
    for (const auto& [name, type] : types) Declaration(name, type);
    json_.CloseArray();
    return {};
  }

  template <typename Index>
  void Indexes(std::string_view member, const TableDescription& table,
               const std::vector<Index>& indexes) {
    if (indexes.empty()) return;
    json_.Name(member);
    json_.OpenArray();
    for (const Index& index : indexes) {
      if (!FitsAModel(index.key_schema)) {
        notes_.push_back("the index " + index.index_name + " of " + table.table_name +
                         " is left out, since its keys have several attributes");
        continue;
      }
      json_.OpenObject();
      Text("IndexName", index.index_name);
      Keys(table, index.key_schema);
      Projection projection = index.projection;
      json_.Name("Projection");
      wire::ShapeWriter(json_).Write(projection);
      json_.CloseObject();
    }
    json_.CloseArray();
  }

  void Keys(const TableDescription& table, const std::vector<KeySchemaElement>& keys) {
    json_.Name("KeyAttributes");
    json_.OpenObject();
    for (const KeySchemaElement& key : keys) {
      json_.Name(key.key_type == KeyType::kHash ? "PartitionKey" : "SortKey");
      Declaration(key.attribute_name,
                  transfer::KeyTypeOf(table.attribute_definitions, key.attribute_name));
    }
    json_.CloseObject();
  }

  void Billing(const ProvisionedThroughputDescription& described) {
    Text("BillingMode", described.read_capacity_units == 0 ? "PAY_PER_REQUEST" : "PROVISIONED");
    if (described.read_capacity_units == 0) return;
    ProvisionedThroughput units{described.read_capacity_units, described.write_capacity_units};
    json_.Name("ProvisionedCapacitySettings");
    json_.OpenObject();
    json_.Name("ProvisionedThroughput");
    wire::ShapeWriter(json_).Write(units);
    json_.CloseObject();
  }

  void Declaration(std::string_view name, Type type) {
    json_.OpenObject();
    Text("AttributeName", name);
    Text("AttributeType", TypeName(type));
    json_.CloseObject();
  }

  void Text(std::string_view name, std::string_view text) {
    json_.Name(name);
    json_.String(text);
  }

  // Writes out the JSON so far, in which an object may still be open.
  Status Send(std::string_view before, std::string_view after) {
    STATOR_TRY(output_.Write(before));
    STATOR_TRY(output_.Write(json_.text()));
    json_.Clear();
    return output_.Write(after);
  }

  ScannedTables& tables_;
  Output& output_;
  std::vector<std::string>& notes_;
  wire::JsonWriter json_;
};

}  // namespace

Status WriteWorkbenchModel(ScannedTables& tables, Output& output, std::vector<std::string>& notes) {
  return ModelWriter(tables, output, notes).WriteModel();
}

}  // namespace stator::app::exporting
