#pragma once

#include "memory/library.hpp"
#include "store/searches.hpp"

namespace lumen {

struct Tally {
  int64_t memories = 0; // Current ones.
  int64_t proposals = 0;
  int64_t changed_at = 0; // In milliseconds. 0 for a store with no revision.
  uint64_t change = 0;    // A hash of the id of its latest change.
};

// For calls that go through every project. Opening a store takes a millisecond and closes one that an agent is using,
// so the counts of a store at rest are kept until its file changes. It is for one call.
class Tallies {
public:
  Tallies(Library& library, Time now);

  Tally of(const Project& project);

private:
  Library& m_library;
  Time m_now;
  SearchCache m_cache;
};

} // namespace lumen
