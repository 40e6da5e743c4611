#pragma once

#include <string_view>

namespace lumen {

std::string_view version();

} // namespace lumen
