#pragma once

#include "cli/command.hpp"

namespace lumen::cli {

std::vector<Command> conversation_commands();

} // namespace lumen::cli
