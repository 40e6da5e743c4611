#pragma once

#include "store/documents/documents.hpp"

// The names of persona files and skills, and the paths inside a skill. All become names of files on every system.
namespace lumen {

// In the order of the brief. They count as there, and empty, until something is saved under their names.
inline constexpr std::array<std::string_view, 5> k_persona_files{"SOUL.md", "VALUES.md", "STYLE.md", "USER.md",
                                                                 "MEMORY.md"};
inline constexpr std::string_view k_onboarding_file = "ONBOARDING.md";
inline constexpr std::string_view k_skill_file = "SKILL.md";
inline constexpr size_t k_max_document_name_characters = 64;

// Lower-case letters and digits of any script, with single hyphens between them.
std::string slug_of(std::string_view typed);

// A persona file's name ends in ".md" or is one of the above without it. Any other is a skill's.
DocumentKind kind_named(std::string_view typed);

// "soul" is SOUL.md, and "Release Notes" is the skill release-notes. Throws if nothing can be called that.
std::string document_name(DocumentKind kind, std::string_view typed);

// Throws unless it is a relative path with forward slashes that stays inside its folder.
void check_attachment_path(std::string_view path);

// "persona file SOUL.md", "skill release-notes"
std::string label_of(DocumentKind kind, std::string_view name);

} // namespace lumen
