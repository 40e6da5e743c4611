#pragma once

#include "operations/operation.hpp"

namespace lumen {

Operation search_conversations_operation();

} // namespace lumen
