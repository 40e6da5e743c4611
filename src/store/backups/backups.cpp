#include "store/backups/backups.hpp"

#include "base/format.hpp"
#include "base/relocation.hpp"
#include "base/text.hpp"
#include "store/whole_file.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <functional>
#include <thread>

namespace lumen {
namespace {

using Reason = Backup::Reason;

constexpr size_t k_daily_backups_kept = 7;
constexpr size_t k_other_backups_kept = 3;
constexpr std::string_view k_unfinished = ".unfinished-";

std::string_view name_of(Reason reason) {
  return Backup::k_reason_names.at(static_cast<size_t>(reason));
}

void delete_database(const Path& file) {
  for (const Path& part : files_of_database(file)) {
    fs::remove(part);
  }
}

Backup new_backup(const Path& store, Reason reason, Time now) {
  create_private_folders(backup_folder(store));
  return {backup_folder(store) / formatted("{}-{}.db", replace_all(format_time(now), ":", ""), name_of(reason)), now,
          reason};
}

// A verified copy under a passing name, which goes when this does.
class StagedCopy {
public:
  StagedCopy(const Path& from, const Path& folder, std::string_view purpose)
      : m_file(folder / formatted("{}{}", k_unfinished, purpose)) {
    try {
      delete_database(m_file);
      copy_database(from, m_file);
      Database copy(m_file);
      if (const auto fault = structural_fault(copy); fault || !has_table(copy, "store")) {
        fail(ErrorCode::damaged, "{} is damaged: {}", to_utf8(from), fault.value_or("it holds no store"));
      }
    } catch (...) {
      discard();
      throw;
    }
  }
  StagedCopy(const StagedCopy&) = delete;
  StagedCopy& operator=(const StagedCopy&) = delete;
  ~StagedCopy() { discard(); }

  const Path& file() const { return m_file; }

private:
  void discard() const {
    for (const Path& part : files_of_database(m_file)) {
      std::error_code gone;
      fs::remove(part, gone);
    }
  }

