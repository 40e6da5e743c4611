#pragma once

#include "search/search.hpp"

namespace lumen {

// Says how close in meaning a text that has no vector is to a query. The model has read the query; of the text it gives
// only each word's vector out of context, which takes a hundredth of the time that reading it would.
class Skimmer {
public:
  explicit Skimmer(const QueryMeaning& query);

  // To add to a word score. Never negative.
  float score(std::string_view text) const;

private:
  float m_fitness;
  encoder::PackedVector m_whole;
  std::vector<encoder::PackedVector> m_words;
};

} // namespace lumen
