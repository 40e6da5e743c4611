#pragma once

#include "search/query.hpp"

namespace lumen {

// BM25 for every row of one index, over the sum of the query's idf: about 1 for a memory that has each word once.
class WordScores {
public:
  // `source` is the index's place among those that the query was looked up in.
  WordScores(const Query& query, std::span<Index* const> indexes, size_t source);

  float operator[](Row row) const { return row < m_scores.size() ? m_scores[row] : 0; }

  // The rows that have any word.
  const std::vector<Row>& rows() const { return m_rows; }

  // The share of the query's words that the row has, by their idf; 1 for every word.
  float coverage(Row row) const;

private:
  const Query& m_query;
  size_t m_source;
  std::vector<float> m_scores;
  std::vector<Row> m_rows;
};

} // namespace lumen
