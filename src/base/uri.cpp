#include "base/uri.hpp"

#include "base/format.hpp"

#include <charconv>
#include <cstdint>

namespace lumen {

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    uint8_t byte = 0;
    const char* digits = text.data() + at + 1;
    const bool is_escape =
        text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    bytes += is_escape ? static_cast<char>(byte) : text[at];
    at += is_escape ? 2 : 0;
  }
  return bytes;
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char byte : text) {
    const unsigned code = static_cast<unsigned char>(byte);
    const bool is_plain = std::isalnum(static_cast<int>(code)) != 0 || std::string_view("-._~").contains(byte);
    encoded += is_plain ? std::string(1, byte) : formatted("%{:02X}", code);
  }
  return encoded;
}

} // namespace lumen
