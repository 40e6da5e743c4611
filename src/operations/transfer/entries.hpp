#pragma once

#include "operations/operation.hpp"

namespace lumen {

Operation import_operation();
Operation export_operation();

} // namespace lumen
