#pragma once

#include "memory/recall.hpp"

// Memory that reaches an agent unasked. What a conversation has been given is noted in the activity log, by id alone.
// Without a conversation's id, or where the log cannot be written, nothing is held back.
namespace lumen {

// At most three memories that clearly bear on the prompt, less those that the conversation has been given.
std::vector<Recalled> hints_for(Session& session, std::string_view prompt, std::string_view conversation);

enum class Opening {
  start, // A new or resumed conversation.
  reset, // Its context was compacted or cleared, and the brief went with it.
};

// Whether the brief is due, which it is once per context however many hooks fire. If so, notes `ids` as given.
bool claim_brief(Session& session, std::string_view conversation, Opening opening, std::span<const std::string> ids);

} // namespace lumen
