#include "memory/audit/neighbours.hpp"

#include "base/ids.hpp"
#include "search/tokenizer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lumen {
namespace {

// For each text. The rarest words are read first, and of a common word's texts the latest.
constexpr size_t k_postings_read = 1500;
constexpr size_t k_shortlisted = 8;
constexpr size_t k_kept_each_way = 3;

// Below these, two texts are about different things.
constexpr float k_least_overlap = 0.15F;
constexpr float k_least_cosine = 0.4F;
constexpr uint16_t k_most_differing_signs = 160;

// The best few, best first.
class Leaders {
public:
  Leaders(size_t count, float floor) : m_count(count), m_floor(floor) {}

  void offer(uint32_t text, float score) {
    if (score >= m_floor) {
      m_best.emplace(std::ranges::lower_bound(m_best, std::pair(score, text), std::greater()), score, text);
      m_best.resize(std::min(m_best.size(), m_count));
      m_floor = m_best.size() == m_count ? m_best.back().first : m_floor;
    }
  }

  std::vector<uint32_t> texts() const {
    std::vector<uint32_t> found(m_best.size());
    std::ranges::transform(m_best, found.begin(), [](const auto& one) { return one.second; });
    return found;
  }

private:
  size_t m_count;
  float m_floor;
  std::vector<std::pair<float, uint32_t>> m_best;
};

} // namespace

void Neighbours::add(std::string_view text, const encoder::Embedding* meaning) {
  const auto number = static_cast<uint32_t>(m_texts.size());
  Text& added = m_texts.emplace_back();
  tokenize(text, [&](const WordToken& token) {
    // A conflict often lies in a number, which would then hold the two texts apart.
    if (token.kind != WordToken::Kind::word || is_stop_word(token.word) ||
        token.word.find_first_not_of("0123456789") == std::string_view::npos) {
      return;
    }
    const uint32_t term = m_term_numbers.try_emplace(stable_hash(token.term), m_postings.size()).first->second;
    m_postings.resize(m_term_numbers.size());
    if (m_postings[term].empty() || m_postings[term].back() != number) {
      m_postings[term].push_back(number);
      added.terms.push_back(term);
    }
  });
  std::ranges::sort(added.terms);
  if (meaning != nullptr) {
    added.meaning = static_cast<uint32_t>(m_vectors.size());
    m_vectors.push_back(encoder::pack(*meaning));
    m_signs.push_back(encoder::sign_bits(*meaning));
    m_owners.push_back(number);
  }
}

// The idf is smoothed, or in a small store the words that two texts share would weigh least.
void Neighbours::weigh() {
  constexpr float smoothing = 100;
  for (const std::vector<uint32_t>& texts : m_postings) {
    const float idf = std::log(1 + (static_cast<float>(m_texts.size()) + smoothing) / static_cast<float>(texts.size()));
    m_weights.push_back(idf * idf);
  }
  for (Text& text : m_texts) {
    float sum = 0;
    for (const uint32_t term : text.terms) {
      sum += m_weights[term];
    }
    text.norm = std::sqrt(sum);
  }
  m_scores.resize(m_texts.size());
  m_distances.resize(m_signs.size());
}

std::optional<float> Neighbours::cosine(uint32_t a, uint32_t b) const {
  const uint32_t first = m_texts[a].meaning;
  const uint32_t second = m_texts[b].meaning;
  return first == k_no_meaning || second == k_no_meaning
             ? std::nullopt
             : std::optional(encoder::cosine(m_vectors[first], m_vectors[second]));
}

float Neighbours::overlap(uint32_t a, uint32_t b) const {
  const std::vector<uint32_t>& others = m_texts[b].terms;
  auto other = others.begin();
  float shared = 0;
  for (const uint32_t term : m_texts[a].terms) {
    other = std::lower_bound(other, others.end(), term);
    shared += other != others.end() && *other == term ? m_weights[term] : 0;
  }
  return shared == 0 ? 0 : shared / (m_texts[a].norm * m_texts[b].norm);
}

std::vector<uint32_t> Neighbours::sharing_words(uint32_t text) {
  std::vector<uint32_t> terms = m_texts[text].terms;
  std::ranges::sort(terms, {}, [this](uint32_t term) { return m_postings[term].size(); });
  std::vector<uint32_t> met;
  size_t left = k_postings_read;
  for (const uint32_t term : terms) {
    const std::vector<uint32_t>& texts = m_postings[term];
    const std::span earlier(texts.begin(), std::ranges::lower_bound(texts, text));
    for (const uint32_t other : earlier.last(std::min(earlier.size(), left))) {
      if (m_scores[other] == 0) {
        met.push_back(other);
      }
      m_scores[other] += m_weights[term];
      --left;
    }
  }
  Leaders shortlist(k_shortlisted, 0);
  for (const uint32_t other : met) {
    shortlist.offer(other, std::exchange(m_scores[other], 0) / m_texts[other].norm);
  }
  Leaders best(k_kept_each_way, k_least_overlap);
  for (const uint32_t other : shortlist.texts()) {
    best.offer(other, overlap(text, other));
  }
  return best.texts();
}

std::vector<uint32_t> Neighbours::near_in_meaning(uint32_t text) {
  const uint32_t own = m_texts[text].meaning;
  if (own == k_no_meaning) {
    return {};
  }
  encoder::hamming_distances(m_signs[own], std::span(m_signs).first(own), m_distances);
  Leaders shortlist(k_shortlisted, -k_most_differing_signs);
  for (uint32_t other = 0; other < own; ++other) {
    if (m_distances[other] <= k_most_differing_signs) {
      shortlist.offer(m_owners[other], -static_cast<float>(m_distances[other]));
    }
  }
  Leaders best(k_kept_each_way, k_least_cosine);
  for (const uint32_t other : shortlist.texts()) {
    best.offer(other, cosine(text, other).value_or(0));
  }
  return best.texts();
}

std::vector<uint32_t> Neighbours::before(uint32_t text) {
  if (m_scores.empty()) {
    weigh();
  }
  std::vector<uint32_t> found = sharing_words(text);
  for (const uint32_t other : near_in_meaning(text)) {
    if (std::ranges::count(found, other) == 0) {
      found.push_back(other);
    }
  }
  return found;
}

} // namespace lumen
