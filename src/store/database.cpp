#include "store/database.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "store/backups/backups.hpp"
#include "store/whole_file.hpp"

#include <sqlite3.h>

#include <cerrno>
#include <thread>
#include <utility>

static_assert(SQLITE_VERSION_NUMBER >= 3051003, "older versions can corrupt a WAL file that several processes write");

namespace lumen {
namespace {

constexpr std::chrono::seconds k_longest_wait(60);

int primary(int code) {
  return code & 0xFF;
}

bool is_about_the_disk(int code) {
  return primary(code) == SQLITE_READONLY || primary(code) == SQLITE_CANTOPEN || primary(code) == SQLITE_FULL ||
         primary(code) == SQLITE_IOERR;
}

std::string way_out(const Path& file) {
  const auto command = file.filename() == k_store_file_name ? restoring_command(file) : std::nullopt;
  return command ? formatted("restore it from a backup with '{}'", *command)
                 : "restore it from a backup, or move it away to start anew";
}

} // namespace

Database::Database(Path path, Migrations migrations, Journal journal)
    : m_path(std::move(path)), m_known_version(static_cast<int64_t>(migrations.size())) {
  try {
    const int code = connect("mode=rwc");
    if (is_about_the_disk(code) && path_exists(m_path)) {
      connect_for_reading(code);
    } else {
      check(code);
    }
    check_version();
    if (!m_write_failure && sqlite3_db_readonly(m_handle, "main") == 1) {
      m_write_failure = describe(SQLITE_READONLY);
    }
    if (!m_write_failure) {
      choose_journal(journal);
    }
    if (number("PRAGMA user_version") < m_known_version) {
      migrate(migrations);
    }
  } catch (...) {
    disconnect();
    throw;
  }
}

Database::Database(Path path) : m_path(std::move(path)), m_known_version(0) {
  const bool has_log = path_exists(Path(m_path) += "-wal");
  try {
    const int code = connect("mode=rw");
    sqlite3_db_config(m_handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log ? 1 : 0, nullptr);
    is_about_the_disk(code) ? connect_for_reading(code) : check(code);
  } catch (...) {
    disconnect();
    throw;
  }
}

Database::~Database() {
  disconnect();
}

void Database::fold_log_on_close() {
  sqlite3_db_config(m_handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
}

int Database::connect(std::string_view parameters) {
  disconnect();
  const int code =
      sqlite3_open_v2(formatted("{}?{}", sqlite_uri(m_path), parameters).c_str(), &m_handle,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI | SQLITE_OPEN_EXRESCODE, nullptr);
  if (code != SQLITE_OK) {
    return code;
  }
  sqlite3_busy_handler(m_handle, on_busy, this);
  // Otherwise each new binding has a statement compiled again, in case the value fits a partial index.
  sqlite3_db_config(m_handle, SQLITE_DBCONFIG_ENABLE_QPSG, 1, nullptr);
  // The first of these reads the file, and so shows whether the connection works.
  return sqlite3_exec(m_handle,
                      "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cache_size = -8000;"
                      "PRAGMA journal_size_limit = 4194304",
                      nullptr, nullptr, nullptr);
}

void Database::disconnect() {
  for (const auto& [sql, statement] : std::exchange(m_statements, {})) {
    sqlite3_finalize(statement);
  }
  sqlite3_close(std::exchange(m_handle, nullptr));
}

// Even a reader of a WAL database creates and writes its -shm file.
void Database::connect_for_reading(int failure) {
  m_write_failure = describe(failure);
  if (connect("mode=ro&readonly_shm=1") == SQLITE_OK) {
    return;
  }
  // `immutable` ignores the WAL, so it is right only where that holds nothing.
  if (has_logged_changes(m_path) || connect("mode=ro&immutable=1") != SQLITE_OK) {
    throw Error(ErrorCode::system, *m_write_failure);
  }
}

void Database::choose_journal(Journal journal) {
  const bool use_wal = journal == Journal::by_filesystem && !network_filesystem(m_path);
  const char* sql = use_wal ? "PRAGMA journal_mode = WAL" : "PRAGMA journal_mode = TRUNCATE";
  // Against another process that is creating the file, this fails without calling the busy handler.
  int code = SQLITE_OK;
  const auto deadline = std::chrono::steady_clock::now() + k_longest_wait;
  while (primary(code = sqlite3_exec(m_handle, sql, nullptr, nullptr, nullptr)) == SQLITE_BUSY &&
         std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  check(code);
}

void Database::migrate(Migrations migrations) {
  WriteTransaction transaction(*this);
  // Another process may have done it while this one waited for the lock.
  check_version();
  const int64_t version = number("PRAGMA user_version");
  if (version > 0 && version < m_known_version && m_path.filename() == k_store_file_name) {
    take_backup(m_path, Backup::Reason::migration, system_time());
  }
  for (const char* step : migrations.subspan(static_cast<size_t>(version))) {
    exec(step);
  }
  exec(formatted("PRAGMA user_version = {}", m_known_version).c_str());
  transaction.commit();
}

void Database::check_version() {
  const int64_t version = number("PRAGMA user_version");
  if (version > m_known_version || version < 0) {
    fail(ErrorCode::refused,
         "{} was written by a newer Lumen (format {}; this one reads up to {}). Upgrade Lumen and restart it; the "
         "file was left as it is",
         to_utf8(m_path), version, m_known_version);
  }
}

// SQLite's own handler backs off to 100 ms, and a writer that slow to look starves beside busy ones.
int Database::on_busy(void* database, int attempts) {
  auto& self = *static_cast<Database*>(database);
  const auto now = std::chrono::steady_clock::now();
  if (attempts == 0) {
    self.m_busy_since = now;
  }
  if (!self.m_waits_for_locks || now - self.m_busy_since > k_longest_wait) {
    return 0;
  }
  std::this_thread::sleep_for(std::chrono::microseconds(std::min(100 * (attempts + 1), 1000)));
  return 1;
}

bool Database::has_moved() const {
  int moved = 0;
  sqlite3_file_control(m_handle, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

void Database::exec(const char* sql) {
  check(sqlite3_exec(m_handle, sql, nullptr, nullptr, nullptr));
}

SqlStatement Database::prepare(std::string_view sql) {
  auto shelf = m_statements.find(sql);
  if (shelf == m_statements.end()) {
    shelf = m_statements.emplace(sql, nullptr).first;
  }
  sqlite3_stmt* statement = std::exchange(shelf->second, nullptr);
  if (statement == nullptr) {
    check(sqlite3_prepare_v2(m_handle, sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
  }
  return {*this, statement, &shelf->second};
}

int64_t Database::changes() const {
  return sqlite3_changes64(m_handle);
}

int64_t Database::last_row() const {
  return sqlite3_last_insert_rowid(m_handle);
}

std::string Database::describe(int code) const {
  const std::string file = to_utf8(m_path);
  const int cause = sqlite3_system_errno(m_handle);
  switch (primary(code)) {
  case SQLITE_BUSY:
    return formatted("{} is locked by another process; try again", file);
  case SQLITE_CORRUPT:
  case SQLITE_NOTADB:
    return formatted("{} is damaged ({}). It was left as it is: {}", file, sqlite3_errmsg(m_handle), way_out(m_path));
  case SQLITE_READONLY:
    return formatted("cannot write {}: the file or its folder is read-only", file);
  case SQLITE_FULL:
    return formatted("cannot write {}: the disk is full", file);
  case SQLITE_CANTOPEN:
  case SQLITE_IOERR:
    // Having failed to create a file, SQLite tries to read it, and reports why that failed instead.
    if (cause == ENOENT && is_folder(m_path.parent_path())) {
      return formatted("cannot write {}: its folder is read-only, or has no room for another file", file);
    }
    return formatted("cannot use {}: {}", file,
                     cause != 0 ? std::system_category().message(cause) : std::string(sqlite3_errstr(code)));
  default:
    return formatted("{}: {} (SQLite code {})", file, sqlite3_errmsg(m_handle), code);
  }
}

void Database::check(int code) const {
  switch (primary(code)) {
  case SQLITE_OK:
  case SQLITE_ROW:
  case SQLITE_DONE:
    return;
  case SQLITE_BUSY:
    throw Error(ErrorCode::busy, describe(code));
  case SQLITE_CORRUPT:
  case SQLITE_NOTADB:
    throw Error(ErrorCode::damaged, describe(code));
  default:
    throw Error(ErrorCode::system, describe(code));
  }
}

} // namespace lumen
