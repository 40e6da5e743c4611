#include "base/ids.hpp"

#include "base/system.hpp"

namespace lumen {
namespace {

constexpr size_t k_id_digits = 12;

} // namespace

bool has_form_of_id(std::string_view text, std::string_view prefix) {
  return text.size() == prefix.size() + k_id_digits && text.starts_with(prefix) &&
         text.find_first_not_of(k_id_characters, prefix.size()) == std::string_view::npos;
}

std::string id_from_bits(std::string_view prefix, uint64_t bits) {
  std::string id(prefix);
  for (size_t i = 0; i < k_id_digits; ++i, bits /= k_id_characters.size()) {
    id += k_id_characters[bits % k_id_characters.size()];
  }
  return id;
}

std::string random_id(std::string_view prefix) {
  return id_from_bits(prefix, random_bits());
}

bool is_memory_id(std::string_view text) {
  return has_form_of_id(text, "m_");
}

// 64-bit FNV-1a.
uint64_t stable_hash(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  }
  return hash;
}

} // namespace lumen
