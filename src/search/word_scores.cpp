#include "search/word_scores.hpp"

#include "search/bm25.hpp"

#include <algorithm>

namespace lumen {
namespace {

float bulk_per_word(std::span<Index* const> indexes) {
  size_t rows = 0;
  size_t words = 0;
  for (const Index* index : indexes) {
    rows += index->row_count();
    words += index->total_length();
  }
  return bm25::per_word(rows, words);
}

} // namespace

WordScores::WordScores(const Query& query, std::span<Index* const> indexes, size_t source)
    : m_query(query), m_source(source), m_facts(indexes[source]->facts()), m_per_idf(bm25::per_idf(query)),
      m_per_word(bulk_per_word(indexes)) {}

float WordScores::part(float idf, float frequency, uint16_t length) const {
  return bm25::part(idf * m_per_idf, frequency, m_per_word * static_cast<float>(length));
}

const Posting* WordScores::find(const QueryTerm& term, Row row) const {
  const Postings& postings = *term.postings[m_source];
  const auto found = std::ranges::lower_bound(postings, row, {}, &Posting::row);
  return found != postings.end() && found->row == row ? &*found : nullptr;
}

float WordScores::operator[](Row row) const {
  float score = 0;
  for (const QueryTerm& term : m_query.terms) {
    if (const Posting* posting = find(term, row)) {
      score += part(term.idf, posting->frequency, m_facts[row].length);
    }
  }
  return score;
}

void WordScores::for_each_block(const std::function<void(std::span<const Scored>)>& visit) const {
  constexpr size_t block_size = PackedTable<RowFacts>::k_block_size;
  std::vector<size_t> next(m_query.terms.size());
  std::array<float, block_size> sums{};
  std::array<Scored, block_size + 1> scored;
  for (size_t block = 0; block < m_facts.block_count(); ++block) {
    const auto& facts = m_facts.block(block);
    size_t count = 0;
    for (size_t term = 0; term < next.size(); ++term) {
      const Postings& postings = *m_query.terms[term].postings[m_source];
      const float idf = m_query.terms[term].idf;
      size_t at = next[term];
      for (; at < postings.size() && postings[at].row / block_size <= block; ++at) {
        const auto [row, frequency] = postings[at];
        float& sum = sums[row % block_size];
        // Whether a row is new is a coin toss, so it is noted without a branch.
        scored[count].row = row;
        count += sum == 0 && frequency > 0 ? 1 : 0;
        sum += part(idf, frequency, facts[row % block_size].length);
      }
      next[term] = at;
    }
    for (Scored& one : std::span(scored).first(count)) {
      one.score = std::exchange(sums[one.row % block_size], 0.0F);
    }
    visit(std::span(scored).first(count));
  }
}

Coverage WordScores::coverage(Row row) const {
  Coverage coverage;
  for (const QueryTerm& term : m_query.terms) {
    if (find(term, row) != nullptr) {
      coverage.words += term.is_required ? 1 : 0;
      coverage.share += term.is_required ? term.idf / m_query.required_idf : 0;
      coverage.has_rare_identifier = coverage.has_rare_identifier || term.is_rare_identifier;
    }
  }
  return coverage;
}

} // namespace lumen
