#include "search/fts5.hpp"

#include "base/format.hpp"

namespace lumen {

fts5_api& fts5_of(sqlite3* connection) {
  fts5_api* api = nullptr;
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection, "SELECT fts5(?)", -1, &statement, nullptr) == SQLITE_OK) {
    sqlite3_bind_pointer(statement, 1, static_cast<void*>(&api), "fts5_api_ptr", nullptr);
    sqlite3_step(statement);
  }
  sqlite3_finalize(statement);
  if (api == nullptr) {
    fail(ErrorCode::system, "cannot start SQLite's text search: {}", sqlite3_errmsg(connection));
  }
  return *api;
}

} // namespace lumen
