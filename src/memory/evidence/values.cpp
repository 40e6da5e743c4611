#include "base/word_list.hpp"
#include "memory/evidence/contradiction.hpp"

#include <algorithm>

namespace lumen::evidence {
namespace {

// The stems of verbs that hold of many things at once: to support one format says nothing of another.
constexpr WordList k_open_verbs{"support includ requir contain accept allow depend import call provid offer expos own "
                                "hold know work add fix test verifi show visit attend enjoi plai"};

// What leads to a value that needs no capital: "built with make".
constexpr WordList k_value_links{"with by in of via use"};

bool are_affirmed(const Swap& swap) {
  return swap.older->stance == Stance::affirmed && swap.newer->stance == Stance::affirmed;
}

bool has_open_verb(const Claim& claim) {
  return std::ranges::any_of(claim.terms,
                             [](const Term& term) { return term.part == Part::verb && k_open_verbs.has(term.key()); });
}

bool is_opposite_by_prefix(std::string_view word, std::string_view other) {
  return other.size() > 3 && word.ends_with(other) &&
         WordList("un non non- dis in im").has(word.substr(0, word.size() - other.size()));
}

// Whether the other claim has all that comes before the term's phrase.
bool has_lead_in(const Claim& claim, const Term& value, const Claim& other) {
  return value.phrase > claim.terms.front().phrase && std::ranges::all_of(claim.terms, [&](const Term& term) {
           return term.phrase >= value.phrase || other.has(term);
         });
}

// Whether the term is what the claim says of its subject: a name, or a word used as one.
bool is_value(const Claim& claim, const Term& term, size_t shared) {
  const bool is_in_subject = std::ranges::any_of(claim.terms, [&](const Term& later) {
    return later.phrase > term.phrase && later.clause == term.clause && later.link == "is" && term.link != "is";
  });
  if (term.part == Part::subject || is_in_subject || term.is_condition || term.link.empty() || term.link == "for") {
    return false;
  }
  const bool is_setting = term.link == "is" && claim.text.starts_with("The ") && &term == &claim.terms.back() &&
                          !term.has_article && !term.text.ends_with("ed") && !term.text.ends_with("ing");
  const bool is_bare = term.part == Part::rest && !term.has_article && k_value_links.has(term.link) &&
                       !term.text.ends_with("ing") && (term.link != "of" || claim.text.contains(" is "));
  return term.is_name || (shared >= 2 && (is_setting || is_bare)) || (is_bare && term.link == "use");
}

bool are_alternatives(const Term& a, const Term& b) {
  return (a.sense.family != 0 && a.sense.family == b.sense.family && a.sense.rivalry != Rivalry::scope) ||
         is_opposite_by_prefix(a.key(), b.key()) || is_opposite_by_prefix(b.key(), a.key());
}

bool do_one_job(const Comparison& pair, const Term& a, const Term& b) {
  const bool is_close = is_about_one_thing(pair, 1) || (pair.support >= Support::brevity && pair.overlap(1) >= 0.5);
  const bool are_subjects = a.part == Part::subject && b.part == Part::subject;
  return is_close && !(has_open_verb(pair.older) && has_open_verb(pair.newer)) &&
         (!pair.has_two_aspects() || a.link == b.link) && (!are_subjects || pair.likeness(1) >= 1);
}

// Opposites in the subject, as in "public buckets" and "private buckets", name two things.
bool describe_one_thing(const Comparison& pair, const Term& a, const Term& b) {
  const bool follow_verb = pair.has_one_frame() && a.link == "verb" && b.link == "verb" && a.clause == b.clause;
  return (follow_verb || (pair.overlap(1) >= 0.66 && is_about_one_thing(pair, 1))) &&
         (a.part != Part::subject || b.part != Part::subject);
}

bool fill_one_slot(const Comparison& pair, const Term& a, const Term& b) {
  return a.link == b.link && is_value(pair.older, a, pair.shared) && is_value(pair.newer, b, pair.shared) &&
         (pair.older.has_subject() || a.link == "use" || a.link == "with") && has_lead_in(pair.older, a, pair.newer) &&
         has_lead_in(pair.newer, b, pair.older);
}

} // namespace

Evidence another_alternative(const Comparison& pair) {
  if (!pair.older.has_verb && pair.likeness(1) < 1) {
    return std::nullopt;
  }
  return first_swap(pair, [&](const Swap& swap) -> Evidence {
    const Term& a = *swap.older;
    const Term& b = *swap.newer;
    const auto compete = a.sense.rivalry == Rivalry::tool ? do_one_job : describe_one_thing;
    if (!are_alternatives(a, b) || !are_affirmed(swap) || !compete(pair, a, b) || pair.has_two_subjects(swap)) {
      return std::nullopt;
    }
    return change(a.text, b.text);
  });
}

Evidence another_value(const Comparison& pair) {
  if (pair.shared == 0 || !pair.older.has_verb || has_open_verb(pair.older)) {
    return std::nullopt;
  }
  return first_swap(pair, [&](const Swap& swap) -> Evidence {
    const Term& a = *swap.older;
    const Term& b = *swap.newer;
    // Two known words that are no alternatives, such as Redis and FastAPI, can both hold.
    const bool are_known = (a.sense.family != 0 && b.sense.family != 0) || a.sense.rivalry == Rivalry::scope ||
                           b.sense.rivalry == Rivalry::scope;
    if (a.quantity || b.quantity || are_known || !are_affirmed(swap) || !fill_one_slot(pair, a, b) ||
        pair.has_two_subjects(swap)) {
      return std::nullopt;
    }
    return change(pair.older.phrase_of(a), pair.newer.phrase_of(b));
  });
}

} // namespace lumen::evidence
