#pragma once

#include "base/environment.hpp"

#include <string>
#include <vector>

// What each client sends to a hook, and the form in which it takes text for the model.
namespace lumen {

enum class HookEvent { session_start, prompt };

// What the client left out is empty.
struct HookInput {
  std::string conversation;
  std::vector<std::string> folders; // Best first, and in Linux form when a Windows client calls into WSL.
  std::string prompt;
  std::string source; // Why the session starts: "startup", "new", "resume", "clear", "compact" and the like.
};

// One run of a hook. Parses the input and one descriptor.
class HookCall {
public:
  // `client` is the id in the hook's command; with none, the hook answers in plain text. Input that is no JSON object
  // counts as an empty one. Throws only if there is no client of that id.
  HookCall(std::string_view client, HookEvent event, std::string_view input, const Environment& environment);

  const HookInput& input() const { return m_input; }

  // What to print so that `text` reaches the model; nothing for no text. Some clients also run the hooks of others,
  // so the form is that of whichever client the input shows to be the caller.
  std::string reply(std::string_view text) const;

private:
  HookInput m_input;
  std::string m_reply; // JSON with "{text}" in it, or empty for plain text.
};

} // namespace lumen
