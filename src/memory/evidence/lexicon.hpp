#pragma once

#include "memory/prose.hpp"

#include <cstdint>

namespace lumen::evidence {

// What kind of alternatives a word is one of.
enum class Rivalry : uint8_t {
  none,
  tool,  // pnpm, yarn: a project picks one for a job.
  value, // Monday, Tuesday; enabled, disabled.
  scope, // staging, production: each has facts of its own.
};

struct Sense {
  std::string key; // The same for all forms of a word, and for its synonyms.
  Rivalry rivalry = Rivalry::none;
  size_t family = 0;    // The same for alternatives to each other, and 0 for a word that has none.
  bool is_sole = false; // A project seldom has two of its family.
};

Sense sense_of(const Word& word);

} // namespace lumen::evidence
