#include "base/text.hpp"
#include "base/word_list.hpp"
#include "memory/evidence/comparison.hpp"

#include <algorithm>

namespace lumen::evidence {
namespace {

constexpr WordList k_directions{"from of to into"};

bool gives_its_subject_another_role(const Claim& claim, const Claim& other) {
  return std::ranges::any_of(claim.terms, [&](const Term& term) {
    return term.part == Part::subject && other.has(term) && other.find(term)->part != Part::subject;
  });
}

// "From A to B" and "from B to A".
bool trade_places(const Claim& older, const Claim& newer) {
  for (const Term& first : newer.terms) {
    const Term* old_first = older.find(first);
    for (const Term* second = &first + 1; old_first != nullptr && second != newer.terms.data() + newer.terms.size();
         ++second) {
      const Term* old_second = older.find(*second);
      const bool are_alike = (first.quantity && second->quantity) || first.link != second->link;
      if (old_second != nullptr && old_second < old_first && are_alike && old_second->link == first.link &&
          old_first->link == second->link) {
        return true;
      }
    }
  }
  return false;
}

// Whether the terms that both claims have mean the same in both.
bool agree_on_shared_terms(const Claim& older, const Claim& newer) {
  const auto agrees = [&](const Term& term) {
    return !older.has(term) || std::ranges::any_of(older.terms, [&](const Term& known) {
      const Term* head = newer.beside(term, 1);
      const Term* known_head = older.beside(known, 1);
      const bool is_moved = head != nullptr && known_head != nullptr && head->key() != known_head->key();
      const bool is_turned = known.link != term.link && k_directions.has(known.link) && k_directions.has(term.link);
      return known.key() == term.key() && !is_moved && !is_turned &&
             (known.stance == Stance::affirmed) == (term.stance == Stance::affirmed) &&
             (!term.quantity ||
              (known.quantity->equals(*term.quantity) && known.quantity->dimension == term.quantity->dimension));
    });
  };
  return older.is_restricted == newer.is_restricted && older.is_tentative == newer.is_tentative &&
         older.is_past == newer.is_past && std::ranges::all_of(newer.terms, agrees) && !trade_places(older, newer) &&
         !(gives_its_subject_another_role(older, newer) && gives_its_subject_another_role(newer, older));
}

bool is_reordered(const Claim& older, const Claim& newer) {
  std::vector<const Term*> places;
  for (const Term& term : newer.terms) {
    if (older.has(term)) {
      places.push_back(older.find(term));
    }
  }
  return !std::ranges::is_sorted(places);
}

bool is_specific(const Term* term) {
  return term->is_name || term->quantity || term->sense.family != 0 || term->is_condition ||
         term->part == Part::subject || !is_ascii(term->key());
}

} // namespace

bool restates(const Comparison& pair) {
  // The older claim may go on to other things, but must not narrow this one.
  const auto narrows = [&](const Term* extra) {
    return extra->is_condition || extra->part == Part::subject || extra->sense.rivalry == Rivalry::scope ||
           std::ranges::any_of(pair.older.terms,
                               [&](const Term& term) { return term.clause == extra->clause && pair.newer.has(term); });
  };
  return std::ranges::all_of(pair.newer.terms, [&](const Term& term) { return pair.older.has(term); }) &&
         std::ranges::none_of(pair.only_older, narrows) && agree_on_shared_terms(pair.older, pair.newer);
}

bool rewords(const Comparison& pair) {
  const bool has_same_amount = std::ranges::any_of(pair.newer.terms, [&](const Term& term) {
    return term.quantity && !term.quantity->dimension.empty() && pair.older.has(term);
  });
  const bool has_new_reason = std::ranges::any_of(
      pair.newer.terms, [&](const Term& term) { return term.part == Part::aside && !pair.older.has(term); });
  // One word put for another in the same place is as often another fact as a synonym.
  if (pair.shared < 2 || has_new_reason || !(has_same_amount || is_reordered(pair.older, pair.newer))) {
    return false;
  }
  const auto is_not_verb = [](const Term* term) { return term->part != Part::verb; };
  const bool is_even =
      std::ranges::any_of(pair.only_older, is_not_verb) == std::ranges::any_of(pair.only_newer, is_not_verb);
  const auto is_slight = [&](const std::vector<const Term*>& terms) {
    return terms.size() <= (has_same_amount ? 3U : 2U) && std::ranges::none_of(terms, is_specific);
  };
  return is_even && is_slight(pair.only_older) && is_slight(pair.only_newer) &&
         pair.older.is_negative == pair.newer.is_negative && !pair.has_two_subjects({}) && !pair.has_two_aspects() &&
         agree_on_shared_terms(pair.older, pair.newer);
}

} // namespace lumen::evidence
