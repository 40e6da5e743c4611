#pragma once

#include "memory/history/checked_history.hpp"
#include "memory/writer.hpp"
#include "transfer/records/record.hpp"

// What an import does with one memory, given what the store has. It goes by ids and values, and never by a clock.
namespace lumen {

struct Incoming {
  Incoming(Record record, Redactor& redactor, Time now);

  const Memory& memory() const { return history.latest().memory; }
  bool has_history() const { return !history.latest().change_set.empty(); }

  bool has_id;
  bool is_dated;
  bool is_deleted;
  Usage usage;
  std::vector<std::string> supersedes;
  CheckedHistory history;
};

struct Merge {
  enum class Step {
    keep,      // The store has it, has moved on from it, or has retired it.
    leave_out, // It is deleted in the source, and was never stored.
    add,
    add_as_twin, // `stored` says the same. It is added as superseded by that one, since other records link to it.
    extend,      // Its history continues that of `stored`.
    update,      // `stored` takes its values, as a new revision.
    revive,      // The same, for a memory whose import was undone.
  };

  Step step;
  std::optional<Memory> stored;
};

// Changes nothing. `change` is the import's id. Throws if the memory would close a circle of supersession.
Merge plan_merge(Store& store, const Incoming& incoming, std::string_view change);

// Whether a memory that would be added lives in the call's other scope, since it was moved here or in the source.
// Throws if it does and the record has news for it.
bool is_in_other_scope(Collection& other, const Incoming& incoming);

// Where the record and an edit made here disagree, and no history says which is meant: what was chosen, and the way
// back.
std::optional<std::string> warning_of(Store& store, const Incoming& incoming, const Merge& merge);

// Returns false if the record names a memory to supersede that is not a current one.
bool carry_out(Writer& writer, const Merge& merge, Incoming& incoming);

// The same three for the revisions of a persona file or a skill. No store stands for an empty one.
void check_document_history(std::span<StoredDocument> revisions, Redactor& redactor);
Merge::Step plan_document_merge(Store* store, std::span<const StoredDocument> revisions);
void carry_out(Writer& writer, Merge::Step step, std::vector<StoredDocument> revisions, const std::string& change);

} // namespace lumen
