#pragma once

#include "base/files.hpp"
#include "base/time.hpp"

#include <concepts>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace lumen {

class Database;

inline constexpr std::string_view k_store_file_name = "memories.db";

using Bytes = std::span<const std::byte>;

// One use of a prepared statement, which is reset when this ends. Bound values are copied; what a column returns as
// a view lasts until the next step.
class SqlStatement {
public:
  SqlStatement(SqlStatement&& other) noexcept;
  ~SqlStatement();

  // Each fills the next parameter.
  void bind(std::integral auto value) { bind_integer(static_cast<int64_t>(value)); }
  void bind(double value);
  void bind(std::string_view value);
  void bind(Bytes value);
  void bind(Time value) { bind_integer(to_milliseconds(value)); }
  void bind(const std::optional<Time>& value);
  void bind_pointer(void* value, const char* type);

  // Returns whether there is a row.
  bool step();

  bool is_null(int column) const;
  int64_t integer(int column) const;
  double real(int column) const;
  std::string_view view(int column) const;
  std::string text(int column) const { return std::string(view(column)); }
  Bytes bytes(int column) const;
  Time time(int column) const { return from_milliseconds(integer(column)); }
  Row row(int column) const { return static_cast<Row>(integer(column)); }

private:
  friend class Database;
  SqlStatement(Database& database, sqlite3_stmt* handle, sqlite3_stmt** shelf);
  void bind_integer(int64_t value);

  Database& m_database;
  sqlite3_stmt* m_handle;
  sqlite3_stmt** m_shelf; // Where the handle goes back to for its next use.
  int m_bound = 0;
};

// Step N brings a database from version N to N + 1.
using Migrations = std::span<const char* const>;

enum class Journal {
  by_filesystem, // WAL, except on a network file system.
  rollback,
};

// One connection, for one thread at a time. Failures are thrown as Errors that name the file and the cause.
class Database {
public:
  // Creates or upgrades the file, and refuses one from a newer version. Where the disk is full or read-only it opens
  // for reading alone, and each write then fails with that cause.
  Database(Path path, Migrations migrations, Journal journal = Journal::by_filesystem);

  // Opens a file that exists, whoever wrote it, and neither upgrades it nor folds in a log that it finds beside it.
  explicit Database(Path path);

  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  // For a file of Lumen's own that was opened that way. A log that stayed would be read through by each new process.
  void fold_log_on_close();

  const Path& path() const { return m_path; }
  sqlite3* handle() const { return m_handle; }

  // Whether a new connection could do better: the file is no longer the one at its path, or could only be read.
  bool is_stale() const { return m_write_failure || has_moved(); }

  // Throws if a newer version has upgraded the file since it was opened.
  void check_version();

  void exec(const char* sql);

  template <typename... Values>
  SqlStatement query(std::string_view sql, const Values&... values) {
    SqlStatement statement = prepare(sql);
    (statement.bind(values), ...);
    return statement;
  }

  // Returns how many rows it changed.
  template <typename... Values>
  int64_t run(std::string_view sql, const Values&... values) {
    query(sql, values...).step();
    return changes();
  }

  // The first column of the first row, or 0.
  template <typename... Values>
  int64_t number(std::string_view sql, const Values&... values) {
    SqlStatement statement = query(sql, values...);
    return statement.step() ? statement.integer(0) : 0;
  }

  template <typename... Values>
  std::vector<Row> rows(std::string_view sql, const Values&... values) {
    std::vector<Row> found;
    for (SqlStatement statement = query(sql, values...); statement.step();) {
      found.push_back(statement.row(0));
    }
    return found;
  }

  int64_t last_row() const;

  // Throws unless `code` is one of SQLite's codes for success.
  void check(int code) const;

private:
  friend class WriteTransaction;

  int connect(std::string_view parameters);
  void disconnect();
  void connect_for_reading(int failure);
  void choose_journal(Journal journal);
  void migrate(Migrations migrations);
  SqlStatement prepare(std::string_view sql);
  int64_t changes() const;
  bool has_moved() const;
  std::string describe(int code) const;
  static int on_busy(void* database, int attempts);

  Path m_path;
  sqlite3* m_handle = nullptr;
  int64_t m_known_version;
  std::map<std::string, sqlite3_stmt*, std::less<>> m_statements;
  std::optional<std::string> m_write_failure;
  bool m_waits_for_locks = true;
  std::chrono::steady_clock::time_point m_busy_since;
};

// One snapshot for all that is read while it lasts. Does nothing inside another transaction.
class ReadTransaction {
public:
  explicit ReadTransaction(Database& database);
  ReadTransaction(const ReadTransaction&) = delete;
  ReadTransaction& operator=(const ReadTransaction&) = delete;
  ~ReadTransaction();

private:
  Database* m_database;
};

enum class Durability {
  durable,    // Waits for the lock, and is on disk once commit returns.
  bulk,       // As durable, for one of many large ones: pages that they share are copied out of the WAL less often.
  background, // For what can be lost or made again: throws `busy` rather than wait, and does not sync.
};

// Holds the write lock from construction; rolls back unless commit succeeds.
class WriteTransaction {
public:
  explicit WriteTransaction(Database& database, Durability durability = Durability::durable);
  WriteTransaction(const WriteTransaction&) = delete;
  WriteTransaction& operator=(const WriteTransaction&) = delete;
  ~WriteTransaction() { end(); }

  void commit();

private:
  void end() noexcept;

  Database& m_database;
  Durability m_durability;
};

} // namespace lumen
