#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// UTF-8 text. Every function accepts invalid bytes, and none cuts inside a character.
namespace lumen {

bool is_valid_utf8(std::string_view text);
bool is_ascii(std::string_view text);

// Replaces invalid bytes with U+FFFD.
std::string repair_utf8(std::string_view text);

size_t count_characters(std::string_view text);

// Reads the character at `offset`, which must be inside the text, and moves past it. An invalid byte gives U+FFFD.
char32_t next_character(std::string_view text, size_t& offset);

// The longest prefix of at most `bytes` bytes.
std::string_view prefix(std::string_view text, size_t bytes);

// At most `bytes` bytes, cut between words where possible, and ending in "…" if anything was cut.
std::string shorten(std::string_view text, size_t bytes);

std::string_view trim(std::string_view text);
std::string to_lower_ascii(std::string_view text);

// The form in which names and words are compared: without case, width, accents or ignorable characters.
std::string fold(std::string_view text);

// Each run of white space, line breaks of any kind and control characters becomes one space; the ends are trimmed.
std::string one_line(std::string_view text);

// Text from outside, fit to stand inside a message: in single quotes, on one line, short, and without secrets.
std::string quote(std::string_view text);

// Keeps empty parts.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view old_part, std::string_view new_part);

// With LF for each line end.
std::string with_plain_lines(std::string_view text);

// As one word for a POSIX shell, in quotes only if it needs them. PowerShell reads it alike unless it holds a quote.
std::string shell_word(std::string_view text);

// "1 memory", "2 memories".
std::string count_of(size_t count, std::string_view singular, std::string_view plural);

// Bytes inserted, removed, replaced or swapped with a neighbour to turn one text into the other.
size_t edit_distance(std::string_view a, std::string_view b);

// Up to three candidates that `typed` may have been meant as, nearest first.
std::vector<std::string> near_names(std::string_view typed, std::span<const std::string> candidates);

// "; did you mean 'a' or 'b'?", or nothing.
std::string suggestion(std::string_view typed, std::span<const std::string> candidates);

} // namespace lumen
