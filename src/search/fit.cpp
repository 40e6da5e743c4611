#include "search/fit.hpp"

#include "search/tune.hpp"

#include <algorithm>

namespace lumen {
namespace {

Fit fit_by_words(const Hit& hit) {
  const auto [words, share] = hit.coverage;
  if ((words >= 2 && share >= 0.6F) || (words >= 3 && share >= 0.17F)) {
    return Fit::clear;
  }
  return share >= 0.5F ? Fit::good : hit.words > 0 ? Fit::weak : Fit::none;
}

float evidence(const Hit& hit) {
  return (hit.closeness->cosine + hit.closeness->likeness) / 2;
}

} // namespace

void judge_fits(SearchResult& result, float fitness) {
  const auto has_vector = [&](const Hit& hit) { return hit.closeness && fitness >= k_trusted_fitness; };
  const bool is_on_topic = std::ranges::any_of(
      result.hits, [&](const Hit& hit) { return has_vector(hit) && evidence(hit) >= TUNE("TOPIC", 0.25); });
  const auto judge = [&](Hit& hit) {
    if (!has_vector(hit)) {
      hit.fit = fit_by_words(hit);
      return;
    }
    const float e = evidence(hit);
    hit.fit = e >= TUNE("CLEAR", .45)                            ? Fit::clear
              : e >= TUNE("GOOD", .4) || hit.coverage.is_whole() ? Fit::good
              : is_on_topic && e >= TUNE("FLOOR", .17)           ? Fit::weak
                                                                 : Fit::none;
  };
  std::ranges::for_each(result.hits, judge);
  if (result.expired) {
    judge(*result.expired);
    if (result.expired->fit == Fit::none) {
      result.expired.reset();
    }
  }
}

} // namespace lumen
