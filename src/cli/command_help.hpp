#pragma once

#include "cli/command.hpp"

// The lists of commands. One command's own help comes from read_command_line.
namespace lumen::cli {

// What `lumen` alone prints.
std::string overview(std::span<const Command> commands);

// The commands that start with the word `name`; empty if there are none.
std::string list_subcommands(std::span<const Command> commands, std::string_view name);

// Every command with its options and examples. The manual page and docs/reference/cli.md are made from this.
Json describe_commands(std::span<const Command> commands);

} // namespace lumen::cli
