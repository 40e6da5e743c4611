#include "base/process.hpp"
#include "base/text.hpp"
#include "fixture.hpp"

#include <algorithm>
#include <array>

namespace lumen::test {
namespace {

// A distribution whose C: drive has stand-ins for cmd.exe and wsl.exe, and is not on the PATH.
struct Distribution : Home {
  const std::string profile = "system/mnt/c/Users/Zoë B";

  Distribution() {
    machine.environment.variables.insert({{"WSL_DISTRO_NAME", "Ubuntu"}, {"USER", "zoe"}, {"PATH", "/usr/bin:/bin"}});
    program("cmd.exe", R"(case "$*" in
      '/d /u /c echo %USERPROFILE%') below= ;;
      '/d /u /c echo %APPDATA%') below='\AppData\Roaming' ;;
      '/d /u /c echo %LOCALAPPDATA%') below='\AppData\Local' ;;
      *) exit 1 ;;
    esac
    printf '%s\r\n' "C:\\Users\\Zoë B$below" | iconv -f UTF-8 -t UTF-16LE)");
    program("wsl.exe", R"([ "$1 $2 $3 $4 $5" = '-d Ubuntu -u zoe --exec' ] && shift 5 && exec env -i "$@")");
  }

  void program(const std::string& name, const std::string& script) const {
    fs::permissions(write("system/mnt/c/Windows/System32/" + name, "#!/bin/sh\n" + script + "\n"), fs::perms(0755));
  }
};

} // namespace

TEST_CASE("Windows paths are translated in WSL, and nowhere else" * doctest::skip(k_on_windows)) {
  const Environment wsl{{{"WSL_DISTRO_NAME", "Ubuntu"}}, "/"};
  const Scratch root;
  const std::string mnt = to_utf8(root / "mnt");
  const std::initializer_list<std::array<std::string, 2>> cases{{R"(C:\src\my app)", mnt + "/c/src/my app"},
                                                                {"d:/100%25", mnt + "/d/100%25"},
                                                                {"C:", mnt + "/c"},
                                                                {"/c:/src", mnt + "/c/src"},
                                                                {R"(\\?\C:\src)", mnt + "/c/src"},
                                                                {"file:///c%3A/my%20app", mnt + "/c/my app"},
                                                                {R"(\\wsl.localhost\Ubuntu\home\a)", "/home/a"},
                                                                {R"(\\WSL$\ubuntu\home\a)", "/home/a"},
                                                                {R"(\\?\UNC\wsl.localhost\Ubuntu\home\a)", "/home/a"},
                                                                {"file://wsl.localhost/Ubuntu/home/a", "/home/a"},
                                                                {"vscode-remote://wsl%2Bubuntu/home/a", "/home/a"}};
  for (const auto& [sent, path] : cases) {
    CHECK(from_windows_path(sent, wsl, root.path()) == path);
    CHECK(from_windows_path(sent, {}, root.path()) == sent);
  }
  for (const char* other :
       {"", "/home/a", "my-project", "a:b", "file:///home/a", R"(\\wsl$\Debian\home)", "/wsl$/Ubuntu"}) {
    CHECK(from_windows_path(other, wsl, root.path()) == other);
  }
}

TEST_CASE("paths are translated with no variables at all, under the root that wsl.conf names" *
          doctest::skip(k_on_windows)) {
  const Scratch root;
  root.write("proc/sys/fs/binfmt_misc/WSLInterop", "");
  root.write("etc/wsl.conf", "[boot]\r\nroot=/no\r\n[automount]\r\n# root = /old\r\nroot = \"/win/\"\r\n");
  CHECK(from_windows_path(R"(C:\src)", {}, root.path()) == to_utf8(root / "win/c/src"));
}

TEST_CASE("a client on the Windows side starts Lumen through wsl.exe" * doctest::skip(k_on_windows)) {
  Distribution wsl;
  const std::string file =
      wsl.profile + "/AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude/claude_desktop_config.json";
  wsl.write(file, "{}");
  wsl.write(wsl.profile + "/AppData/Roaming/Claude/claude_desktop_config.json", "{}");
  const auto before = wsl.snapshot();
  wsl.request.command = {"/bin/echo"};
  wsl.install("claude-desktop");

  const InstalledEntry entry = find_installations(wsl.clients(), std::nullopt).entries.at(0);
  CHECK(entry.file == wsl / file);
  CHECK(entry.is_windows_side);
  const Environment windows{{{"PATH", to_utf8(wsl / "system/mnt/c/Windows/System32") + ":/usr/bin"}}, wsl.path()};
  CHECK(run_process(entry.command, windows, "", std::chrono::seconds(30)).output ==
        "serve --default-project personal\n");
  wsl.uninstall("claude-desktop");
  CHECK(wsl.snapshot() == before);
}

TEST_CASE("a hook on the Windows side keeps Git Bash from rewriting its path" * doctest::skip(k_on_windows)) {
  const Distribution wsl;
  wsl.write(wsl.profile + "/.claude.json", "{}");
  const auto windows = std::ranges::find(wsl.clients(), "Claude Code (Windows)", &AgentClient::name);
  configure_client(*windows, wsl.request);
  CHECK(contains(wsl.read(wsl.profile + "/.claude/settings.json"),
                 "MSYS_NO_PATHCONV=1 wsl.exe -d Ubuntu -u zoe --exec /opt/lumen hook prompt --client claude-code"));
}

TEST_CASE("when Windows does not answer, the Linux side is still found" * doctest::skip(k_on_windows)) {
  const Distribution wsl;
  wsl.program("cmd.exe", "exit 1");
  const FoundClients found = find_clients(wsl.machine, Sides::all);
  CHECK(contains(found.warning, "cmd.exe"));
  CHECK(found.clients.size() == find_clients(wsl.machine, Sides::own).clients.size());
}

} // namespace lumen::test
