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

  float operator[](Row row) const { return row < m_scores.size() ? m_scores[row] : 0; }

  // The rows that have any word.
  const std::vector<Row>& rows() const { return m_rows; }

  Coverage coverage(Row row) const;

private:
  const Query& m_query;
  size_t m_source;
  std::vector<float> m_scores;
  std::vector<Row> m_rows;
};

} // namespace lumen
