#include "install/editors/tokens.hpp"

#include "base/text.hpp"
#include "lumen/error.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

constexpr auto k_nowhere = std::string_view::npos;

bool is_one_of(char byte, std::string_view bytes) {
  return bytes.find(byte) != k_nowhere;
}

bool is_space(char byte) {
  return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r';
}

size_t string_end(std::string_view text, size_t at, Syntax syntax) {
  const char mark = text[at];
  const std::string triple(3, mark);
  const size_t width = syntax == Syntax::toml && text.substr(at, 3) == triple ? 3 : 1;
  for (at += width; at < text.size(); ++at) {
    const bool is_doubled = syntax == Syntax::yaml && mark == '\'' && text.substr(at, 2) == "''";
    if (is_doubled || (mark == '"' && text[at] == '\\')) {
      ++at;
    } else if (text[at] == mark && width == 1) {
      return at + 1;
    } else if (text[at] == mark && text.substr(at, 3) == triple) {
      // Quotes just before the closing three belong to the string.
      return std::min(text.find_first_not_of(mark, at), text.size());
    }
  }
  return text.size();
}

// YAML allows a quote inside a word, as in `it's`.
bool starts_yaml_scalar(std::string_view text, size_t at) {
  const size_t before = text.substr(0, at).find_last_not_of(" \t");
  return before == k_nowhere || is_one_of(text[before], "\n[{,:");
}

} // namespace

Token token_at(std::string_view text, size_t at, Syntax syntax) {
  const char byte = text[at];
  if (is_space(byte)) {
    return {TokenKind::space, at + 1};
  }
  if (syntax == Syntax::json ? text.substr(at, 2) == "//"
                             : byte == '#' && (syntax == Syntax::toml || at == 0 || is_space(text[at - 1]))) {
    return {TokenKind::comment, line_end(text, at)};
  }
  if (syntax == Syntax::json && text.substr(at, 2) == "/*") {
    const size_t close = text.find("*/", at + 2);
    // An open comment is no comment: the parser reports its line.
    return close == k_nowhere ? Token{TokenKind::symbol, text.size()} : Token{TokenKind::comment, close + 2};
  }
  if ((byte == '"' || (byte == '\'' && syntax != Syntax::json)) &&
      (syntax != Syntax::yaml || starts_yaml_scalar(text, at))) {
    return {TokenKind::string, string_end(text, at, syntax)};
  }
  return {TokenKind::symbol, at + 1};
}

size_t skip_blank(std::string_view text, size_t at, Syntax syntax) {
  while (at < text.size()) {
    const Token token = token_at(text, at, syntax);
    if (token.kind != TokenKind::space && token.kind != TokenKind::comment) {
      return at;
    }
    at = token.end;
  }
  return text.size();
}

Stretch scan_until(std::string_view text, size_t at, std::string_view stops, Syntax syntax) {
  size_t end = at;
  int depth = 0;
  while (at < text.size() && (depth > 0 || !is_one_of(text[at], stops))) {
    const Token token = token_at(text, at, syntax);
    depth += is_one_of(text[at], "[{") ? 1 : is_one_of(text[at], "]}") ? -1 : 0;
    at = token.end;
    if (token.kind == TokenKind::string || token.kind == TokenKind::symbol) {
      end = at;
    }
  }
  return {end, at};
}

std::string unquote_key(std::string_view written) {
  written = trim(written);
  if (written.size() < 2 || !is_one_of(written[0], "\"'")) {
    return std::string(written);
  }
  if (written[0] == '"' && is_one_of('\\', written)) {
    if (const Json key = Json::parse(written, nullptr, false); key.is_string()) {
      return key.get<std::string>();
    }
  }
  return std::string(written.substr(1, written.size() - 2));
}

size_t line_start(std::string_view text, size_t at) {
  return text.substr(0, at).rfind('\n') + 1;
}

size_t line_end(std::string_view text, size_t at) {
  const size_t end = text.find('\n', at);
  return end == k_nowhere ? text.size() : end > 0 && text[end - 1] == '\r' ? end - 1 : end;
}

std::string indent_at(std::string_view text, size_t at) {
  text.remove_prefix(line_start(text, at));
  return std::string(text.substr(0, text.find_first_not_of(" \t")));
}

std::string line_ending(std::string_view text) {
  // After a last CR that stands alone, a new LF would make one ending of the two.
  return text.substr(line_end(text, 0)).starts_with('\r') || text.ends_with('\r') ? "\r\n" : "\n";
}

void insert_lines(std::string& text, size_t end, std::string_view lines) {
  const std::string block = end == 0 ? std::string(lines) + "\n" : "\n" + std::string(lines);
  text.insert(end, replace_all(block, "\n", line_ending(text)));
}

void erase_lines(std::string& text, size_t start, size_t end) {
  if (start > 0) {
    start = line_end(text, start - 1);
  } else {
    end = std::min(text.find('\n', end), text.size()) + 1;
  }
  text.erase(start, end - start);
}

} // namespace lumen
