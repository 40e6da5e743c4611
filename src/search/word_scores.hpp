#pragma once

#include "search/query.hpp"

namespace lumen {

// How much of a query a memory has.
struct Coverage {
  size_t words = 0;
  float share = 0; // By their idf.
  bool has_rare_identifier = false;

  bool is_whole() const { return share > 0.999F; }
};

// BM25 for every row of one index, over the sum of the query's idf: about 1 for a memory that has each word once.
class WordScores {
public:
  // `source` is the index's place among those that the query was looked up in.
  WordScores(const Query& query, std::span<Index* const> indexes, size_t source);

  float operator[](Row row) const;

  struct Scored {
    Row row;
    float score;
  };

  // Shows the rows that have any word, a block of rows at a time, so that the sums stay in the processor's cache.
  void for_each_block(const std::function<void(std::span<const Scored>)>& visit) const;

  Coverage coverage(Row row) const;

private:
  float part(float idf, float frequency, uint16_t length) const;
  const Posting* find(const QueryTerm& term, Row row) const;

  const Query& m_query;
  size_t m_source;
  const PackedTable<RowFacts>& m_facts;
  float m_per_idf;
  float m_per_word;
};

} // namespace lumen
