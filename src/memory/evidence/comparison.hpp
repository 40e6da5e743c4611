#pragma once

#include "memory/evidence/claim.hpp"

namespace lumen::evidence {

// A term of each claim, where neither claim has the other's.
struct Swap {
  const Term* older;
  const Term* newer;
};

// What the notes around two claims add. The more, the fewer shared words it takes to be about one thing.
enum class Support {
  none,
  brevity, // Both are short, and not far apart.
  topic,   // They are also close in meaning,
  meaning, // or very close.
};

// Two claims side by side.
struct Comparison {
  Comparison(const Claim& old_claim, const Claim& new_claim, Support given);

  // Whether they speak of two things, as with staging and production, leaving aside the phrases of `value`.
  bool has_two_subjects(const Swap& value) const;

  // Whether they give one subject two different verbs.
  bool has_two_aspects() const;

  // Whether they open with the same subject and verb, however they go on.
  bool has_one_frame() const;

  // The share of the shorter claim's topic that both have, if `apart` terms of each are left out.
  double overlap(size_t apart = 0) const;

  // The same of the longer claim's.
  double likeness(size_t apart = 0) const;

  const Claim& older;
  const Claim& newer;
  Support support;
  size_t shared;
  std::vector<const Term*> only_older; // Without asides.
  std::vector<const Term*> only_newer;
};

// Whether the newer claim says the older one's fact with the same terms.
bool restates(const Comparison& pair);

// Whether it says the fact in another way, and adds nothing. `cosine` is that of the two short notes.
bool rewords(const Comparison& pair, float cosine);

} // namespace lumen::evidence
