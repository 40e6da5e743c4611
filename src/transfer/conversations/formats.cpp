#include "transfer/conversations/formats.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

using Names = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view text, Names starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

bool is_set(const Json& record, std::string_view key) {
  const Json& value = member(record, key);
  return value.is_string() ? !string_at(record, key).empty() : value == true;
}

Said said_in(const Json& record, Speaker speaker, std::string text) {
  return {speaker, parse_time(string_at(record, "timestamp")), std::move(text)};
}

// `content` is a string, a part or a list of parts. A part counts if it has no type or is of the type text.
std::string text_of_parts(const Json& content, std::string (*clean)(std::string_view) = nullptr) {
  std::string whole;
  const auto add = [&](const Json& part) {
    const std::string type = to_lower_ascii(string_at(part, "type"));
    if ((!type.empty() && type != "text") || is_set(part, "thought")) {
      return;
    }
    const std::string_view text = part.is_string() ? part.get_ref<const std::string&>() : string_at(part, "text");
    const std::string cleaned = clean != nullptr ? clean(text) : "";
    if (const std::string_view kept = trim(clean != nullptr ? cleaned : text); !kept.empty()) {
      whole.append(whole.empty() ? "" : "\n").append(kept);
    }
  };
  if (content.is_array()) {
    std::ranges::for_each(content, add);
  } else {
    add(content);
  }
  return whole;
}

// One that is never closed is a person's mention of it, unless the text opens with it.
std::string without_element(std::string_view text, std::string_view name) {
  const std::string opening = formatted("<{}>", name);
  const std::string closing = formatted("</{}>", name);
  std::string kept;
  for (size_t begin = 0; (begin = text.find(opening)) != std::string_view::npos;) {
    const size_t end = text.find(closing, begin);
    if (end == std::string_view::npos) {
      text = trim(text.substr(0, begin)).empty() ? "" : text;
      break;
    }
    kept += text.substr(0, begin);
    text.remove_prefix(end + closing.size());
  }
  return kept.append(text);
}

std::string typed_into_claude(std::string_view text) {
  std::string typed(text);
  for (const std::string_view name : {"system-reminder", "task-notification", "bash-input", "bash-stdout",
                                      "bash-stderr", "ide_opened_file", "ide_selection"}) {
    if (typed.contains(name)) {
      typed = without_element(typed, name);
    }
  }
  const bool is_injected = typed.contains("<command-name>") ||
                           starts_with_any(trim(typed), {"<local-command-", "<bash-", "<session-start-hook>", "<tick>",
                                                         "<goal>", "[Request interrupted by user"});
  return is_injected ? "" : typed;
}

std::string typed_into_codex(std::string text) {
  constexpr std::string_view heading = "## My request for Codex:";
  const size_t at = text.find(heading);
  return at == std::string::npos ? std::move(text)
                                 : std::string(trim(std::string_view(text).substr(at + heading.size())));
}

} // namespace

std::span<const std::string_view> transcript_keys() {
  static constexpr auto keys =
      std::to_array<std::string_view>({"type", "text", "content", "message", "timestamp", "cwd",
                                       // Claude Code
                                       "isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage", "teamName",
                                       "forkedFrom", "model", "attachment", "commandMode", "prompt",
                                       // Codex
                                       "payload", "item", "source", "subagent", "parent_thread_id",
                                       // Gemini CLI
                                       "id", "kind", "messages", "displayContent", "thought", "$set", "$rewindTo"});
  return keys;
}

Said said_to_claude(const Json& record, Conversation& conversation) {
  if (conversation.folder.empty()) {
    conversation.folder = string_at(record, "cwd");
  }
  const auto has = [&](std::string_view key) { return is_set(record, key); };
  if (std::ranges::any_of(Names{"isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage", "teamName"}, has) ||
      !member(record, "forkedFrom").is_null()) {
    return {};
  }
  const std::string_view type = string_at(record, "type");
  const Json& message = member(record, "message");
  const Json& content = member(message, "content");
  if (type == "assistant" && string_at(message, "model") != "<synthetic>") {
    return said_in(record, Speaker::assistant, text_of_parts(content));
  }
  if (type == "user") {
    return said_in(record, Speaker::user, text_of_parts(content, typed_into_claude));
  }
  // What the user types while the agent works.
  if (const Json& queued = member(record, "attachment");
      string_at(queued, "type") == "queued_command" && string_at(queued, "commandMode") == "prompt") {
    return said_in(record, Speaker::user, text_of_parts(member(queued, "prompt"), typed_into_claude));
  }
  return {};
}

Said said_to_codex(const Json& record, Conversation& conversation) {
  const Json& payload = member(record, "payload");
  const std::string_view type = string_at(record, "type");
  if (conversation.folder.empty() && (type == "session_meta" || type == "turn_context")) {
    conversation.folder = string_at(payload, "cwd");
    conversation.is_subagents = is_set(payload, "parent_thread_id") || member(payload, "source").contains("subagent");
  }
  if (type != "event_msg") {
    return {};
  }
  const bool is_item = string_at(payload, "type") == "item_completed";
  const Json& event = is_item ? member(payload, "item") : payload;
  const Json& content = member(event, is_item ? "content" : "message");
  const std::string_view kind = string_at(event, "type");
  if (kind == "user_message" || kind == "UserMessage") {
    return said_in(record, Speaker::user, typed_into_codex(text_of_parts(content)));
  }
  if (kind == "agent_message" || kind == "AgentMessage") {
    return said_in(record, Speaker::assistant, text_of_parts(content));
  }
  return {};
}

void GeminiLog::replay(const Json& record, Conversation& conversation) {
  if (record.contains("$rewindTo")) {
    const auto place = m_places.find(std::string(string_at(record, "$rewindTo")));
    keep_first(place == m_places.end() ? 0 : place->second);
  } else if (record.contains("id")) {
    put(record);
  } else {
    const Json& header = record.contains("$set") ? record["$set"] : record;
    conversation.is_subagents = conversation.is_subagents || string_at(header, "kind") == "subagent";
    if (const Json& all = member(header, "messages"); all.is_array()) {
      keep_first(0);
      std::ranges::for_each(all, [this](const Json& message) { put(message); });
    }
  }
}

// Messages in which nobody speaks keep their place, since a rewind may name one.
void GeminiLog::put(const Json& message) {
  Said said;
  if (string_at(message, "type") == "gemini") {
    said = said_in(message, Speaker::assistant, text_of_parts(member(message, "content")));
  } else if (string_at(message, "type") == "user") {
    const Json& shown = member(message, "displayContent");
    std::string text = text_of_parts(shown.is_null() ? member(message, "content") : shown);
    if (!starts_with_any(text, {"/", "?", "<session_context>", "<hook_context>", "<state_snapshot>"})) {
      said = said_in(message, Speaker::user, std::move(text));
    }
  }
  const std::string id(string_at(message, "id"));
  if (const auto [place, is_new] = m_places.try_emplace(id, m_messages.size()); is_new || id.empty()) {
    m_messages.emplace_back(id, std::move(said));
  } else {
    m_messages[place->second].second = std::move(said);
  }
}

void GeminiLog::keep_first(size_t count) {
  for (; m_messages.size() > count; m_messages.pop_back()) {
    m_places.erase(m_messages.back().first);
  }
}

std::vector<Said> GeminiLog::messages() && {
  std::vector<Said> spoken;
  for (auto& [id, said] : m_messages) {
    if (!said.text.empty()) {
      spoken.push_back(std::move(said));
    }
  }
  return spoken;
}

} // namespace lumen
