#include "base/surrogates.hpp"

#include <string_view>

namespace lumen {

void mend_surrogates(std::string& json) {
  const auto is_half = [&](size_t at, std::string_view second_digits) {
    return at + 6 <= json.size() && json[at] == '\\' && json[at + 1] == 'u' && (json[at + 2] | 0x20) == 'd' &&
           second_digits.contains(json[at + 3]);
  };
  constexpr std::string_view high = "89abAB";
  constexpr std::string_view low = "cdefCDEF";
  for (size_t at = 0; (at = json.find('\\', at)) != std::string::npos; at += 2) {
    if (is_half(at, high) && is_half(at + 6, low)) {
      at += 6;
    } else if (is_half(at, high) || is_half(at, low)) {
      json.replace(at + 2, 4, "fffd");
    }
  }
}

} // namespace lumen
