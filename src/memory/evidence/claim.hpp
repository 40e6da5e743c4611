#pragma once

#include "memory/evidence/lexicon.hpp"
#include "memory/evidence/quantity.hpp"

namespace lumen::evidence {

enum class Part : uint8_t { subject, verb, rest, aside }; // An aside gives a reason, and is no part of the fact.

enum class Stance : uint8_t {
  affirmed,
  denied,  // "does not X", "never X", "instead of X"
  retired, // "removed X", "from X to Y"
};

enum class Bound : uint8_t { none, lower, upper };

// A word that carries meaning, or a quantity.
struct Term {
  Sense sense; // The key of a quantity is "#".
  std::optional<Quantity> quantity;
  std::string_view text;
  std::string
      link; // What leads to its phrase: a preposition, "is", "use", "verb", "limit" (as in "at most") or nothing.
  size_t phrase = 0; // The same for terms with no small word or mark between them.
  size_t clause = 0;
  Part part = Part::rest;
  Stance stance = Stance::affirmed;
  Bound bound = Bound::none; // Of a quantity: "more than", "up to".
  bool is_name = false;
  bool is_condition = false; // Its clause opens with "if", "when" or "which".
  bool is_excluded = false;  // Its clause has a negation, or a word such as "avoid" or "without".
  bool has_article = false;  // Of its phrase.

  const std::string& key() const { return sense.key; }
};

// What one sentence says, as far as can be told without a grammar.
struct Claim {
  std::string_view text;
  std::vector<Term> terms;
  std::vector<size_t> topic;    // Sorted hashes of the keys, without quantities and asides.
  size_t heading = 0;           // As in Sentence.
  bool tells_of_change = false; // "now", "raised", "moved"
  bool is_negative = false;     // It denies or excludes something, if only by a word such as "avoid".
  bool has_verb = false;        // It is no mere label.
  bool is_past = false;         // It tells what once happened.
  bool is_restricted = false;   // "only", "unless"
  bool has_choice = false;      // "or"
  bool is_tentative = false;    // A question or a guess.
  bool is_cut = false;          // The sentence was too long to read whole.

  bool has_subject() const { return !terms.empty() && terms.front().part == Part::subject; }

  // The term beside one of its own in the same phrase, to the left (-1) or the right (1), if there is one.
  const Term* beside(const Term& term, ptrdiff_t side) const;

  const Term* find(const Term& like) const;
  bool has(const Term& like) const { return find(like) != nullptr; }

  // The text of the phrase that one of its terms is in.
  std::string_view phrase_of(const Term& term) const;
};

Claim read_claim(const Sentence& sentence);

size_t count_shared(const std::vector<size_t>& topic, const std::vector<size_t>& other);

// The text from the start of one view to the end of another, of the same string.
std::string_view span_of(std::string_view first, std::string_view last);

} // namespace lumen::evidence
