#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace lumen {

// A constant set of words, written as one string with spaces between them. The compiler builds its hash table, so it
// costs nothing at start.
template <size_t Size>
class WordList {
public:
  consteval explicit WordList(const char (&words)[Size]) {
    std::copy_n(words, Size, m_text.begin());
    for (size_t begin = 0; begin + 1 < Size; begin += word_at(begin).size() + 1) {
      m_slots[slot_of(word_at(begin))] = static_cast<uint16_t>(begin + 1);
    }
  }

  constexpr bool has(std::string_view word) const { return !word.empty() && m_slots[slot_of(word)] != 0; }

private:
  constexpr std::string_view word_at(size_t begin) const {
    size_t end = begin;
    while (m_text[end] != ' ' && m_text[end] != '\0') {
      ++end;
    }
    return {m_text.data() + begin, end - begin};
  }

  // The slot that holds the word, or the free one where it would go.
  constexpr size_t slot_of(std::string_view word) const {
    size_t slot = 0;
    for (const char byte : word) {
      slot = slot * 131 + static_cast<unsigned char>(byte);
    }
    slot %= m_slots.size();
    while (m_slots[slot] != 0 && word_at(m_slots[slot] - 1U) != word) {
      slot = (slot + 1) % m_slots.size();
    }
    return slot;
  }

  std::array<char, Size> m_text{};
  std::array<uint16_t, Size / 2 + 1> m_slots{}; // One past each word's offset. More slots than there can be words.
};

} // namespace lumen
