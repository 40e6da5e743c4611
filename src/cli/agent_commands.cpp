// The commands that agents' clients start.
#include "base/streams.hpp"
#include "cli/command.hpp"
#include "install/wsl.hpp"
#include "mcp/stdio.hpp"

namespace lumen::cli {
namespace {

int serve(Invocation& invocation) {
  if (is_terminal(Stream::input)) {
    print_note("This waits for MCP messages, and is for an agent's client to start: 'lumen install' sets that up. "
               "Ctrl-C stops it.");
  }
  const Caller caller{.door = Door::mcp,
                      .pinned_project = invocation.arguments.text("project"),
                      .default_project = invocation.arguments.text("default_project"),
                      .access = invocation.arguments.flag("read_only") ? Access::read : Access::write,
                      .local_path = [environment = invocation.environment](std::string_view path) {
                        return from_windows_path(path, environment);
                      }};
  mcp::serve_stdio(invocation.service, caller, invocation.environment);
  return 0;
}

} // namespace

std::vector<Command> agent_commands() {
  return {{.name = "serve",
           .group = "For agents",
           .summary = "Serve MCP on the standard streams",
           .examples = "claude mcp add --scope user lumen -- lumen serve",
           .parameters = {{"project", Type::text, "Use this project or folder, whatever the client announces"},
                          {"default_project", Type::text, "Use this project where no folder is known"},
                          {"read_only", Type::flag, "Offer no tool that writes"}},
           .run = serve,
           .prints_results = false}};
}

} // namespace lumen::cli
