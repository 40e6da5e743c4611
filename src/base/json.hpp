#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

namespace lumen {

// Include <nlohmann/json.hpp> only in source files that look inside one.
using Json = nlohmann::json;

inline constexpr size_t k_max_message_bytes = size_t{4} << 20U;
inline constexpr int k_max_json_depth = 64;

// Throws, naming the cause and its position, if the text is not JSON or nests too deeply. Skips a byte order mark.
Json parse_json(std::string_view text);

// On one line, or indented for people. Invalid UTF-8 becomes U+FFFD.
std::string dump_json(const Json& value);
std::string pretty_json(const Json& value);

// The member, or null if `object` is no object or lacks it.
const Json& member(const Json& object, std::string_view key);

// The member if it is a string, and otherwise "".
std::string_view string_at(const Json& object, std::string_view key);

} // namespace lumen
