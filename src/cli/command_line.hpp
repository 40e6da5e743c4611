#pragma once

#include "cli/command.hpp"

namespace lumen::cli {

// Wrong usage, for which the exit status is 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct CommandLine {
  Typed typed;
  FolderFlags folders;
  Form form = Form::text;
  std::string help; // If it was asked for, which is then all there is to do.
};

// Reads the words around a command's name. Throws UsageError.
CommandLine read_command_line(const Command& command, std::vector<std::string> words);

} // namespace lumen::cli
