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

// The current memories that `memory` contradicts, repeats or overlaps: three at the most, strongest first. The
// memory need not be stored, and is never its own finding.
std::vector<Finding> find_overlaps(Session& session, const Memory& memory, const std::optional<QueryMeaning>& meaning);

} // namespace lumen
