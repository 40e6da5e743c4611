#pragma once

#include "base/system.hpp"
#include "install/wsl.hpp"

namespace lumen {

// The system that Lumen runs on. Tests describe other ones.
struct Machine {
  Environment environment;
  Platform platform = k_platform;
  Path system_root = "/";
};

// A system that clients run on: Lumen's own, or from inside WSL the Windows around it.
struct Host {
  Platform platform;
  Environment environment;                          // What its clients inherit, as far as that can be known.
  std::map<std::string, Path, std::less<>> folders; // By the names that descriptors use: "~", "{app}" and so on.
  std::vector<std::string> launcher;                // What goes before Lumen's command there.

  bool is_windows_side() const { return !launcher.empty(); }
};

Host own_host(const Machine& machine);

// Nullopt outside of WSL. Throws if Windows cannot be reached from it.
std::optional<Host> windows_side(const Machine& machine);

} // namespace lumen
