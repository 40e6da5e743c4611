#pragma once

#include "memory/evidence.hpp"
#include "memory/session.hpp"
#include "search/search.hpp"

namespace lumen {

struct Finding {
  Relation relation;
  Located older;
  std::string reason;
  std::string passage; // On one line.
};

// A search of the current memories for those most like `memory`, which is never its own hit.
SearchResult search_like(std::span<const CollectionPtr> collections, const Memory& memory,
                         const std::optional<QueryMeaning>& meaning, size_t limit, Time now);

// Superseding such a memory would retire much that the newer one does not speak of.
inline bool says_much_more(const Memory& older, const Memory& newer) {
  return older.content.size() > 2 * newer.content.size() + 300;
}

// Returns first_vectors. In a large store, the words that find_overlaps will need are looked up meanwhile.
PassageVectors prepare_overlaps(Session& session, const Memory& memory);

// The current memories that `memory` contradicts, repeats or overlaps: three at the most, strongest first. The
// memory need not be stored, and is never its own finding.
std::vector<Finding> find_overlaps(Session& session, const Memory& memory, const std::optional<QueryMeaning>& meaning);

// For a memory that has not been encoded.
std::vector<Finding> find_overlaps(Session& session, const Memory& memory);

} // namespace lumen
