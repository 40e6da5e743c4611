#include "base/name_lookup.hpp"

#include <mutex>

#ifdef __GLIBC__
#include <nss.h>
#include <sys/auxv.h>
#endif

namespace lumen {

void prepare_name_lookup() {
#ifdef __GLIBC__
  static std::once_flag once;
  if (const bool is_static = getauxval(AT_BASE) == 0; is_static) {
    std::call_once(once, __nss_configure_lookup, "hosts", "files dns");
  }
#endif
}

} // namespace lumen
