#pragma once

#include "lumen/caller.hpp"
#include "store/backups/backups.hpp"
#include "store/whole_file.hpp"

// The data folder as a whole. It may hold other files too, which nothing here touches.
namespace lumen {

// The stores that exist: the projects', then the global one, which is the order in which they are locked.
std::vector<Path> store_files(const Path& data_dir);

// Those that are missing, and have a backup.
std::vector<Path> lost_store_files(const Path& data_dir);

// Of every store, also of one whose own file is gone.
std::vector<Path> backup_files(const Path& data_dir);

// Every database that exists, the stores and their backups included.
std::vector<Path> database_files(const Path& data_dir);

// Every file of Lumen's that exists. The settings are not data.
std::vector<Path> data_files(const Path& data_dir);

// Held while projects are merged or removed and while data is moved or reset. Throws if another process has it.
// It waits for a backup that is being taken, and keeps others from starting.
class MaintenanceLock {
public:
  explicit MaintenanceLock(const Path& data_dir);

private:
  FileLock m_lock;
  std::optional<BackupLock> m_backups;
};

// Null where the store is too damaged to lock, and so to write.
std::unique_ptr<HeldStore> hold_unless_damaged(const Path& file);

// For a store that has been retired. Its folder goes too if nothing else is in it.
void delete_store(const Path& file);

// Running servers go on with empty stores.
void delete_data(const Path& data_dir);

// Copies the data while no server can write, calls `switch_over` to make the new folder the one in use, and then
// deletes the old files. Until that call succeeds the old folder stays in use and whole. Refuses a folder that holds
// other memories. Returns how many memories it moved.
int64_t move_data(const Path& from, const Path& to, const std::function<void()>& switch_over, const Progress& progress);

} // namespace lumen
