#pragma once

#include "encoder/pieces.hpp"

#include <array>

namespace lumen::encoder {

inline constexpr size_t k_vocabulary_size = 30522;
inline constexpr PieceId k_padding_id = 0;
inline constexpr PieceId k_unknown_id = 100;
inline constexpr PieceId k_start_id = 101;
inline constexpr PieceId k_end_id = 102;

// Opens the spelling of a piece that goes on with a word.
inline constexpr std::string_view k_continuation = "##";

// A hash table without pointers, so that it is built once and used where it lies in the program's file.
struct Vocabulary {
  uint32_t longest_spelling;
  std::array<PieceId, 1U << 16U> slots; // No text is spelt as padding, so that id marks an empty slot.
  std::array<uint32_t, k_vocabulary_size + 1> offsets;
  std::array<char, 201'000> spellings;

  std::string_view spelling_of(PieceId id) const {
    return {spellings.data() + offsets[id], offsets[id + 1] - offsets[id]};
  }

  // The slot that holds the spelling, or the empty one where it belongs.
  size_t slot_of(std::string_view spelling) const {
    uint32_t hash = 2166136261U; // FNV-1a
    for (const char byte : spelling) {
      hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
    }
    size_t slot = (hash ^ (hash >> 16U)) % slots.size();
    while (slots[slot] != k_padding_id && spelling_of(slots[slot]) != spelling) {
      slot = (slot + 1) % slots.size();
    }
    return slot;
  }
};

} // namespace lumen::encoder
