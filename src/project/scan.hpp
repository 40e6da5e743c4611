#pragma once

#include "base/files.hpp"

#include <string>
#include <vector>

namespace lumen {

struct ScanNote {
  std::string key; // "overview", "stack", "commands" or "layout": the same on every run.
  std::string title;
  std::string content; // Markdown of a few kilobytes at the most. The first line stands alone as a summary.

  bool operator==(const ScanNote&) const = default;
};

struct Scan {
  std::vector<ScanNote> notes;       // None that has nothing to say.
  std::vector<std::string> warnings; // Each names a file that could not be used, and why.

  bool operator==(const Scan&) const = default;
};

// What a project's manifests and README say. Runs nothing, reads nothing outside `root`, and takes bounded time
// whatever the size of the tree. Throws only if `root` is no folder.
Scan scan_project(const Path& root);

} // namespace lumen
