#pragma once

#include "store/store.hpp"

// A store's revisions, by the change that they were part of. Only those made in this store count.
namespace lumen {

// The id of a change that undoes another starts with this, and any other with "c_".
inline constexpr std::string_view k_undo_prefix = "u_";

inline bool is_undo(std::string_view change) {
  return change.starts_with(k_undo_prefix);
}

// What one call or import wrote to one store.
struct Change {
  std::string id;
  Time time{};
  Author author;
  size_t memories = 0;
  Row row = 0; // One of them, and the revision that the change gave it.
  int revision = 0;
};

// Each member that is given must agree.
struct ChangeFilter {
  std::string change;
  std::string run;
  std::string client; // In any case. A command has none, and goes by its door.
  std::string door;
  std::optional<Time> since;
};

// The latest first.
std::vector<Change> latest_changes(Store& store, const ChangeFilter& filter, size_t limit);

// Without its count.
std::optional<Change> latest_change(Store& store, const ChangeFilter& filter = {});

// For each memory that those changes wrote, the revisions that they gave it.
std::vector<std::pair<std::string, int>> revisions_made(Store& store, const ChangeFilter& filter);

// Records that the revision with that seq was made elsewhere, and came with `import`.
void note_arrival(Store& store, int64_t seq, const Change& import);

// The id of the import that wrote or brought the revision, or "".
std::string importing_change(Store& store, Row row, int revision);

} // namespace lumen
