#include "install/config_file.hpp"

#include "base/diff.hpp"
#include "base/format.hpp"
#include "base/ids.hpp"

#include <thread>

namespace lumen {
namespace {

using namespace std::chrono_literals;

Path with_suffix(Path file, std::string_view suffix) {
  return file += to_path(suffix);
}

// The convention of Node's lock libraries: whoever makes the folder holds the lock, and one left for 10 s is stale.
class FolderLock {
public:
  explicit FolderLock(Path folder) : m_folder(std::move(folder)) {
    const auto deadline = std::chrono::steady_clock::now() + 12s;
    while (!fs::create_directory(m_folder)) {
      std::error_code released;
      const auto touched = fs::last_write_time(m_folder, released);
      if (std::chrono::steady_clock::now() > deadline) {
        fail(ErrorCode::busy, "the client holds {}; quit the client and try again", to_utf8(m_folder));
      }
      if (!released && fs::file_time_type::clock::now() - touched > 10s) {
        fs::remove(m_folder, released);
      }
      std::this_thread::sleep_for(10ms);
    }
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() {
    std::error_code ignored;
    fs::remove(m_folder, ignored);
  }

private:
  Path m_folder;
};

Document without_lumen(Document document, const Parts& parts, const Wiring& wiring) {
  remove_parts(document, parts, wiring, Json());
  return document;
}

bool is_blank(const Document& document) {
  return document.text().find_first_not_of("{} \t\r\n") == std::string_view::npos;
}

std::optional<Document> read_backup(const ConfigFile& file) {
  try {
    const auto text = fs::is_symlink(file.backup) ? std::nullopt : read_file(file.backup);
    return text ? std::optional(Document(*text, syntax_of(file.path))) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<Json> other_entry_in(const Document& document, const Parts& parts, const Wiring& wiring) {
  return parts.server != nullptr ? other_entry(document, *parts.server, wiring) : std::nullopt;
}

// Whether nothing but Lumen's parts has changed since the backup. Taking the parts out cannot tell whether a table was
// empty or absent before, or how the empty one was spelt; so both texts go the same way, in and out again.
bool is_original(const Document& backup, const Document& current, const Parts& all, const Wiring& wiring) {
  const auto in_and_out = [&](Document document) {
    add_parts(document, all, wiring);
    return without_lumen(std::move(document), all, wiring).text();
  };
  try {
    const auto other = other_entry_in(current, all, wiring);
    return (!other || other == other_entry_in(backup, all, wiring)) &&
           without_lumen(backup, all, wiring).text() == backup.text() && in_and_out(backup) == in_and_out(current);
  } catch (const Error&) {
    return false;
  }
}

std::string note_on_entry(const Document& current, const Document& edited, const Parts& parts, const Wiring& wiring,
                          InstallAction action) {
  if (other_entry_in(current, parts, wiring)) {
    return action == InstallAction::install ? "It had another entry named lumen, which uninstall puts back."
                                            : "Its entry named lumen is not one that install writes, so it stays.";
  }
  return parts.server != nullptr && is_turned_off(edited, *parts.server)
             ? "Lumen is turned off in its settings, and stays off until you turn it on."
             : "";
}

void write_change(const ConfigFile& config, const FileChange& change, const WriteRules& rules) {
  const auto& [file, backup] = config;
  if (change.before && (fs::status(file).permissions() & fs::perms::owner_write) == fs::perms::none) {
    fail(ErrorCode::refused, "the file is read-only; make it writable, or make the change that --dry-run shows");
  }
  if (change.before && change.backup == FileChange::Backup::write) {
    // A link by that name must not be written through.
    if (fs::is_symlink(backup)) {
      fs::remove(backup);
    }
    create_private_folders(backup.parent_path());
    replace_file(backup, *change.before);
  }
  if (read_file(file) != change.before) {
    fail(ErrorCode::busy, "another program is writing the file; quit the client and try again");
  }
  if (change.after) {
    replace_file(file, *change.after, fs::perms(rules.is_shared ? 0644 : 0600));
  } else {
    fs::remove(file);
  }
  if (change.backup == FileChange::Backup::remove) {
    fs::remove(backup);
  }
}

} // namespace

ConfigFile ConfigFile::with_backup_beside(const Path& path) {
  return {path, with_suffix(path, ".lumen.bak")};
}

ConfigFile ConfigFile::of_project(const Path& project, const Path& path, const Path& backups) {
  // So that the backup is found again after the project has moved.
  const std::string identity = file_identity(project);
  const std::string key = identity.empty() ? to_utf8(path) : identity + to_utf8(path.lexically_relative(project));
  return {path, backups / to_path(formatted("{:016x}-{}", stable_hash(key), to_utf8(path.filename())))};
}

FileChange plan_change(const ConfigFile& file, InstallAction action, const Parts& all, const Parts& chosen,
                       const Wiring& wiring) {
  using Step = FileChange::Backup;
  const auto before = read_file(file.path);
  const Document current(before.value_or(""), syntax_of(file.path));
  const auto backup = before ? read_backup(file) : std::nullopt;
  // An entry that Lumen's has taken the place of may hold a token, of which the backup has the only copy.
  const auto displaced =
      backup && !other_entry_in(current, all, wiring) ? other_entry_in(*backup, all, wiring) : std::nullopt;
  Document edited = current;
  if (action == InstallAction::install) {
    add_parts(edited, chosen, wiring);
  } else {
    remove_parts(edited, chosen, wiring, backup ? without_lumen(*backup, all, wiring).root() : Json());
    if (displaced && recorded_command(current, *all.server)) {
      put_back(edited, *all.server, *displaced);
    }
  }
  const auto change_to = [&](std::optional<std::string> text, Step step) {
    return FileChange{before, std::move(text), step, note_on_entry(current, edited, all, wiring, action)};
  };
  const std::string after = edited.text();
  if (after == before.value_or("")) {
    return change_to(before, Step::keep);
  }
  const bool is_last_step = action == InstallAction::uninstall && without_lumen(edited, all, wiring).text() == after;
  if (backup && is_original(*backup, current, all, wiring)) {
    return is_last_step ? change_to(backup->text(), Step::remove) : change_to(after, Step::keep);
  }
  if (displaced && !other_entry_in(edited, all, wiring)) {
    return change_to(after, Step::keep);
  }
  // A file that never held anything but Lumen's parts is one that Lumen made.
  if (is_last_step && is_blank(without_lumen(current, all, wiring)) && !fs::is_symlink(file.path) &&
      (!backup || is_blank(without_lumen(*backup, all, wiring)))) {
    return change_to(std::nullopt, Step::remove);
  }
  return change_to(after, Step::write);
}

FileReport change_file(const ConfigFile& config, const WriteRules& rules, const std::function<FileChange()>& plan) {
  const Path& file = config.path;
  FileReport report{.path = file};
  try {
    FileChange change = plan();
    if (change.after != change.before && rules.mode == WriteMode::write) {
      rules.is_shared ? static_cast<void>(fs::create_directories(file.parent_path()))
                      : create_private_folders(file.parent_path());
      std::optional<FolderLock> lock;
      if (!rules.lock_suffix.empty()) {
        lock.emplace(with_suffix(file, rules.lock_suffix));
        change = read_file(file) == change.before ? change : plan();
      }
      write_change(config, change, rules);
    }
    report.outcome = change.after == change.before ? FileOutcome::unchanged
                     : !change.before              ? FileOutcome::created
                     : !change.after               ? FileOutcome::deleted
                                                   : FileOutcome::changed;
    if (report.outcome == FileOutcome::changed && change.backup != FileChange::Backup::remove) {
      report.backup = config.backup;
    }
    report.note = change.note;
    if (rules.mode == WriteMode::dry_run) {
      report.diff = unified_diff(change.before.value_or(""), change.after.value_or(""), DiffDetail::changes_only);
    }
  } catch (const Error& error) {
    report.error = error.what();
  } catch (const fs::filesystem_error& error) {
    report.error = formatted("cannot change {}: {}", to_utf8(error.path1()), error.code().message());
  }
  return report;
}

} // namespace lumen
