#pragma once

#include <string>
#include <string_view>

namespace lumen {

// A "%" that starts no escape stays.
std::string percent_decoded(std::string_view text);

// Everything but letters, digits and "-._~".
std::string percent_encoded(std::string_view text);

} // namespace lumen
