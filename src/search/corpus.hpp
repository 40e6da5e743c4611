#pragma once

#include "search/query.hpp"

namespace lumen {

// Of all that is derived from text. A change to the tokenizer, the passages or the model raises it.
inline constexpr int64_t k_index_version = 1;

// Texts that a query's words can be looked up in, whether they are memories or not.
struct Corpus {
  WordIndex* words;
  size_t rows;
};

Query look_up(std::string_view text, std::span<const Corpus> corpora, Wording wording);

} // namespace lumen
