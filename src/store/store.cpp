#include "store/store.hpp"

#include "base/format.hpp"
#include "store/backups/backups.hpp"
#include "store/schema.hpp"

namespace lumen {

namespace {

Path unless_lost(const Path& file) {
  check_not_lost(file);
  return file;
}

} // namespace

Store::Store(const Path& file) : m_database(unless_lost(file), store_migrations()) {}

Head Store::head() {
  m_database.check_version();
  SqlStatement head = m_database.query("SELECT seq, generation, index_version, active, retired FROM store");
  if (!head.step()) {
    fail(ErrorCode::damaged, "{} is damaged: its table 'store' is empty", to_utf8(m_database.path()));
  }
  if (head.integer(4) != 0) {
    fail(ErrorCode::moved, "{} is being merged, moved or removed; try again", to_utf8(m_database.path()));
  }
  return {head.integer(0), head.integer(1), head.integer(2), head.integer(3)};
}

void Store::set_head(const Head& head) {
  m_database.run("UPDATE store SET seq = ?, generation = ?, index_version = ?, active = ? WHERE rowid = 1", head.seq,
                 head.generation, head.index_version, head.active);
}

void Store::set_retired(bool retired) {
  m_database.run("UPDATE store SET retired = ?", retired);
}

std::string Store::project_record() {
  SqlStatement record = m_database.query("SELECT project FROM store");
  return record.step() ? record.text(0) : "";
}

void Store::set_project_record(std::string_view record) {
  m_database.run("UPDATE store SET project = ?", Bytes(std::as_bytes(std::span(record))));
}

Usage Store::usage(Row row) {
  SqlStatement usage = m_database.query("SELECT access_count, last_accessed FROM usage WHERE row = ?", row);
  return usage.step() ? Usage{usage.integer(0), usage.time(1)} : Usage{};
}

void Store::add_usage(Row row, int64_t accesses, Time last_accessed) {
  m_database.run("INSERT INTO usage VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE "
                 "SET access_count = access_count + ?2, last_accessed = max(last_accessed, ?3)",
                 row, accesses, last_accessed);
}

} // namespace lumen
