#pragma once

#include "cli/command.hpp"

namespace lumen::cli {

// review and its subcommands, and activity.
std::vector<Command> review_commands();

} // namespace lumen::cli
