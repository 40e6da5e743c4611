#include "http/secrets.hpp"

#include "base/format.hpp"
#include "base/system.hpp"

#include <array>

#include <mbedtls/base64.h>
#include <mbedtls/sha256.h>

namespace lumen::http {
namespace {

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

} // namespace

std::string new_secret(std::string_view prefix) {
  return formatted("{}{:016x}{:016x}{:016x}", prefix, random_bits(), random_bits(), random_bits());
}

std::string digest_of(std::string_view secret) {
  std::array<unsigned char, 32> digest{};
  mbedtls_sha256(bytes_of(secret), secret.size(), digest.data(), 0);
  std::string digits;
  for (const unsigned byte : digest) {
    digits += formatted("{:02x}", byte);
  }
  return digits;
}

std::optional<std::string> base64_decoded(std::string_view text) {
  std::string bytes(text.size(), '\0');
  size_t size = 0;
  const int failure = mbedtls_base64_decode(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), &size,
                                            bytes_of(text), text.size());
  return failure != 0 || text.size() % 4 != 0 ? std::nullopt : std::optional(bytes.substr(0, size));
}

} // namespace lumen::http
