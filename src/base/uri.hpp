#pragma once

#include <string>
#include <string_view>

namespace lumen {

// A "%" that starts no escape stays.
std::string percent_decoded(std::string_view text);

// Base64 with its three symbols percent-encoded, to stand in a query.
std::string base64_for_query(std::string_view bytes);

} // namespace lumen
