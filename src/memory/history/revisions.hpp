#pragma once

#include "memory/changes.hpp"
#include "store/history/change_log.hpp"

// What restoring and undoing share.
namespace lumen {

// Whether the memory was in the store that has the revision, and not in another scope.
inline bool was_here(const Revision& revision) {
  return !revision.is_away && revision.memory.state != State::moved;
}

// Throws if the memory has no revision of that number.
Revision revision_of(Store& store, const Memory& memory, int number);

// `now` with the values of one of its revisions, fit to be saved in `store`.
Memory with_values_of(const Memory& earlier, const Memory& now, Store& store);

// Makes the memory current again, with the values of `revision` if that is given. It stays in its scope, and a memory
// that superseded it stays as it is.
Updated restore(Session& session, std::string_view id, std::optional<int> revision);

} // namespace lumen
