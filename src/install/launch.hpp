#pragma once

#include "base/settings.hpp"

#include <vector>

// The command that clients record.
namespace lumen {

struct Launch {
  std::vector<std::string> command; // The program, and the flags that say where its files are.

  // Set when only a variable says where the data is. A client would not pass that on, so config.json must say it.
  std::optional<Path> unrecorded_data_dir;
  Path config_file;
};

// A command that reaches this environment's store from an empty one, by a path that outlives an upgrade.
Launch plan_launch(const Path& executable, const Environment& environment, const FolderFlags& flags);

// For files that a team may share: plain "lumen", if that means the same here. Otherwise the launch's own command.
std::vector<std::string> portable_command(const Launch& launch, const Environment& environment);

enum class Shell { posix, git_bash, powershell, cmd };

// Words that need no quotes get none, so the usual line means the same to every shell.
std::string shell_line(std::span<const std::string> command, Shell shell);

} // namespace lumen
