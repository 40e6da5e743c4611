#pragma once

#include <string>
#include <vector>

namespace lumen::cli {

// Runs a command line, without the program's name. Returns 0, 1 for a failure, or 2 for wrong usage.
int run(std::vector<std::string> words) noexcept;

} // namespace lumen::cli
