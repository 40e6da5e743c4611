#pragma once

#include "base/yaml.hpp"
#include "install/editors/document.hpp"

#include <span>

// What Document needs from each syntax. The readers throw, naming the line. The editors are given only text that its
// reader has accepted.
namespace lumen {

// All steps but the last lead to a table or an array that exists.
struct Edit {
  std::span<const std::string> path;
  const Json* value = nullptr; // With none, the edit removes a value that exists.

  Edit below(size_t steps) const { return {path.subspan(steps), value}; }
};

Json read_jsonc(std::string_view text);

void edit_json(std::string& text, const Edit& edit);
void edit_toml(std::string& text, const Edit& edit);
void edit_yaml(std::string& text, const Edit& edit);

// Edits inside the `{` or `[` at `open`: any JSON container, TOML's inline ones and YAML's flow style.
void edit_bracketed(std::string& text, size_t open, const Edit& edit, Syntax syntax);

} // namespace lumen
