#pragma once

#include "search/index.hpp"

namespace lumen {

struct QueryTerm {
  std::string term;
  float idf = 0;                   // Already scaled down for a term that counts less.
  bool is_required = true;         // Whether a memory must have it to have "every word".
  bool is_rare_identifier = false; // Such as `maxLineQuantity` or `40P01`, where only a few memories have it.
  std::vector<std::shared_ptr<const Postings>> postings; // For each index.
};

struct Correction {
  std::string typed;
  std::string stored;
};

enum class Wording {
  question, // Every word may matter, and some may be misspelt.
  prompt,   // The same, but stop words or a guess at a spelling are not worth a wrong hint.
  memory,   // A text to find others like, on the path of every save. Its most prominent words will do.
};

// The words of a query, looked up. Counts are taken over all the indexes, so that their scores compare.
struct Query {
  std::vector<QueryTerm> terms;
  std::vector<Correction> corrections;
  size_t memories = 0;    // In all the indexes.
  float total_idf = 0;    // Of the terms that are required or were found.
  float required_idf = 0; // Of those that are required.
};

// Drops stop words unless nothing else is left, and keeps only the most telling words of a long text.
Query look_up(std::string_view text, std::span<Index* const> indexes, Wording wording);

} // namespace lumen
