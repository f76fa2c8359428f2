#include "tools/formats/data/csv.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "core/measure.h"
#include "core/packed.h"
#include "core/try.h"
#include "core/utf8.h"
#include "engine/wire/json.h"
#include "tools/formats/data/record.h"
#include "tools/formats/formula_guard.h"
#include "tools/formats/json_text.h"
#include "tools/formats/text_file.h"
#include "tools/output/wording.h"

namespace stator::app::transfer {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// `at` is just after an opening quote. Within a cell, a quote is written twice.
size_t FindClosingQuote(std::string_view text, size_t at) {
  for (;; at += 2) {
    at = text.find('"', at);
    if (at == kNowhere || !text.substr(at + 1).starts_with('"')) return at;
  }
}

bool OpensCell(std::string_view text, size_t quote, const CsvDialect& dialect) {
  std::string_view before = text.substr(0, quote);
  if (dialect.is_spaced && before.ends_with(' ')) before.remove_suffix(1);
  return before.empty() || before.ends_with(dialect.delimiter);
}

constexpr int kMostTitleLines = 100;

CsvColumn ColumnOf(std::string_view heading) {
  const std::string_view text = TrimSpace(heading);
  const size_t open = text.rfind(" (");
  if (open != std::string_view::npos && text.ends_with(')')) {
    const Type type = TypeNamed(text.substr(open + 2, text.size() - open - 3));
    const std::string_view name = heading.substr(0, text.data() - heading.data() + open);
    if (type != Type::kMissing) return {WithoutFormulaGuard(name), type, true};
  }
  return {std::string(text)};
}

// The column of that very name, or else those that differ from it only in letter case.
std::vector<CsvColumn*> ColumnsNamed(const std::string& name, std::vector<CsvColumn>& columns) {
  std::vector<CsvColumn*> exact;
  std::vector<CsvColumn*> alike;
  for (CsvColumn& column : columns) {
    if (column.name == name) exact.push_back(&column);
    if (absl::EqualsIgnoreCase(column.name, name)) alike.push_back(&column);
  }
  return exact.empty() ? alike : exact;
}

bool IsSpaced(std::string_view line, char delimiter) {
  size_t at = line.find(delimiter);
  if (at == std::string_view::npos) return false;
  while (at != std::string_view::npos && line.substr(at + 1).starts_with(' ')) {
    at = line.find(delimiter, at + 1);
  }
  return at == std::string_view::npos;
}

std::optional<CsvHeader> HeaderIn(std::string_view text, CsvDialect dialect,
                                  const TableRules& rules) {
  dialect.is_spaced = IsSpaced(text.substr(0, text.find(dialect.line_end)), dialect.delimiter);
  std::string_view row = text.substr(0, LengthOfCsvRow(text, dialect));
  while (row.ends_with('\r')) row.remove_suffix(1);

  CsvHeader header{dialect, std::string(row)};
  std::vector<CsvCell> cells;
  if (!SplitCsvRow(row, dialect, cells).ok()) return std::nullopt;
  for (const CsvCell& cell : cells) header.columns.push_back(ColumnOf(cell.text));
  for (const KeySchemaElement& key : rules.key()) {
    if (ColumnsNamed(key.attribute_name, header.columns).empty()) return std::nullopt;
  }
  return header;
}

std::optional<CsvHeader> WidestHeaderIn(const TextStream& stream, const TableRules& rules) {
  std::optional<CsvHeader> widest;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    auto header = HeaderIn(stream.window(), {delimiter, stream.line_end()}, rules);
    if (header && (!widest || header->columns.size() > widest->columns.size())) {
      widest = std::move(header);
    }
  }
  return widest;
}

Result<CsvHeader> FindHeader(TextStream& stream, const TableRules& rules, Warn warn) {
  const auto line_length = [&](std::string_view text) { return text.find(stream.line_end()); };
  std::string title;
  while (stream.line() <= kMostTitleLines) {
    STATOR_ASSIGN(const std::string_view line, stream.Peek(line_length));
    if (stream.window().empty()) break;
    if (std::optional<CsvHeader> header = WidestHeaderIn(stream, rules)) {
      if (!title.empty()) {
        warn(stream.Fault("took this for the header, and skipped the text above it").message);
      }
      return *std::move(header);
    }
    if (title.empty() && !line.starts_with("sep=")) title = TrimSpace(line);
    stream.Consume(line.size() + 1);
  }
  return FileFault(stream.name(), "it is not JSON or a schema, and as CSV no header row names " +
                                      rules.name() + "'s key (" + rules.DescribeKey() +
                                      "). The text starts " + Quoted(title));
}

