#pragma once

#include "transfer/sources/source.hpp"

// Lumen's own Markdown: a file for each memory, which people can read, edit and keep in git.
namespace lumen {

inline constexpr std::string_view k_persona_folder = "persona";
inline constexpr std::string_view k_skills_folder = "skills";

struct WrittenMarkdown {
  size_t records = 0;
  size_t changed_files = 0;
  std::vector<Path> strays; // Files of memories that the store lacks, and of removed persona files and skills.
};

// Brings the folder in step with the source, and touches no file that is so already, or is not Lumen's. With
// `has_folders`, each store gets one of its own. The source is read twice.
WrittenMarkdown write_markdown(const Source& source, const Path& folder, bool has_folders);

// Whose memories an exported folder holds; no name stands for global memory. Absent for any other folder.
std::optional<SourceProject> read_export_marker(const Path& folder);

// The ids in a field of front matter, which may hold them as links to their files.
std::vector<std::string> linked_ids(const Json& value);

} // namespace lumen
