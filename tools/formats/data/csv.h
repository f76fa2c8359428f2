#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/packer.h"
#include "engine/wire/item_reader.h"
#include "stator/error.h"
#include "tools/formats/data/record.h"
#include "tools/formats/text_file.h"

namespace stator::app::transfer {

// CSV's syntax: RFC 4180, with any delimiter and any line end. As in Excel, a quote is special only
// at the start of a cell.

struct CsvDialect {
  char delimiter = ',';
  char line_end = '\n';
  // A space follows each delimiter, and is no part of the cell.
  bool is_spaced = false;
};

struct CsvCell {
  std::string text;
  bool is_quoted;
};

// The length of the row that `text` starts with, without its line end. npos if it may go on.
size_t LengthOfCsvRow(std::string_view text, const CsvDialect& dialect);

Status SplitCsvRow(std::string_view row, const CsvDialect& dialect, std::vector<CsvCell>& cells);

// Whether every cell is empty or spaces.
bool IsBlankCsvRow(std::string_view row, const CsvDialect& dialect);

// What the user has said of CSV files.
struct CsvOptions {
  std::map<std::string, Type> types{};  // By column.
  char decimal_mark = '\0';             // A point or a comma, if known.
};

struct CsvColumn {
  std::string name{};  // Empty if the header gives none.
  Type type = Type::kString;
  // The header was written as "name (S)", so its cells are as `stator export` writes them.
  bool is_tagged = false;
  bool is_key = false;  // Of the table or an index.
  bool is_typed_by_flag = false;
};

struct CsvHeader {
  CsvDialect dialect{};
  std::string row{};
  std::vector<CsvColumn> columns{};
  char decimal_mark = '\0';
};

// The header is the first row that names the table's keys, and the delimiter is the one that makes
// it do so. Consumes the text up to the header's end.
Result<CsvHeader> ReadCsvHeader(TextStream& stream, const TableRules& rules,
                                const CsvOptions& options, Warn warn);

// Gives each row after the header, but for blank ones and the header's repeats.
Status CutCsvRows(TextStream& stream, const CsvHeader& header, RecordVisitor visit, Warn warn);

// From a row to its item. An empty cell gives no attribute.
class CsvItemReader {
 public:
  explicit CsvItemReader(const CsvHeader& header) : header_(header) {}

  Result<Item> Read(std::string_view row);

 private:
  Status CheckWidth() const;
  void AddCell(const CsvColumn& column, std::string_view text);
  void AddNumber(std::string_view text);

  const CsvHeader& header_;
  std::vector<CsvCell> cells_;
  Packer packer_;
  wire::JsonParser parser_;
  wire::ItemReader typed_;
};

}  // namespace stator::app::transfer
