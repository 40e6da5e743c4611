#include "http/secrets.hpp"

#include "base/digest.hpp"
#include "base/format.hpp"
#include "base/system.hpp"

namespace lumen::http {

std::string new_secret(std::string_view prefix) {
  return formatted("{}{:016x}{:016x}{:016x}", prefix, random_bits(), random_bits(), random_bits());
}

std::string digest_of(std::string_view secret) {
  return sha256_of(secret);
}

} // namespace lumen::http
