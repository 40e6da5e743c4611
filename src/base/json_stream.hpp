#pragma once

#include "base/lines.hpp"

namespace lumen {

// A part of a JSON document that is small enough to parse: an element of a list, or a value that is in no list.
struct JsonPiece {
  std::string_view path; // The names of the objects around it: "project.memories".
  std::string_view text; // Unchecked. An empty list gives one piece, "[]", which is no element.
  size_t line;
  bool is_element;
  bool is_cut; // It was past the limit, and `text` is only its start.
};

// Splits a document of any size, holding one piece at a time, until `visit` returns false. So a piece that does not
// parse spoils no other. Throws, naming the line, where the document's own brackets and commas are wrong.
void for_each_json_piece(ByteSource source, size_t limit, const std::function<bool(const JsonPiece&)>& visit);

} // namespace lumen
