#include "install/hook_dialect.hpp"

#include "base/text.hpp"
#include "install/descriptor.hpp"
#include "install/wsl.hpp"
#include "lumen/error.hpp"

namespace lumen {
namespace {

// As JSONC, which takes the half surrogate pair that JavaScript leaves when it cuts a prompt inside an emoji.
Json read_payload(std::string_view input) {
  try {
    return Document(repair_utf8(input), Syntax::json).root();
  } catch (const Error&) {
    return Json::object();
  }
}

HookInput read_input(const Json& payload, const Environment& environment) {
  HookInput input{.prompt = std::string(string_at(payload, "prompt")),
                  .source = std::string(string_at(payload, "source"))};
  for (const char* key : {"conversation_id", "session_id", "sessionId"}) {
    if (input.conversation.empty()) {
      input.conversation = string_at(payload, key);
    }
  }
  // Cursor runs a user's hooks in its own folder, so its roots come first.
  for (const char* key : {"workspace_roots", "cwd"}) {
    for (const Json& folder : member(payload, key)) {
      if (folder.is_string() && !folder.get<std::string>().empty()) {
        input.folders.push_back(from_windows_path(folder.get<std::string>(), environment));
      }
    }
  }
  return input;
}

} // namespace

HookCall::HookCall(std::string_view client, HookEvent event, std::string_view input, const Environment& environment) {
  const Json payload = read_payload(input);
  m_input = read_input(payload, environment);
  const auto hooks = client.empty() ? std::nullopt : load_descriptor(client).hooks;
  if (!hooks) {
    return;
  }
  if (const size_t mark = m_input.prompt.find(hooks->prompt_after); mark != std::string::npos) {
    m_input.prompt.erase(0, mark + hooks->prompt_after.size());
  }
  const auto guest = std::find_if(hooks->guests.begin(), hooks->guests.end(),
                                  [&](const Json& other) { return payload.contains(string_at(other, "field")); });
  const std::string& name = hooks->events.at(event == HookEvent::prompt ? "prompt" : "session-start");
  m_reply = dump_json(
      fill_template(guest == hooks->guests.end() ? hooks->reply : member(*guest, "reply"), {{"{event}", name}}));
}

std::string HookCall::reply(std::string_view text) const {
  if (text.empty()) {
    return "";
  }
  return (m_reply.empty() ? std::string(text) : replace_all(m_reply, R"("{text}")", dump_json(text))) + "\n";
}

} // namespace lumen
