#include "memory/evidence/comparison.hpp"

#include "base/word_list.hpp"

#include <algorithm>
#include <ranges>

namespace lumen::evidence {
namespace {

// Stems. Each list holds ways to say one thing: how long something lasts, and where it is or what does it.
constexpr WordList k_lifetime_verbs{"timeout expir keep delet drop good stop live prune hold"};
constexpr WordList k_plain_verbs{"run host keep store live go manag handl power serv hold back provid"};

std::vector<const Term*> missing_from(const Claim& claim, const Claim& other) {
  std::vector<const Term*> missing;
  for (const Term& term : claim.terms) {
    const Term* match = other.find(term);
    const bool is_former_number =
        match != nullptr && term.quantity && match->stance == Stance::retired && term.stance != Stance::retired;
    if (term.part != Part::aside && (match == nullptr || match->part == Part::aside || is_former_number)) {
      missing.push_back(&term);
    }
  }
  return missing;
}

// The key of the term beside this one in its phrase, or "".
std::string_view neighbour(const Claim& claim, const Term& term, ptrdiff_t side) {
  const Term* next = claim.beside(term, side);
  return next == nullptr ? "" : std::string_view(next->key());
}

const Term* verb_of(const Claim& claim) {
  const auto verb = std::ranges::find(claim.terms, Part::verb, &Term::part);
  return verb == claim.terms.end() ? nullptr : &*verb;
}

// "Shard 2" and "on 404" pick a thing out, and measure nothing.
bool is_label(const Claim& claim, const Term& term) {
  return (term.quantity->dimension.empty() || term.quantity->dimension == "port") && neighbour(claim, term, 1).empty();
}

bool shares_subject_term(const Claim& claim, const Claim& other) {
  return std::ranges::any_of(claim.terms, [&](const Term& term) {
    const Term* match = term.part == Part::subject ? other.find(term) : nullptr;
    return match != nullptr && match->part == Part::subject;
  });
}

} // namespace

Comparison::Comparison(const Claim& old_claim, const Claim& new_claim, Support given)
    : older(old_claim), newer(new_claim), support(given), shared(count_shared(older.topic, newer.topic)),
      only_older(missing_from(older, newer)), only_newer(missing_from(newer, older)) {}

double Comparison::overlap(size_t apart) const {
  const size_t size = std::min(older.topic.size(), newer.topic.size());
  return static_cast<double>(shared) / static_cast<double>(std::max(size, apart + 1) - apart);
}

double Comparison::likeness(size_t apart) const {
  const size_t size = std::max(older.topic.size(), newer.topic.size());
  return static_cast<double>(shared) / static_cast<double>(std::max(size, apart + 1) - apart);
}

bool Comparison::has_one_frame() const {
  const auto frame = [](const Claim& claim) {
    return claim.terms |
           std::views::filter([](const Term& term) { return term.part == Part::subject || term.part == Part::verb; });
  };
  return verb_of(older) != nullptr && older.has_subject() &&
         std::ranges::equal(frame(older), frame(newer), {}, &Term::key, &Term::key);
}

bool Comparison::has_two_aspects() const {
  const Term* old_verb = verb_of(older);
  const Term* new_verb = verb_of(newer);
  const auto are_both_in = [&](const auto& verbs) { return verbs.has(old_verb->key()) && verbs.has(new_verb->key()); };
  return old_verb != nullptr && new_verb != nullptr && !newer.has(*old_verb) && !older.has(*new_verb) &&
         !newer.tells_of_change && shares_subject_term(older, newer) && !are_both_in(k_lifetime_verbs) &&
         !are_both_in(k_plain_verbs);
}

bool Comparison::has_two_subjects(const Swap& value) const {
  const Term* old_verb = verb_of(older);
  const Term* new_verb = verb_of(newer);
  const bool has_one_verb =
      old_verb == nullptr || new_verb == nullptr ? old_verb == new_verb : old_verb->key() == new_verb->key();
  // Facts on two subjects tend to be built alike. Two tools for one job in unlike sentences are a change of mind.
  const bool is_new_tool = value.older != nullptr && value.older->sense.rivalry == Rivalry::tool && !has_one_verb &&
                           value.older->link != value.newer->link && value.older->part != Part::subject;
  const bool is_parallel = has_one_verb || (shares_subject_term(older, newer) && !is_new_tool);

  const auto are_rivals = [&](const Term& a, const Term& b) {
    if (a.quantity || b.quantity) {
      const bool are_amounts = a.quantity && b.quantity;
      return are_amounts && (a.quantity->equals(*b.quantity) || (a.part == Part::subject && b.part == Part::subject) ||
                             (is_label(older, a) && is_label(newer, b) && a.link == b.link && a.part == b.part));
    }
    if (a.sense.family != 0 && a.sense.family == b.sense.family) {
      return true;
    }
    if (a.part == Part::subject && b.part == Part::subject && is_parallel) {
      return true;
    }
    if (newer.tells_of_change || is_new_tool || a.part == Part::verb || b.part == Part::verb) {
      return false;
    }
    const std::string_view head = neighbour(older, a, 1);
    const bool qualify_one_noun = !head.empty() && head != "#" && head == neighbour(newer, b, 1);
    const bool fill_one_slot =
        has_one_verb && a.link == b.link && !a.link.empty() && a.part == b.part && likeness(1) >= 0.6;
    return qualify_one_noun || fill_one_slot;
  };
  const auto is_apart = [](const Term* term, const Term* chosen) {
    return term->stance == Stance::retired || term == chosen ||
           (chosen != nullptr && !chosen->quantity && term->phrase == chosen->phrase &&
            term->sense.rivalry != Rivalry::scope && (term->is_name || term->part != Part::subject));
  };
  for (const Term* a : only_older) {
    for (const Term* b : only_newer) {
      if (!is_apart(a, value.older) && !is_apart(b, value.newer) && are_rivals(*a, *b)) {
        return true;
      }
    }
  }
  return false;
}

} // namespace lumen::evidence
