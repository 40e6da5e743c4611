#pragma once

#include "memory/evidence.hpp"
#include "memory/session.hpp"

#include <functional>

// Looks through all the memories that a call can read for those that need a person's attention.
namespace lumen {

struct Overlap {
  Relation relation; // A duplicate or a conflict.
  Located doubted;   // The duplicate that adds nothing, or the older side of the conflict.
  Located other;
  std::string reason;
};

// Each is called for the oldest first.
struct AuditVisitor {
  std::function<void(const Overlap&)> overlap;
  std::function<void(const Located&)> anchored;
  std::function<void(const Located&)> expired;
  std::function<void(const Located&)> never_recalled;
};

// Looks at the `latest` updated memories of each store, and returns how many that was. It changes nothing, and holds no
// lock.
size_t audit(Session& session, std::optional<Scope> scope, size_t latest, const AuditVisitor& visit);

// Records that both are true, so that audits pass over the pair. Returns their ids.
std::pair<std::string, std::string> dismiss(Session& session, std::string_view first_id, std::string_view second_id);

} // namespace lumen
