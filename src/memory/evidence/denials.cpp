#include "base/format.hpp"
#include "base/word_list.hpp"
#include "memory/evidence/contradiction.hpp"

#include <algorithm>

namespace lumen::evidence {
namespace {

// Stems of verbs that add nothing to a denial.
constexpr WordList k_wishes{"want like allow set touch"};

// What leads to the thing that takes over, and to the place that a thing has left.
constexpr WordList k_successor_links{"to with by of for"};
constexpr WordList k_place_links{"from in"};

// The terms of one clause that are denied or retired, and how the other claim treats them.
struct Echo {
  std::string_view text;
  size_t clause = 0;
  size_t size = 0;
  size_t affirmed = 0;
  bool has_name = false;   // Among those affirmed.
  bool lacks_name = false; // A name or a number is not among them.

  bool is_recognised() const {
    return affirmed > 0 &&
           (affirmed == size || (affirmed * 3 >= size * 2 && !lacks_name) || (has_name && affirmed * 2 >= size));
  }
};

std::vector<Echo> echoes(const Claim& claim, Stance stance, const Claim& other) {
  std::vector<Echo> all;
  for (const Term& term : claim.terms) {
    if (term.stance != stance || term.part == Part::aside || term.is_condition) {
      continue;
    }
    if (all.empty() || all.back().clause != term.clause) {
      all.push_back({term.text, term.clause});
    }
    const Term* match = other.find(term);
    const bool is_affirmed = match != nullptr && match->stance == Stance::affirmed && match->part != Part::aside &&
                             (stance == Stance::retired || std::ranges::none_of(other.terms, [&](const Term& again) {
                                return again.key() == term.key() && again.is_excluded;
                              }));
    Echo& echo = all.back();
    echo.text = span_of(echo.text, term.text);
    // "Does not want X" denies X.
    if (!is_affirmed && term.part == Part::verb && k_wishes.has(term.key())) {
      continue;
    }
    ++echo.size;
    echo.affirmed += is_affirmed ? 1 : 0;

    (is_affirmed ? echo.has_name : echo.lacks_name) |= term.is_name || term.quantity;
  }
  return all;
}

// The share of the claim's subject that the other has: all of it, if it has none.
double known_subject(const Claim& claim, const Claim& other) {
  double size = 0;
  double known = 0;
  for (const Term& term : claim.terms) {
    size += term.part == Part::subject ? 1 : 0;
    known += term.part == Part::subject && other.has(term) ? 1 : 0;
  }
  return size == 0 ? 1 : known / size;
}

// What `denier` denies and `other` affirms.
std::optional<std::string_view> denial(const Comparison& pair, const Claim& denier, const Claim& other) {
  const bool has_one_subject =
      known_subject(denier, other) >= 0.5 ||
      (other.has_subject() && known_subject(other, denier) == 1 && pair.support == Support::meaning);
  if (!has_one_subject || denier.is_restricted != other.is_restricted || !is_about_one_thing(pair, 0)) {
    return std::nullopt;
  }
  for (const Echo& echo : echoes(denier, Stance::denied, other)) {
    const size_t missing = echo.size - echo.affirmed;
    const bool is_whole = missing == 0 && echo.size > 0 && (pair.shared >= 2 || pair.likeness() == 1);
    const bool is_nearly_whole =
        !echo.lacks_name && pair.support >= Support::topic && missing > 0 && echo.affirmed >= 3 * missing;
    if ((is_whole || is_nearly_whole) && !pair.has_two_subjects({})) {
      return echo.text;
    }
  }
  return std::nullopt;
}

// "Removed Redis from the cart service" says nothing of Redis elsewhere.
bool reaches_older(const Comparison& pair, const Echo& echo) {
  bool has_place = false;
  bool has_more = false;
  for (const Term& term : pair.newer.terms) {
    const bool is_time = term.quantity || term.sense.rivalry == Rivalry::value;
    if (term.clause == echo.clause && term.stance != Stance::retired && term.part != Part::verb && !is_time) {
      has_place |= k_place_links.has(term.link);
      has_more |= !k_successor_links.has(term.link);
    }
  }
  const bool is_distinct = echo.has_name || echo.affirmed >= 2;
  const bool is_over = pair.newer.tells_of_change && !has_place;
  if (pair.support >= Support::topic || is_about_one_thing(pair, 1)) {
    return pair.shared > echo.affirmed || (is_over && (is_distinct || !has_more));
  }
  return is_over && is_distinct && !has_more && (pair.support == Support::brevity || pair.overlap(1) >= 1);
}

} // namespace

Evidence negation(const Comparison& pair) {
  if (const auto denied = denial(pair, pair.newer, pair.older)) {
    return formatted("\"{}\" is now denied", shown(*denied));
  }
  if (const auto denied = denial(pair, pair.older, pair.newer)) {
    return formatted("\"{}\" was denied, and is now stated", shown(*denied));
  }
  return std::nullopt;
}

Evidence retirement(const Comparison& pair) {
  for (const Echo& echo : echoes(pair.newer, Stance::retired, pair.older)) {
    if (echo.is_recognised() && reaches_older(pair, echo) && !pair.has_two_subjects({})) {
      return formatted("\"{}\" is now replaced or gone", shown(echo.text));
    }
  }
  return std::nullopt;
}

} // namespace lumen::evidence
