#pragma once

#include "base/environment.hpp"

#include <chrono>
#include <optional>
#include <span>
#include <string>

namespace lumen {

struct ProcessResult {
  std::optional<int> status; // Absent if the process was stopped at the time limit or by a signal.
  std::string output;
  std::string errors;
};

// Runs a program, without a shell, in the environment's variables and working folder. A bare name is looked for on
// that environment's PATH. Throws if the program cannot be started.
ProcessResult run_process(std::span<const std::string> command, const Environment& environment, std::string_view input,
                          std::chrono::milliseconds limit);

// Starts a program that shares no stream with this process, and goes on when that ends.
void start_detached(std::span<const std::string> command, const Environment& environment);

// Runs a command line such as $EDITOR's through the shell, on this terminal, with `file` as its last argument.
// The path is never parsed by the shell. Returns whether the command succeeded.
bool run_on_file(const std::string& command_line, const Path& file, const Environment& environment);

} // namespace lumen
