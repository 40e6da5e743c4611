#include "base/format.hpp"
#include "base/lines.hpp"
#include "base/streams.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "install/hook_dialect.hpp"
#include "operations/operation.hpp"

#include <nlohmann/json.hpp>

#include <thread>

namespace lumen::cli {
namespace {

constexpr std::array<std::string_view, 2> k_event_names{"session-start", "prompt"};
constexpr std::chrono::seconds k_deadline(2);

// The user is waiting. A hook writes only what may be lost, so it can be cut off anywhere.
void exit_at_deadline() {
  std::thread([] {
    std::this_thread::sleep_for(k_deadline);
    std::_Exit(0);
  }).detach();
}

int run_hook(Invocation& invocation) {
  exit_at_deadline();
  const HookEvent event = invocation.arguments.choice<HookEvent>("event", k_event_names).value();
  const std::string& client = invocation.arguments.text("client");
  const std::string payload =
      is_terminal(Stream::input) ? "" : read_all(decoded(read_input), k_max_message_bytes, "the hook's input");
  const HookCall hook(client, event, payload, invocation.environment);
  const HookInput& input = hook.input();

  Json arguments{{"conversation", input.conversation}};
  if (event == HookEvent::session_start) {
    arguments["after_reset"] = input.source == "compact" || input.source == "clear";
  } else if (trim(input.prompt).empty()) {
    return 0;
  } else {
    arguments["prompt"] = input.prompt;
  }
  const Caller caller{.door = Door::hook,
                      .client = client,
                      .pinned_project = invocation.arguments.text("project"),
                      .folders = input.folders};
  const Operation& operation = operation_named(event == HookEvent::prompt ? "hints" : "opening_brief");
  write_stream(Stream::output, hook.reply(invocation.service.call(operation, arguments, caller, Form::text)));
  return 0;
}

} // namespace

Command hook_command() {
  return {.name = "hook",
          .group = "For agents",
          .summary = "Give a client the brief, or memories that bear on a prompt",
          .examples = "echo '{\"prompt\": \"Why do uploads fail?\"}' | lumen hook prompt",
          .parameters =
              {{.name = "event", .type = Type::choice, .need = Parameter::Need::required, .choices = k_event_names},
               {"client", Type::text, "Answer in this client's format; default: plain text"},
               {"project", Type::text, "Use this project or folder, whatever the client announces"}},
          .positional = {"event"},
          .run = run_hook,
          .prints_results = false,
          .may_fail = false};
}

} // namespace lumen::cli
