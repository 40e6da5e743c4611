#include "memory/history/revisions.hpp"

#include <algorithm>

namespace lumen {

Revision revision_of(Store& store, const Memory& memory, int number) {
  std::vector<Revision> found = store.revisions(memory.row, number, 1);
  if (found.empty() || number > memory.revision) {
    fail(ErrorCode::not_found, "{} has no revision {}; its latest is {}", memory.id, number, memory.revision);
  }
  return std::move(found.front());
}

Memory with_values_of(const Memory& earlier, const Memory& now, Store& store) {
  Memory memory = earlier;
  memory.row = now.row;
  memory.revision = now.revision;
  memory.author = now.author;
  // Only a current memory can move.
  memory.state = memory.state == State::moved ? State::active : memory.state;
  const auto has_the_key = [&](const Memory& other) { return other.key == earlier.key && other.id != earlier.id; };
  if (earlier.key.empty() || std::ranges::any_of(store.find_by_key_prefix(earlier.key), has_the_key)) {
    memory.key = now.key;
  }
  return memory;
}

Updated restore(Session& session, std::string_view id, std::optional<int> revision) {
  Located located = locate_for_writing(session, id);
  Store& store = located.collection->store;
  const auto restored = [&](const Memory& now) {
    Memory after = now;
    if (revision) {
      after = with_values_of(revision_of(store, now, *revision).memory, now, store);
      after.folder = now.folder;
      after.updated_at = now.updated_at;
    }
    after.state = State::active;
    after.superseded_by.clear();
    if (!has_same_text(after, now)) {
      after.updated_at = session.now();
    }
    return after;
  };
  return revise(session, std::move(located), restored);
}

} // namespace lumen
