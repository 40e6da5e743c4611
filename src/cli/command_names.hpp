#pragma once

#include "cli/command.hpp"

// Which command some words name.
namespace lumen::cli {

using Words = std::vector<std::string>;

// Only the folder flags may come before a command's name.
Words::iterator start_of_name(Words& words);

// Takes the command's name out of the words. Null if they name none.
const Command* take_command(std::span<const Command> commands, Words& words);

// Those whose name is `name` and one more word.
std::vector<const Command*> subcommands_of(std::span<const Command> commands, std::string_view name);

// Throws a UsageError that says what `name` may have been meant as, or what must follow it.
[[noreturn]] void refuse_command(std::span<const Command> commands, const std::string& name);

} // namespace lumen::cli
