#pragma once

#include <string_view>

namespace lumen {

// The end of the run that starts at `at` and whose bytes all pass. `passes` sees a byte and the one after it, which is
// 0 at the end. If it has no branch, the compiler tests a whole block at once.
template <typename Passes>
size_t end_of_run(std::string_view text, size_t at, Passes passes) {
  constexpr size_t block = 16;
  for (; at + block < text.size(); at += block) {
    unsigned char failed = 0;
    for (size_t i = 0; i < block; ++i) {
      failed |= passes(text[at + i], text[at + i + 1]) ? 0 : 1;
    }
    if (failed != 0) {
      break;
    }
  }
  while (at < text.size() && passes(text[at], at + 1 < text.size() ? text[at + 1] : '\0')) {
    ++at;
  }
  return at;
}

} // namespace lumen
