// The flags of endpoint.h, by which a command is told where the tables are.

#include <CLI/CLI.hpp>
#include <absl/strings/str_join.h>

#include <cstdlib>
#include <iostream>
#include <map>

#include "core/try.h"
#include "engine/tooling/tooling.h"
#include "tools/output/terminal.h"
#include "tools/transfer/endpoint/endpoint.h"
#include "tools/transfer/endpoint/table_scan.h"

namespace stator::app {
namespace {

constexpr char kDefaultDatabase[] = "/";

Result<std::unique_ptr<Endpoint>> OpenDataFolder(const std::string& path, EndpointUse use) {
  // It shows the tables of every region. Of those that share a name, it shows this region's.
  Options options{.data_dir = path, .sync = SyncMode::kNever};
  for (const char* name : {"AWS_DEFAULT_REGION", "AWS_REGION"}) {
    const char* const region = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
    if (region != nullptr && IsRegionName(region)) options.region = region;
  }
  Result<Database> opened =
      use == EndpointUse::kRead ? OpenCopyOfFolder(options) : Database::Open(options);
  if (opened.ok())
    return std::make_unique<Endpoint>(path, std::make_shared<Database>(std::move(*opened)));
  if (opened.error().code != ErrorCode::kResourceInUse) return opened.status();
  // Someone who moves data need not stop the server that has the folder.
  return Error{ErrorCode::kResourceInUse,
               path + " is in use by another Stator. Give that one's URL as the endpoint"};
}

}  // namespace

void AddEndpointFlags(CLI::App& command, EndpointFlags& flags) {
  CLI::Option* url = command.add_option(
      "--endpoint", flags.url,
      "Stator, DynamoDB or the like. Credentials come from AWS_ACCESS_KEY_ID and its kin");
  url->type_name("URL");
  CLI::Option* folder =
      command.add_option("--data-dir", flags.data_dir, "A data folder that no server is using");
  folder->type_name("DIR")->excludes(url);
  command
      .add_option("--database", flags.database,
                  "One of that folder's databases; / is the default one")
      ->type_name("NAME")
      ->needs(folder);
}

Result<EndpointFlags> ChooseDatabase(const EndpointFlags& flags, bool wants_every_table) {
  if (flags.data_dir.empty()) return flags;
  STATOR_ASSIGN(const std::vector<DatabaseFolder> folders, FindDatabaseFolders(flags.data_dir));
  std::map<std::string, std::string> paths;  // By name.
  for (const DatabaseFolder& folder : folders) {
    if (flags.database.empty() && folders.size() > 1) {
      STATOR_ASSIGN(const auto opened, OpenDataFolder(folder.path, EndpointUse::kRead));
      STATOR_ASSIGN(const ListTablesResponse tables, opened->ListTables({}));
      if (tables.table_names.empty()) continue;
    }
    paths[folder.name.empty() ? kDefaultDatabase : folder.name] = folder.path;
  }
  if (paths.empty()) paths[kDefaultDatabase] = flags.data_dir;
  const std::string names = absl::StrJoin(
      paths, ", ", [](std::string* text, const auto& entry) { text->append(entry.first); });
  std::string name = flags.database;
  if (name.empty() && paths.size() == 1) name = paths.begin()->first;
  if (name.empty() && !wants_every_table) name = kDefaultDatabase;
  if (!paths.contains(name)) {
    return Error{.message =
                     "choose a database of " + flags.data_dir + " with --database: " + names};
  }
  if (flags.database.empty() && names != kDefaultDatabase) {
    std::cerr << "reading the database " << name << " of " << Printable(flags.data_dir)
              << (paths.size() > 1 ? ". --database chooses among " + names : "") << '\n';
  }
  return EndpointFlags{.data_dir = paths[name], .database = kDefaultDatabase};
}

Result<std::unique_ptr<Endpoint>> OpenEndpoint(const EndpointFlags& flags, EndpointUse use) {
  if (!flags.given()) {
    return Error{.message = "say where the tables are, with --endpoint URL or --data-dir DIR"};
  }
  if (!flags.url.empty()) return OpenRemoteEndpoint(flags.url);
  const bool may_be_new = flags.database.empty() || flags.database == kDefaultDatabase;
  if (use == EndpointUse::kWrite && may_be_new) return OpenDataFolder(flags.data_dir, use);
  STATOR_ASSIGN(const EndpointFlags chosen, ChooseDatabase(flags, /*wants_every_table=*/false));
  return OpenDataFolder(chosen.data_dir, use);
}

void AddRateFlag(CLI::App& command, std::optional<double>& rate, const std::string& flag) {
  const auto take = [&rate, flag](double units) {
    if (!(units >= 0.1)) throw CLI::ValidationError(flag + " must be 0.1 or more");
    rate = units;
  };
  command
      .add_option_function<double>(
          flag, take, "The most to use in a second. By default, a quarter of the table's capacity")
      ->type_name("N");
}

}  // namespace stator::app
