#include "search/word_scores.hpp"

#include <algorithm>

namespace lumen {
namespace {

// BM25's k1 and b.
constexpr float k_saturation = 1.0F;
constexpr float k_length_effect = 0.55F;

float mean_length(std::span<Index* const> indexes) {
  size_t rows = 0;
  size_t words = 0;
  for (const Index* index : indexes) {
    rows += index->row_count();
    words += index->total_length();
  }
  return words == 0 ? 1 : static_cast<float>(words) / static_cast<float>(rows);
}

} // namespace

WordScores::WordScores(const Query& query, std::span<Index* const> indexes, size_t source)
    : m_query(query), m_source(source) {
  const PackedTable<RowFacts>& facts = indexes[source]->facts();
  const float base = k_saturation * (1 - k_length_effect);
  const float per_word = k_saturation * k_length_effect / mean_length(indexes);
  size_t most_rows = 1;
  for (const QueryTerm& term : query.terms) {
    most_rows += term.postings[source]->size();
  }
  m_scores.resize(facts.size());
  m_rows.resize(std::min(most_rows, facts.size() + 1));
  size_t rows = 0;
  for (const QueryTerm& term : query.terms) {
    const float weight = term.idf * (k_saturation + 1) / query.total_idf;
    for (const auto [row, frequency] : *term.postings[source]) {
      if (row >= m_scores.size()) {
        break;
      }
      // Whether a row is new is a coin toss, so it is noted without a branch.
      m_rows[rows] = row;
      rows += m_scores[row] == 0 && frequency > 0 ? 1 : 0;
      m_scores[row] += weight * frequency / (frequency + base + per_word * static_cast<float>(facts[row].length));
    }
  }
  m_rows.resize(rows);
}

Coverage WordScores::coverage(Row row) const {
  Coverage coverage;
  for (const QueryTerm& term : m_query.terms) {
    if (std::ranges::binary_search(*term.postings[m_source], row, {}, &Posting::row)) {
      coverage.words += term.is_required ? 1 : 0;
      coverage.share += term.is_required ? term.idf / m_query.required_idf : 0;
      coverage.has_rare_identifier = coverage.has_rare_identifier || term.is_rare_identifier;
    }
  }
  return coverage;
}

} // namespace lumen
