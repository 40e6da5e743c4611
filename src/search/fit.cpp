#include "search/fit.hpp"

#include <algorithm>
#include <cmath>

namespace lumen {
namespace {

// The bars for evidence, which is the mean of a hit's cosine and its word likeness. The best hit has about 0.2 for a
// query on another subject, 0.35 for a paraphrase that shares no word, and 0.5 for a plain question.
constexpr float k_good = 0.4F;
constexpr float k_clear = 0.41F;
constexpr float k_clear_cosine = 0.38F;

// Once the best hit is on topic, others are shown down to this, or to this share of the best.
constexpr float k_weak = 0.17F;
constexpr float k_weak_share = 0.45F;

// The more memories there are, the nearer the nearest comes by chance.
float on_topic_bar(size_t memories) {
  return 0.16F + 0.011F * std::log2(std::clamp(static_cast<float>(memories), 8.0F, 256.0F));
}

float evidence(const Hit& hit) {
  return (hit.closeness->cosine + hit.closeness->likeness) / 2;
}

Fit fit_by_meaning(const Hit& hit, float best, float on_topic) {
  if (hit.coverage.has_rare_identifier || (evidence(hit) >= k_clear && hit.closeness->cosine >= k_clear_cosine)) {
    return Fit::clear;
  }
  if (evidence(hit) >= k_good || hit.coverage.is_whole()) {
    return Fit::good;
  }
  const bool is_near_best = evidence(hit) + 0.2F * hit.coverage.share >= std::max(k_weak, k_weak_share * best);
  return (best >= on_topic && is_near_best) || hit.coverage.share >= 0.6F ? Fit::weak : Fit::none;
}

Fit fit_by_words(const Hit& hit) {
  const auto [words, share, has_rare_identifier] = hit.coverage;
  if (has_rare_identifier || (words >= 2 && share >= 0.6F) || (words >= 3 && share >= 0.17F)) {
    return Fit::clear;
  }
  return share >= 0.5F ? Fit::good : hit.words > 0 ? Fit::weak : Fit::none;
}

} // namespace

void judge_fits(SearchResult& result, float fitness) {
  const auto has_meaning = [&](const Hit& hit) { return hit.closeness && fitness >= k_trusted_fitness; };
  const float on_topic = on_topic_bar(result.query.memories);
  float best = 0;
  for (const Hit& hit : result.hits) {
    best = has_meaning(hit) ? std::max(best, evidence(hit)) : best;
  }
  for (Hit& hit : result.hits) {
    hit.fit = has_meaning(hit) ? fit_by_meaning(hit, best, on_topic) : fit_by_words(hit);
  }
  if (auto& hit = result.expired) {
    hit->fit = has_meaning(*hit) ? fit_by_meaning(*hit, evidence(*hit), on_topic) : fit_by_words(*hit);
    if (hit->fit == Fit::none) {
      hit.reset();
    }
  }
}

} // namespace lumen
