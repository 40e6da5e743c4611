#pragma once

#include <string>
#include <string_view>

namespace lumen::http {

// The prefix, then 192 random bits as hexadecimal digits.
std::string new_secret(std::string_view prefix);

} // namespace lumen::http
