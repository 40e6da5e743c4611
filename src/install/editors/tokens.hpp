#pragma once

#include "install/editors/document.hpp"

// Finding one's way in the text of a config file.
namespace lumen {

enum class TokenKind { space, comment, string, symbol };

struct Token {
  TokenKind kind;
  size_t end;
};

// A whole comment without its line ending, a whole quoted string, or else one byte.
Token token_at(std::string_view text, size_t at, Syntax syntax);

// The first byte from `at` that is neither white space nor in a comment; the text's size if there is none.
size_t skip_blank(std::string_view text, size_t at, Syntax syntax);

struct Stretch {
  size_t end;  // After its last byte that is neither white space nor in a comment.
  size_t stop; // Where the scan stopped.
};

// Scans to the first of `stops` that is outside of strings, comments and brackets, or to the end of the text.
Stretch scan_until(std::string_view text, size_t at, std::string_view stops, Syntax syntax);

// A key as written, without its quotes and escapes.
std::string unquote_key(std::string_view written);

size_t line_start(std::string_view text, size_t at);

// Where the line's ending begins.
size_t line_end(std::string_view text, size_t at);

std::string indent_at(std::string_view text, size_t at);

// The text's own line ending: that of its first line.
std::string line_ending(std::string_view text);

// Inserts `lines`, which are separated by "\n", after the line that ends at `end`. At 0 they go before all else.
void insert_lines(std::string& text, size_t end, std::string_view lines);

// The inverse: erases from the start of one line to the end of another, and one line ending.
void erase_lines(std::string& text, size_t start, size_t end);

} // namespace lumen
