#include "cli/command.hpp"

#include "base/escapes.hpp"
#include "base/format.hpp"
#include "base/streams.hpp"
#include "cli/completion.hpp"
#include "cli/conversations/commands.hpp"
#include "cli/documents/commands.hpp"
#include "cli/progress.hpp"
#include "cli/review/commands.hpp"
#include "operations/operation.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>

namespace lumen::cli {

int Invocation::call(std::string_view operation) const {
  print(service.call(operation_named(operation), given, caller, form));
  return 0;
}

Json Invocation::ask(std::string_view operation, const Json& question) const {
  return parse_json(service.call(operation_named(operation), question, caller, Form::json));
}

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  for (std::vector<Command> part : {memory_commands(),
                                    history_commands(),
                                    review_commands(),
                                    {audit_command()},
                                    persona_commands(),
                                    skill_commands(),
                                    conversation_commands(),
                                    install_commands(),
                                    agent_commands(),
                                    {hook_command()},
                                    store_commands(),
                                    {completion_command()},
                                    sharing_commands(),
                                    transfer_commands()}) {
    std::ranges::move(part, std::back_inserter(commands));
  }
  return commands;
}

Command operation_command(std::string_view operation, Command command) {
  const Operation& entry = operation_named(operation);
  command.summary = command.summary.empty() ? entry.description : command.summary;
  command.parameters = entry.parameters;
  if (!command.run) {
    command.run = [operation](Invocation& invocation) { return invocation.call(operation); };
  }
  return command;
}

void print(std::string_view text) {
  clear_progress();
  // A reader such as `head` may leave early, and that is no failure.
  if (!write_stream(Stream::output, formatted("{}\n", escaped(text))) && errno != EPIPE) {
    fail_with_errno("write", "the output");
  }
}

void print_note(std::string_view text) {
  clear_progress();
  write_stream(Stream::errors, formatted("{}\n", escaped(text)));
}

} // namespace lumen::cli
