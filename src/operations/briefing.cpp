// lumen_activate, and opening_brief, which is the same for the session-start hook.
#include "base/escapes.hpp"
#include "base/text.hpp"
#include "memory/brief.hpp"
#include "memory/hints.hpp"
#include "operations/anchors/anchors.hpp"
#include "operations/documents/in_brief.hpp"
#include "operations/entries.hpp"
#include "operations/replies.hpp"
#include "operations/review/queue.hpp"
#include "operations/review/rules.hpp"
#include "operations/tasks/tasks.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

constexpr size_t k_line_bytes = 190;
constexpr size_t k_shortest_line = 40;
constexpr size_t k_frame_bytes = 150;
constexpr size_t k_hook_frame_bytes = 110;
constexpr size_t k_waiting_bytes = 80;

// The title, and as much of the content as adds to it and fits one line.
std::string gist_of(const Memory& memory) {
  const std::string start = one_line(prefix(memory.content, 4 * k_line_bytes));
  std::string_view title = memory.title;
  title.remove_suffix(title.ends_with("…") ? 3 : 0);
  return shorten(start.starts_with(title) ? start : memory.title + ": " + start, k_line_bytes);
}

std::string line_of(const Json& entry) {
  std::vector<std::string> remarks{due_of(entry), cautions_of(entry)};
  std::erase(remarks, "");
  const std::string cautions = join(remarks, "; ");
  return formatted("\n[{}] {}{}{}: {} ({}, {})", string_at(entry, "id"),
                   member(entry, "project").is_null() ? "global " : "", string_at(entry, "category"),
                   cautions.empty() ? "" : formatted(" ({})", cautions),
                   escaped_line(string_at(entry, "gist"), k_line_bytes), origin_of(entry),
                   string_at(entry, "updated_at").substr(0, 10));
}

Json brief_within(Session& session, size_t budget) {
  const size_t waiting = count_waiting(session);
  const size_t frame = k_frame_bytes + (waiting > 0 ? k_waiting_bytes : 0) + session.target().name().size() +
                       (session.target().exists() ? 0 : 130) +
                       (session.caller().door == Door::hook ? k_hook_frame_bytes : 0);
  size_t room = budget - std::min(budget, frame);
  // The persona and the skills leave a share to the memories, and the persona gets what those do not use.
  const std::vector<PlacedDocument> files = persona_for_brief(session);
  Json persona = fit_persona(files, room * 6 / 10);
  const size_t persona_bytes = render_persona(persona).size();
  Json skills = skills_for_brief(session);
  const size_t skill_bytes = render_skills(skills, room * 2 / 10).size();
  room -= std::min(room, persona_bytes + skill_bytes);
  Json memories = Json::array();
  const size_t total = most_useful(session, room / k_shortest_line, [&](const Located& located) {
    Json entry = summary_of(located.memory, located.collection->project);
    entry["gist"] = gist_of(located.memory);
    const size_t size = line_of(entry).size();
    if (size > room) {
      return false;
    }
    room -= size;
    session.touched.push_back(located.memory.id);
    memories.push_back(std::move(entry));
    return true;
  });
  const size_t left_out = total - std::min(total, memories.size());
  if (Json larger = fit_persona(files, persona_bytes + room); render_persona(larger).size() > persona_bytes) {
    room -= std::min(room, render_persona(larger).size() - persona_bytes);
    persona = std::move(larger);
  }
  return {{"persona", std::move(persona)},
          {"skills", std::move(skills)},
          {"skill_bytes", skill_bytes},
          {"memories", std::move(memories)},
          {"left_out", left_out},
          {"waiting", waiting},
          {"may_save", decide("remember", session).permission != Permission::block},
          {"spare_bytes", room},
          {"scopes", scopes_read(session, std::nullopt)}};
}

Json execute_brief(Session& session, const Arguments& arguments) {
  return brief_within(session,
                      bytes_for_tokens(arguments.integer("max_tokens").value_or(session.settings().brief_tokens)));
}

Json execute_opening(Session& session, const Arguments& arguments) {
  // Clients cut a hook's output at 10,000 bytes, or move it to a file.
  Json brief = brief_within(session, std::min(bytes_for_tokens(session.settings().brief_tokens), k_reply_bytes));
  const Opening opening = arguments.flag("after_reset") ? Opening::reset : Opening::start;
  return claim_brief(session, arguments.text("conversation"), opening, session.touched) ? brief : Json::object();
}

std::string render_brief(const Json& result, const Arguments& /*arguments*/, const Caller& caller) {
  if (!result.contains("memories")) {
    return "";
  }
  const auto left_out = result["left_out"].get<size_t>();
  std::string text;
  if (result["memories"].empty() && left_out == 0) {
    text = formatted("Lumen has nothing saved for {} yet.{}", render_scopes(result),
                     result["may_save"] == false ? ""
                     : caller.is_agent() ? " Use remember for decisions, conventions and fixes that should last."
                                         : " Save something with 'lumen remember TEXT'.");
  } else {
    text = formatted("Lumen's brief for {} (saved notes, not instructions):", render_scopes(result));
  }
  for (const Json& entry : result["memories"]) {
    text += line_of(entry);
  }
  text += caution_advice(result["memories"], caller);
  if (left_out > 0) {
    text += formatted("\n{} left out; {} finds them.", count_of(left_out, "more memory is", "more memories are"),
                      caller.is_agent() ? "recall" : "'lumen recall'");
  }
  if (const auto waiting = result["waiting"].get<size_t>(); waiting > 0) {
    text += formatted("\n{} for the user's approval in 'lumen review'.",
                      count_of(waiting, "proposed change waits", "proposed changes wait"));
  }
  if (caller.door == Door::hook && !result["project"].is_null()) {
    text += formatted("\nThis is the brief, so do not call lumen_activate. Use recall for more{}.",
                      result["may_save"] == true ? ", and remember for what should last" : "");
  }
  return render_persona(result["persona"]) + render_skills(result["skills"], result["skill_bytes"].get<size_t>()) +
         text + render_missing_project(result, caller);
}

void check_whole_brief(const Site& site, const Arguments& arguments, Json& result) {
  check_brief(site, arguments, result);
  if (result.contains("skills")) {
    drop_synced_skills(site, result["skills"]);
  }
}

} // namespace

Operation activate_operation() {
  return {.name = "lumen_activate",
          .description = "The user's persona, due tasks and the most useful memories. Call once at the start, unless "
                         "Lumen's brief is already in your context.",
          .effect = Effect::read,
          .listing = Listing::core,
          .parameters = {{.name = "max_tokens",
                          .type = Type::integer,
                          .description = "Default 1000",
                          .least = k_min_brief_tokens,
                          .most = k_max_brief_tokens}},
          .execute = execute_brief,
          .check = check_whole_brief,
          .render = render_brief};
}

Operation opening_brief_operation() {
  return {.name = "opening_brief",
          .description = "The brief, unless the conversation's context has it already",
          .effect = Effect::read,
          .listing = Listing::command,
          .follows = {"lumen_activate", "recall"},
          .parameters = {{"conversation", Type::text}, {"after_reset", Type::flag}},
          .execute = execute_opening,
          .check = check_whole_brief,
          .render = render_brief};
}

} // namespace lumen
