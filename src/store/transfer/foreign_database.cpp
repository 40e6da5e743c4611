#include "store/transfer/foreign_database.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "store/whole_file.hpp"

#include <nlohmann/json.hpp>
#include <sqlite3.h>

namespace lumen {
namespace {

Json row_of(sqlite3_stmt* statement) {
  Json row = Json::object();
  for (int column = 0; column < sqlite3_column_count(statement); ++column) {
    const char* name = sqlite3_column_name(statement, column);
    if (const int type = sqlite3_column_type(statement, column); type == SQLITE_INTEGER) {
      row[name] = static_cast<int64_t>(sqlite3_column_int64(statement, column));
    } else if (type == SQLITE_FLOAT) {
      row[name] = sqlite3_column_double(statement, column);
    } else if (type == SQLITE_TEXT) {
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
      row[name] = repair_utf8({text, static_cast<size_t>(sqlite3_column_bytes(statement, column))});
    }
  }
  return row;
}

} // namespace

ForeignDatabase::ForeignDatabase(const Path& file) : m_file(fs::canonical(file)), m_handle(nullptr, sqlite3_close) {
  // Even a reader would leave a log and its index beside a file that has none.
  const bool has_log = path_exists(Path(m_file) += "-wal") || path_exists(Path(m_file) += "-journal");
  sqlite3* handle = nullptr;
  const int code = sqlite3_open_v2((sqlite_uri(m_file) + (has_log ? "" : "?immutable=1")).c_str(), &handle,
                                   SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, nullptr);
  m_handle.reset(handle);
  if (code != SQLITE_OK) {
    fail(ErrorCode::system, "cannot read {}: {}", to_utf8(file), sqlite3_errmsg(handle));
  }
  sqlite3_busy_timeout(handle, 10'000);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  run("BEGIN", {});
}

void ForeignDatabase::run(const std::string& sql, const std::function<void(const Json&)>& visit) {
  sqlite3_stmt* prepared = nullptr;
  int code = sqlite3_prepare_v2(m_handle.get(), sql.c_str(), -1, &prepared, nullptr);
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
  while (prepared != nullptr && (code = sqlite3_step(prepared)) == SQLITE_ROW) {
    visit(row_of(prepared));
  }
  if (code != SQLITE_DONE) {
    fail(ErrorCode::invalid, "cannot read {}: {}", to_utf8(m_file), sqlite3_errmsg(m_handle.get()));
  }
}

bool ForeignDatabase::is_plain_table(std::string_view table) {
  bool found = false;
  run(formatted("SELECT 1 FROM sqlite_schema WHERE name = '{}' AND type = 'table' AND rootpage > 0", table),
      [&](const Json& /*row*/) { found = true; });
  return found;
}

bool ForeignDatabase::has_column(std::string_view table, std::string_view column) {
  bool found = false;
  if (is_plain_table(table)) {
    run(formatted("PRAGMA table_info({})", table), [&](const Json& row) { found |= string_at(row, "name") == column; });
  }
  return found;
}

size_t ForeignDatabase::count_rows(std::string_view table) {
  size_t count = 0;
  if (is_plain_table(table)) {
    run(formatted("SELECT count(*) AS n FROM {}", table), [&](const Json& row) { count = row["n"].get<size_t>(); });
  }
  return count;
}

void ForeignDatabase::for_each_row(std::string_view table, std::string_view columns,
                                   const std::function<void(const Json&)>& visit) {
  if (is_plain_table(table)) {
    run(formatted("SELECT {} FROM {} ORDER BY rowid", columns, table), visit);
  }
}

} // namespace lumen
