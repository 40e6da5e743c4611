#pragma once

#include "project/scan/package.hpp"

namespace lumen::scan {

struct Survey {
  std::optional<Package> readme;
  std::vector<Package> packages; // Those of the root first.
  size_t unread_folders = 0;     // Workspace members past the limit.
};

// The content of each note, or "" where there is nothing to say.
std::string overview_note(const Survey& survey);
std::string stack_note(const Survey& survey);
std::string commands_note(const Survey& survey);
std::string layout_note(const Survey& survey, Tree& tree);

} // namespace lumen::scan
