#pragma once

#include "search/query.hpp"

// BM25 over the sum of the query's idf: about 1 for a text that has each word once.
namespace lumen::bm25 {

// Its k1 and b.
inline constexpr float k_saturation = 1.0F;
inline constexpr float k_length_effect = 0.55F;

inline float per_idf(const Query& query) {
  return query.terms.empty() ? 0 : (k_saturation + 1) / query.total_idf;
}

inline float per_word(size_t rows, size_t words) {
  return k_saturation * k_length_effect / (words == 0 ? 1 : static_cast<float>(words) / static_cast<float>(rows));
}

// What one term adds. `weight` is its idf times per_idf, and `bulk` the text's length times per_word.
inline float part(float weight, float frequency, float bulk) {
  return weight * frequency / (frequency + k_saturation * (1 - k_length_effect) + bulk);
}

} // namespace lumen::bm25
