#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lumen::scan {

// A value of a manifest in any format. Looking up what is not there gives an empty value, so that a reader need not
// check the type of each field.
struct Value {
  std::string name; // Its key or tag. Empty for an item of a list.
  std::string text;
  std::vector<Value> children;

  const Value& operator[](std::string_view key) const;
  bool has(std::string_view key) const;

  // Of the children, without the empty ones.
  std::vector<std::string> names() const;
  std::vector<std::string> texts() const;
};

// Parses JSON, TOML, YAML or XML, as the file's name says. Throws with the cause and its position.
Value parse_document(std::string_view file, std::string_view text);

// Elements and their text only.
Value parse_xml(std::string_view text);

} // namespace lumen::scan
