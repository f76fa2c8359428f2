#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/wire/json_writer.h"
#include "stator/error.h"
#include "stator/item.h"
#include "stator/table.h"
#include "tools/output/terminal.h"
#include "wal/posix/file.h"

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib names it.

namespace stator::app::exporting {

// From the start, without the line ends.
Status ForEachLine(wal::File& file, const std::function<Status(std::string_view)>& visit);

// Buffers what is written to a file, and compresses it if asked.
//
// It keeps the last two bytes back until Finish. What a pipe has been given when an export stops
// thus ends inside a JSON object, and cannot be taken for the whole.
class Output {
 public:
  Output(wal::PosixFile& file, bool compress);
  ~Output();

  Status Write(std::string_view bytes);
  Status Finish();

 private:
  // Sends that many bytes from the front of the buffer.
  Status Send(size_t count, bool is_last);

  wal::PosixFile& file_;
  std::unique_ptr<z_stream_s> gzip_;
  std::string buffer_;
};

// Turns items into lines of JSON.
class JsonLines {
 public:
  // {"Item":{"id":{"S":"a"},"n":{"N":"1"}}}, as in DynamoDB's export to S3.
  void AppendTyped(const Item& item, std::string& text);
  // {"id":"a","n":1}. A number keeps all its digits, a set is an array, and binary is base64.
  void AppendPlain(const Item& item, std::string& text);

 private:
  void AppendPlainValue(ValueView value, std::string& text);
  void AppendQuoted(std::string_view string, std::string& text);

  wire::JsonWriter json_;
};

// The text of a string, a number, a binary value (in base64), a bool or a null ("true").
std::string ScalarText(ValueView value);

struct ExportedTable {
  TableDescription description{};
  int64_t items = 0;  // Scanned so far.
};

// Tables whose items lie in a file, one table after another, as lines of DynamoDB JSON. A format
// that names every attribute before the first item reads them twice from here, so it needs
// neither memory for them nor a second scan, which might find others.
class ScannedTables {
 public:
  ScannedTables(const std::vector<ExportedTable>& tables, wal::PosixFile& lines,
                ProgressLine& progress)
      : tables_(tables), lines_(lines), progress_(progress) {}

  size_t size() const { return tables_.size(); }
  const TableDescription& description(size_t table) const { return tables_[table].description; }
  Status ForEachItem(size_t table, const std::function<Status(const Item&)>& visit);

 private:
  const std::vector<ExportedTable>& tables_;
  wal::PosixFile& lines_;
  ProgressLine& progress_;
};

// Writes the first table, with a column for each name and type that its items have:
//
//   id (S),size (N),size (S),tags (SS)
//   a,12,,"[""new""]"
//   '=b,,"",
//
// An empty cell is an absent attribute, and "" an empty string. Text that a spreadsheet would take
// for a formula gets an apostrophe. `notes` gets what a spreadsheet would not hold.
Status WriteCsv(ScannedTables& tables, Output& output, std::vector<std::string>& notes);

// Writes a NoSQL Workbench model of all the tables, with an item on each line. `notes` gets what
// a model cannot say of them.
Status WriteWorkbenchModel(ScannedTables& tables, Output& output, std::vector<std::string>& notes);

}  // namespace stator::app::exporting
