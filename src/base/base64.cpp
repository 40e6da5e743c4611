#include "base/base64.hpp"

#include <mbedtls/base64.h>

namespace lumen {
namespace {

template <typename Convert>
std::optional<std::string> converted_by(Convert convert, std::string_view from, size_t room) {
  std::string to(room, '\0');
  size_t size = 0;
  const int failure = convert(reinterpret_cast<unsigned char*>(to.data()), to.size(), &size,
                              reinterpret_cast<const unsigned char*>(from.data()), from.size());
  to.resize(size);
  return failure == 0 ? std::optional(std::move(to)) : std::nullopt;
}

} // namespace

std::string to_base64(std::string_view bytes) {
  return converted_by(mbedtls_base64_encode, bytes, bytes.size() / 3 * 4 + 5).value_or("");
}

std::optional<std::string> from_base64(std::string_view text) {
  return text.size() % 4 == 0 ? converted_by(mbedtls_base64_decode, text, text.size()) : std::nullopt;
}

} // namespace lumen
