
#include <CLI/CLI.hpp>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <iostream>
#include <memory>
#include <string_view>
#include <vector>

#include "core/try.h"
#include "tools/commands.h"
#include "tools/formats/data/csv.h"
#include "tools/output/terminal.h"
#include "tools/transfer/endpoint/endpoint.h"
#include "tools/transfer/endpoint/table_scan.h"
#include "tools/transfer/import/load.h"
#include "tools/transfer/import/sources.h"

namespace stator::app {
namespace transfer {
namespace {

struct ImportFlags {
  std::vector<std::string> files;
  EndpointFlags endpoint;
  LoadOptions options;
  std::vector<std::string> types;
  std::string decimal;
  bool overwrite = false;
  bool skip_bad = false;
  std::string rejects;
};

// Beside the last file, since a schema tends to come first.
std::filesystem::path RejectsBeside(std::string file) {
  while (file.ends_with('/')) file.pop_back();
  const bool has_own_name = file != "-" && !file.starts_with("/dev/") && !file.ends_with('.');
  return (has_own_name ? file : "import").append(kRejectsEnding);
}

Result<LoadOptions> OptionsFrom(const ImportFlags& flags) {
  LoadOptions options = flags.options;
  for (const std::string& given : flags.types) {
    const size_t colon = given.rfind(':');
    const Type type = TypeNamed(given.substr(colon + 1));
    if (colon == std::string::npos || type == Type::kMissing) {
      return Error{
          ErrorCode::kValidation,
          "--type takes COLUMN:TYPE, with one of S, N, B, BOOL, NULL, L, M, SS, NS and BS"};
    }
    options.csv.types[given.substr(0, colon)] = type;
  }
  if (!flags.decimal.empty()) options.csv.decimal_mark = flags.decimal == "comma" ? ',' : '.';
  if (flags.overwrite) options.if_table_exists = IfTableExists::kOverwrite;
  if (flags.skip_bad) options.rejects = RejectsBeside(flags.files.back());
  if (!flags.rejects.empty()) options.rejects = flags.rejects;
  options.on_warning = [](const std::string& line) { std::cerr << line << '\n'; };
  return options;
}

void SayHowToResume(int signal) {
  constexpr std::string_view kWords =
      "\nstator: interrupted, so the import may be incomplete. Run the same command to finish it\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kWords.data(), kWords.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// The process is about to end, and freeing the items one by one would be a sixth of all its work.
void KeepUntilExit(Database& database) {
  [[maybe_unused]] static const Database* volatile kept = new Database(database.Fork());
}

Status Import(const ImportFlags& flags) {
  ProgressLine progress;
  STATOR_ASSIGN(LoadOptions options, OptionsFrom(flags));
  options.progress = &progress;
  std::signal(SIGINT, SayHowToResume);
  std::signal(SIGTERM, SayHowToResume);
  // A limit on the size of files should fail a write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);

  STATOR_ASSIGN(const auto endpoint, OpenEndpoint(flags.endpoint, EndpointUse::kWrite));
  STATOR_ASSIGN(const LoadReport report,
                Load(*endpoint, {flags.files.begin(), flags.files.end()}, options));
  progress.Clear();
  for (const std::string& line : report) std::cout << line << '\n';
  if (endpoint->database() != nullptr) KeepUntilExit(*endpoint->database());
  return {};
}

void AddReadingFlags(CLI::App& command, ImportFlags& flags) {
  AddParameterFlag(command, flags.options.parameters);
  command.add_option("--type", flags.types, "A CSV column's type, such as price:N; repeats")
      ->allow_extra_args(false)
      ->option_text("COLUMN:TYPE");
  command.add_option("--decimal", flags.decimal, "The decimal mark in a CSV file's numbers")
      ->check(CLI::IsMember({"point", "comma"}))
      ->option_text("point|comma");
  command.add_flag("--allow-empty", flags.options.allow_empty_input,
                   "Take an empty stdin for a table with no items");
  command.add_option("--encoding", flags.options.encoding, "Such as Shift_JIS or Windows-1251")
      ->option_text("NAME");
}

}  // namespace
}  // namespace transfer

void AddParameterFlag(CLI::App& command, std::map<std::string, std::string>& parameters) {
  const auto take = [&parameters](const std::vector<std::string>& settings) {
    for (const std::string& setting : settings) {
      const size_t equals = setting.find('=');
      if (equals == std::string::npos) throw CLI::ValidationError("--param takes NAME=VALUE");
      parameters[setting.substr(0, equals)] = setting.substr(equals + 1);
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--param", take, "A value for a template's parameter or variable; repeats")
      ->allow_extra_args(false)
      ->option_text("NAME=VALUE");
}

void AddImportCommand(CLI::App& stator) {
  const auto flags = std::make_shared<transfer::ImportFlags>();
  CLI::App& command = *stator.add_subcommand("import", "Load tables and items from files");
  command.footer(
      "It reads Workbench models, CloudFormation, SAM, CDK and serverless templates, S3 exports,\n"
      "scan output, batch-write requests, dynamodump folders, JSON, JSON Lines and CSV.\n"
      "One bad record means that nothing is written.\n\n"
      "Examples:\n"
      "  stator import orders.csv --table Orders --key id:S --type total:N --data-dir data\n"
      "  stator import template.yaml orders.jsonl --endpoint http://127.0.0.1:8000");

  command.add_option("FILE", flags->files, "Files or folders of schemas and items; - is stdin")
      ->required();
  AddEndpointFlags(command, flags->endpoint);
  command.add_option("--table", flags->options.table, "The table, if the files do not tell")
      ->check(RefuseEmpty)
      ->option_text("NAME");
  command.add_option("--key", flags->options.key, "The key of a table that has no schema")
      ->option_text("NAME:TYPE[,NAME:TYPE]");
  command.add_flag("--overwrite", flags->overwrite,
                   "Replace the table's items that have the same keys");
  CLI::Option* const skip_bad =
      command.add_flag("--skip-bad", flags->skip_bad, "Load the good records, and save the others");
  command.add_option("--rejects", flags->rejects, "Where to save those (FILE.rejects.jsonl)")
      ->needs(skip_bad)
      ->option_text("PATH");
  AddRateFlag(command, flags->options.read_units);
  AddRateFlag(command, flags->options.write_units, "--write-units");
  transfer::AddReadingFlags(command, *flags);
  command.callback([flags] { ExitIfFailed(transfer::Import(*flags)); });
}

}  // namespace stator::app
