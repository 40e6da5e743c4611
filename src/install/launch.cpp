#include "install/launch.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace lumen {
namespace {

// Package managers keep each version in a folder of its own, and a link to the current one in a fixed place.
Path lasting_path(const Path& executable, const Environment& environment) {
  const Path home = environment.home();
  for (const Path& link :
       {environment.find_program("lumen").value_or(""), home / ".local/bin/lumen", home / ".nix-profile/bin/lumen",
        Path("/opt/homebrew/bin/lumen"), Path("/home/linuxbrew/.linuxbrew/bin/lumen"), Path("/usr/local/bin/lumen")}) {
    if (is_same_file(link, executable)) {
      return link.lexically_normal();
    }
  }
  return executable;
}

// What every client passes on.
Environment stripped(Environment environment) {
  std::erase_if(environment.variables, [](const auto& variable) {
    return variable.first.starts_with("LUMEN_") || variable.first.starts_with("XDG_");
  });
  return environment;
}

std::string quote_word(const std::string& word, Shell shell) {
  if (std::string posix = shell_word(word); posix == word || shell == Shell::posix || shell == Shell::git_bash) {
    return posix;
  }
  if (shell == Shell::cmd) {
    if (word.find_first_of("\"%") != std::string::npos) {
      fail(ErrorCode::invalid, "cmd.exe cannot be given {} as plain text", quote(word));
    }
    return "\"" + word + "\"";
  }
  return "'" + replace_all(word, "'", "''") + "'";
}

} // namespace

Launch plan_launch(const Path& executable, const Environment& environment, const FolderFlags& flags) {
  const Settings settings = load_settings(environment, flags);
  const Environment bare = stripped(environment);
  Launch launch{.command = {to_utf8(lasting_path(executable, environment))}, .config_file = settings.config_file};

  FolderFlags pinned;
  if (const std::string home = home_of(environment, flags); !home.empty()) {
    pinned.home = to_utf8(environment.resolve(home));
    launch.command.insert(launch.command.end(), {"--home", pinned.home});
  }
  if (config_file_of(bare, pinned) != settings.config_file) {
    pinned.config_dir = to_utf8(settings.config_file.parent_path());
    launch.command.insert(launch.command.end(), {"--config-dir", pinned.config_dir});
  }
  if (load_settings(bare, pinned).data_dir != settings.data_dir) {
    launch.unrecorded_data_dir = settings.data_dir;
  }
  return launch;
}

std::vector<std::string> portable_command(const Launch& launch, const Environment& environment) {
  const auto on_path = environment.find_program("lumen");
  return launch.command.size() == 1 && on_path && is_same_file(*on_path, to_path(launch.command[0]))
             ? std::vector<std::string>{"lumen"}
             : launch.command;
}

std::string shell_line(std::span<const std::string> command, Shell shell) {
  std::vector<std::string> words;
  for (const std::string& word : command) {
    words.push_back(quote_word(shell == Shell::posix ? word : replace_all(word, "\\", "/"), shell));
  }
  if (shell == Shell::powershell && words[0].starts_with('\'')) {
    words.insert(words.begin(), "&");
  }
  // Git Bash would turn the Linux paths that wsl.exe is given into Windows ones.
  if (shell == Shell::git_bash &&
      std::ranges::any_of(command, [](const auto& word) { return word.starts_with('/'); })) {
    words.insert(words.begin(), "MSYS_NO_PATHCONV=1");
  }
  return join(words, " ");
}

} // namespace lumen
