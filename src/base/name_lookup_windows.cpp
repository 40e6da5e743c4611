#include "base/name_lookup.hpp"

namespace lumen {

void prepare_name_lookup() {}

} // namespace lumen
