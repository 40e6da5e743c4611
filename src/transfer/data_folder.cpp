#include "transfer/data_folder.hpp"

#include "base/format.hpp"
#include "base/relocation.hpp"
#include "base/system.hpp"
#include "store/catalog.hpp"
#include "store/conversations/conversation_store.hpp"

#include <algorithm>

namespace lumen {
namespace {

constexpr std::string_view k_vector_lock_name = "vectors.lock";
constexpr std::string_view k_maintenance_lock_name = "maintenance.lock";

// A database at the top of the folder, and a table that tells it from another program's file of that name.
struct TopDatabase {
  std::string_view name;
  std::string_view table;
};

constexpr TopDatabase k_catalog{k_catalog_name, "aliases"};
constexpr std::array k_top_databases{k_catalog, TopDatabase{"activity.db", "calls"},
                                     TopDatabase{"erased.db", "tombstones"}, TopDatabase{"outbox.db", "letters"},
                                     TopDatabase{k_conversations_name, "word_index"}};

std::vector<Path> existing(std::vector<Path> files) {
  std::erase_if(files, [](const Path& file) { return !path_exists(file); });
  return files;
}

// Where stores are, or were.
std::vector<Path> store_places(const Path& data_dir) {
  std::vector<Path> files;
  if (is_folder(data_dir / "projects")) {
    for (const auto& entry : fs::directory_iterator(data_dir / "projects")) {
      if (const std::string id = to_utf8(entry.path().filename()); id.starts_with("p_") && id.size() == 14) {
        files.push_back(entry.path() / k_store_file_name);
      }
    }
  }
  std::ranges::sort(files);
  files.push_back(data_dir / "global" / k_store_file_name);
  return files;
}

// In the order in which to delete them: backups without their store would say that it was lost.
std::vector<Path> files_of_store(const Path& file) {
  std::vector<Path> files;
  for (const Backup& backup : backups_of(file)) {
    files.append_range(files_of_database(backup.file));
  }
  files.append_range(files_of_database(file));
  files.push_back(file.parent_path() / k_vector_lock_name);
  return files;
}

void delete_files(const std::vector<Path>& files) {
  for (const Path& file : existing(files)) {
    fs::remove(file);
  }
}

void delete_if_empty(const Path& folder) {
  if (std::error_code in_use; fs::is_directory(fs::symlink_status(folder, in_use))) {
    fs::remove(folder, in_use);
  }
}

// While this lasts no project can be made and no memory written.
class HeldFolder {
public:
  explicit HeldFolder(Path data_dir) : m_data_dir(std::move(data_dir)), m_maintenance(std::in_place, m_data_dir) {
    allow_many_open_files();
    std::ranges::for_each(database_files(m_data_dir), check_deletable);
    std::vector<Project> projects;
    try {
      m_catalog.emplace(m_data_dir / k_catalog.name);
      m_catalog_lock.emplace(m_catalog->database());
      projects = m_catalog->all();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::damaged) {
        throw;
      }
    }
    // A store that does not exist yet is made, or a server could make it behind the locks.
    for (const Project& project : projects) {
      create_private_folders(m_data_dir / "projects" / project.id);
    }
    m_files = store_places(m_data_dir);
    for (const Path& file : m_files) {
      create_private_folders(file.parent_path());
      m_stores.push_back(hold_unless_damaged(file));
    }
  }

  void retire_and_delete() {
    for (auto& store : m_stores) {
      if (store) {
        store->retire();
      }
    }
    m_stores.clear();
    // Elsewhere the catalog goes while it is locked, so that those who wait for it find it gone.
    if (k_platform == Platform::windows) {
      m_catalog_lock.reset();
      m_catalog.reset();
    }
    for (const TopDatabase& database : k_top_databases) {
      delete_files(files_of_database(m_data_dir / database.name));
    }
    std::ranges::for_each(m_files, delete_store);
    delete_if_empty(m_data_dir / "projects");
    m_maintenance.reset();
    fs::remove(m_data_dir / k_maintenance_lock_name);
    fs::remove(BackupLock::file_in(m_data_dir));
  }

private:
  Path m_data_dir;
  std::optional<MaintenanceLock> m_maintenance;
  std::optional<Catalog> m_catalog;
  std::optional<WriteTransaction> m_catalog_lock;
  std::vector<Path> m_files;
  std::vector<std::unique_ptr<HeldStore>> m_stores;
};

// Servers that were busy during an earlier move may have left empty databases behind.
bool is_leftover(const Path& file) try {
  Database database(file);
  const auto top = std::ranges::find(k_top_databases, to_utf8(file.filename()), &TopDatabase::name);
  return !has_tables(database) ||
         (top != k_top_databases.end() ? has_table(database, top->table)
                                       : is_retired(database) || count_memories(database) == 0);
} catch (const Error&) {
  return false;
}

bool holds_nothing(const Path& data_dir) {
  return std::ranges::all_of(store_files(data_dir), is_leftover);
}

void refuse_other_data(const Path& folder, std::span<const Path> files) {
  if (const auto other = std::ranges::find_if_not(files, is_leftover); other != files.end()) {
    fail(ErrorCode::refused, "{} holds other data already ({}), so nothing was moved; choose another folder",
         to_utf8(folder), to_utf8(other->lexically_relative(folder)));
  }
}

// The copies get their names only when all are whole, so a move that is cut short can simply be run again.
int64_t copy_data(const Path& from, const Path& to, const Path& staging, const Progress& progress) {
  create_private_folders(staging);
  const std::vector<Path> files = database_files(from);
  const std::vector<Path> backups = backup_files(from);
  int64_t memories = 0;
  for (size_t i = 0; i < files.size(); ++i) {
    progress("Copying the data", i, files.size());
    // A backup does not change, and may be of a store that was damaged.
    if (std::ranges::contains(backups, files[i])) {
      fs::copy_file(files[i], staging / std::to_string(i));
      sync_file(staging / std::to_string(i));
    } else {
      copy_database(files[i], staging / std::to_string(i));
    }
    if (files[i].filename() == k_store_file_name) {
      Database copy(staging / std::to_string(i));
      memories += count_memories(copy);
    }
  }
  for (size_t i = 0; i < files.size(); ++i) {
    const Path target = to / files[i].lexically_relative(from);
    create_private_folders(target.parent_path());
    rename_durably(staging / std::to_string(i), target);
  }
  fs::remove_all(staging);
  return memories;
}

Path lock_file_in(const Path& data_dir) {
  create_private_folders(data_dir);
  return data_dir / k_maintenance_lock_name;
}

} // namespace

