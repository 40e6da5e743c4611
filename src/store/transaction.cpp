#include "base/format.hpp"
#include "store/database.hpp"

#include <sqlite3.h>

namespace lumen {
namespace {

// Asks SQLite, not a flag: a full disk can end a transaction by itself.
bool is_in_transaction(const Database& database) {
  return sqlite3_get_autocommit(database.handle()) == 0;
}

void try_exec(const Database& database, const char* sql) noexcept {
  sqlite3_exec(database.handle(), sql, nullptr, nullptr, nullptr);
}

} // namespace

ReadTransaction::ReadTransaction(Database& database) : m_database(is_in_transaction(database) ? nullptr : &database) {
  if (m_database != nullptr) {
    database.run("BEGIN");
  }
}

ReadTransaction::~ReadTransaction() {
  if (m_database != nullptr && is_in_transaction(*m_database)) {
    try {
      m_database->run("COMMIT");
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): nothing was written.
    }
  }
}

WriteTransaction::WriteTransaction(Database& database, Durability durability)
    : m_database(database), m_durability(durability) {
  if (database.m_write_failure) {
    throw Error(ErrorCode::system, *database.m_write_failure);
  }
  try {
    if (durability == Durability::background) {
      database.m_waits_for_locks = false;
      database.exec("PRAGMA synchronous = NORMAL");
    } else if (durability == Durability::bulk) {
      database.exec("PRAGMA wal_autocheckpoint = 10000");
    }
    database.run("BEGIN IMMEDIATE");
    // A write to a file that has been deleted would succeed, and be lost.
    if (database.has_moved()) {
      fail(ErrorCode::moved, "{} was moved or removed", to_utf8(database.path()));
    }
  } catch (...) {
    end();
    throw;
  }
}

void WriteTransaction::commit() {
  m_database.run("COMMIT");
}

void WriteTransaction::end() noexcept {
  if (is_in_transaction(m_database)) {
    try_exec(m_database, "ROLLBACK");
  }
  if (m_durability == Durability::background) {
    m_database.m_waits_for_locks = true;
    try_exec(m_database, "PRAGMA synchronous = FULL");
  } else if (m_durability == Durability::bulk) {
    try_exec(m_database, "PRAGMA wal_autocheckpoint = 1000");
  }
}

} // namespace lumen
