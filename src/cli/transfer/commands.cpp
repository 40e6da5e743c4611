#include "cli/transfer/commands.hpp"

namespace lumen::cli {

std::vector<Command> transfer_commands() {
  std::vector<Command> commands{import_command(), export_command(), backfill_command()};
  commands.append_range(backup_commands());
  return commands;
}

} // namespace lumen::cli
