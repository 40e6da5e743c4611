#pragma once

#include "base/json.hpp"

#include <memory>
#include <vector>

namespace lumen {

// The fields between two lines of "---" at the top of a Markdown text. People write them by hand, so where an entry is
// not YAML, as in "description: Use when: it rains" or "globs: **/*.ts", the rest of its lines is its value.
class FrontMatter {
public:
  // `text` is decoded already, and must outlive `body`. Throws only if the fields are over 256 KiB.
  explicit FrontMatter(std::string_view text);

  // False also where the first line is a rule that no fields follow.
  bool is_present() const { return m_is_present; }

  // Whether a strict reader would accept it too.
  bool is_yaml() const { return m_is_yaml; }

  // What follows the closing line, or else the whole text.
  std::string_view body() const { return m_body; }

  // An object, with the keys as written. Every scalar is a string, and an empty value is null.
  const Json& fields() const { return *m_fields; }

  // These three look the key up in any letter case, with "-" and "_" alike, and give an empty answer if it is absent.
  const Json& value(std::string_view key) const;

  // Trimmed. A list, which is how YAML reads "[draft]", is written in that way again.
  std::string text(std::string_view key) const;

  // Either style of list, or a text with commas. Commas inside braces, as in "*.{ts,tsx}", separate nothing.
  std::vector<std::string> list(std::string_view key) const;

private:
  std::shared_ptr<const Json> m_fields;
  std::string_view m_body;
  bool m_is_present = false;
  bool m_is_yaml = true;
};

} // namespace lumen
