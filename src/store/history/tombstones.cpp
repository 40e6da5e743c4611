#include "store/history/tombstones.hpp"

#include "base/text.hpp"
#include "store/columns.hpp"

#include <algorithm>

namespace lumen {
namespace {

constexpr std::array k_tombstone_schema{R"sql(
CREATE TABLE tombstones (mark INTEGER PRIMARY KEY) STRICT;
CREATE TABLE unscrubbed (file TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
)sql"};

// The title is left out, since a source may give the same content under another.
std::vector<int64_t> marks_of(const Memory& memory) {
  std::vector<int64_t> marks;
  for (const auto& [kind, text] :
       {std::pair("id", memory.id), {"content", one_line(memory.content)}, {"key", memory.key}}) {
    if (!text.empty()) {
      marks.push_back(fingerprint(kind, text));
    }
  }
  return marks;
}

} // namespace

Tombstones::Tombstones(const Path& data_dir) : m_database(file_in(data_dir), k_tombstone_schema) {}

void Tombstones::add(const Memory& memory) {
  for (const int64_t mark : marks_of(memory)) {
    m_database.run("INSERT OR IGNORE INTO tombstones VALUES (?)", mark);
  }
}

bool Tombstones::has(const Memory& memory) {
  return std::ranges::any_of(marks_of(memory), [&](int64_t mark) {
    return m_database.number("SELECT 1 FROM tombstones WHERE mark = ?", mark) != 0;
  });
}

bool Tombstones::has_id(std::string_view id) {
  return has({.id = std::string(id)});
}

std::vector<std::string> Tombstones::unscrubbed() {
  return texts_of(m_database.query("SELECT file FROM unscrubbed"));
}

void Tombstones::add_unscrubbed(std::string_view file) {
  m_database.run("INSERT OR IGNORE INTO unscrubbed VALUES (?)", file);
}

void Tombstones::remove_unscrubbed(std::string_view file) {
  m_database.run("DELETE FROM unscrubbed WHERE file = ?", file);
}

} // namespace lumen
