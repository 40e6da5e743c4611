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

// The current memories that `memory` contradicts, repeats or overlaps: three at the most, strongest first. The
// memory need not be stored, and is never its own finding.
std::vector<Finding> find_overlaps(Session& session, const Memory& memory, const std::optional<QueryMeaning>& meaning);

} // namespace lumen
