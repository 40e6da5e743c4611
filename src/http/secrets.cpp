#include "http/secrets.hpp"

#include "base/digest.hpp"
#include "base/format.hpp"
#include "base/system.hpp"

#include <mbedtls/base64.h>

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
  return sha256_of(secret);
}

std::optional<std::string> base64_decoded(std::string_view text) {
  std::string bytes(text.size(), '\0');
  size_t size = 0;
  const int failure = mbedtls_base64_decode(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), &size,
                                            bytes_of(text), text.size());
  return failure != 0 || text.size() % 4 != 0 ? std::nullopt : std::optional(bytes.substr(0, size));
}

} // namespace lumen::http
