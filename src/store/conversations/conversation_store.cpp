#include "store/conversations/conversation_store.hpp"

#include "base/format.hpp"
#include "store/columns.hpp"

namespace lumen {
namespace {

constexpr std::array k_conversation_schema{R"sql(
CREATE TABLE conversations (
  key          INTEGER PRIMARY KEY, -- a hash of the transcript's name
  client       TEXT NOT NULL,
  folder       TEXT NOT NULL,
  project      TEXT NOT NULL,
  stamp        INTEGER NOT NULL,
  read_to      INTEGER NOT NULL,
  tail         INTEGER NOT NULL,
  paused_until INTEGER NOT NULL,
  is_subagents INTEGER NOT NULL
) STRICT;

CREATE TABLE messages (
  row          INTEGER PRIMARY KEY,
  id           TEXT NOT NULL UNIQUE, -- a hash of the message, so that one which is read again is known
  conversation INTEGER NOT NULL,
  is_users     INTEGER NOT NULL,
  at           INTEGER NOT NULL,
  length       INTEGER NOT NULL,
  text         TEXT NOT NULL
) STRICT;
CREATE INDEX messages_by_conversation ON messages (conversation, at, length);

-- The version of the word index, which is derived.
CREATE TABLE word_index (version INTEGER NOT NULL) STRICT;
INSERT INTO word_index VALUES (0);
)sql"};

Path existing_conversations_file(const Path& data_dir) {
  if (!are_conversations_on(data_dir)) {
    fail(ErrorCode::refused, "conversation search is off; the user turns it on with 'lumen conversations enable'");
  }
  return conversations_file(data_dir);
}

std::optional<Utterance> utterance_from(SqlStatement found) {
  if (!found.step()) {
    return std::nullopt;
  }
  const Speaker speaker = found.integer(3) != 0 ? Speaker::user : Speaker::assistant;
  return Utterance{found.row(0), found.text(1), found.integer(2), speaker, found.time(4), found.text(6)};
}

} // namespace

Path conversations_file(const Path& data_dir) {
  return data_dir / k_conversations_name;
}

bool are_conversations_on(const Path& data_dir) {
  return !data_dir.empty() && path_exists(conversations_file(data_dir));
}

void create_conversation_store(const Path& data_dir) {
  create_private_folders(data_dir);
  const Database created(conversations_file(data_dir), k_conversation_schema);
}

ConversationStore::ConversationStore(const Path& data_dir) : m_database(existing_conversations_file(data_dir)) {
  if (m_database.number("PRAGMA user_version") != std::ssize(k_conversation_schema)) {
    fail(ErrorCode::refused, "{} is unfinished or from another version of Lumen; run 'lumen conversations enable'",
         to_utf8(m_database.path()));
  }
  m_database.fold_log_on_close();
}

std::unordered_map<int64_t, int64_t> ConversationStore::stamps() {
  std::unordered_map<int64_t, int64_t> stamps;
  for (SqlStatement found = m_database.query("SELECT key, stamp FROM conversations"); found.step();) {
    stamps.emplace(found.integer(0), found.integer(1));
  }
  return stamps;
}

std::optional<Conversation> ConversationStore::conversation(int64_t key) {
  SqlStatement found = m_database.query("SELECT * FROM conversations WHERE key = ?", key);
  if (!found.step()) {
    return std::nullopt;
  }
  return Conversation{key,
                      found.text(1),
                      found.text(2),
                      found.text(3),
                      found.integer(4),
                      found.integer(5),
                      found.integer(6),
                      found.time(7),
                      found.integer(8) != 0};
}

void ConversationStore::put(const Conversation& conversation) {
  const auto& [key, client, folder, project, stamp, offset, tail, paused_until, is_subagents] = conversation;
  m_database.run("INSERT OR REPLACE INTO conversations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", key, client, folder,
                 project, stamp, offset, tail, paused_until, is_subagents);
}

std::vector<int64_t> ConversationStore::keys_in(std::string_view project) {
  std::vector<int64_t> keys;
  for (SqlStatement found = m_database.query("SELECT key FROM conversations WHERE project = ? ORDER BY key", project);
       found.step();) {
    keys.push_back(found.integer(0));
  }
  return keys;
}

// SQLite would make a join of EXISTS, and go through every message.
std::vector<std::pair<std::string, std::string>> ConversationStore::folders() {
  std::vector<std::pair<std::string, std::string>> folders;
  for (SqlStatement found = m_database.query("SELECT DISTINCT folder, project FROM conversations "
                                             "WHERE (SELECT 1 FROM messages WHERE conversation = key LIMIT 1)");
       found.step();) {
    folders.emplace_back(found.text(0), found.text(1));
  }
  return folders;
}

void ConversationStore::assign(std::string_view folder, std::string_view old_project, std::string_view project) {
  m_database.run("UPDATE conversations SET project = ? WHERE folder = ? AND project = ?", project, folder, old_project);
}

void ConversationStore::reassign(std::string_view old_project, std::string_view project) {
  m_database.run("UPDATE conversations SET project = ? WHERE project = ?", project, old_project);
}

Row ConversationStore::last_row() {
  return static_cast<Row>(m_database.number("SELECT max(row) FROM messages"));
}

bool ConversationStore::has(std::string_view id) {
  return m_database.number("SELECT 1 FROM messages WHERE id = ?", id) != 0;
}

std::optional<Utterance> ConversationStore::find(std::string_view id) {
  return utterance_from(m_database.query("SELECT * FROM messages WHERE id = ?", id));
}

Utterance ConversationStore::at(Row row) {
  return utterance_from(m_database.query("SELECT * FROM messages WHERE row = ?", row)).value();
}

std::vector<std::string> ConversationStore::ids_in(int64_t conversation) {
  return texts_of(m_database.query("SELECT id FROM messages WHERE conversation = ?", conversation));
}

void ConversationStore::add(const Utterance& message, size_t length) {
  m_database.run("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?)", message.row, message.id, message.conversation,
                 message.speaker == Speaker::user, message.at, length, message.text);
}

void ConversationStore::remove(const Utterance& message) {
  m_database.run("DELETE FROM messages WHERE row = ?", message.row);
  m_database.run("DELETE FROM conversations WHERE key = ?1 AND NOT EXISTS "
                 "(SELECT 1 FROM messages WHERE conversation = ?1)",
                 message.conversation);
}

std::vector<Row> ConversationStore::rows_in(int64_t conversation) {
  return m_database.rows("SELECT row FROM messages WHERE conversation = ? ORDER BY at, row", conversation);
}

void ConversationStore::for_each_message(const std::function<void(Row, const MessageFacts&)>& visit) {
  for (SqlStatement found = m_database.query("SELECT row, conversation, at, length FROM messages"); found.step();) {
    visit(found.row(0), {found.integer(1), found.time(2), static_cast<uint64_t>(found.integer(3))});
  }
}

ConversationTotals ConversationStore::totals(const std::optional<std::string>& project) {
  SqlStatement found = m_database.query("SELECT count(DISTINCT key), count(*) FROM conversations CROSS JOIN messages "
                                        "ON conversation = key WHERE ? OR project = ?",
                                        !project, project.value_or(""));
  found.step();
  return {found.integer(0), found.integer(1)};
}

} // namespace lumen