bool IsTableKey(const std::string& name, const TableRules& rules) {
  return std::any_of(rules.key().begin(), rules.key().end(),
                     [&](const KeySchemaElement& key) { return key.attribute_name == name; });
}

Status TypeKeyColumns(std::vector<CsvColumn>& columns, const TextStream& stream,
                      const TableRules& rules, Warn warn) {
  for (const AttributeDefinition& key : rules.key_attributes()) {
    const std::string& name = key.attribute_name;
    const std::vector<CsvColumn*> found = ColumnsNamed(name, columns);
    for (CsvColumn* column : found) {
      if (column->name != name) {
        if (rules.TypeOf(column->name) != Type::kMissing) continue;
        // A name with a type is exact, and an item may well lack an index's key.
        if (column->is_tagged && !IsTableKey(name, rules)) continue;
        if (found.size() > 1) return stream.Fault("several columns could be " + Quoted(name));
        warn(stream.Fault("took " + Quoted(column->name) + " for the key " + Quoted(name)).message);
        column->name = name;
      }
      column->is_key = true;
      // A key that is tagged both ways is left for the table to judge.
      if (found.size() == 1) column->type = rules.TypeOf(name);
    }
  }
  return {};
}

// To name "Length (M)" in full is to say that the brackets are part of the name.
void UntagColumn(const std::string& heading, std::vector<CsvColumn>& columns) {
  for (CsvColumn& column : columns) {
    if (!column.is_tagged || column.is_key) continue;
    const std::string whole = column.name + " (" + std::string(TypeName(column.type)) + ")";
    if (absl::EqualsIgnoreCase(whole, heading)) column = CsvColumn{whole};
  }
}

Status TypeColumnsByFlag(std::vector<CsvColumn>& columns, const TextStream& stream,
                         const CsvOptions& options) {
  for (const auto& [name, type] : options.types) {
    if (ColumnsNamed(name, columns).empty()) UntagColumn(name, columns);
    const std::vector<CsvColumn*> found = ColumnsNamed(name, columns);
    if (found.size() != 1) return stream.Fault("--type needs one column named " + Quoted(name));
    if (found[0]->is_key && found[0]->type != type) {
      return stream.Fault("--type cannot change " + Quoted(name) + ", which is a key of type " +
                          std::string(TypeName(found[0]->type)));
    }
    found[0]->type = type;
    found[0]->is_typed_by_flag = true;
  }
  return {};
}

// An attribute may have a tagged column for each of its types.
Status CheckColumnsDiffer(const std::vector<CsvColumn>& columns, const TextStream& stream) {
  std::set<std::pair<std::string_view, Type>> seen;
  for (const CsvColumn& column : columns) {
    if (column.name.empty() || seen.emplace(column.name, column.type).second) continue;
    return stream.Fault("two columns are named " + Quoted(column.name));
  }
  return {};
}

bool StartsAsTotals(std::string_view row, char delimiter) {
  const std::string_view cell = row.substr(0, row.find(delimiter));
  const std::string word = absl::AsciiStrToLower(std::string(cell));
  return word == "total" || word == "totals" || word == "grand total" || word == "sum";
}

// Where cells are parted by semicolons, 1.234 is likely to be over a thousand.
bool MayHaveThousandsPoint(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  const size_t point = number.find('.');
  return point >= 1 && point <= 3 && number.size() == point + 4 && number[0] != '0';
}

bool IsAbsent(const CsvColumn& column, const CsvCell& cell) {
  const bool is_text = column.type == Type::kString || column.type == Type::kBinary;
  if (!is_text) return TrimSpace(cell.text).empty();
  const bool spells_empty_text = cell.is_quoted && column.is_tagged && !column.is_key;
  return cell.text.empty() && !spells_empty_text;
}

