#include "base/browser.hpp"

#include "base/process.hpp"
#include "base/system.hpp"

namespace lumen {

void open_in_browser(const std::string& url, const Environment& environment) {
  const auto in_background = [&url](std::string_view program) -> std::vector<std::string> {
    return {"/bin/sh", "-c", R"("$0" "$1" </dev/null >/dev/null 2>&1 &)", std::string(program), url};
  };
  std::vector<std::string> command;
  if (k_platform == Platform::windows) {
    command = {"rundll32", "url.dll,FileProtocolHandler", url};
  } else if (const auto chosen = environment.get("BROWSER")) {
    command = in_background(*chosen);
  } else if (k_platform == Platform::macos) {
    command = in_background("open");
  } else if (environment.get("WSL_DISTRO_NAME")) {
    command = in_background("explorer.exe");
  } else if (environment.get("DISPLAY") || environment.get("WAYLAND_DISPLAY")) {
    command = in_background("xdg-open");
  } else {
    return;
  }
  run_process(command, environment, "", std::chrono::seconds(5));
}

} // namespace lumen
