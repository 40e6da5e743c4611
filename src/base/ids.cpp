#include "base/ids.hpp"

#include "base/system.hpp"

namespace lumen {

std::string random_id(std::string_view prefix) {
  constexpr std::string_view digits = "0123456789abcdefghijklmnopqrstuvwxyz";
  std::string id(prefix);
  uint64_t bits = random_bits();
  for (int i = 0; i < 12; ++i, bits /= digits.size()) {
    id += digits[bits % digits.size()];
  }
  return id;
}

bool is_memory_id(std::string_view text) {
  return text.size() == 14 && text.starts_with("m_") &&
         text.find_first_not_of("0123456789abcdefghijklmnopqrstuvwxyz", 2) == std::string_view::npos;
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
