#include "base/version.hpp"

namespace lumen {

std::string_view version() {
  return LUMEN_VERSION;
}

} // namespace lumen
