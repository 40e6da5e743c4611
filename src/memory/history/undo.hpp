#pragma once

#include "memory/history/recent.hpp"
#include "store/documents/documents.hpp"

// Taking changes back. Each memory gets a new revision, so an undo is a change like any other.
namespace lumen {

struct UndoStep {
  CollectionPtr collection;
  std::string id;
  int latest;                // The revision that the plan was made on.
  int target;                // The one whose values it gets. 0 for a memory that was added, which goes to the trash.
  CollectionPtr destination; // Set if it goes back to another scope.
};

// A persona file or a skill that the change wrote last, as it is to be again.
struct DocumentUndo {
  CollectionPtr collection;
  int latest;
  StoredDocument earlier;
};

// A memory that keeps some or all of what the changes wrote.
struct Spared {
  std::string id;
  std::string reason;
};

struct UndoPlan {
  std::vector<UndoStep> steps;
  std::vector<DocumentUndo> documents;
  std::vector<Spared> spared;
  size_t memories = 0; // All that the changes wrote, those undone already among them.
};

enum class UndoReach { here, all_projects };

// Changes nothing. A memory goes back over the chosen revisions as far as the last edit by anyone else.
UndoPlan plan_undo(Session& session, const ChangeFilter& filter, UndoReach reach);

// In short transactions. A memory that was changed since the plan was made moves from its steps to `spared`. Returns
// the id of the undo.
std::string carry_out(Session& session, UndoPlan& plan);

} // namespace lumen