  Path m_file;
};

void prune(const Path& store, const Backup& newest) {
  size_t room = (newest.reason == Reason::daily ? k_daily_backups_kept : k_other_backups_kept) - 1;
  for (const Backup& backup : backups_of(store)) {
    if (backup.reason != newest.reason || backup.reason == Reason::manual || backup.file == newest.file) {
      continue;
    }
    if (room > 0) {
      --room;
    } else {
      delete_database(backup.file);
    }
  }
}

bool is_damaged(const Path& store) try {
  Database database(store);
  return structural_fault(database).has_value();
} catch (const Error& error) {
  if (error.code() != ErrorCode::damaged) {
    throw;
  }
  return true;
}

// Processes that have loaded the live store must load it anew, and no row's number is used twice.
void continue_from(Store& restored, Store& live) {
  const Head was = live.head();
  WriteTransaction transaction(restored.database());
  Head head = restored.head();
  head.seq = std::max(head.seq, was.seq) + 1;
  head.generation = std::max(head.generation, was.generation) + 1;
  restored.set_head(head);
  restored.database().run("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'memories'",
                          live.database().number("SELECT seq FROM sqlite_sequence WHERE name = 'memories'"));
  transaction.commit();
}

// Calls `before_copying` at the last moment at which the store can be read as it was.
void overwrite(const Path& store, Store& restored, const std::function<void()>& before_copying) {
  Store target(store);
  Store live(store);
  const auto prepare = [&] {
    before_copying();
    continue_from(restored, live);
  };
  // Without a log, the lock below shuts readers out too.
  const bool has_log = !network_filesystem(store);
  if (!has_log) {
    prepare();
  }
  Database& database = target.database();
  const std::unique_ptr<sqlite3_backup, int (*)(sqlite3_backup*)> transfer(
      sqlite3_backup_init(database.handle(), "main", restored.database().handle(), "main"), sqlite3_backup_finish);
  database.check(transfer ? SQLITE_OK : sqlite3_errcode(database.handle()));
  // This copies nothing and takes the write lock, so that every acknowledged write is in the backup that follows.
  database.check(sqlite3_backup_step(transfer.get(), 0));
  if (has_log) {
    prepare();
  }
  database.check(sqlite3_backup_step(transfer.get(), -1));
}

void put_in_place(const StagedCopy& copy, const Path& store) {
  sync_file(copy.file());
  const std::vector<Path> parts = files_of_database(store);
  for (const Path& log : std::span(parts).first(parts.size() - 1)) {
    fs::remove(log);
  }
  rename_durably(copy.file(), store);
}

// The damaged file keeps its name until the whole copy takes it.
Backup replace_damaged(const Path& store, const StagedCopy& copy, Time now) {
  const Backup aside = new_backup(store, Reason::damaged, now);
  const std::vector<Path> parts = files_of_database(store);
  const std::vector<Path> kept = files_of_database(aside.file);
  check_deletable(store);
  try {
    for (size_t i = 0; i < parts.size(); ++i) {
      if (path_exists(parts[i])) {
        fs::copy_file(parts[i], kept[i]);
        sync_file(kept[i]);
      }
    }
  } catch (...) {
    delete_database(aside.file);
    throw;
  }
  put_in_place(copy, store);
  return aside;
}

} // namespace

Path backup_folder(const Path& store) {
  return store.parent_path() / "backups";
}

std::vector<Backup> backups_of(const Path& store) {
  std::vector<Backup> backups;
  std::error_code none;
  for (const auto& entry : fs::directory_iterator(backup_folder(store), none)) {
    const std::string name = to_utf8(entry.path().stem());
    const size_t dash = name.rfind('-');
    const auto time = parse_time(name.substr(0, dash));
    const auto reason = from_name<Reason>(Backup::k_reason_names, name.substr(dash + 1));
    if (time && reason && entry.path().extension() == ".db") {
      backups.push_back({entry.path(), *time, *reason});
    }
  }
  std::ranges::sort(backups, std::greater(), &Backup::file);
  return backups;
}

std::optional<std::string> restoring_command(const Path& store) {
  const std::string owner = to_utf8(store.parent_path().filename());
  for (const Backup& backup : backups_of(store)) {
    if (backup.reason < Reason::restore) {
      return formatted("lumen backup restore {} {}", backup.name(),
                       owner == "global" ? "--global" : "--project " + owner);
    }
  }
  return std::nullopt;
}

void check_not_lost(const Path& store) {
  std::error_code error;
  const bool is_empty = fs::file_size(store, error) == 0;
  const bool is_missing = error == std::errc::no_such_file_or_directory;
  if (const auto command = is_empty || is_missing ? restoring_command(store) : std::nullopt) {
    fail(ErrorCode::damaged, "{} is {}: restore it from a backup with '{}', or move {} away to start anew",
         to_utf8(store), std::string_view(is_missing ? "missing" : "empty"), *command, to_utf8(store.parent_path()));
  }
}

BackupLock::BackupLock(const Path& data_dir, std::chrono::seconds longest_wait) {
  const auto deadline = std::chrono::steady_clock::now() + longest_wait;
  while (!m_lock.emplace(file_in(data_dir)).is_held() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

Backup take_backup(const Path& store, Reason reason, Time now) {
  check_not_lost(store);
  const Backup backup = new_backup(store, reason, now);
  const StagedCopy copy(store, backup_folder(store), name_of(reason));
  rename_durably(copy.file(), backup.file);
  prune(store, backup);
  return backup;
}

bool is_backup_due(const Path& store, Time now) {
  const auto is_of_today = [&](const Backup& backup) {
    return backup.reason <= Reason::daily && format_day(backup.taken_at) == format_day(now);
  };
  return path_exists(store) && std::ranges::none_of(backups_of(store), is_of_today);
}

void take_daily_backup(const Path& store, Time now) {
  const Path above = store.parent_path().parent_path();
  if (!is_backup_due(store, now)) {
    return;
  }
  const BackupLock lock(store.parent_path().filename() == "global" ? above : above.parent_path(), {});
  if (lock.is_held() && is_backup_due(store, now)) {
    take_backup(store, Reason::daily, now);
  }
}

void delete_unfinished_backups(const Path& store) {
  std::error_code none;
  for (const auto& entry : fs::directory_iterator(backup_folder(store), none)) {
    if (to_utf8(entry.path().filename()).starts_with(k_unfinished)) {
      fs::remove(entry.path());
    }
  }
}

std::optional<Backup> restore_backup(const Path& store, const Backup& backup, Time now) {
  const StagedCopy copy(backup.file, backup_folder(store), "restoring");
  std::optional<Store> restored(copy.file());
  if (!path_exists(store) || fs::file_size(store) == 0) {
    restored.reset();
    put_in_place(copy, store);
    return std::nullopt;
  }
  if (is_damaged(store)) {
    restored.reset();
    return replace_damaged(store, copy, now);
  }
  std::optional<Backup> former;
  overwrite(store, *restored, [&] { former = take_backup(store, Reason::restore, now); });
  return former;
}

} // namespace lumen
