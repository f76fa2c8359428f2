#include <CLI/CLI.hpp>
#include <absl/strings/str_join.h>

#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/try.h"
#include "engine/tooling/tooling.h"
#include "engine/wire/shape_reader.h"
#include "engine/wire/shapes/history_shapes.h"
#include "tools/commands.h"
#include "tools/map/table_map.h"
#include "tools/output/terminal.h"
#include "tools/transfer/endpoint/endpoint.h"
#include "tools/transfer/endpoint/table_scan.h"
#include "tools/transfer/endpoint/tables.h"
#include "tools/transfer/import/load.h"

namespace stator::app {
namespace {

struct MapFlags {
  std::string model_file{};
  EndpointFlags endpoint{};
  map::MapRequest request{};
  bool json{};
  bool markdown{};
};

// None unless it is a Stator. If the endpoint is at fault, the next call will say how.
std::optional<AccessPatterns> AskForAccessPatterns(Endpoint& endpoint) {
  const Result<std::string> reply = endpoint.Call("Stator.Private.AccessPatterns", "{}");
  if (!reply.ok()) return std::nullopt;
  wire::JsonParser parser;
  const Result<wire::Json> json = parser.Parse(*reply);
  if (!json.ok() || !json->Find("AccessPatterns")) return std::nullopt;
  AccessPatterns seen;
  if (!wire::ShapeReader::Tolerant().Read(*json, seen).ok()) return std::nullopt;
  return seen;
}

// If the request names no table, the endpoint must have just one.
Result<map::TableMap> MapWithProgress(Endpoint& endpoint, map::MapRequest request) {
  if (request.table.empty()) {
    STATOR_ASSIGN(const std::vector<std::string> tables, RequireSomeTables(endpoint));
    if (tables.size() > 1) {
      return Error{.message = "say which table, with --table: " + absl::StrJoin(tables, ", ")};
    }
    request.table = tables[0];
  }
  ProgressLine progress;
  return map::MapItems(endpoint, request,
                       [&](int64_t items) { progress.Count("mapping " + request.table, items); });
}

Result<map::TableMap> MapAsFlagged(const MapFlags& flags) {
  if (!flags.model_file.empty()) {
    Database model;
    const auto warn = [](const std::string& line) { std::cerr << line << '\n'; };
    STATOR_TRY(Load(model, {flags.model_file}, {.on_warning = warn}).status());
    return MapWithProgress(*EndpointOf(model), flags.request);
  }
  if (!flags.endpoint.given()) {
    return Error{.message =
                     "say where the table is, with a MODEL file, --endpoint URL or --data-dir DIR"};
  }
  STATOR_ASSIGN(auto endpoint, OpenEndpoint(flags.endpoint, EndpointUse::kRead));
  std::optional<AccessPatterns> seen;
  if (!flags.endpoint.url.empty()) seen = AskForAccessPatterns(*endpoint);
  if (!seen) return MapWithProgress(*endpoint, flags.request);

  // A running Stator is read through operations that leave no trace there, and use no capacity.
  STATOR_ASSIGN(endpoint, OpenRemoteEndpoint(flags.endpoint.url, "Stator.Private"));
  map::MapRequest request = flags.request;
  request.read_units = request.read_units.value_or(kAnyRate);
  STATOR_ASSIGN(map::TableMap found, MapWithProgress(*endpoint, request));
  map::AddAccessPatterns(std::move(*seen), found);
  return found;
}

Status PrintMap(const MapFlags& flags) {
  const Result<map::TableMap> found = MapAsFlagged(flags);
  if (!found.ok()) return Error{.message = Printable(found.error().message)};
  auto* report = map::TextReport;
  if (flags.json) report = map::JsonReport;
  if (flags.markdown) report = map::MarkdownReport;
  std::cout << report(*found) << std::flush;
  return std::cout ? Status() : Error{.message = "cannot write the map to stdout"};
}

}  // namespace

void AddMapCommand(CLI::App& stator) {
  const auto flags = std::make_shared<MapFlags>();
  CLI::App& command = *stator.add_subcommand(
      "map", "Work out a table's entities from its items, and show how a running Stator's is read");
  command.footer(
      "Examples:\n"
      "  stator map examples/payroll.json\n"
      "  stator map --endpoint http://127.0.0.1:8000 --table Payroll --markdown > payroll.md");
  AddEndpointFlags(command, flags->endpoint);
  command
      .add_option("MODEL", flags->model_file,
                  "In place of those two: a Workbench model, or a dump with its schema")
      ->type_name("FILE")
      ->excludes("--endpoint")
      ->excludes("--data-dir");
  command.add_option("--table", flags->request.table, "The table, if there is more than one")
      ->type_name("NAME");
  command
      .add_option("--type-attribute", flags->request.type_attribute,
                  "The attribute that names each item's entity, or '' to go by the keys")
      ->type_name("NAME");
  AddRateFlag(command, flags->request.read_units);
  CLI::Option* json = command.add_flag("--json", flags->json, "Print JSON");
  command.add_flag("--markdown", flags->markdown, "Print Markdown, with a Mermaid diagram")
      ->excludes(json);
  command.callback([flags] { ExitIfFailed(PrintMap(*flags)); });
}

}  // namespace stator::app
