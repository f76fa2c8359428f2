#include <CLI/CLI.hpp>
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "core/memory_use.h"
#include "core/try.h"
#include "engine/tooling/tooling.h"
#include "stator/database.h"
#include "tools/commands.h"
#include "tools/output/terminal.h"
#include "tools/server/http_server.h"
#include "tools/server/lambda_poster.h"
#include "tools/server/router.h"
#include "tools/transfer/import/load.h"

namespace stator::app {
namespace {

// DynamoDB Local writes shared-local-instance.db, or KEY_REGION.db.
bool IsNamedLikeLocalFile(const std::filesystem::path& file) {
  const std::string stem = file.stem();
  return file.extension() == ".db" &&
         (stem == "shared-local-instance" || stem.find('_') != std::string::npos);
}

// Lines that name the .db files of DynamoDB Local's in `folder`, and say how to move their data
// over. None if there are none. The files are not opened.
std::vector<std::string> NoticesOfLocalFiles(const std::filesystem::path& folder) {
  std::vector<std::string> notices;
  std::error_code no_such_folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder, no_such_folder)) {
    if (!IsNamedLikeLocalFile(entry.path())) continue;
    notices.push_back("warning: " + entry.path().string() +
                      " looks like DynamoDB Local's. Stator neither reads nor changes it, so its "
                      "tables are not served");
  }
  if (notices.empty()) return notices;
  std::sort(notices.begin(), notices.end());
  notices.emplace_back(
      "To move the data over, start DynamoDB Local on that folder with another port, and run: "
      "stator copy --endpoint ITS_URL --to-endpoint THIS_URL");
  return notices;
}

struct ServeSettings {
  std::string host{};  // Empty for loopback.
  uint16_t port = 8000;
  unsigned threads = 0;  // One for each core, if 0.
  bool exit_with_parent = false;
  Options options{};
  Routes routes{};
  std::vector<std::filesystem::path> loads{};       // Files or folders, of schemas or items.
  std::map<std::string, std::string> parameters{};  // For the templates among those.
  std::vector<std::string> triggers{};              // Each is TABLE=URL.
  std::string record{};                             // The file for a trace, if any.
  // Printed on stderr once the server is sure to start.
  std::vector<std::string> notices{};
};

