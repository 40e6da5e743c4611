#include "base/word_list.hpp"
#include "memory/evidence/contradiction.hpp"

#include <algorithm>

namespace lumen::evidence {
namespace {

// Past this ratio, two amounts in different words more likely measure different things.
constexpr double k_max_ratio = 12;

// Stems of nouns that name a measure of a thing.
constexpr WordList k_measures{
    "limit size expir timeout count version length period window interv threshold polici keep durat budget port time"};

// "A warning shows in the last 2 minutes of a session" is about the warning, and only mentions the session.
bool only_mentions(const Claim& claim, const Term& number, const Claim& other) {
  bool has_own_subject = false;
  bool mentions = false;
  for (const Term& term : claim.terms) {
    const Term* match = term.quantity ? nullptr : other.find(term);
    const bool is_others_subject = match != nullptr && match->part == Part::subject;
    if ((term.part == Part::subject && match != nullptr) ||
        (is_others_subject && term.phrase <= number.phrase && !term.is_condition)) {
      return false;
    }
    has_own_subject |= term.part == Part::subject;
    mentions |= is_others_subject;
  }
  return has_own_subject && mentions && number.part != Part::subject && !claim.tells_of_change;
}

// "The Lambda bundle" is not "the Lambda", while "the trial period" is as long as "the trial".
bool speaks_of_part(const Claim& claim, const Claim& whole) {
  return std::ranges::any_of(claim.terms, [&](const Term& term) {
    const Term* head = term.part == Part::subject ? claim.beside(term, 1) : nullptr;
    const Term* match = whole.find(term);
    return head != nullptr && head->part == Part::subject && !head->quantity && claim.beside(*head, 1) == nullptr &&
           !whole.has(*head) && !k_measures.has(head->key()) && match != nullptr && match->part == Part::subject &&
           whole.beside(*match, 1) == nullptr;
  });
}

bool has_known_neighbour(const Claim& claim, const Term& number, const Claim& other) {
  return std::ranges::any_of(claim.terms,
                             [&](const Term& term) { return std::abs(&term - &number) == 1 && other.has(term); });
}

// Stems of things whose number is their name.
constexpr WordList k_numbered_things{"bug issu ticket pr incid adr step"};

// For two numbers without a unit, the words beside them must say what they count.
bool count_one_thing(const Comparison& pair, const Term& a, const Term& b) {
  const Term* old_name = pair.older.beside(a, -1);
  const Term* new_name = pair.newer.beside(b, -1);
  if (old_name != nullptr && new_name != nullptr && old_name->key() == new_name->key()) {
    // "Issue 12 is fixed" and "Issue 14 is fixed" are two facts.
    return !k_numbered_things.has(old_name->key()) && (old_name->is_name || a.part != Part::subject);
  }
  const Term* old_noun = pair.older.beside(a, 1);
  const Term* new_noun = pair.newer.beside(b, 1);
  if (old_noun != nullptr && new_noun != nullptr) {
    return pair.newer.has(*old_noun) || pair.older.has(*new_noun);
  }
  const bool is_anchored =
      has_known_neighbour(pair.older, a, pair.newer) || has_known_neighbour(pair.newer, b, pair.older);
  return is_anchored && a.part != Part::subject && b.part != Part::subject &&
         (pair.shared >= 2 || pair.likeness() == 1 || pair.newer.tells_of_change || pair.support == Support::meaning);
}

// To need five is to have at least five.
Bound limit_of(const Claim& claim, const Term& number) {
  const bool is_needed = &number != claim.terms.data() && (&number - 1)->key() == "requir";
  return number.link == "limit" ? number.bound : is_needed ? Bound::lower : Bound::none;
}

bool measure_one_thing(const Comparison& pair, const Term& a, const Term& b) {
  const Quantity& before = *a.quantity;
  const Quantity& after = *b.quantity;
  const std::string_view dimension = before.dimension;
  const bool is_reworded = pair.likeness() < 0.75;
  // A least and a most can both hold.
  const Bound old_limit = limit_of(pair.older, a);
  const Bound new_limit = limit_of(pair.newer, b);
  const bool are_two_limits = old_limit != Bound::none && new_limit != Bound::none && old_limit != new_limit;
  if (before.equals(after)) {
    return dimension == after.dimension && !is_reworded && pair.older.is_negative == pair.newer.is_negative;
  }
  const bool is_history = pair.older.is_past || (pair.newer.is_past && !pair.newer.tells_of_change);
  const bool are_two_events =
      dimension.ends_with("date") ? is_history || !pair.older.has_verb : is_history && is_reworded;
  // One thing has many times and counts, but seldom two ports or rates.
  const bool are_two_aspects = dimension != "port" && dimension != "rate" && pair.has_two_aspects();
  const bool are_far_apart = is_reworded && dimension != "port" && dimension != "clock" &&
                             std::max(before.value, after.value) > k_max_ratio * std::min(before.value, after.value);
  // "Monthly plans" and "yearly plans".
  const bool are_two_kinds =
      dimension == "period" && a.part == Part::subject && b.part == Part::subject && pair.older.has_verb;
  return dimension == after.dimension && !are_two_kinds && !are_two_limits && !are_two_events && !are_two_aspects &&
         !are_far_apart && (!dimension.empty() || count_one_thing(pair, a, b));
}

bool have_one_owner(const Comparison& pair, const Swap& swap) {
  return !pair.has_two_subjects(swap) && !only_mentions(pair.newer, *swap.newer, pair.older) &&
         !only_mentions(pair.older, *swap.older, pair.newer) && !speaks_of_part(pair.older, pair.newer) &&
         !speaks_of_part(pair.newer, pair.older);
}

std::string with_bound(const Term& number) {
  return (number.bound == Bound::lower ? "over " : "under ") + std::string(number.text);
}

} // namespace

Evidence another_number(const Comparison& pair) {
  return first_swap(pair, [&](const Swap& swap) -> Evidence {
    const Term& a = *swap.older;
    const Term& b = *swap.newer;
    if (!a.quantity || !b.quantity || a.stance != b.stance || a.stance == Stance::retired) {
      return std::nullopt;
    }
    const Term* tool = pair.older.beside(a, -1);
    const Term* new_tool = pair.newer.beside(b, -1);
    const bool are_versions = tool != nullptr && new_tool != nullptr && tool->is_name && tool->key() == new_tool->key();
    const bool is_plausible =
        is_about_one_thing(pair, 0) || pair.support == Support::meaning ||
        (pair.support >= Support::brevity && (are_versions || (pair.newer.tells_of_change && pair.shared >= 2)));
    if (!is_plausible || !measure_one_thing(pair, a, b) || !have_one_owner(pair, swap)) {
      return std::nullopt;
    }
    if (a.quantity->equals(*b.quantity)) {
      return a.bound == b.bound || a.bound == Bound::none || b.bound == Bound::none
                 ? Evidence()
                 : change(with_bound(a), with_bound(b));
    }
    return are_versions ? change(span_of(tool->text, a.text), span_of(new_tool->text, b.text)) : change(a.text, b.text);
  });
}

} // namespace lumen::evidence
