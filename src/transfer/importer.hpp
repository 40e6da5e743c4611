#pragma once

#include "memory/session.hpp"
#include "store/history/tombstones.hpp"

#include <set>

namespace lumen {

// One memory as a source gives it.
struct Record {
  size_t line = 0;
  Memory memory;
  std::optional<Scope> scope;
  std::string supersedes; // The id of a stored memory.
};

struct Skipped {
  size_t line;
  std::string reason;
};

struct ImportSummary {
  size_t added = 0;
  size_t added_to_global = 0; // Of those.
  size_t already_stored = 0;
  size_t erased = 0; // Left out, as they were erased here before.
  size_t skipped = 0;
  std::vector<Skipped> first_skipped;
  std::set<std::string> ignored_fields;
};

// Passes records through the write pipeline in transactions short enough that agents keep writing. A record whose
// title and content are stored already, in whatever state, is left out, so an import can be repeated and brings
// nothing retired back. Vectors are left pending.
class Importer {
public:
  explicit Importer(Session& session);

  // A record that breaks a rule is skipped, and the rest go on.
  void add(Record record);
  void skip(size_t line, std::string reason);
  void ignore_field(const std::string& name);

  // Commits what is left, and tidies the word index of each store that was written.
  ImportSummary finish();

  const std::set<CollectionPtr>& written() const { return m_written; }

private:
  void commit_batch();

  Session& m_session;
  std::optional<Tombstones> m_tombstones;
  std::vector<Record> m_batch;
  size_t m_batch_bytes = 0;
  std::set<CollectionPtr> m_written;
  ImportSummary m_summary;
};

} // namespace lumen
