#pragma once

#include "operations/operation.hpp"

namespace lumen {

Operation import_operation();
Operation export_operation();
Operation lacking_operation();

} // namespace lumen
