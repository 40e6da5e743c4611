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
enum class State : uint8_t { active, superseded, trashed, moved };

inline constexpr std::array<std::string_view, 5> k_category_names{"decision", "pattern", "concept", "note", "task"};
inline constexpr std::array<std::string_view, 2> k_scope_names{"project", "global"};
inline constexpr std::array<std::string_view, 4> k_state_names{"active", "superseded", "trashed", "moved"};

constexpr std::string_view name_of(Category category) {
  return k_category_names.at(static_cast<size_t>(category));
}

constexpr std::string_view name_of(Scope scope) {
  return k_scope_names.at(static_cast<size_t>(scope));
}

constexpr std::string_view name_of(State state) {
  return k_state_names.at(static_cast<size_t>(state));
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
  Time created_at{};
  Time updated_at{};
  int revision = 0;
  Author author; // Of this revision.

  bool is_expired(Time now) const { return expires_at && *expires_at <= now; }
  bool is_current(Time now) const { return state == State::active && !is_expired(now); }

  bool operator==(const Memory&) const = default;
};

} // namespace lumen
