#pragma once

#include <string>
#include <string_view>

namespace lumen {

// As hexadecimal digits.
std::string sha256_of(std::string_view bytes);

} // namespace lumen
