#pragma once

#include "base/parameters.hpp"
#include "memory/writer.hpp"
#include "search/search.hpp"

// The rules for saving, editing, retiring and moving memories.
namespace lumen {

// The vectors that are computed before a write takes its lock. A server leaves later passages to its idle time.
PassageVectors first_vectors(const Session& session, const Memory& memory,
                             encoder::Threads threads = encoder::Threads::two);

inline bool has_same_text(const Memory& a, const Memory& b) {
  return a.title == b.title && a.content == b.content;
}

// Applies old_text with new_text, and append.
void edit_text(std::string& content, const Arguments& fields, RedactionRules rules);

// As Session::locate, and throws if the call may not change that memory.
Located locate_for_writing(Session& session, std::string_view id);

// As it stands under the lock. Someone may have changed it since it was located.
Memory reread(Writer& writer, const Memory& memory);

struct Saved {
  Located located;
  bool is_new = false;                 // Otherwise a current memory had the same title and content.
  bool is_changed = false;             // Whether that one took new tags or a new expiry.
  std::string superseded;              // The id of the memory that it replaced.
  std::optional<QueryMeaning> meaning; // Of its text, for finding others like it.
};

// `fields` are those of memory_parameters, and `supersedes`.
Saved remember(Session& session, const Arguments& fields);

struct Kept {
  Memory memory;
  enum class Outcome { added, updated, unchanged, retired } outcome;
};

// What becomes of stored memories of the family that are not among the given ones.
enum class Unlisted { kept, trashed };

// Keeps a family of the project's memories, whose keys start with `family`, in step with their source: each is added,
// or has its text updated in place. One that somebody retired stays so.
std::vector<Kept> keep_under_keys(Session& session, std::string_view family, std::vector<Memory> memories,
                                  Unlisted unlisted);

struct Updated {
  Located located;
  Memory before;
  bool is_moved = false;
};

// Saves what `edit` makes of the memory. It runs twice: before the lock, so that new text can be encoded, and under it.
Updated revise(Session& session, Located located, const std::function<Memory(const Memory&)>& edit);

// `fields` are those of memory_parameters, and append, old_text, new_text, add_tags, remove_tags and expected_revision.
// A scope moves the memory.
Updated update(Session& session, std::string_view id, const Arguments& fields);

// What such an update makes of a memory. Nothing is saved.
Memory edited(Session& session, const Memory& before, const Arguments& fields);

// To any project or, for none, to global memory.
Updated move_to(Session& session, std::string_view id, const std::optional<Project>& destination);

// Throws, saying what became of it, if the memory is superseded or in the trash.
void require_active(const Memory& memory);

// Moves the memory to the trash.
Updated forget(Session& session, std::string_view id);

// Returns the old memory.
Updated supersede(Session& session, std::string_view old_id, std::string_view new_id);

// The same, for two memories that were read under the writer's lock. Does nothing if they are linked already.
Memory link_successor(Writer& writer, const Memory& old, const Memory& successor);

} // namespace lumen
