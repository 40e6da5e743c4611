// The tables `memories` and `revisions`, which share their columns.
#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/text.hpp"
#include "store/anchors.hpp"
#include "store/columns.hpp"
#include "store/store.hpp"

#include <algorithm>

// In the order of read_memory and write_memory.
#define COLUMNS                                                                                                        \
  "id, revision, state, superseded_by, category, importance, confidence, created_at, updated_at, expires_at, "         \
  "client, door, branch, git_commit, run, folder, key, source, title, tags, content, side_branch, due_at, "            \
  "due_repeat, due_start, anchors"
#define VALUES "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?"
#define SELECT_MEMORIES "SELECT " COLUMNS ", row FROM memories "

namespace lumen {
namespace {

constexpr int k_row_column = 26;

Memory read_memory(const SqlStatement& from) {
  Memory memory{
      .row = from.row(k_row_column),
      .id = from.text(0),
      .category = from_name<Category>(k_category_names, from.view(4)).value_or(Category::note),
      .title = from.text(18),
      .content = from.text(20),
      .tags = tags_from_column(from.view(19)),
      .importance = static_cast<int>(from.integer(5)),
      .source = from.text(17),
      .confidence = from.real(6),
      .expires_at = from.is_null(9) ? std::nullopt : std::optional(from.time(9)),
      .state = from_name<State>(k_state_names, from.view(2)).value_or(State::active),
      .superseded_by = from.text(3),
      .folder = from.text(15),
      .key = from.text(16),
      .side_branch = from.text(21),
      .anchors = read_anchors(from.view(25)),
      .created_at = from.time(7),
      .updated_at = from.time(8),
      .revision = static_cast<int>(from.integer(1)),
      .author = {from.text(10), from.text(11), from.text(12), from.text(13), from.text(14)},
  };
  if (!from.is_null(22)) {
    memory.schedule = {from.time(22), from_name<Repeat>(k_repeat_names, from.view(23)).value_or(Repeat::never),
                       from.text(24)};
  }
  return memory;
}

template <typename... More>
void write_memory(Database& database, std::string_view sql, const Memory& memory, const More&... more) {
  const Author& author = memory.author;
  const Schedule schedule = memory.schedule.value_or(Schedule());
  database.run(sql, memory.id, memory.revision, name_of(memory.state), memory.superseded_by, name_of(memory.category),
               memory.importance, memory.confidence, memory.created_at, memory.updated_at, memory.expires_at,
               author.client, author.door, author.branch, author.commit, author.run, memory.folder, memory.key,
               memory.source, memory.title, join(memory.tags, "\n"), memory.content, memory.side_branch,
               memory.schedule ? std::optional(schedule.due_at) : std::nullopt, name_of(schedule.repeat),
               schedule.start, write_anchors(memory.anchors), more...);
}

std::optional<Memory> first_memory(SqlStatement statement) {
  return statement.step() ? std::optional(read_memory(statement)) : std::nullopt;
}

std::vector<Memory> all_memories(SqlStatement statement) {
  std::vector<Memory> found;
  while (statement.step()) {
    found.push_back(read_memory(statement));
  }
  return found;
}

} // namespace

int64_t fingerprint(std::string_view title, std::string_view content) {
  return static_cast<int64_t>(stable_hash(title) * 31 + stable_hash(content));
}

Memory Store::at(Row row) {
  auto memory = first_memory(m_database.query(SELECT_MEMORIES "WHERE row = ?", row));
  if (!memory) {
    fail(ErrorCode::damaged, "the index of {} names a memory that it lacks; run 'lumen reindex'",
         to_utf8(m_database.path()));
  }
  return std::move(*memory);
}

std::optional<Memory> Store::find(std::string_view id) {
  return first_memory(m_database.query(SELECT_MEMORIES "WHERE id = ?", id));
}

std::vector<Memory> Store::find_by_key_prefix(std::string_view start) {
  return all_memories(m_database.query(SELECT_MEMORIES "WHERE key >= ?1 AND key < ?1 || '~' AND key != ''", start));
}

std::vector<Memory> Store::find_by_text(std::string_view title, std::string_view content) {
  auto found = all_memories(m_database.query(SELECT_MEMORIES "WHERE fingerprint = ?", fingerprint(title, content)));
  std::erase_if(found, [&](const Memory& memory) { return memory.title != title || memory.content != content; });
  return found;
}

std::vector<std::string> Store::ids_starting_with(std::string_view start, int limit) {
  return texts_of(m_database.query("SELECT id FROM memories WHERE id >= ?1 AND id < ?1 || '~' AND state != 'moved' "
                                   "ORDER BY id LIMIT ?2",
                                   start, limit));
}

std::vector<std::string> Store::ids_superseded_by(std::string_view id) {
  return texts_of(m_database.query("SELECT id FROM memories WHERE superseded_by = ? AND superseded_by != ''", id));
}

void Store::put(Memory& memory) {
  const int64_t text = fingerprint(memory.title, memory.content);
  if (memory.row == 0) {
    write_memory(m_database, "INSERT INTO memories (" COLUMNS ", fingerprint) VALUES (" VALUES ", ?)", memory, text);
    memory.row = static_cast<Row>(m_database.last_row());
  } else {
    write_memory(m_database, "UPDATE memories SET (" COLUMNS ", fingerprint) = (" VALUES ", ?) WHERE row = ?", memory,
                 text, memory.row);
  }
}

void Store::add_revision(const Revision& revision, int64_t seq) {
  write_memory(m_database,
               "INSERT INTO revisions (" COLUMNS ", row, change_set, changed_at, away, seq) "
               "VALUES (" VALUES ", ?, ?, ?, ?, ?)",
               revision.memory, revision.memory.row, revision.change_set, revision.changed_at, revision.is_away, seq);
}

std::vector<Revision> Store::revisions(Row row, int last, int limit) {
  std::vector<Revision> found;
  SqlStatement statement = m_database.query("SELECT " COLUMNS ", row, change_set, changed_at, away FROM revisions "
                                            "WHERE row = ? AND revision <= ? ORDER BY revision DESC LIMIT ?",
                                            row, last, limit);
  while (statement.step()) {
    found.push_back({read_memory(statement), statement.text(k_row_column + 1), statement.time(k_row_column + 2),
                     statement.integer(k_row_column + 3) != 0});
  }
  std::ranges::reverse(found);
  return found;
}

} // namespace lumen
