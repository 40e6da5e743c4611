#include "base/text.hpp"
#include "base/word_list.hpp"
#include "memory/evidence/comparison.hpp"

#include <algorithm>

namespace lumen::evidence {
namespace {

// Cosines of all-MiniLM-L6-v2: for claims with the same telling words, and for those that have other ones too.
constexpr float k_same_words_cosine = 0.6F;
constexpr float k_other_words_cosine = 0.85F;

constexpr WordList k_directions{"from of to into"};
constexpr WordList k_voices{"verb by"};

// Stems that only tie a thing to its job: "jobs run on Celery", "Celery handles jobs".
constexpr WordList k_ties{"run host keep store live go manag handl happen follow format languag tool"};

// The term of the claim's subject that the other claim has in another part.
const Term* displaced_subject(const Claim& claim, const Claim& other) {
  for (const Term& term : claim.terms) {
    const Term* match = term.part == Part::subject ? other.find(term) : nullptr;
    if (match != nullptr && match->part != Part::subject) {
      return match;
    }
  }
  return nullptr;
}

bool is_object(const Term& term) {
  return term.link == "verb" || term.link == "use" || term.link == "is";
}

// "A calls B" and "B calls A", but not "B is called by A".
bool trade_roles(const Claim& older, const Claim& newer) {
  const Term* in_newer = displaced_subject(older, newer);
  const Term* in_older = displaced_subject(newer, older);
  if (in_newer == nullptr || in_older == nullptr || (in_newer->link == "is" && in_older->link == "is")) {
    return false;
  }
  const bool has_one_verb_form = std::ranges::any_of(newer.terms, [&](const Term& term) {
    return term.part == Part::verb && older.has(term) && older.find(term)->text == term.text;
  });
  const bool names_purpose = (in_newer->link == "for") != (in_older->link == "for");
  return has_one_verb_form || (is_object(*in_newer) == is_object(*in_older) && !names_purpose);
}

// "To B" and "from B"; "calls B" and "is called by B".
bool is_turned(const Term& a, const Term& b) {
  const auto are_both_in = [&](const auto& links) { return links.has(a.link) && links.has(b.link); };
  return a.link != b.link && (are_both_in(k_directions) || are_both_in(k_voices));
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

// "The limit is 10 MB" says "at most 10 MB".
Bound bound_of(const Claim& claim, const Term& number) {
  const bool names_limit = std::ranges::find(claim.terms, "limit", &Term::key) != claim.terms.end();
  return number.bound == Bound::none && names_limit ? Bound::upper : number.bound;
}

// Whether the terms that both claims have mean the same in both.
bool agree_on_shared_terms(const Claim& older, const Claim& newer) {
  const auto agrees = [&](const Term& term) {
    return !older.has(term) || std::ranges::any_of(older.terms, [&](const Term& known) {
      const Term* head = newer.beside(term, 1);
      const Term* known_head = older.beside(known, 1);
      const bool is_moved = head != nullptr && known_head != nullptr && head->key() != known_head->key();
      // "Never commit secrets" and "secrets are not committed".
      const bool is_denied_subject = older.is_negative && newer.is_negative &&
                                     (known.part == Part::subject) != (term.part == Part::subject) &&
                                     known.is_excluded && term.is_excluded;
      return known.key() == term.key() && !is_moved && !is_turned(known, term) &&
             (is_denied_subject || (known.stance == Stance::affirmed) == (term.stance == Stance::affirmed)) &&
             (!term.quantity ||
              (known.quantity->equals(*term.quantity) && known.quantity->dimension == term.quantity->dimension &&
               bound_of(older, known) == bound_of(newer, term)));
    });
  };
  return older.is_restricted == newer.is_restricted && older.is_tentative == newer.is_tentative &&
         older.is_past == newer.is_past && older.has_choice == newer.has_choice &&
         std::ranges::all_of(newer.terms, agrees) && !trade_places(older, newer) && !trade_roles(older, newer);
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

// "Lint" and "linter", "format" and "formatter".
bool is_doer_of(const Term& doer, const Term& deed) {
  return deed.key().size() >= 4 && doer.text.ends_with("er") && doer.key().starts_with(deed.key()) &&
         doer.key().size() <= deed.key().size() + 3;
}

// Where a thing runs need not be where it is kept.
bool runs_what_is_kept(const std::vector<const Term*>& terms, const std::vector<const Term*>& others) {
  return std::ranges::count(terms, "run", &Term::key) > 0 &&
         std::ranges::any_of(others, [](const Term* term) { return term->key() == "keep" || term->key() == "store"; });
}

// Of the terms that only one claim has, those that say something which the other claim may not.
std::vector<const Term*> telling(std::vector<const Term*> terms, const Claim& other) {
  std::erase_if(terms, [&](const Term* term) {
    const auto is_implied = [&](const Term& known) {
      return is_doer_of(*term, known) || is_doer_of(known, *term) ||
             (term->key() == "limit" && known.bound == Bound::upper);
    };
    const bool is_tie = term->part != Part::subject && k_ties.has(term->key());
    return !term->is_name && (is_tie || std::ranges::any_of(other.terms, is_implied));
  });
  return terms;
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

bool rewords(const Comparison& pair, float cosine) {
  const bool has_new_reason = std::ranges::any_of(
      pair.newer.terms, [&](const Term& term) { return term.part == Part::aside && !pair.older.has(term); });
  if (pair.shared == 0 || has_new_reason || pair.has_two_aspects() ||
      pair.older.is_negative != pair.newer.is_negative || !agree_on_shared_terms(pair.older, pair.newer)) {
    return false;
  }
  const std::vector<const Term*> dropped = telling(pair.only_older, pair.newer);
  const std::vector<const Term*> added = telling(pair.only_newer, pair.older);
  if (dropped.empty() && added.empty()) {
    return cosine >= k_same_words_cosine && !runs_what_is_kept(pair.only_older, pair.only_newer) &&
           !runs_what_is_kept(pair.only_newer, pair.only_older);
  }
  const bool has_same_amount = std::ranges::any_of(pair.newer.terms, [&](const Term& term) {
    return term.quantity && !term.quantity->dimension.empty() && pair.older.has(term);
  });
  // Words on one side alone are a detail that the other lacks, and another verb is mostly another fact.
  const auto may_be_synonyms = [&](const std::vector<const Term*>& terms) {
    return !terms.empty() && terms.size() <= 2 && std::ranges::none_of(terms, is_specific) &&
           (has_same_amount || std::ranges::count(terms, Part::verb, &Term::part) == 0);
  };
  // One word put for another in the same place is as often another fact as a synonym.
  const bool is_recast = has_same_amount || is_reordered(pair.older, pair.newer);
  return cosine >= k_other_words_cosine && is_recast && pair.shared >= 2 && may_be_synonyms(dropped) &&
         may_be_synonyms(added) && !pair.has_two_subjects({});
}

} // namespace lumen::evidence