void PrepareProcess() {
  // Whoever started us may close our output once they have read the first line.
  std::signal(SIGPIPE, SIG_IGN);
  // A limit on the size of files should fail a write, as a full disk does, and not end the server.
  std::signal(SIGXFSZ, SIG_IGN);
  // Every connection and every stored database holds file descriptors.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

Result<LoadReport> LoadAtStart(Database& database, const ServeSettings& settings) {
  ProgressLine progress;
  return Load(database, settings.loads,
              {.parameters = settings.parameters,
               .if_table_exists = IfTableExists::kLeave,
               .on_warning = [](const std::string& line) { std::cerr << line << '\n'; },
               .progress = &progress});
}

void WarnOfRisks(const ServeSettings& settings, const HttpServer& server) {
  if (settings.options.max_memory != 0 && MemoryInUse() > settings.options.max_memory) {
    std::cerr << "warning: the data takes " << MemoryInUse()
              << " bytes, which is over --max-memory. It can be read and "
                 "deleted, but not added to\n";
  }
  if (!server.is_loopback()) {
    std::cerr << "warning: Stator checks no credentials. Anyone who can reach " << server.url()
              << " can read, change and delete its data\n";
  }
}

// Opens the databases, loads the files, and serves until SIGINT or SIGTERM.
Status Serve(const ServeSettings& settings) {
  PrepareProcess();
  std::vector<TriggerFlag> triggers(settings.triggers.size());
  for (size_t i = 0; i < triggers.size(); ++i) {
    STATOR_ASSIGN(triggers[i], TriggerFlag::Parse(settings.triggers[i]));
  }
  // The port comes first, so that a second server fails before it touches any data.
  STATOR_ASSIGN(HttpServer server, HttpServer::Listen(settings.host, settings.port));
  if (settings.exit_with_parent) server.StopWithParent();
  STATOR_ASSIGN(const std::unique_ptr<Databases> databases, Databases::Open(settings.options));
  STATOR_ASSIGN(const LoadReport loaded, LoadAtStart(databases->Find("")->database, settings));

  for (const std::string& line : settings.notices) std::cerr << line << '\n';
  for (const std::string& line : loaded) std::cerr << line << '\n';
  WarnOfRisks(settings, server);
  std::list<LambdaPoster> posters;
  for (const TriggerFlag& flag : triggers)
    posters.emplace_back(databases->Find("")->database, flag);
  const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
  Routes routes = settings.routes;
  if (!settings.host.empty()) routes.allowed.hosts.push_back(settings.host);
  if (!settings.record.empty()) {
    STATOR_ASSIGN(routes.trace, TraceWriter::Open(settings.record));
  }
  server.StopOnSignals();
  server.Run(*databases, routes, settings.threads == 0 ? cores : settings.threads, [&] {
    std::cout << "listening on " << server.url() << '\n' << std::flush;
  });
  posters.clear();
  STATOR_TRY(databases->CheckEachStored(SyncToDisk));
  return routes.trace ? routes.trace->status() : Status();
}

struct ServeFlags {
  ServeSettings settings;
  std::string sync = "always";
  std::string capacity = "off";
  std::vector<std::string> loads;
};

ServeSettings SettingsFrom(const ServeFlags& flags) {
  ServeSettings settings = flags.settings;
  if (flags.sync == "interval") settings.options.sync = SyncMode::kInterval;
  if (flags.sync == "never") settings.options.sync = SyncMode::kNever;
  if (flags.capacity == "aws") settings.options.capacity = CapacitySettings{};
  settings.loads.assign(flags.loads.begin(), flags.loads.end());
  if (settings.routes.region) settings.options.region = *settings.routes.region;
  if (!settings.options.data_dir.empty()) {
    settings.notices = NoticesOfLocalFiles(settings.options.data_dir);
  }
  return settings;
}

// Rewrites a size such as "512M" or "1.5GiB" as its number of bytes.
std::string SizeToBytes(std::string& size) {
  constexpr std::string_view kUnits = "KMGT";
  constexpr double kLeast = 1 << 20;
  constexpr double kMost = 1e18;
  const std::string text = absl::AsciiStrToUpper(size);
  absl::string_view number = text;
  if (!absl::ConsumeSuffix(&number, "IB")) absl::ConsumeSuffix(&number, "B");
  const size_t unit = number.empty() ? std::string_view::npos : kUnits.find(number.back());
  if (unit != std::string_view::npos) number.remove_suffix(1);
  double bytes = 0;
  if (!absl::SimpleAtod(number, &bytes)) return "'" + size + "' is not a size, such as 512M or 2G";
  if (unit != std::string_view::npos) bytes = std::ldexp(bytes, 10 * static_cast<int>(unit + 1));
  const bool in_range = bytes >= kLeast && bytes <= kMost;  // NaN is not.
  if (!in_range) return "'" + size + "' is out of range: the least is 1M";
  size = std::to_string(static_cast<uint64_t>(bytes));
  return "";
}

// Anything else could never match what a browser sends.
std::string RefuseNonOrigin(const std::string& value) {
  const size_t scheme_end = value.find("://");
  const bool is_origin =
      scheme_end != std::string::npos && value.find('/', scheme_end + 3) == std::string::npos;
  if (is_origin || value == "*" || value == "null") return "";
  return "'" + value + "' is not an origin, such as http://localhost:3000";
}

std::string RefuseNonHost(const std::string& value) {
  const bool is_host = !value.empty() && value.find('/') == std::string::npos;
  return is_host ? "" : "'" + value + "' is not a host name, such as db.example.com";
}

std::string RefuseNonRegion(const std::string& value) {
  return IsRegionName(value) ? "" : "'" + value + "' is not a region, such as eu-west-1";
}

// An image sets the host in the environment, which a compose file's `command` leaves in place.
void AddAddressFlags(CLI::App& command, ServeSettings& settings) {
  command
      .add_option("--host", settings.host,
                  "The address to listen on (STATOR_LISTEN_HOST, or loopback)")
      ->envname("STATOR_LISTEN_HOST")
      ->check(RefuseEmpty)
      ->option_text("HOST");
  command.add_option("--port", settings.port, "The port to listen on (8000); 0 picks a free one")
      ->check(CLI::Range(0, 65535))
      ->option_text("PORT");
}

void AddGuardFlags(CLI::App& serve, ServeSettings& settings) {
  serve
      .add_option("--max-memory", settings.options.max_memory,
                  "Refuse writes once the data takes this much, such as 512M (half of memory)")
      ->transform(CLI::Validator(SizeToBytes, ""))
      ->option_text("SIZE");
  serve
      .add_option("--recovery-memory", settings.options.recovery_memory,
                  "The most that a table's history for point-in-time recovery takes (64M)")
      ->transform(CLI::Validator(SizeToBytes, ""))
      ->option_text("SIZE");
  AllowedSites& allowed = settings.routes.allowed;
  serve.add_option("--allow-host", allowed.hosts, "A public name to answer to, or *; repeats")
      ->delimiter(',')
      ->check(RefuseNonHost)
      ->option_text("NAME");
  serve.add_option("--allow-origin", allowed.origins, "A web origin that may call, or *; repeats")
      ->delimiter(',')
      ->check(RefuseNonOrigin)
      ->option_text("ORIGIN");
}

// A folder of its own keeps Stator's files apart from whatever else is in the working folder.
constexpr std::string_view kLocalDataFolder = "stator-data";

struct LocalFlags {
  ServeSettings settings;
  bool in_memory = false;
  std::string db_path = ".";
  bool shared_db = false;
  bool delay_transient_statuses = false;
};

// Drops the flags that were for Java, and gives the rest the two dashes that CLI11 wants, and in
// the reverse order that it wants.
std::vector<std::string> AsLongFlags(const std::vector<std::string>& arguments) {
  std::vector<std::string> flags;
  for (const std::string& argument : arguments) {
    if (argument.starts_with("-D") || argument.starts_with("-X")) continue;
    const bool one_dash =
        argument.size() > 2 && argument[0] == '-' && absl::ascii_isalpha(argument[1]);
    flags.push_back(one_dash ? "-" + argument : argument);
  }
  std::reverse(flags.begin(), flags.end());
  return flags;
}

void AddLocalFlags(CLI::App& local, LocalFlags& flags) {
  local.set_version_flag("--version", "stator " STATOR_VERSION);
  AddAddressFlags(local, flags.settings);
  AllowedSites& allowed = flags.settings.routes.allowed;
  CLI::Option* const in_memory = local.add_flag("--inMemory", flags.in_memory, "Store nothing");
  local.add_option("--dbPath", flags.db_path, "Store in DIR/stator-data (the working folder)")
      ->excludes(in_memory)
      ->check(RefuseEmpty)
      ->option_text("DIR");
  local.add_flag("--sharedDb", flags.shared_db, "One database for every access key and region");
  local
      .add_option("--cors", allowed.origins, "The web origins that may call, with commas; * is all")
      ->delimiter(',')
      ->check(RefuseNonOrigin)
      ->option_text("ORIGINS");
  local.add_option("--allow-host", allowed.hosts, "Public names to answer to; * is all")
      ->delimiter(',')
      ->check(RefuseNonHost)
      ->option_text("NAMES");
  local.add_flag("--delayTransientStatuses", flags.delay_transient_statuses,
                 "Keep CREATING, UPDATING and DELETING for five seconds");
  local.add_flag("--optimizeDbBeforeStartup")
      ->description("Not needed: checkpoints keep the folder small");
  local.add_flag("--disableTelemetry")->description("Not needed: Stator sends none");
  local.add_option("--jar", "Not needed")->option_text("FILE");
  local.footer("Example:\n  stator -inMemory -sharedDb -port 8000");
}

std::vector<std::string> LocalNotices(const LocalFlags& flags, const std::string& data_dir) {
  const std::string& host = flags.settings.host;
  std::vector<std::string> notices = {
      "These are DynamoDB Local's flags, which have defaults of their own:",
      "  listening: on " + (host.empty() ? "loopback only; -host 0.0.0.0 lets others in" : host),
      "  data:      " + (flags.in_memory ? "in memory only" : "stored in " + data_dir),
      flags.shared_db ? "  tables:    shared by all clients"
                      : "  tables:    apart for each access key and region; -sharedDb shares them",
  };
  if (!flags.in_memory) {
    for (std::string& line : NoticesOfLocalFiles(flags.db_path)) notices.push_back(std::move(line));
  }
  return notices;
}

ServeSettings LocalSettings(const LocalFlags& flags) {
  ServeSettings settings = flags.settings;
  // What DynamoDB Local's ARNs have.
  settings.options.region = "ddblocal";
  settings.options.account_id = "000000000000";
  if (!flags.in_memory) {
    settings.options.data_dir = std::filesystem::path(flags.db_path) / kLocalDataFolder;
  }
  settings.routes.database_per_key = !flags.shared_db;
  // A database of Local's has no regions within it.
  settings.routes.region = "";
  if (flags.delay_transient_statuses) settings.options.status_delay = Seconds(5);
  settings.notices = LocalNotices(flags, settings.options.data_dir);
  return settings;
}

}  // namespace

