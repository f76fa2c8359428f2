#include <CLI/CLI.hpp>

#include <iostream>
#include <string>
#include <vector>

#include "tools/commands.h"

namespace stator::app {

int RunCommand(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  // None of Stator's own flags is a word after one dash.
  const std::string first = arguments.empty() ? "" : arguments.front();
  if (first.size() > 2 && first[0] == '-' && first[1] != '-') return RunAsLocal(arguments);

  CLI::App stator("A storage engine that behaves like Amazon DynamoDB.", "stator");
  stator.set_version_flag("--version", "stator " STATOR_VERSION);
  stator.require_subcommand(0, 1);
  stator.footer(
      "Example:\n"
      "  stator serve --load examples\n\n"
      "Stator also takes DynamoDB Local's flags: see `stator -help`.");
  AddServeCommand(stator);
  AddImportCommand(stator);
  AddExportCommand(stator);
  AddCopyCommand(stator);
  AddMapCommand(stator);
  AddLabCommand(stator);
  AddSweepCommand(stator);
  AddCheckCommand(stator);
  AddWalCommand(stator);

  try {
    stator.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return stator.exit(error);
  }
  if (!stator.get_subcommands().empty()) return 0;
  std::cerr << stator.help();
  return 1;
}

}  // namespace stator::app
