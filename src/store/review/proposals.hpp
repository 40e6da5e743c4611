#pragma once

#include "base/parameters.hpp"
#include "store/store.hpp"

namespace lumen {

// One thing that a proposal would change.
struct ProposedChange {
  std::string action;  // For people: add, change, supersede, trash, move or remove.
  std::string subject; // A memory's id or a document's name. Empty for a new memory, which gets its id on approval.
  Scope scope = Scope::project;
  int base = 0; // The revision that it was made from, or 0 for something new.
  std::string title;
  std::string diff;
};

// A call that waits for a person's review.
struct Proposal {
  std::string id;
  Time proposed_at{};
  std::string operation;
  std::string project; // The id of the call's project.
  std::string folder;
  Author author;
  std::vector<ProposedChange> changes;
  Arguments arguments;
};

// The review queue of one store. Methods that write need a WriteTransaction.
class Proposals {
public:
  explicit Proposals(Store& store) : m_database(store.database()) {}

  // Returns the id of an equal proposal if one waits already, and then adds nothing.
  std::string add(const Proposal& proposal);

  // Returns whether it was there.
  bool remove(std::string_view id);

  // Oldest first.
  std::vector<std::string> ids_starting_with(std::string_view start);
  std::optional<Proposal> find(std::string_view id);

  size_t count();
  size_t count_from(std::string_view project);

private:
  Database& m_database;
};

} // namespace lumen
