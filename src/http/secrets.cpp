#include "http/secrets.hpp"

#include "base/format.hpp"
#include "base/system.hpp"

namespace lumen::http {

std::string new_secret(std::string_view prefix) {
  return formatted("{}{:016x}{:016x}{:016x}", prefix, random_bits(), random_bits(), random_bits());
}

} // namespace lumen::http
