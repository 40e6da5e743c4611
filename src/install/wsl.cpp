#include "install/wsl.hpp"

#include "base/format.hpp"
#include "base/lines.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "base/uri.hpp"

#include <array>

namespace lumen {
namespace {

// A path in Windows' terms: on a drive, or in a distribution.
struct WindowsPath {
  std::string drive;
  std::string distribution;
  std::string rest; // With forward slashes, and none in front.
};

bool take_prefix(std::string_view& text, std::string_view lower_case_prefix) {
  const bool is_there = to_lower_ascii(text.substr(0, lower_case_prefix.size())) == lower_case_prefix;
  text.remove_prefix(is_there ? lower_case_prefix.size() : 0);
  return is_there;
}

std::optional<WindowsPath> parse_windows_path(std::string_view written) {
  const bool is_uri = take_prefix(written, "file:") || take_prefix(written, "vscode-remote:");
  const std::string slashed = replace_all(is_uri ? percent_decoded(written) : std::string(written), "\\", "/");
  std::string_view text = slashed;
  take_prefix(text, "//?/");
  const size_t slashes = std::min(text.find_first_not_of('/'), text.size());
  const bool has_host = take_prefix(text, "unc/") ? slashed.starts_with("//?/") : slashes >= 2;
  text.remove_prefix(slashes);
  if (has_host && (take_prefix(text, "wsl.localhost/") || take_prefix(text, "wsl$/") || take_prefix(text, "wsl+"))) {
    const std::string_view name = text.substr(0, text.find('/'));
    return WindowsPath{"", std::string(name), std::string(text.substr(std::min(name.size() + 1, text.size())))};
  }
  const std::string start = to_lower_ascii(text.substr(0, 3));
  if (start.size() >= 2 && start[0] >= 'a' && start[0] <= 'z' && (start.substr(1) == ":" || start.substr(1) == ":/")) {
    return WindowsPath{start.substr(0, 1), "", std::string(text.substr(start.size()))};
  }
  return std::nullopt;
}

std::optional<Path> to_linux_path(const WindowsPath& path, const Wsl& wsl) {
  if (!path.drive.empty()) {
    return wsl.drives / to_path(path.rest.empty() ? path.drive : path.drive + "/" + path.rest);
  }
  const bool is_ours =
      wsl.distribution.empty() || to_lower_ascii(path.distribution) == to_lower_ascii(wsl.distribution);
  return is_ours ? std::optional(to_path("/" + path.rest)) : std::nullopt;
}

// WSL puts Windows' own PATH on ours, translated, unless it is told not to. Then `[automount] root` has the answer.
Path find_drives(const Environment& environment, const Path& system_root) {
  constexpr std::string_view system32 = "/c/windows/system32";
  const std::string folders = environment.get("PATH").value_or("");
  for (const std::string_view folder : split(folders, ':')) {
    if (to_lower_ascii(folder).ends_with(system32)) {
      return to_path(folder.substr(0, folder.size() - system32.size() + 1));
    }
  }
  const std::string config = read_text_file(system_root / "etc/wsl.conf").value_or("");
  std::string section;
  for (std::string_view line : split(config, '\n')) {
    line = trim(line.substr(0, line.find('#')));
    const size_t equals = line.find('=');
    if (line.starts_with('[')) {
      section = to_lower_ascii(line);
    } else if (section == "[automount]" && to_lower_ascii(trim(line.substr(0, equals))) == "root") {
      return system_root / to_path(replace_all(trim(line.substr(equals + 1)), "\"", "")).relative_path();
    }
  }
  return system_root / "mnt";
}

} // namespace

std::optional<Wsl> detect_wsl(const Environment& environment, const Path& system_root) {
  const auto distribution = environment.get("WSL_DISTRO_NAME");
  // The kernel's name would not do: containers on Docker Desktop run on the same kernel, and cannot reach Windows.
  const Path handlers = system_root / "proc/sys/fs/binfmt_misc";
  if (!distribution && !path_exists(handlers / "WSLInterop") && !path_exists(handlers / "WSLInterop-late")) {
    return std::nullopt;
  }
  return Wsl{distribution.value_or(""), find_drives(environment, system_root)};
}

std::string from_windows_path(std::string_view text, const Environment& environment, const Path& system_root) {
  const auto path = parse_windows_path(text);
  const auto wsl = path ? detect_wsl(environment, system_root) : std::nullopt;
  const auto translated = wsl ? to_linux_path(*path, *wsl) : std::nullopt;
  return translated ? to_utf8(*translated) : std::string(text);
}

Path windows_folder(std::string_view variable, const Wsl& wsl, const Environment& environment) {
  const Path system32 = wsl.drives / "c/Windows/System32";
  const Path program = environment.find_program("cmd.exe").value_or(system32 / "cmd.exe");
  // /u keeps names outside the code page. From a Linux folder cmd.exe would warn of a UNC path.
  const std::array<std::string, 5> command{to_utf8(program), "/d", "/u", "/c", formatted("echo %{}%", variable)};
  const ProcessResult result =
      run_process(command, {environment.variables, program.parent_path()}, "", std::chrono::seconds(10));
  const std::string answer(trim(decode_text("\xFF\xFE" + result.output, 65536, "the answer of cmd.exe")));
  const auto path = parse_windows_path(answer);
  if (result.status != 0 || !path || path->drive.empty()) {
    fail(ErrorCode::system, "cmd.exe gave no folder on a drive for %{}%: {}", variable, quote(answer + result.errors));
  }
  return *to_linux_path(*path, wsl);
}

} // namespace lumen
