// The commands that look after the stores as a whole.
#include "cli/command.hpp"

namespace lumen::cli {

std::vector<Command> store_commands() {
  constexpr std::string_view group = "Set-up";
  return {
      operation_command("status", {.name = "status", .group = group, .examples = "lumen status --json"}),
      operation_command("projects", {.name = "projects", .group = group, .examples = "lumen projects"}),
      operation_command("reindex", {.name = "reindex", .group = group, .examples = "lumen reindex --project shop"}),
  };
}

} // namespace lumen::cli
