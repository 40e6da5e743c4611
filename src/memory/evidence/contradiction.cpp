#include "memory/evidence/contradiction.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <ranges>

namespace lumen::evidence {
namespace {

constexpr size_t k_quoted_bytes = 70;
constexpr size_t k_max_swapped_terms = 16;

} // namespace

std::string shown(std::string_view text) {
  return shorten(one_line(replace_all(text, "`", "")), k_quoted_bytes);
}

std::string change(std::string_view before, std::string_view after) {
  return formatted("{}, now {}", shown(before), shown(after));
}

bool is_about_one_thing(const Comparison& pair, size_t apart) {
  if (pair.shared == 0) {
    return false;
  }
  return pair.has_one_frame() || pair.likeness(apart) >= 0.66 || (pair.shared >= 3 && pair.overlap(apart) >= 0.75) ||
         (pair.shared >= 2 && pair.overlap() >= 1) ||
         (pair.support >= Support::topic && (pair.shared >= 2 || pair.overlap(apart) >= 0.3));
}

Evidence first_swap(const Comparison& pair, const std::function<Evidence(const Swap&)>& rule) {
  for (const Term* older : pair.only_older | std::views::take(k_max_swapped_terms)) {
    for (const Term* newer : pair.only_newer | std::views::take(k_max_swapped_terms)) {
      if (Evidence evidence = rule({older, newer})) {
        return evidence;
      }
    }
  }
  return std::nullopt;
}

Evidence find_contradiction(const Comparison& pair) {
  if (pair.older.is_tentative || pair.newer.is_tentative) {
    return std::nullopt;
  }
  for (const auto rule : {another_number, another_alternative, retirement, negation, another_value}) {
    if (Evidence evidence = rule(pair)) {
      return evidence;
    }
  }
  return std::nullopt;
}

} // namespace lumen::evidence
