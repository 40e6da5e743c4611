#pragma once

#include "memory/redaction/redactor.hpp"
#include "store/store.hpp"

namespace lumen {

// For a revision that was made in another store. Redacts its author, and throws if either is not as Lumen writes it.
void check_authorship(Author& author, std::string_view change, Redactor& redactor);

// A memory from outside, with its revisions, validated and redacted before any lock is taken. Nothing of it is taken
// on trust: not its ids, its authors or its paths either.
class CheckedHistory {
public:
  // Oldest first. Either each names its change, or there is only one. Throws if any breaks a rule.
  CheckedHistory(std::vector<Revision> revisions, Redactor& redactor, Time now);

  std::span<const Revision> revisions() const { return m_revisions; }
  const Revision& latest() const { return m_revisions.back(); }

  // For a store in which another memory has the key.
  void drop_key();

private:
  std::vector<Revision> m_revisions;
};

} // namespace lumen
