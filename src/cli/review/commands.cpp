#include "cli/review/commands.hpp"

#include "base/format.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "operations/review/entries.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

// One that fails does not keep the others from being decided. Returns the exit status.
int settle(const Invocation& invocation, std::string_view operation, std::string_view id) try {
  const Json given{{"id", id}, {"project", invocation.arguments.text("project")}};
  print(invocation.service.call(operation_named(operation), given, invocation.caller, invocation.form));
  return 0;
} catch (const Error& error) {
  print_note(formatted("lumen: {}", one_line(error.what())));
  return 1;
}

int walk_through(Invocation& invocation) {
  if (invocation.form == Form::json || !can_ask()) {
    return invocation.call("review_list");
  }
  const Json listed = invocation.ask("review_list", invocation.given);
  if (listed["proposals"].empty()) {
    return invocation.call("review_list");
  }
  int status = 0;
  for (const Json& proposal : listed["proposals"]) {
    print("\n" + render_proposal(proposal, SIZE_MAX));
    const std::string answer =
        to_lower_ascii(ask_line("a to approve, r to reject, q to quit, or Enter to skip").value_or("q"));
    if (answer == "q" || answer == "quit") {
      break;
    }
    if (answer == "a" || answer == "approve" || answer == "r" || answer == "reject") {
      status |= settle(invocation, answer[0] == 'a' ? "review_approve" : "review_reject", string_at(proposal, "id"));
    } else {
      print("It goes on waiting.");
    }
  }
  return status;
}

// They cover every project unless one is named.
Command queue_command(std::string_view operation, Command command) {
  command.group = "History and trust";
  command = operation_command(operation, std::move(command));
  command.parameters.back().description = "Only this project's; default: all";
  if (command.positional.empty()) {
    command.parameters.erase(command.parameters.begin());
  } else {
    command.parameters.front().need = Parameter::Need::required;
  }
  return command;
}

Command deciding_command(std::string_view operation, std::string_view name, std::string_view examples) {
  const auto run = [operation](Invocation& invocation) {
    int status = 0;
    for (const std::string& id : invocation.arguments.list("id")) {
      status |= settle(invocation, operation, id);
    }
    return status;
  };
  Command command = queue_command(operation, {.name = name, .examples = examples, .positional = {"id"}, .run = run});
  command.parameters.front().type = Type::list;
  return command;
}

} // namespace

std::vector<Command> review_commands() {
  return {queue_command("review_list", {.name = "review",
                                        .summary = "Go through the changes that agents have proposed",
                                        .examples = "lumen review",
                                        .run = walk_through}),
          queue_command("review_list", {.name = "review list", .examples = "lumen review list --project shop"}),
          queue_command("review_list", {.name = "review show",
                                        .summary = "Show the whole diff of a proposed change",
                                        .examples = "lumen review show q_7d1",
                                        .positional = {"id"}}),
          deciding_command("review_approve", "review approve", "lumen review approve q_7d1 q_x20"),
          deciding_command("review_reject", "review reject", "lumen review reject q_7d1"),
          operation_command(
              "activity", {.name = "activity", .group = "History and trust", .examples = "lumen activity --limit 50"})};
}

} // namespace lumen::cli
