#pragma once

#include "base/json.hpp"
#include "store/conversations/conversation_store.hpp"

// What the user and the assistant said, in each client's records. None of these formats is a stable interface, so
// whatever is not recognised is passed over.
namespace lumen {

struct Said {
  Speaker speaker = Speaker::user;
  std::optional<Time> at;
  std::string text; // Empty for a record in which nobody speaks.
};

// Every member that the readers below look at.
std::span<const std::string_view> transcript_keys();

// These two also note in `conversation` what a record says of the whole.
Said said_to_claude(const Json& record, Conversation& conversation);
Said said_to_codex(const Json& record, Conversation& conversation);

// Gemini CLI writes a log of changes to its list of messages.
class GeminiLog {
public:
  void replay(const Json& record, Conversation& conversation);
  std::vector<Said> messages() &&;

private:
  void put(const Json& message);
  void keep_first(size_t count);

  std::vector<std::pair<std::string, Said>> m_messages;
  std::unordered_map<std::string, size_t> m_places;
};

} // namespace lumen
