#include "base/toml.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace lumen {

toml::table parse_toml(std::string_view text) {
  // toml++ recurses once for each part of a dotted key.
  constexpr ptrdiff_t max_dots_in_line = 500;
  for (const std::string_view line : split(text, '\n')) {
    if (std::ranges::count(line, '.') > max_dots_in_line) {
      fail(ErrorCode::invalid, "a line is past the limit of {} dots", max_dots_in_line);
    }
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    fail(ErrorCode::invalid, "invalid TOML at line {}: {}", error.source().begin.line, error.description());
  }
}

} // namespace lumen
