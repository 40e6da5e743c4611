#include "store/sharing/outbox.hpp"

#include "lumen/error.hpp"

namespace lumen {
namespace {

constexpr std::array k_outbox_schema{R"sql(
CREATE TABLE letters (
  id         TEXT NOT NULL UNIQUE,
  url        TEXT NOT NULL,
  project_id TEXT NOT NULL,
  project    TEXT NOT NULL,
  queued_at  INTEGER NOT NULL,
  refusal    TEXT NOT NULL,
  envelope   TEXT NOT NULL
) STRICT;

CREATE TABLE facts (
  key   TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT, WITHOUT ROWID;
)sql"};

std::vector<Letter> letters_in(SqlStatement row) {
  std::vector<Letter> letters;
  while (row.step()) {
    letters.push_back({row.text(0), row.text(1), row.text(2), row.text(3), row.time(4), "", row.text(5)});
  }
  return letters;
}

} // namespace

Outbox::Outbox(const Path& data_dir) : m_database(file_in(data_dir), k_outbox_schema) {}

template <typename... Values>
void Outbox::write(Durability durability, std::string_view sql, const Values&... values) {
  WriteTransaction transaction(m_database, durability);
  m_database.run(sql, values...);
  transaction.commit();
}

std::vector<Letter> Outbox::all() {
  return letters_in(m_database.query("SELECT * FROM letters ORDER BY rowid"));
}

std::vector<Letter> Outbox::waiting_for(std::string_view url) {
  return letters_in(m_database.query("SELECT * FROM letters WHERE url = ? AND refusal = '' ORDER BY rowid", url));
}

std::string Outbox::envelope_of(std::string_view id) {
  SqlStatement row = m_database.query("SELECT envelope FROM letters WHERE id = ?", id);
  return row.step() ? row.text(0) : "";
}

void Outbox::add(const Letter& letter) {
  write(Durability::durable, "INSERT INTO letters VALUES (?, ?, ?, ?, ?, '', ?)", letter.id, letter.url,
        letter.project_id, letter.project, letter.queued_at, letter.envelope);
}

void Outbox::remove(std::string_view id) {
  write(Durability::durable, "DELETE FROM letters WHERE id = ?", id);
}

void Outbox::mark_refused(std::string_view id, std::string_view refusal) {
  write(Durability::durable, "UPDATE letters SET refusal = ? WHERE id = ?", refusal, id);
}

void Outbox::send_again(std::string_view id, std::string_view url) {
  write(Durability::durable, "UPDATE letters SET refusal = '', url = ? WHERE id = ?", url, id);
}

std::string Outbox::fact(std::string_view key) {
  SqlStatement row = m_database.query("SELECT value FROM facts WHERE key = ?", key);
  return row.step() ? row.text(0) : "";
}

void Outbox::keep_fact(std::string_view key, std::string_view value) try {
  if (fact(key) != value) {
    write(Durability::background, "INSERT OR REPLACE INTO facts VALUES (?, ?)", key, value);
  }
} catch (const Error&) { // NOLINT(bugprone-empty-catch)
}

} // namespace lumen
