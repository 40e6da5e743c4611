#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lumen {

// A UTC instant.
using Time = std::chrono::sys_time<std::chrono::milliseconds>;

// The number of a memory inside its database. Never reused, and never shown.
using Row = uint32_t;

enum class Category : uint8_t { decision, pattern, concept_, note, task }; // NOLINT(readability-identifier-naming)
enum class Scope : uint8_t { project, global };

// Expiry is no state: it follows from the time of asking. `moved` is the tombstone that a change of scope leaves.
// `done` is for a task that does not repeat.
enum class State : uint8_t { active, superseded, trashed, moved, done };
enum class Repeat : uint8_t { never, daily, weekdays, weekly, monthly };

inline constexpr std::array<std::string_view, 5> k_category_names{"decision", "pattern", "concept", "note", "task"};
inline constexpr std::array<std::string_view, 2> k_scope_names{"project", "global"};
inline constexpr std::array<std::string_view, 5> k_state_names{"active", "superseded", "trashed", "moved", "done"};
inline constexpr std::array<std::string_view, 5> k_repeat_names{"never", "daily", "weekdays", "weekly", "monthly"};

constexpr std::string_view name_of(Category category) {
  return k_category_names.at(static_cast<size_t>(category));
}

constexpr std::string_view name_of(Scope scope) {
  return k_scope_names.at(static_cast<size_t>(scope));
}

constexpr std::string_view name_of(State state) {
  return k_state_names.at(static_cast<size_t>(state));
}

constexpr std::string_view name_of(Repeat repeat) {
  return k_repeat_names.at(static_cast<size_t>(repeat));
}

template <typename Enum, size_t Count>
constexpr std::optional<Enum> from_name(const std::array<std::string_view, Count>& names, std::string_view name) {
  for (size_t i = 0; i < Count; ++i) {
    if (names[i] == name) {
      return static_cast<Enum>(i);
    }
  }
  return std::nullopt;
}

// Input past a limit is refused, at every door. Nothing is cut.
inline constexpr size_t k_max_title_characters = 300;
inline constexpr size_t k_max_content_bytes = size_t{256} << 10U;
inline constexpr size_t k_max_tags = 64;
inline constexpr size_t k_max_tag_characters = 100;
inline constexpr size_t k_max_source_characters = 1000;
inline constexpr size_t k_max_anchors = 32;
inline constexpr size_t k_max_query_bytes = size_t{64} << 10U;

// Who made a change. Lumen stamps this itself; only `client` is the caller's own word.
struct Author {
  std::string client; // "claude-code"
  std::string door;   // "mcp", "cli" or "import"
  std::string branch;
  std::string commit;
  std::string run; // One id for the life of a process.

  bool operator==(const Author&) const = default;
};

// A file or folder of the project, or some lines of a file.
struct Citation {
  std::string path;        // From the project's top, with forward slashes.
  uint32_t first_line = 0; // Both are 0 for the whole of it.
  uint32_t last_line = 0;

  bool operator==(const Citation&) const = default;
};

// What stood at a place when a memory was saved or updated.
struct Sighting {
  Citation place;
  std::string fingerprint; // Empty if the files could not be seen. It holds none of their text.

  bool operator==(const Sighting&) const = default;
};

// Ties a memory to the code that it is about. The code is as the memory knows it while any one sighting holds.
struct Anchor {
  std::vector<Sighting> sightings; // The latest first. Never empty.
  std::string mention;             // The word of the text that it was taken from. Empty if `files` named it.
  bool may_be_absent = false;      // The memory was confirmed where the file was gone.

  const Citation& place() const { return sightings.front().place; }
  bool operator==(const Anchor&) const = default;
};

// When a task is due.
struct Schedule {
  Time due_at{};
  Repeat repeat = Repeat::never;

  // What the user's clock read at the first due time: "2027-01-31T02:30", or "2027-01-31" for a whole day. Repeats
  // count from it, so a short month or a skipped hour shifts one of them and not the rest.
  std::string start;

  bool operator==(const Schedule&) const = default;
};

struct Memory {
  Row row = 0; // 0 until it is stored.
  std::string id;
  Category category = Category::note;
  std::string title;
  std::string content;
  std::vector<std::string> tags;
  int importance = 3;
  std::string source;
  double confidence = 1;
  std::optional<Time> expires_at;
  State state = State::active;
  std::string superseded_by; // What it supersedes is not stored: it is the memories that name it here.
  std::string folder;        // The subfolder of the project that it was saved from, with forward slashes.
  std::string key;           // Lets a scan or an import find its own memory again. Unique where it is not empty.
  std::string side_branch;   // Where its text was written, unless that was the repository's main branch.
  std::vector<Anchor> anchors;
  std::optional<Schedule> schedule;
  Time created_at{};
  Time updated_at{};
  int revision = 0;
  Author author; // Of this revision.

  bool is_expired(Time now) const { return expires_at && *expires_at <= now; }
  bool is_current(Time now) const { return state == State::active && !is_expired(now); }

  bool operator==(const Memory&) const = default;
};

} // namespace lumen
