#pragma once

#include "memory/library.hpp"
#include "store/history/erasure.hpp"

// Removing text for good, from every file of the data folder.
namespace lumen {

struct Doomed {
  std::string id;
  std::string title;
  std::string owner; // Its project's id, or empty for global.
};

// What an erasure takes.
struct Casualties {
  std::vector<Doomed> memories;
  size_t copies = 0;                      // Of memories: left by a move, or in a backup.
  std::map<const Holder*, size_t> others; // Rows of other tables.
  std::set<std::string> labels;           // Of those rows that have one.
  std::vector<Path> files;                // Those that hold any of it.
  std::vector<std::string> failures;      // Why a file could not be searched or cleaned.
};

// Changes nothing. Adds the memories that it finds to `erasure`, so that their copies and mentions go too.
Casualties find_casualties(const Path& data_dir, Erasure& erasure);

// Erases it, and finishes what an earlier call left undone. A file that fails does not stop the others. Needs the
// MaintenanceLock.
void erase(const Path& data_dir, const Erasure& erasure, Casualties& casualties, const Progress& progress);

} // namespace lumen
