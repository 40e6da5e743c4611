#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lumen {

// The prefix, then twelve random characters from [0-9a-z].
std::string random_id(std::string_view prefix);

// Whether it matches m_[0-9a-z]{12}.
bool is_memory_id(std::string_view text);

// A hash that is the same on every system and in every version, so it can be stored. It does not resist forgery.
uint64_t stable_hash(std::string_view text);

} // namespace lumen
