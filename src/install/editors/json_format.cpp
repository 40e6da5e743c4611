#include "base/surrogates.hpp"
#include "install/editors/formats.hpp"
#include "install/editors/tokens.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

// Strict JSON with everything at the same line and column, so that the parser's messages hold for the original.
std::string to_strict(std::string_view text) {
  std::string strict(text);
  char previous = '[';
  for (size_t at = 0; at < text.size();) {
    const Token token = token_at(text, at, Syntax::json);
    const std::span<char> bytes = std::span(strict).subspan(at, token.end - at);
    if (token.kind == TokenKind::comment) {
      std::ranges::replace_if(bytes, [](char byte) { return byte != '\n'; }, ' ');
    } else if (text[at] == ',' && previous != '[' && previous != '{') {
      const std::string_view next = text.substr(skip_blank(text, token.end, Syntax::json), 1);
      bytes[0] = next == "}" || next == "]" ? ' ' : ',';
    }
    previous = token.kind == TokenKind::string || token.kind == TokenKind::symbol ? text[at] : previous;
    at = token.end;
  }
  mend_surrogates(strict);
  return strict;
}

} // namespace

Json read_jsonc(std::string_view text) {
  return skip_blank(text, 0, Syntax::json) == text.size() ? Json() : parse_json(to_strict(text));
}

void edit_json(std::string& text, const Edit& edit) {
  size_t open = skip_blank(text, 0, Syntax::json);
  if (text[open] != '{') {
    text.erase(open);
    text += line_start(text, open) == open ? "" : line_ending(text);
    open = text.size();
    text += "{}" + line_ending(text);
  }
  edit_bracketed(text, open, edit, Syntax::json);
}

} // namespace lumen
