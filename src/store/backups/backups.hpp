#pragma once

#include "base/files.hpp"
#include "base/time.hpp"

#include <vector>

// Copies of a store, in a folder beside it.
namespace lumen {

struct Backup {
  // `damaged` is no snapshot: it is the file that a restore found unreadable, and set aside.
  enum class Reason { manual, daily, migration, restore, damaged };
  static constexpr std::array<std::string_view, 5> k_reason_names{"manual", "daily", "migration", "restore", "damaged"};

  Path file;
  Time taken_at;
  Reason reason;

  std::string name() const { return to_utf8(file.stem()); }
};

Path backup_folder(const Path& store);

// The newest first.
std::vector<Backup> backups_of(const Path& store);

// The command that restores the newest backup of a store in good order, if there is one.
std::optional<std::string> restoring_command(const Path& store);

// Throws `damaged` if the store is missing or has no bytes although it has a backup. A new one in its place would pass
// for a project without memories, and its backups would soon push out the good ones.
void check_not_lost(const Path& store);

// One process at a time takes backups, and none does while text is erased or stores are moved.
class BackupLock {
public:
  static Path file_in(const Path& data_dir) { return data_dir / "backups.lock"; }

  BackupLock(const Path& data_dir, std::chrono::seconds longest_wait);

  bool is_held() const { return m_lock->is_held(); }

private:
  std::optional<FileLock> m_lock;
};

// A consistent copy, whoever writes meanwhile. It gets its name once it is verified and on disk; the oldest of those
// that Lumen took by itself for the same reason are then deleted.
Backup take_backup(const Path& store, Backup::Reason reason, Time now);

// Whether the store exists and has no backup of that day, in UTC.
bool is_backup_due(const Path& store, Time now);

// Takes one if it is due and the lock is free.
void take_daily_backup(const Path& store, Time now);

// What a process that was killed has left. Needs the BackupLock.
void delete_unfinished_backups(const Path& store);

// Verifies the backup and writes it into the live file, so that running servers follow. Returns what has become of the
// store as it was, if there was one. Needs the BackupLock.
std::optional<Backup> restore_backup(const Path& store, const Backup& backup, Time now);

} // namespace lumen
