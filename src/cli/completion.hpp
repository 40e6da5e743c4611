#pragma once

#include "cli/command_names.hpp"

namespace lumen::cli {

// What the scripts of packaging/completions run, as `lumen __complete WORDS`. Prints a line for each way to finish the
// last word: the word, a tab and its meaning. Returns 3 if the shell should offer paths, and otherwise 0.
int complete(std::span<const Command> commands, Words words);

// Prints such a script.
Command completion_command();

} // namespace lumen::cli
