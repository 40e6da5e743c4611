#pragma once

#include "base/json.hpp"

namespace lumen {

// Throws with the cause and its line.
Json read_toml(std::string_view text);

} // namespace lumen
