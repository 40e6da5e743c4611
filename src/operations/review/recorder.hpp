#pragma once

#include "memory/gate.hpp"
#include "memory/session.hpp"
#include "store/review/proposals.hpp"

#include <set>

namespace lumen {

// A gate that keeps what a call changes. It guards the session for as long as it lives.
class Recorder : public Gate {
public:
  explicit Recorder(Session& session) : m_session(session) { session.guard_with(this); }
  ~Recorder() override { m_session.guard_with(nullptr); }

  void sees(const Collection& collection, const Memory* before, const Memory& after) final;
  void sees(const Collection& collection, const StoredDocument* before, const StoredDocument& after) final;

  // The tools whose work the changes are. Empty if there were none.
  const std::set<std::string_view>& tools() const { return m_tools; }

  // As a person reviews them, with their diffs.
  std::vector<ProposedChange> changes() const;

  // The last persona file or skill that was changed.
  const std::optional<StoredDocument>& document() const { return m_document; }
  const std::string& last_content() const { return m_document ? m_document->content : m_seen.back().after.content; }

protected:
  Session& session() { return m_session; }

private:
  struct Seen {
    Scope scope;
    std::optional<Memory> before;
    Memory after;
  };

  Session& m_session;
  std::vector<Seen> m_seen;
  std::optional<StoredDocument> m_document;
  std::vector<ProposedChange> m_document_changes;
  std::set<std::string_view> m_tools;
};

} // namespace lumen
