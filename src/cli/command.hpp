#pragma once

#include "base/parameters.hpp"
#include "base/settings.hpp"
#include "lumen/service.hpp"

namespace lumen::cli {

// The values that were typed for each parameter.
using Typed = std::map<std::string, std::vector<std::string>, std::less<>>;

// One run of a command.
struct Invocation {
  const Environment& environment;
  FolderFlags folders;
  Form form;
  Json& given; // As an operation takes them.
  Arguments arguments;
  Caller caller;
  Service& service;

  // Runs an operation with `given`, and prints its reply.
  int call(std::string_view operation) const;

  // Runs an operation with other arguments, and returns its result.
  Json ask(std::string_view operation, const Json& question) const;
};

struct Command {
  std::string_view name; // Two words for a subcommand: "projects rename".
  std::string_view group;
  std::string_view summary;
  std::string_view examples; // One to a line.

  // Each becomes a flag, "min_importance" as --min-importance, except those named as positional. Of these a list,
  // `content` or `query` takes all the words that are left.
  std::vector<Parameter> parameters;
  std::vector<std::string_view> positional;

  // Returns the exit status. An Error that it throws is printed, with status 1.
  std::function<int(Invocation&)> run;
  bool prints_results = true; // Whether it takes --json.
  bool may_fail = true;       // A hook may not: clients take its status 2 as an order to block the prompt.
};

// In the order of the help page.
std::vector<Command> all_commands();

// The table's parts, each in the file of its name.
std::vector<Command> agent_commands();
std::vector<Command> history_commands();
std::vector<Command> memory_commands();
std::vector<Command> settings_commands();
std::vector<Command> store_commands();
Command doctor_command();
Command init_command();
std::vector<Command> install_commands();
Command hook_command();
std::vector<Command> transfer_commands();
std::vector<Command> sharing_commands();
Command audit_command();

// A command that does no more than call an operation.
Command operation_command(std::string_view operation, Command command);

// Each ends the line. Results go to the standard output; errors, warnings and progress to the standard error.
void print(std::string_view text);
void print_note(std::string_view text);

} // namespace lumen::cli
