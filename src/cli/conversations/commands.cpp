#include "cli/conversations/commands.hpp"

#include "base/format.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "transfer/conversations/indexer.hpp"
#include "transfer/conversations/removal.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

constexpr size_t k_most_warnings_shown = 5;

Settings settings_of(const Invocation& invocation) {
  return load_settings(invocation.environment, invocation.folders);
}

Json state_of(const Path& data_dir) {
  const bool is_on = are_conversations_on(data_dir);
  const ConversationTotals totals = is_on ? ConversationStore(data_dir).totals(std::nullopt) : ConversationTotals();
  return {{"enabled", is_on},
          {"conversations", totals.conversations},
          {"messages", totals.messages},
          {"file", to_utf8(conversations_file(data_dir))}};
}

std::string describe_state(const Json& state) {
  return state["enabled"] == false
             ? "Conversation search is off. 'lumen conversations enable' turns it on."
             : formatted("Conversation search is on: {} from {}, in {}.",
                         count_of(state["messages"].get<size_t>(), "message", "messages"),
                         count_of(state["conversations"].get<size_t>(), "conversation", "conversations"),
                         string_at(state, "file"));
}

int show_state(Invocation& invocation) {
  const Json state = state_of(settings_of(invocation).data_dir);
  print(invocation.form == Form::json ? pretty_json(state) : describe_state(state));
  return 0;
}

int read_transcripts(Invocation& invocation) {
  const Settings settings = settings_of(invocation);
  const IndexingReport report =
      index_conversations(settings, invocation.environment, {.progress = invocation.caller.progress});
  Json result = state_of(settings.data_dir);
  if (invocation.form == Form::json) {
    result.update({{"transcripts", report.transcripts},
                   {"read", report.read},
                   {"added", report.added},
                   {"warnings", report.warnings}});
    print(pretty_json(result));
    return 0;
  }
  const size_t shown = std::min(report.warnings.size(), k_most_warnings_shown);
  for (const std::string& warning : std::span(report.warnings).first(shown)) {
    print_note("lumen: " + one_line(warning));
  }
  if (shown < report.warnings.size()) {
    print_note(formatted("lumen: and {} more", report.warnings.size() - shown));
  }
  print(report.transcripts == 0 ? "Found no transcript of Claude Code, Codex or Gemini CLI."
                                : formatted("Read {} of {}, and added {}.", report.read,
                                            count_of(report.transcripts, "transcript", "transcripts"),
                                            count_of(report.added, "message", "messages")));
  print(describe_state(result));
  return 0;
}

int enable(Invocation& invocation) {
  const Path data_dir = settings_of(invocation).data_dir;
  const bool was_on = are_conversations_on(data_dir);
  create_conversation_store(data_dir);
  read_transcripts(invocation);
  if (!was_on && invocation.form == Form::text) {
    print("Agents have the tool search_conversations from their next start.");
  }
  return 0;
}

int disable(Invocation& invocation) {
  const Path data_dir = settings_of(invocation).data_dir;
  const bool was_on = are_conversations_on(data_dir);
  if (was_on && !invocation.arguments.flag("force") && invocation.form == Form::text && can_ask() &&
      !ask_yes_no("Erase the index, with the conversations whose transcripts are gone?", Answer::no)) {
    fail(ErrorCode::refused, "nothing was changed");
  }
  delete_conversations(data_dir);
  print(invocation.form == Form::json ? pretty_json(state_of(data_dir))
        : was_on ? "Conversation search is off, and its index is erased. The agents' own transcripts are untouched."
                 : "Conversation search was off already.");
  return 0;
}

// No server may be running to read what is new. Where one is at it, or the disk is full, the index will do as it is.
int search_transcripts(Invocation& invocation) {
  try {
    index_conversations(settings_of(invocation), invocation.environment,
                        {.progress = invocation.caller.progress, .durability = Durability::background});
  } catch (const Error& error) {
    if (error.code() != ErrorCode::busy && error.code() != ErrorCode::system) {
      throw;
    }
    print_note(formatted("lumen: the latest lines may be missing: {}",
                         std::string_view(error.code() == ErrorCode::busy ? "they are being read" : error.what())));
  }
  return invocation.call("search_conversations");
}

int show_around(Invocation& invocation) {
  invocation.given["around"] = invocation.arguments.text("id");
  invocation.given.erase("id");
  return invocation.call("search_conversations");
}

} // namespace

std::vector<Command> conversation_commands() {
  constexpr auto required = Parameter::Need::required;
  constexpr std::string_view group = "Past conversations";
  return {{.name = "conversations",
           .group = group,
           .summary = "Say whether conversation search is on, and what it holds",
           .examples = "lumen conversations",
           .run = show_state},
          {.name = "conversations enable",
           .group = group,
           .summary = "Turn it on, and read your agents' transcripts",
           .examples = "lumen conversations enable",
           .run = enable},
          {.name = "conversations index",
           .group = group,
           .summary = "Read what is new in the transcripts",
           .examples = "lumen conversations index",
           .run = read_transcripts},
          {.name = "conversations search",
           .group = group,
           .summary = "Search what you and your agents said",
           .examples = "lumen conversations search what did we decide about the backups\n"
                       "lumen conversations search flaky test --since 30d --all-projects",
           .parameters = {{"query", Type::text, "Words or a question", required},
                          {.name = "limit", .type = Type::integer, .description = "Default 8", .least = 1},
                          {"since", Type::past_time, "Said since: UTC date or 7d"},
                          {"all_projects", Type::flag, "In every project, and outside any"},
                          {"project", Type::text, "Name or folder; default: current"}},
           .positional = {"query"},
           .run = search_transcripts},
          {.name = "conversations show",
           .group = group,
           .summary = "Read a hit with the messages around it",
           .examples = "lumen conversations show c_4k2j9x0q7m1a --limit 10",
           .parameters =
               {{"id", Type::text, "Of a hit", required},
                {.name = "limit", .type = Type::integer, .description = "Messages on each side; default 3", .least = 1},
                {"project", Type::text, "Name or folder; default: current"}},
           .positional = {"id"},
           .run = show_around},
          {.name = "conversations disable",
           .group = group,
           .summary = "Turn it off, and erase its index",
           .examples = "lumen conversations disable",
           .parameters = {{"force", Type::flag, "Erase without asking"}},
           .run = disable}};
}

} // namespace lumen::cli
