#pragma once

#include "base/files.hpp"

#include <vector>

// The files that `lumen init` keeps in a project. They are planned first, so that a refusal changes nothing.
namespace lumen {

struct PlannedFile {
  Path path;
  std::optional<std::string> before; // Nullopt where there is no file.
  std::string after;
};

// Sets the two keys of a .lumen.json, and keeps the rest of it.
PlannedFile plan_project_file(const Path& file, const std::string& name, bool allow_global);

// Lumen's block for AGENTS.md and CLAUDE.md, in each that exists and does not merely lead to the other. With neither,
// a new AGENTS.md: a new CLAUDE.md would hide any AGENTS.md from Claude Code.
std::vector<PlannedFile> plan_instruction_files(const Path& root);

// The text with exactly one block, in the place of the first that it had or else at its end, in its own line endings.
// Throws if a marker lacks its partner.
std::string with_instruction_block(std::string_view text);

// Returns "created", "updated" or "unchanged".
std::string_view write_planned(const PlannedFile& file);

} // namespace lumen
