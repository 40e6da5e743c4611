#pragma once

#include "base/json.hpp"
#include "store/documents/documents.hpp"

// The Agent Skills format.
namespace lumen {

inline constexpr size_t k_max_skill_files = 200;
inline constexpr size_t k_max_skill_bytes = size_t{2} << 20U; // Of all its files but SKILL.md.

// What Lumen's own sync leaves in a skill's folder.
inline constexpr std::string_view k_sync_marker = ".lumen-sync.json";

// The name in the front matter or, if that is missing or unusable, the folder's.
std::string skill_name(std::string_view content, std::string_view folder);

// Takes the description from the front matter and puts the files in order. Throws if there is no description, or if a
// file is past a limit or would leave the folder.
void read_skill(StoredDocument& skill);

// Where the text breaks the specification in a way that Lumen mends when it writes the skill out.
std::vector<std::string> skill_warnings(const StoredDocument& skill);

// SKILL.md as a strict reader takes it. Keys that the specification lacks are kept, since clients define their own.
std::string strict_skill_text(const StoredDocument& skill);

// A list of path, executable, and text or else base64.
Json attachments_to_json(std::span<const Attachment> files);
std::vector<Attachment> attachments_from_json(const Json& files);

bool is_text(const Attachment& file);

} // namespace lumen
