#pragma once

#include "memory/session.hpp"
#include "store/history/change_log.hpp"

// The changes that a person sees from one project.
namespace lumen {

// The stores of the project and of global memory that exist, whatever the settings say of recall.
std::vector<CollectionPtr> own_and_global(Session& session);

// Why the caller may not undo what that author wrote to that store, if it may not.
std::optional<std::string> refusal_to_undo(Session& session, const Collection& collection, const Author& author);

struct LoggedChange {
  CollectionPtr collection;
  Change change;
};

// The latest first. A change that wrote to several of the stores is there once.
std::vector<LoggedChange> recent_changes(std::span<const CollectionPtr> collections, const ChangeFilter& filter,
                                         size_t limit);

// The latest of them that the caller may undo.
std::optional<Change> last_change(Session& session, const ChangeFilter& filter);

} // namespace lumen