// Under a header with types, quotes make a value even of spaces.
bool HoldsNothing(std::string_view row, const CsvHeader& header) {
  if (!IsBlankCsvRow(row, header.dialect)) return false;
  std::vector<CsvCell> cells;
  if (!SplitCsvRow(row, header.dialect, cells).ok()) return true;
  for (size_t i = 0; i < std::min(cells.size(), header.columns.size()); ++i) {
    if (header.columns[i].is_tagged && cells[i].is_quoted && !cells[i].text.empty()) return false;
  }
  return true;
}

// To skip a row whose stray quote runs over several lines would lose the rows on those lines.
Status CheckRowEndIsKnown(std::string_view row, const CsvDialect& dialect,
                          const TextStream& stream) {
  if (TrimSpace(row).find(dialect.line_end) == std::string_view::npos) return {};
  std::vector<CsvCell> cells;
  const Status split = SplitCsvRow(row, dialect, cells);
  if (split.ok()) return {};
  return stream.Fault(split.error().message + ". It hides where rows end, so cannot be skipped");
}

// AWS's console writes a set as { "a", "b" }, { 8, 10 } or { AQI=, AwQ= }.
std::string AsJsonList(std::string_view set, Type type) {
  const std::string members(set.substr(1, set.size() - 2));
  if (type == Type::kStringSet) return "[" + members + "]";
  std::vector<std::string> quoted =
      absl::StrSplit(members, absl::ByAnyChar(", \""), absl::SkipEmpty());
  for (std::string& member : quoted) member = absl::StrCat("\"", member, "\"");
  return "[" + absl::StrJoin(quoted, ",") + "]";
}

Result<Value> ReadCsvContainer(Type type, std::string_view cell, wire::JsonParser& parser,
                               wire::ItemReader& typed) {
  cell = TrimSpace(cell);
  const bool is_in_braces =
      type != Type::kMap && type != Type::kList && cell.starts_with('{') && cell.ends_with('}');
  const std::string tagged = "{\"" + std::string(TypeName(type)) +
                             "\":" + (is_in_braces ? AsJsonList(cell, type) : std::string(cell)) +
                             "}";
  STATOR_ASSIGN(const wire::Json value, parser.Parse(tagged));
  STATOR_TRY(CheckNamesDiffer(value));
  return typed.ReadValue(value);
}

// Finds the columns that have no type, and whose cells in the first rows all look like one other
// than a string. AWS's console saves every type so.
class TypeHints {
 public:
  explicit TypeHints(const CsvHeader& header)
      : header_(header), looks_(header.columns.size(), Type::kMissing) {}

  void Add(std::string_view row) {
    constexpr int kMostRows = 1000;
    if (++rows_ > kMostRows || !SplitCsvRow(row, header_.dialect, cells_).ok()) return;
    for (size_t i = 0; i < std::min(cells_.size(), looks_.size()); ++i) {
      const CsvColumn& column = header_.columns[i];
      const std::string_view text = TrimSpace(cells_[i].text);
      if (column.is_tagged || column.is_key || column.is_typed_by_flag ||
          looks_[i] == Type::kString || text.empty())
        continue;
      const Type look = LookOf(text);
      looks_[i] = looks_[i] == Type::kMissing || looks_[i] == look ? look : Type::kString;
    }
  }

