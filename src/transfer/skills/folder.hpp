#pragma once

#include "store/documents/documents.hpp"

// A skill as a folder on disk.
namespace lumen {

// Null if the folder has no SKILL.md, in either case.
std::optional<Path> skill_file_in(const Path& folder);

// Its name, text and files, unchecked. Version control's and the system's own files are left out. Throws for a link
// that leaves the folder, and as soon as it is past a limit.
StoredDocument read_skill_folder(const Path& folder);

} // namespace lumen