void AddServeCommand(CLI::App& stator) {
  const auto flags = std::make_shared<ServeFlags>();
  ServeSettings& settings = flags->settings;
  CLI::App& serve = *stator.add_subcommand("serve", "Serve DynamoDB's API over HTTP");
  serve.footer(
      "Example:\n"
      "  stator serve --port 8000 --load examples\n"
      "  aws dynamodb list-tables --endpoint-url http://127.0.0.1:8000");

  AddAddressFlags(serve, settings);
  serve.add_option("--threads", settings.threads, "I/O threads (one for each core)")
      ->check(CLI::Range(1, 1024))
      ->option_text("N");
  CLI::Option* const data_dir =
      serve.add_option("--data-dir", settings.options.data_dir, "Keep the data in this folder")
          ->check(RefuseEmpty)
          ->option_text("DIR");
  serve.add_option("--sync", flags->sync, "When writes reach the disk (always: before the reply)")
      ->check(CLI::IsMember({"always", "interval", "never"}))
      ->needs(data_dir)
      ->option_text("always|interval|never");
  serve.add_option("--load", flags->loads, "A file or folder of schemas or items; repeats")
      ->option_text("PATH");
  AddParameterFlag(serve, settings.parameters);
  serve.add_option("--region", settings.routes.region, "Take every request to be of this region")
      ->check(RefuseNonRegion)
      ->option_text("NAME");
  serve.add_option("--capacity", flags->capacity, "Throttle as AWS's partitions would (off)")
      ->check(CLI::IsMember({"off", "aws"}))
      ->option_text("off|aws");
  serve
      .add_option("--trigger", settings.triggers, "Post a table's stream to a Lambda URL; repeats")
      ->option_text("TABLE=URL");
  serve.add_option("--record", settings.record, "Write the requests as a trace, for `stator lab`")
      ->check(RefuseEmpty)
      ->option_text("FILE");
  AddGuardFlags(serve, settings);
  serve.add_flag("--exit-with-parent", settings.exit_with_parent,
                 "Stop when the process that started this one is gone");

  serve.callback([flags] { ExitIfFailed(Serve(SettingsFrom(*flags))); });
}

int RunAsLocal(const std::vector<std::string>& arguments) {
  CLI::App local("Serves with DynamoDB Local's flags.", "stator");
  LocalFlags flags;
  AddLocalFlags(local, flags);
  try {
    local.parse(AsLongFlags(arguments));
  } catch (const CLI::CallForHelp&) {
    std::cout << absl::StrReplaceAll(local.help(), {{"--", " -"}});
    return 0;
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return local.exit(error);
    std::cerr << absl::StrReplaceAll(error.what(), {{"--", "-"}})
              << "\nSee `stator -help` for DynamoDB Local's flags, or `stator serve --help`.\n";
    return error.get_exit_code();
  }
  ExitIfFailed(Serve(LocalSettings(flags)));
  return 0;
}

}  // namespace stator::app