  // As a shell takes them. Empty if there are none.
  std::string Flags() const {
    std::string flags;
    for (size_t i = 0; i < looks_.size(); ++i) {
      if (looks_[i] == Type::kMissing || looks_[i] == Type::kString) continue;
      const std::string& name = header_.columns[i].name;
      const std::string typed = name + ":" + std::string(TypeName(looks_[i]));
      const bool is_word = std::all_of(name.begin(), name.end(),
                                       [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
      flags +=
          " --type " + (is_word ? typed : "'" + absl::StrReplaceAll(typed, {{"'", "'\\''"}}) + "'");
    }
    return flags;
  }

 private:
  Type LookOf(std::string_view text) {
    const std::string word(text.substr(0, 6));
    if (absl::EqualsIgnoreCase(word, "true") || absl::EqualsIgnoreCase(word, "false"))
      return Type::kBool;
    if (text.find_first_of("-0123456789") == 0 && !FindJsonBreak(text)) return Type::kNumber;
    if (!text.starts_with('[') && !text.starts_with('{')) return Type::kString;
    for (const Type type : {Type::kList, Type::kMap, Type::kStringSet, Type::kNumberSet}) {
      const Result<Value> value = ReadCsvContainer(type, text, parser_, typed_);
      if (value.ok() && MeasureValue(value->view()).ok()) return type;
    }
    return Type::kString;
  }

  const CsvHeader& header_;
  std::vector<Type> looks_;
  int64_t rows_ = 0;
  std::vector<CsvCell> cells_;
  wire::JsonParser parser_;
  wire::ItemReader typed_;
};

}  // namespace

size_t LengthOfCsvRow(std::string_view text, const CsvDialect& dialect) {
  size_t end = text.find(dialect.line_end);
  for (size_t at = 0; end != kNowhere; ++at) {
    at = text.substr(0, end).find('"', at);
    if (at == kNowhere) break;
    if (!OpensCell(text, at, dialect)) continue;
    at = FindClosingQuote(text, at + 1);
    if (at > end) end = text.find(dialect.line_end, at);
  }
  return end;
}

Status SplitCsvRow(std::string_view row, const CsvDialect& dialect, std::vector<CsvCell>& cells) {
  cells.clear();
  for (;; row.remove_prefix(1)) {
    if (dialect.is_spaced && row.starts_with(' ')) row.remove_prefix(1);
    if (row.starts_with('"')) {
      const size_t close = FindClosingQuote(row, 1);
      if (close == kNowhere) return BadRecord("a quote is never closed: " + Quoted(row.substr(1)));
      cells.push_back({absl::StrReplaceAll({row.data() + 1, close - 1}, {{"\"\"", "\""}}), true});
      row.remove_prefix(std::min(row.find_first_not_of(' ', close + 1), row.size()));
      if (!row.empty() && row.front() != dialect.delimiter) {
        return BadRecord("text follows the quote that closes " + Quoted(cells.back().text) +
                         ". Write a quote within a cell twice");
      }
    } else {
      cells.push_back({std::string(row.substr(0, row.find(dialect.delimiter))), false});
      row.remove_prefix(cells.back().text.size());
    }
    if (row.empty()) return {};
  }
}

bool IsBlankCsvRow(std::string_view row, const CsvDialect& dialect) {
  const char fillers[] = {dialect.delimiter, ' ', '\t', '\r', '"'};
  return row.find_first_not_of(fillers, 0, sizeof fillers) == kNowhere &&
         row.find(R"(""")") == kNowhere;
}

Result<CsvHeader> ReadCsvHeader(TextStream& stream, const TableRules& rules,
                                const CsvOptions& options, Warn warn) {
  STATOR_ASSIGN(CsvHeader header, FindHeader(stream, rules, warn));
  if (!IsUtf8(header.row)) return stream.Fault(kNotUtf8);
  STATOR_TRY(TypeKeyColumns(header.columns, stream, rules, warn));
  STATOR_TRY(TypeColumnsByFlag(header.columns, stream, options));
  STATOR_TRY(CheckColumnsDiffer(header.columns, stream));
  header.decimal_mark = options.decimal_mark;
  stream.Consume(header.row.size());
  return header;
}

Status CutCsvRows(TextStream& stream, const CsvHeader& header, RecordVisitor visit, Warn warn) {
  const auto length_of = [&](std::string_view text) {
    return LengthOfCsvRow(text, header.dialect);
  };
  TypeHints hints(header);
  int64_t totals_line = 0;
  while (!stream.window().empty() || stream.Grow()) {
    STATOR_ASSIGN(std::string_view row, stream.Peek(length_of));
    const size_t length = row.size() + 1;
    while (row.ends_with('\r')) row.remove_suffix(1);
    if (row == header.row && header.columns.size() > 1) {
      warn(stream.Fault("skipped a repeat of the header").message);
    } else if (!HoldsNothing(row, header)) {
      STATOR_TRY(CheckRowEndIsKnown(row, header.dialect, stream));
      totals_line = StartsAsTotals(row, header.dialect.delimiter) ? stream.line() : 0;
      hints.Add(row);
      STATOR_TRY(visit({row, stream.line()}));
    }
    stream.Consume(length);
  }
  if (totals_line != 0 && !header.columns[0].is_tagged) {
    return FileFault(PlaceOfLine(stream.name(), totals_line),
                     "this last row looks like totals. Remove it or, if it is an item, put its "
                     "first cell in quotes");
  }
  if (const std::string flags = hints.Flags(); !flags.empty()) {
    warn(stream.name() +
         ": columns without a type are strings, though some look like numbers, booleans, lists, "
         "maps or sets. To read them so, give `stator import`" +
         flags);
  }
  return stream.status();
}

Result<Item> CsvItemReader::Read(std::string_view row) {
  if (!IsUtf8(row)) return BadRecord(std::string(kNotUtf8));
  STATOR_TRY(SplitCsvRow(row, header_.dialect, cells_));
  STATOR_TRY(CheckWidth());
  MemberNames names;
  for (size_t i = 0; i < std::min(cells_.size(), header_.columns.size()); ++i) {
    const CsvColumn& column = header_.columns[i];
    if (column.name.empty() || IsAbsent(column, cells_[i])) continue;
    names.push_back(column.name);
    packer_.AddName(column.name);
    AddCell(column, cells_[i].text);
  }
  Item item = packer_.FinishItem();
  STATOR_TRY(CheckNamesDiffer(names));
  return item;
}

// Spreadsheets leave empty columns at the right, in the header or in the rows.
Status CsvItemReader::CheckWidth() const {
  const std::vector<CsvColumn>& columns = header_.columns;
  for (size_t i = 0; i < std::max(cells_.size(), columns.size()); ++i) {
    const bool is_named = i < columns.size() && !columns[i].name.empty();
    const bool has_cell = i < cells_.size();
    const bool is_stray = !is_named && has_cell && !TrimSpace(cells_[i].text).empty();
    if (is_stray && i < columns.size()) {
      return BadRecord("column " + std::to_string(i + 1) + " has a value, but no name");
    }
    if (is_stray || (is_named && !has_cell)) {
      return BadRecord("the row has " + CountOf(cells_.size(), "cell") + ", but the header has " +
                       std::to_string(columns.size()));
    }
  }
  return {};
}

void CsvItemReader::AddCell(const CsvColumn& column, std::string_view text) {
  const Type type = column.type;
  if (type == Type::kNumber && column.is_tagged && text.starts_with("'-")) text.remove_prefix(1);
  if (type == Type::kNumber) return AddNumber(TrimSpace(text));
  if (type == Type::kString || type == Type::kBinary) {
    const bool may_be_guarded = column.is_tagged && text.find('\'') != std::string_view::npos;
    if (may_be_guarded) return AddScalarText(packer_, type, WithoutFormulaGuard(text));
    return AddScalarText(packer_, type, text);
  }
  if (type == Type::kBool || type == Type::kNull) {
    return AddScalarText(packer_, type, TrimSpace(text));
  }
  const Result<Value> value = ReadCsvContainer(type, text, parser_, typed_);
  if (value.ok()) return packer_.Add(*value);
  packer_.AddInvalid(BadRecord(Quoted(text) + " is not the DynamoDB JSON of an " +
                               std::string(TypeName(type)) + ": " + value.error().message));
}

void CsvItemReader::AddNumber(std::string_view text) {
  const char mark = header_.decimal_mark;
  const auto has = [&](char sought) { return text.find(sought) != std::string_view::npos; };
  const auto refuse = [&](const char* why) { packer_.AddInvalid(BadRecord(Quoted(text) + why)); };
  if (mark == '\0') {
    if (has(',')) {
      return refuse(" has a comma. Remove marks between thousands, or give --decimal comma");
    }
    if (header_.dialect.delimiter == ';' && MayHaveThousandsPoint(text)) {
      return refuse(" may have a point between thousands. If it has not, give --decimal point");
    }
  } else if (has(mark == ',' ? '.' : ',')) {
    return refuse(" has a mark that is not the decimal one. Remove marks between thousands");
  }
  std::string number(text);
  std::replace(number.begin(), number.end(), ',', '.');
  packer_.AddNumber(number);
}

}  // namespace stator::app::transfer
