#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lumen {

inline constexpr std::string_view k_id_characters = "0123456789abcdefghijklmnopqrstuvwxyz";
inline constexpr size_t k_memory_id_size = std::string_view("m_000000000000").size();

// The prefix, then twelve characters from [0-9a-z] that stand for the bits.
std::string id_from_bits(std::string_view prefix, uint64_t bits);
std::string random_id(std::string_view prefix);

// Whether random_id could have given it: with that prefix, or with "m_".
bool has_form_of_id(std::string_view text, std::string_view prefix);
bool is_memory_id(std::string_view text);

// A hash that is the same on every system and in every version, so it can be stored. It does not resist forgery.
uint64_t stable_hash(std::string_view text);

} // namespace lumen
