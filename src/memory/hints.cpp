#include "memory/hints.hpp"

#include "base/ids.hpp"
#include "base/text.hpp"

#include <thread>

namespace lumen {
namespace {

constexpr size_t k_most_hints = 3;
constexpr size_t k_hint_bytes = 300;

// Marks that stand beside the ids of memories.
constexpr std::string_view k_brief = "brief";
constexpr std::string_view k_fresh_reset = "reset";

// Two hooks that fire for one event do so within moments, and with no prompt between them.
constexpr std::chrono::seconds k_same_event(10);

// Runs `action` in one transaction, so that of two hooks running at once only one claims a thing.
void with_record(Session& session, std::string_view conversation, const std::function<void(GivenRecord&)>& action) {
  constexpr int most_tries = 200;
  for (int tries = 0; !conversation.empty() && tries < most_tries; ++tries) {
    try {
      if (ActivityLog* log = session.library().activity_for_hooks()) {
        GivenRecord record(*log, stable_hash(conversation), session.now());
        action(record);
        record.commit();
      }
      return;
    } catch (const Error& error) {
      if (error.code() != ErrorCode::busy) {
        return;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
}

// People write their request before or after what they paste.
std::string as_query(std::string_view prompt) {
  if (prompt.size() <= k_max_query_bytes) {
    return std::string(prompt);
  }
  constexpr size_t half = k_max_query_bytes / 2 - 4;
  return formatted("{}\n{}", prefix(prompt, half), prompt.substr(prefix(prompt, prompt.size() - half).size()));
}

} // namespace

std::vector<Recalled> hints_for(Session& session, std::string_view prompt, std::string_view conversation) {
  std::vector<Recalled> hints;
  if (session.settings().hints) {
    const std::string query = as_query(prompt);
    hints = recall(session, {.query = query, .passage_bytes = k_hint_bytes, .wording = Wording::prompt}).hits;
    std::erase_if(hints, [](const Recalled& hint) { return hint.hit.fit < Fit::clear; });
    hints.resize(std::min(hints.size(), k_most_hints));
  }
  with_record(session, conversation, [&](GivenRecord& given) {
    given.remove(k_fresh_reset);
    std::erase_if(hints, [&](const Recalled& hint) { return !given.add(hint.hit.memory.id); });
  });
  return hints;
}

bool claim_brief(Session& session, std::string_view conversation, Opening opening, std::span<const std::string> ids) {
  bool is_due = true;
  with_record(session, conversation, [&](GivenRecord& given) {
    is_due = given.add(k_brief);
    if (opening == Opening::reset) {
      const std::optional<Time> last_reset = given.remove(k_fresh_reset);
      is_due = !last_reset || session.now() - *last_reset > k_same_event;
      given.add(k_fresh_reset);
    }
    for (const std::string& id : is_due ? ids : ids.first(0)) {
      given.add(id);
    }
  });
  return is_due;
}

} // namespace lumen
