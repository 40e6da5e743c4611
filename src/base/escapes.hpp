#pragma once

#include <string>
#include <string_view>

// Makes stored text safe to show to a model or on a terminal.
namespace lumen {

// Writes these as JSON does, such as \u001b, and keeps all else:
// - control characters, but for tabs and line ends;
// - characters that cannot be seen, but for the single joiners and marks that emoji and some scripts need;
// - the first character of a tag by which clients and models tell their turns apart, such as </system-reminder>.
// JSON text keeps its meaning, and a second pass changes nothing.
std::string escaped(std::string_view text);

// Escaped, on one line, and at most `bytes` long.
std::string escaped_line(std::string_view text, size_t bytes);

} // namespace lumen
