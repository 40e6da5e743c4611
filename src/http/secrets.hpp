#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lumen::http {

// The prefix, then 192 random bits as hexadecimal digits.
std::string new_secret(std::string_view prefix);

// SHA-256, as hexadecimal digits. Comparing digests tells nothing of a secret, however long the comparison takes.
std::string digest_of(std::string_view secret);

// Absent if the text is not base64.
std::optional<std::string> base64_decoded(std::string_view text);

} // namespace lumen::http
