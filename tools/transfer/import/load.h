#pragma once

// Makes tables and items from the files that users have. docs/import.md lists them.
//
//   sources   which files there are, and the tables that they define    sources.h
//   records   the text of each item, and its table                      formats/data/, targets.h
//   items     parsed and checked, on several threads                    intake.h
//   staging   duplicates are found; nothing is written yet              destination.h
//   writing   only if every record was good, or may be skipped

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stator/database.h"
#include "stator/error.h"
#include "tools/formats/data/csv.h"

namespace stator::app {

class Endpoint;
class ProgressLine;

enum class IfTableExists {
  kAdd,        // An item that would replace a different one is a bad record.
  kOverwrite,  // It replaces that one.
  kLeave,      // The table gets nothing, so a restart on a data folder loses no changes.
};

struct LoadOptions {
  // If empty, the files tell.
  std::string table{};
  // For a table that no schema defines: "customer:S,placed:N".
  std::string key{};
  // Values for the parameters and variables of templates.
  std::map<std::string, std::string> parameters{};
  // A name that iconv knows. If empty, it is worked out.
  std::string encoding{};
  transfer::CsvOptions csv{};
  // Whether an empty standard input stands for no items.
  bool allow_empty_input = false;
  IfTableExists if_table_exists = IfTableExists::kAdd;
  // If set, bad records are saved in this file, and the rest are loaded.
  std::optional<std::filesystem::path> rejects{};
  // The most to use of a remote table's capacity in a second. By default, a share if it has items.
  std::optional<double> read_units{};
  std::optional<double> write_units{};

  // Takes each line about what was assumed, repeated or left out.
  std::function<void(const std::string&)> on_warning{};
  ProgressLine* progress = nullptr;
};

// A line for each table: "loaded Orders: 12 items". These, the warnings and the errors are all safe
// to print on a terminal.
using LoadReport = std::vector<std::string>;

// A path is a file, a folder, or "-" for the standard input. A fault in any file writes nothing,
// and its error names the file and the line. A database or a data folder gets all or nothing,
// whatever happens. If a remote endpoint fails midway, the error says how far the load came.
Result<LoadReport> Load(Endpoint& endpoint, const std::vector<std::filesystem::path>& paths,
                        const LoadOptions& options = {});
Result<LoadReport> Load(Database& database, const std::vector<std::filesystem::path>& paths,
                        const LoadOptions& options = {});

// As if `bytes` were in a file called `name`. It reads no file, even if a schema refers to one.
Result<LoadReport> LoadBytes(Database& database, const std::string& name, std::string_view bytes,
                             const LoadOptions& options = {});

}  // namespace stator::app
