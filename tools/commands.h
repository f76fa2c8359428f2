#pragma once

// The command line. The files named *_command.cc turn flags into calls of the folders below.

#include <map>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}  // namespace CLI

namespace stator::app {

// Runs the sub-command that the arguments name, and gives the exit status.
int RunCommand(int argc, char** argv);

void AddServeCommand(CLI::App& stator);
void AddImportCommand(CLI::App& stator);
void AddExportCommand(CLI::App& stator);
void AddCopyCommand(CLI::App& stator);
void AddMapCommand(CLI::App& stator);
void AddLabCommand(CLI::App& stator);
void AddSweepCommand(CLI::App& stator);
void AddCheckCommand(CLI::App& stator);
void AddWalCommand(CLI::App& stator);

// Adds --param NAME=VALUE, which repeats. `parameters` must outlive parsing.
void AddParameterFlag(CLI::App& command, std::map<std::string, std::string>& parameters);
// An unset shell variable must not quietly mean "the default" or "store nothing".
inline std::string RefuseEmpty(const std::string& value) {
  return value.empty() ? "it is empty" : "";
}

// Serves with DynamoDB Local's flags, and gives the exit status. A script that started DynamoDB
// Local needs only the program's name changed:
//
//   java   -Djava.library.path=./DynamoDBLocal_lib -jar DynamoDBLocal.jar -sharedDb
//   stator -Djava.library.path=./DynamoDBLocal_lib -jar DynamoDBLocal.jar -sharedDb
int RunAsLocal(const std::vector<std::string>& arguments);

}  // namespace stator::app
