#include "search/conversations/skimmer.hpp"

#include <algorithm>
#include <set>

namespace lumen {
namespace {

// Beside a word score of about 1 for having every word once.
constexpr float k_gist_weight = 1.5F;
constexpr float k_nearest_word_weight = 3.0F;

// A text names its subject early. The word after this many counts half as much toward its gist as the first.
constexpr float k_leading_words = 12;

} // namespace

Skimmer::Skimmer(const QueryMeaning& query) : m_fitness(query.fitness), m_whole(encoder::pack(query.whole)) {
  std::ranges::transform(query.words, std::back_inserter(m_words), encoder::unfold);
}

float Skimmer::score(std::string_view text) const {
  encoder::Embedding gist{};
  std::vector<float> nearest(m_words.size());
  std::set<encoder::PieceId> seen;
  for (const encoder::Piece& piece : encoder::word_pieces(text)) {
    if (!is_telling(text, piece) || !seen.insert(piece.id).second) {
      continue;
    }
    const encoder::PackedVector word = encoder::out_of_context(piece.id);
    const float weight = word.scale / (k_leading_words + static_cast<float>(seen.size()));
    for (size_t i = 0; i < gist.size(); ++i) {
      gist[i] += weight * static_cast<float>(word.values[i]);
    }
    for (size_t asked = 0; asked < m_words.size(); ++asked) {
      nearest[asked] = std::max(nearest[asked], encoder::cosine(m_words[asked], word));
    }
  }
  float score = k_gist_weight * std::max(0.0F, encoder::cosine(m_whole, encoder::pack(gist)));
  for (const float cosine : nearest) {
    score += k_nearest_word_weight * cosine / static_cast<float>(nearest.size());
  }
  return m_fitness * score;
}

} // namespace lumen
