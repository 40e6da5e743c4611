#pragma once

#include <string_view>

// One line on the standard error, where that is a terminal.
namespace lumen::cli {

// A Progress.
void show_progress(std::string_view step, size_t done, size_t total);

void clear_progress();

} // namespace lumen::cli
