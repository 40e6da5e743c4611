#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lumen::http {

// The prefix, then 192 random bits as hexadecimal digits.
std::string new_secret(std::string_view prefix);

// SHA-256, as hexadecimal digits. Comparing digests tells nothing of a secret, however long the comparison takes.
std::string digest_of(std::string_view secret);

} // namespace lumen::http
