#pragma once

#include "memory/session.hpp"

// LumenCore names a project by a hash of its folder's path, and before 1.0 kept nothing else of it.
namespace lumen {

struct Backfilled {
  Project unnamed;
  std::optional<Path> folder;    // The one that has its hash.
  std::optional<Project> joined; // Absent in a dry run too.
  size_t memories = 0;
};

// For each imported project that is known only by such a hash. It tries the folders, those around and under them, and
// the known projects' own.
std::vector<Backfilled> backfill(Session& session, std::span<const Path> folders, bool is_dry_run);

// Those of the known projects, and the working folder and those above it.
std::vector<Path> known_folders(Library& library);

} // namespace lumen
