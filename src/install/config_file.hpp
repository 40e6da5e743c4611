#pragma once

#include "install/installer.hpp"
#include "install/parts.hpp"

#include <functional>

// Changing one file on disk: its backup, its lock, and the way back to its original bytes.
namespace lumen {

struct FileChange {
  std::optional<std::string> before; // Nullopt where there is no file, here and below.
  std::optional<std::string> after;
  enum class Backup { write, keep, remove } backup = Backup::write;
  std::string note;
};

// A config file, and where its backup is kept.
struct ConfigFile {
  Path path;
  Path backup;

  static ConfigFile with_backup_beside(const Path& path);
  static ConfigFile of_project(const Path& project, const Path& path, const Path& backups);
};

// `all` is every part that the file can hold, and `chosen` those that the action is about.
FileChange plan_change(const ConfigFile& file, InstallAction action, const Parts& all, const Parts& chosen,
                       const Wiring& wiring);

struct WriteRules {
  WriteMode mode;
  bool is_shared = false;  // A new file is readable by others, as in a repository.
  std::string lock_suffix; // The client's own writers hold a folder named as the file with this added.
};

// Runs `plan` and carries it out. Whatever goes wrong is in the report, and leaves the file as it was.
FileReport change_file(const ConfigFile& config, const WriteRules& rules, const std::function<FileChange()>& plan);

} // namespace lumen
