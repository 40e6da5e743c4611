#pragma once

#include "install/editors/document.hpp"

// Values as text.
namespace lumen {

struct Member {
  std::string key;
  const Json& value;
};

// Plain values, then lists, then tables: TOML needs that order, and it puts a command before its arguments.
std::vector<Member> members_of(const Json& table);

// Quoted where the syntax needs it.
std::string key_text(const std::string& key, Syntax syntax);

// On one line.
std::string inline_text(const Json& value, Syntax syntax);

// The key and what stands between it and its value.
std::string label_text(const std::string& key, Syntax syntax);

// JSON over lines that are separated by "\n". All but the first start with `indent`.
std::string indented_json(const Json& value, const std::string& indent, const std::string& step);

} // namespace lumen
