#pragma once

#include "base/environment.hpp"
#include "store/documents/documents.hpp"

#include <set>

// Copies of skills in the folders that clients read.
namespace lumen {

// Claude Code reads the first, and most other clients the second.
using SkillFolders = std::array<Path, 2>;

SkillFolders user_skill_folders(const Environment& environment);
SkillFolders project_skill_folders(const Path& root);

// Whether each folder has the copy that was written from that revision.
bool is_synced(const SkillFolders& folders, std::string_view name, std::string_view fingerprint);

enum class Synced {
  unchanged,
  written,
  removed,
  foreign, // Left alone: Lumen did not write what is there.
  edited,  // Left alone: it was changed after Lumen wrote it.
};
inline constexpr std::array<std::string_view, 5> k_synced_names{"unchanged", "written", "removed", "foreign", "edited"};

// Makes `copy` hold the skill, or for a removed one, nothing. It replaces only an untouched copy of one of the
// `earlier` fingerprints: a marker alone proves nothing, as it may have come with a clone.
Synced sync_skill(const Path& copy, const StoredDocument& skill, const std::set<std::string>& earlier, bool is_dry_run);

} // namespace lumen
