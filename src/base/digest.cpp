#include "base/digest.hpp"

#include "base/format.hpp"

#include <array>

#include <mbedtls/sha256.h>

namespace lumen {

std::string sha256_of(std::string_view bytes) {
  std::array<unsigned char, 32> digest{};
  mbedtls_sha256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data(), 0);
  std::string digits;
  for (const unsigned byte : digest) {
    digits += formatted("{:02x}", byte);
  }
  return digits;
}

} // namespace lumen
