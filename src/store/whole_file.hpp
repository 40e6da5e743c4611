#pragma once

#include "store/store.hpp"

// What is done to a database file as a whole.
namespace lumen {

// The first thing that SQLite finds wrong with the file. Faults of the word index are left out: it can be rebuilt.
std::optional<std::string> structural_fault(Database& database);

bool has_tables(Database& database);
bool has_table(Database& database, std::string_view name);

// These two are for a store.
bool is_retired(Database& database);
int64_t count_memories(Database& database);

// Writes a consistent copy to a new file, and syncs it. Another connection may hold the write lock meanwhile.
void copy_database(const Path& from, const Path& to);

// The path as SQLite takes it where parameters may follow.
std::string sqlite_uri(const Path& path);

// A database file and those that SQLite keeps beside it, whether they exist or not. The file itself comes last.
std::vector<Path> files_of_database(const Path& file);

// As file_stamp. Absent also while the database's log holds changes, which the file itself may lack.
std::optional<uint64_t> stamp_at_rest(const Path& file);

// Whether the log beside a database holds anything.
bool has_logged_changes(const Path& file);

// A store's write lock, held until the store is retired or this ends. Creates the store if need be.
class HeldStore {
public:
  explicit HeldStore(const Path& file) : m_store(file), m_lock(m_store.database()) {}

  // Whoever waits for the lock, or opens the file before it is deleted, then looks for the store anew.
  void retire();

private:
  Store m_store;
  WriteTransaction m_lock;
};

} // namespace lumen
