#pragma once

#include "base/environment.hpp"

#include <optional>
#include <string>

// The Windows Subsystem for Linux, seen from inside.
namespace lumen {

struct Wsl {
  std::string distribution; // Empty under sudo, SSH and clients that filter the environment.
  Path drives;              // The folder that holds c/, d/ and so on.
};

// Nullopt anywhere but in WSL. /proc and /etc are read under `system_root`.
std::optional<Wsl> detect_wsl(const Environment& environment, const Path& system_root = "/");

// In WSL, the Linux path for a path or URI in a form that a Windows program sends: C:\src, c:/src, /c:/src,
// file:///c%3A/src, \\wsl.localhost\Ubuntu\home, \\wsl$\Ubuntu\home, file://wsl.localhost/Ubuntu/home or
// vscode-remote://wsl+Ubuntu/home. Any other text, another distribution's paths included, comes back unchanged, at
// the cost of a few comparisons.
std::string from_windows_path(std::string_view text, const Environment& environment, const Path& system_root = "/");

// The folder that a Windows variable such as APPDATA names, as a Linux path. Asks cmd.exe, and throws if that fails.
Path windows_folder(std::string_view variable, const Wsl& wsl, const Environment& environment);

} // namespace lumen