std::vector<Path> store_files(const Path& data_dir) {
  return existing(store_places(data_dir));
}

std::vector<Path> lost_store_files(const Path& data_dir) {
  std::vector<Path> files = store_places(data_dir);
  std::erase_if(files, [](const Path& file) { return path_exists(file) || !restoring_command(file); });
  return files;
}

std::vector<Path> backup_files(const Path& data_dir) {
  std::vector<Path> files;
  for (const Path& store : store_places(data_dir)) {
    std::ranges::transform(backups_of(store), std::back_inserter(files), &Backup::file);
  }
  return files;
}

std::vector<Path> database_files(const Path& data_dir) {
  std::vector<Path> files = store_places(data_dir);
  files.append_range(backup_files(data_dir));
  for (const TopDatabase& database : k_top_databases) {
    files.push_back(data_dir / database.name);
  }
  return existing(std::move(files));
}

std::vector<Path> data_files(const Path& data_dir) {
  std::vector<Path> files{data_dir / k_maintenance_lock_name, BackupLock::file_in(data_dir)};
  for (const TopDatabase& database : k_top_databases) {
    std::ranges::move(files_of_database(data_dir / database.name), std::back_inserter(files));
  }
  for (const Path& store : store_places(data_dir)) {
    std::ranges::move(files_of_store(store), std::back_inserter(files));
  }
  std::ranges::sort(files);
  return existing(std::move(files));
}

MaintenanceLock::MaintenanceLock(const Path& data_dir) : m_lock(lock_file_in(data_dir)) {
  if (!m_lock.is_held()) {
    fail(ErrorCode::busy, "cannot lock {}: it is read-only, or another command is merging, moving or removing data",
         to_utf8(data_dir));
  }
  if (!m_backups.emplace(data_dir, std::chrono::minutes(2)).is_held()) {
    fail(ErrorCode::busy, "a backup in {} is still being taken; try again", to_utf8(data_dir));
  }
  std::ranges::for_each(store_places(data_dir), delete_unfinished_backups);
}

std::unique_ptr<HeldStore> hold_unless_damaged(const Path& file) try {
  return std::make_unique<HeldStore>(file);
} catch (const Error& error) {
  if (error.code() != ErrorCode::damaged) {
    throw;
  }
  return nullptr;
}

void delete_store(const Path& file) {
  delete_files(files_of_store(file));
  delete_if_empty(backup_folder(file));
  delete_if_empty(file.parent_path());
}

void delete_data(const Path& data_dir) {
  if (!data_files(data_dir).empty()) {
    HeldFolder(data_dir).retire_and_delete();
  }
}

int64_t move_data(const Path& from, const Path& to, const std::function<void()>& switch_over,
                  const Progress& progress) {
  if (is_same_file(from, to)) {
    switch_over();
    return 0;
  }
  std::vector<Path> present = database_files(to);
  // With nothing to move, a folder that holds memories is simply taken into use.
  const bool takes_over = database_files(from).empty() || (holds_nothing(from) && !holds_nothing(to));
  std::erase_if(present, [&](const Path& file) { return takes_over && file.parent_path() != to; });
  refuse_other_data(to, present);
  create_private_folders(to);
  if (takes_over) {
    switch_over();
    return 0;
  }
  std::ranges::for_each(store_places(from), check_not_lost);
  delete_files(data_files(to));
  HeldFolder old(from);
  const Path staging = to / ".lumen-moving";
  fs::remove_all(staging);
  int64_t memories = 0;
  try {
    memories = copy_data(from, to, staging, progress);
    switch_over();
  } catch (...) {
    fs::remove_all(staging);
    std::ranges::for_each(store_files(to), delete_store);
    delete_files(data_files(to));
    throw;
  }
  old.retire_and_delete();
  delete_if_empty(from);
  return memories;
}

} // namespace lumen
