#include "store/whole_file.hpp"

#include "base/text.hpp"

namespace lumen {

std::optional<std::string> structural_fault(Database& database) {
  for (SqlStatement found = database.query("PRAGMA integrity_check(5)"); found.step();) {
    if (found.view(0) != "ok" && !to_lower_ascii(found.view(0)).contains("fts5")) {
      return shorten(one_line(found.view(0)), 200);
    }
  }
  return std::nullopt;
}

bool has_tables(Database& database) {
  return database.number("SELECT 1 FROM sqlite_schema") != 0;
}

bool has_table(Database& database, std::string_view name) {
  return database.number("SELECT 1 FROM sqlite_schema WHERE name = ?", name) != 0;
}

bool is_retired(Database& database) {
  return database.number("SELECT retired FROM store") != 0;
}

int64_t count_memories(Database& database) {
  return database.number("SELECT count(*) FROM memories WHERE state != 'moved'");
}

void copy_database(const Path& from, const Path& to) {
  Database(from).run("VACUUM INTO ?", to_utf8(to));
}

std::string sqlite_uri(const Path& path) {
  const std::string text = to_generic_utf8(path);
  const std::string escaped = replace_all(replace_all(replace_all(text, "%", "%25"), "?", "%3f"), "#", "%23");
  return (text.starts_with('/') ? "file://" : "file:") + escaped;
}

std::vector<Path> files_of_database(const Path& file) {
  return {Path(file) += "-journal", Path(file) += "-wal", Path(file) += "-shm", file};
}

bool has_logged_changes(const Path& file) {
  std::error_code missing;
  return fs::file_size(Path(file) += "-wal", missing) > 0 && !missing;
}

std::optional<uint64_t> stamp_at_rest(const Path& file) {
  return has_logged_changes(file) ? std::nullopt : file_stamp(file);
}

void HeldStore::retire() {
  m_store.set_retired(true);
  m_lock.commit();
  // The log is deleted before the file, so the mark must be in the file.
  m_store.database().exec("PRAGMA wal_checkpoint(FULL)");
}

} // namespace lumen
