#pragma once

#include "encoder/vectors.hpp"

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace lumen {

// Pairs off a whole store: a search for each memory would take minutes. Texts are numbered as they are added, and each
// is compared with those before it.
class Neighbours {
public:
  void add(std::string_view text, const encoder::Embedding* meaning);

  // The few earlier texts that are most like this one, in their words or their meaning. Call after the last `add`.
  std::vector<uint32_t> before(uint32_t text);

  // Absent unless both have a meaning.
  std::optional<float> cosine(uint32_t a, uint32_t b) const;

  // The cosine of their sets of words, weighted by rarity.
  float overlap(uint32_t a, uint32_t b) const;

private:
  static constexpr uint32_t k_no_meaning = UINT32_MAX;

  struct Text {
    std::vector<uint32_t> terms; // Sorted.
    uint32_t meaning = k_no_meaning;
    float norm = 0;
  };

  void weigh();
  std::vector<uint32_t> sharing_words(uint32_t text);
  std::vector<uint32_t> near_in_meaning(uint32_t text);

  std::vector<Text> m_texts;
  std::unordered_map<uint64_t, uint32_t> m_term_numbers;
  std::vector<std::vector<uint32_t>> m_postings; // By term.
  std::vector<float> m_weights;                  // By term: its idf, squared.
  std::vector<float> m_scores;                   // By text, and all 0 between calls.

  // By meaning.
  std::vector<encoder::PackedVector> m_vectors;
  std::vector<encoder::SignBits> m_signs;
  std::vector<uint32_t> m_owners;
  std::vector<uint16_t> m_distances;
};

} // namespace lumen
