#pragma once

#include "encoder/vectors.hpp"
#include "lumen/memory.hpp"

#include <functional>

// How a memory's text becomes vectors. A change here needs a new index version.
namespace lumen {

// Bytes of a memory's content.
struct TextRange {
  uint32_t begin = 0;
  uint32_t end = 0;
};

// Whether a piece of the text says anything by itself, as stop words and punctuation do not.
bool is_telling(std::string_view text, const encoder::Piece& piece);

// What the model makes of a text.
struct Meaning {
  encoder::Embedding whole;
  // For each distinct telling piece: what it means in its context, and the byte of the content at which it first
  // stands.
  std::vector<encoder::SignBits> words;
  std::vector<uint32_t> places;
};

inline constexpr uint32_t k_in_title = UINT32_MAX;

struct PassageVector {
  TextRange range;
  Meaning meaning;
};

struct PassageVectors {
  std::vector<PassageVector> passages;
  bool is_complete = false; // Otherwise the passages after these are pending.
};

// Splits the content between sentences into passages that the model reads whole, each led by the title, and encodes
// them in turn. Before each one after the first it calls `go_on` with the number done, and stops if that says no.
PassageVectors encode_passages(std::string_view title, std::string_view content, encoder::Threads threads,
                               const std::function<bool(size_t)>& go_on);

// A query that is longer than the model reads is known by its start and its end.
Meaning encode_query(std::string_view text, encoder::Threads threads);

// How far the model's opinion of a text can be trusted, from 1 for English to 0 for other scripts.
float model_fitness(std::string_view text);

} // namespace lumen
