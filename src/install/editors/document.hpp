#pragma once

#include "base/files.hpp"
#include "base/json.hpp"

#include <memory>
#include <string>
#include <vector>

namespace lumen {

// JSON may have comments and trailing commas.
enum class Syntax { json, toml, yaml };

// By the file's extension; JSON unless that says otherwise.
Syntax syntax_of(const Path& file);

// Keys from the top of a document. In an array a step is an index, or k_append for the place after its end.
using KeyPath = std::vector<std::string>;
inline constexpr const char* k_append = "-";

KeyPath operator/(KeyPath path, std::string step);

// The value at `path`, or nullptr.
const Json* find_value(const Json& root, const KeyPath& path);

// The text of a config file, edited in place: all that an edit does not name keeps its bytes.
//
// Every edit parses its result and compares it with what was asked for. If they differ it throws, and the document
// is as it was.
class Document {
public:
  // Throws, naming the line, unless the text parses and is a table. A text with no value is an empty table.
  Document(std::string_view text, Syntax syntax);

  std::string text() const { return m_mark + m_body; }
  const Json& root() const { return *m_root; }

  // Null if there is no such value. Valid until the next edit.
  const Json& at(const KeyPath& path) const;

  // Creates the tables above the value. Throws if something other than a table is in the way.
  void set(const KeyPath& path, const Json& value);

  // Does nothing if there is no such value.
  void remove(const KeyPath& path);

private:
  void edit(const KeyPath& path, const Json* value);

  Syntax m_syntax;
  std::string m_mark; // The byte order mark, if any.
  std::string m_body;
  std::shared_ptr<const Json> m_root;
};

} // namespace lumen
