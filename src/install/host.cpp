#include "install/host.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace lumen {
namespace {

std::optional<Wsl> wsl_of(const Machine& machine) {
  return machine.platform == Platform::gnu_linux ? detect_wsl(machine.environment, machine.system_root) : std::nullopt;
}

Host windows_host(const Path& profile, const Path& roaming, const Path& local) {
  return {.platform = Platform::windows,
          .folders = {{"~", profile}, {"{app}", roaming}, {"{local}", local}, {"{xdg}", profile / ".config"}}};
}

// A Windows program on the PATH is no sign of a client on the Linux side.
std::string without_windows_folders(std::string_view search_path, const Wsl& wsl) {
  std::vector<std::string> kept;
  for (const std::string_view folder : split(search_path, ':')) {
    const Path inside = to_path(folder).lexically_relative(wsl.drives);
    if (inside.empty() || inside.begin()->native().size() != 1) {
      kept.emplace_back(folder);
    }
  }
  return join(kept, ":");
}

} // namespace

Host own_host(const Machine& machine) {
  const Environment& environment = machine.environment;
  const auto folder = [&](std::string_view variable, const Path& usual) {
    const Path named = to_path(environment.get(variable).value_or(""));
    return named.is_absolute() ? named : usual;
  };
  const Path home = environment.home();
  const Path xdg = folder("XDG_CONFIG_HOME", home / ".config");
  const Path app = machine.platform == Platform::macos ? home / "Library" / "Application Support" : xdg;
  Host host = machine.platform == Platform::windows
                  ? windows_host(home, folder("APPDATA", home / "AppData" / "Roaming"),
                                 folder("LOCALAPPDATA", home / "AppData" / "Local"))
                  : Host{.platform = machine.platform, .folders = {{"~", home}, {"{app}", app}, {"{xdg}", xdg}}};
  host.environment = environment;
  if (const auto wsl = wsl_of(machine)) {
    host.environment.variables["PATH"] = without_windows_folders(environment.get("PATH").value_or(""), *wsl);
  }
  return host;
}

std::optional<Host> windows_side(const Machine& machine) {
  const auto wsl = wsl_of(machine);
  if (!wsl) {
    return std::nullopt;
  }
  if (wsl->distribution.empty()) {
    fail(ErrorCode::system, "WSL_DISTRO_NAME is not set, as happens under sudo and SSH");
  }
  const auto folder = [&](std::string_view variable) { return windows_folder(variable, *wsl, machine.environment); };
  const Path profile = folder("USERPROFILE");
  Host host = windows_host(profile, folder("APPDATA"), folder("LOCALAPPDATA"));
  // Enough to translate a Windows path that a client has written down.
  host.environment.variables = {{"WSL_DISTRO_NAME", wsl->distribution},
                                {"PATH", to_utf8(wsl->drives / "c/Windows/System32")}};
  host.launcher = {"wsl.exe", "-d", wsl->distribution};
  if (const auto user = machine.environment.get("USER")) {
    host.launcher.insert(host.launcher.end(), {"-u", *user});
  }
  // Without --exec the command goes through a shell, whose start-up files can print into the protocol.
  host.launcher.emplace_back("--exec");
  return host;
}

} // namespace lumen
