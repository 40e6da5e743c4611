#include "store/database.hpp"

#include <sqlite3.h>

#include <utility>

namespace lumen {

SqlStatement::SqlStatement(Database& database, sqlite3_stmt* handle, sqlite3_stmt** shelf)
    : m_database(database), m_handle(handle), m_shelf(shelf) {}

SqlStatement::SqlStatement(SqlStatement&& other) noexcept
    : m_database(other.m_database), m_handle(std::exchange(other.m_handle, nullptr)), m_shelf(other.m_shelf),
      m_bound(other.m_bound) {}

SqlStatement::~SqlStatement() {
  if (m_handle != nullptr) {
    sqlite3_reset(m_handle);
    sqlite3_clear_bindings(m_handle);
    // The shelf is taken if the same SQL ran while this use was open.
    sqlite3_finalize(std::exchange(*m_shelf, m_handle));
  }
}

void SqlStatement::bind_integer(int64_t value) {
  m_database.check(sqlite3_bind_int64(m_handle, ++m_bound, value));
}

void SqlStatement::bind(double value) {
  m_database.check(sqlite3_bind_double(m_handle, ++m_bound, value));
}

void SqlStatement::bind(std::string_view value) {
  // A null pointer would bind NULL.
  const char* text = value.empty() ? "" : value.data();
  m_database.check(sqlite3_bind_text64(m_handle, ++m_bound, text, value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void SqlStatement::bind(Bytes value) {
  m_database.check(sqlite3_bind_blob64(m_handle, ++m_bound, value.data(), value.size(), SQLITE_TRANSIENT));
}

void SqlStatement::bind(const std::optional<Time>& value) {
  if (value) {
    bind(*value);
  } else {
    m_database.check(sqlite3_bind_null(m_handle, ++m_bound));
  }
}

void SqlStatement::bind_pointer(void* value, const char* type) {
  m_database.check(sqlite3_bind_pointer(m_handle, ++m_bound, value, type, nullptr));
}

bool SqlStatement::step() {
  const int code = sqlite3_step(m_handle);
  m_database.check(code);
  return code == SQLITE_ROW;
}

bool SqlStatement::is_null(int column) const {
  return sqlite3_column_type(m_handle, column) == SQLITE_NULL;
}

int64_t SqlStatement::integer(int column) const {
  return sqlite3_column_int64(m_handle, column);
}

double SqlStatement::real(int column) const {
  return sqlite3_column_double(m_handle, column);
}

std::string_view SqlStatement::view(int column) const {
  const Bytes value = bytes(column);
  return {reinterpret_cast<const char*>(value.data()), value.size()};
}

Bytes SqlStatement::bytes(int column) const {
  const auto* data = static_cast<const std::byte*>(sqlite3_column_blob(m_handle, column));
  return {data, static_cast<size_t>(sqlite3_column_bytes(m_handle, column))};
}

} // namespace lumen
