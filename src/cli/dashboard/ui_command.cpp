#include "base/browser.hpp"
#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/stopping.hpp"
#include "base/time.hpp"
#include "cli/dashboard/demo/demo.hpp"
#include "cli/dashboard/local_calls.hpp"
#include "cli/sharing/commands.hpp"

namespace lumen::cli {
namespace {

constexpr int k_dashboard_port = 4317;

void show_link(const Invocation& invocation, const std::string& url, const http::DashboardKey& key) {
  print(formatted("{}/#key={}", url, key.secret()));
  if (!invocation.arguments.flag("no_open")) {
    try {
      open_in_browser(formatted("{}/#ticket={}", url, key.new_ticket()), invocation.environment);
    } catch (const Error& error) {
      print_note(formatted("lumen: no browser was opened: {}", std::string_view(error.what())));
    }
  }
}

int serve_ui(Invocation& invocation, int port) {
  const http::DashboardKey key(config_file_of(invocation.environment, invocation.folders).parent_path());
  std::optional<http::Listener> listener;
  try {
    listener.emplace(http::ListenOptions{.port = port});
  } catch (const Error& error) {
    // The key goes only to a program that is known to have it.
    if (error.code() != ErrorCode::busy || FileLock(key.lock_file(port)).is_held()) {
      throw;
    }
    print_note("The dashboard is running already.");
    show_link(invocation, formatted("http://127.0.0.1:{}", port), key);
    return 0;
  }
  const std::string& url = listener->url();
  const FileLock serving(key.lock_file(std::stoi(url.substr(url.rfind(':') + 1))));
  invocation.service.start_upkeep({.door = Door::dashboard});
  print_note("The dashboard is at this link, which holds its key. Ctrl-C stops it.");
  show_link(invocation, url, key);
  http::serve_dashboard(*listener, key, invocation.service, local_calls(invocation));
  return 0;
}

class ScratchFolder {
public:
  ScratchFolder() { create_private_folders(m_path); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code left;
    fs::remove_all(m_path, left);
  }

  const Path& path() const { return m_path; }

private:
  Path m_path = fs::temp_directory_path() / random_id("lumen-demo-");
};

// The user's memories and settings are neither read nor written.
int serve_demo(Invocation& invocation) {
  const ScratchFolder scratch;
  const FolderFlags folders{.home = to_utf8(scratch.path() / "lumen")};
  Environment environment{invocation.environment.variables, scratch.path()};
  std::erase_if(environment.variables, [](const auto& variable) { return variable.first.starts_with("LUMEN_"); });
  print_note("Inventing a month of work, in a scratch store...");
  play_demo_past(folders, environment);
  const std::jthread agents = play_demo_present(folders, environment);
  Service service(folders, environment, system_time);
  Invocation demo{environment, folders, invocation.form, invocation.given, invocation.arguments, {}, service};
  // A browser keeps one key for each port, and that of the real dashboard must stay.
  return serve_ui(demo, invocation.arguments.integer("port").value_or(0));
}

int ui(Invocation& invocation) {
  catch_stop_requests();
  return invocation.arguments.flag("demo")
             ? serve_demo(invocation)
             : serve_ui(invocation, invocation.arguments.integer("port").value_or(k_dashboard_port));
}

} // namespace

Command ui_command() {
  return {.name = "ui",
          .group = k_sharing_group,
          .summary = "Open the dashboard: browse, edit and watch what your agents know",
          .examples = "lumen ui\nlumen ui --demo",
          .parameters = {{.name = "port",
                          .type = Type::integer,
                          .description = "Default 4317; 0 takes a free one",
                          .most = 65535},
                         {"no_open", Type::flag, "Print the link, and start no browser"},
                         {"demo", Type::flag, "Show invented projects, in a scratch store"}},
          .run = ui,
          .prints_results = false};
}

} // namespace lumen::cli
