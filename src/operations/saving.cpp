// remember and check_conflicts.
#include "base/text.hpp"
#include "memory/changes.hpp"
#include "memory/fields.hpp"
#include "operations/anchors/anchors.hpp"
#include "operations/entries.hpp"
#include "operations/replies.hpp"
#include "operations/review/rules.hpp"
#include "operations/tasks/tasks.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

// Saving a text again changes the tags and expiry of the memory that has it, and no other field.
std::vector<std::string> fields_not_applied(Session& session, const Arguments& arguments, const Memory& stored) {
  Memory asked = stored;
  apply_fields(arguments, asked);
  std::vector<std::string> names;
  for (const auto& [name, differs] : {std::pair("category", asked.category != stored.category),
                                      {"importance", asked.importance != stored.importance},
                                      {"source", session.redactor().redacted(one_line(asked.source)) != stored.source},
                                      {"confidence", asked.confidence != stored.confidence}}) {
    if (differs) {
      names.emplace_back(name);
    }
  }
  return names;
}

Json execute_remember(Session& session, const Arguments& arguments) {
  const Saved saved = remember(session, arguments);
  const Memory& memory = saved.located.memory;
  session.touched.push_back(memory.id);
  Json result;
  result["id"] = memory.id;
  result["memory"] = summary_of(memory, saved.located.collection->project);
  result["outcome"] = saved.is_new ? "saved" : saved.is_changed ? "updated" : "unchanged";
  result["superseded"] = saved.superseded.empty() ? Json() : Json(saved.superseded);
  const bool has_lifetime = saved.is_new && memory.expires_at && !arguments.has("expires_at");
  result["lifetime_ends"] = has_lifetime ? Json(format_time(*memory.expires_at)) : Json();
  result["expired"] = memory.is_expired(session.now());
  result["not_applied"] = fields_not_applied(session, arguments, memory);
  result["findings"] = Json::array();
  // The memory is on disk by now, and the reply must say so whatever else fails.
  try {
    // Findings show other memories, as check_conflicts does.
    if (decide("check_conflicts", session).permission != Permission::block) {
      result["findings"] = findings_of(find_overlaps(session, memory, saved.meaning), memory);
    }
  } catch (const Error& error) {
    result["findings_error"] = error.what();
  }
  return result;
}

std::string render_remember(const Json& result, const Arguments& /*arguments*/, const Caller& caller) {
  const Json& memory = result["memory"];
  const std::string_view id = string_at(result, "id");
  std::string text = result["outcome"] == "saved"
                         ? formatted("Saved [{}] to {}: {}", id, place_of(memory), string_at(memory, "title"))
                         : formatted("Already saved as [{}] in {}{}.", id, place_of(memory),
                                     result["outcome"] == "updated" ? "; its tags, files and dates are updated" : "");
  if (const auto kept = result["not_applied"].get<std::vector<std::string>>(); !kept.empty()) {
    text += formatted("\nIt keeps its own {}; {} can change that.", join(kept, ", "),
                      caller.is_agent() ? "update_memory" : "'lumen edit'");
  }
  text += files_line(memory) + due_line(memory);
  if (result["project"].is_null()) {
    text +=
        "\nThis folder is in no project, and every project reads global memory. 'lumen init' starts a project here.";
  }
  if (!result["superseded"].is_null()) {
    text += formatted("\nIt supersedes {}.", string_at(result, "superseded"));
  }
  if (const std::string_view end = string_at(result, "lifetime_ends"); !end.empty()) {
    text += formatted("\nIt expires on {}, by the user's lifetime setting.", end.substr(0, 10));
  }
  if (result["expired"] == true) {
    text += "\nIts expiry is in the past, so recall will leave it out.";
  }
  if (result.contains("findings_error")) {
    text += formatted("\nIt could not be checked for conflicts: {}", one_line(string_at(result, "findings_error")));
  }
  return text + render_findings(result["findings"], id, string_at(memory, "scope"), caller);
}

Json execute_check(Session& session, const Arguments& arguments) {
  Memory memory;
  apply_fields(arguments, memory);
  validate(memory, session.redactor());
  const std::vector<Finding> findings = find_overlaps(session, memory);
  for (const Finding& finding : findings) {
    session.touched.push_back(finding.older.memory.id);
  }
  return {{"findings", findings_of(findings, memory)}, {"scopes", scopes_read(session, std::nullopt)}};
}

std::string render_check(const Json& result, const Arguments& /*arguments*/, const Caller& caller) {
  const Json& findings = result["findings"];
  return formatted("{} in {}. Nothing was saved.{}{}",
                   findings.empty() ? "No overlapping memory"
                                    : count_of(findings.size(), "overlapping memory", "overlapping memories"),
                   render_scopes(result),
                   render_findings(findings, "", result["project"].is_null() ? "global" : "project", caller),
                   render_missing_project(result, caller));
}

} // namespace

Operation remember_operation() {
  std::vector<Parameter> parameters = memory_parameters();
  parameters.push_back({"supersedes", Type::text, "Id of the memory this replaces"});
  return {.name = "remember",
          .description = "Save one lasting fact for later sessions: a decision and its reason, a convention, a user's "
                         "preference or correction, a hard-won fix. Not secrets, or what the code already says. "
                         "Reports memories it conflicts with.",
          .effect = Effect::add,
          .listing = Listing::core,
          .parameters = std::move(parameters),
          .prepare =
              [](const Site& site, Arguments& arguments) {
                prepare_schedule(site, arguments);
                prepare_remember(site, arguments);
              },
          .execute = execute_remember,
          .check = check_memories,
          .render = render_remember};
}

Operation check_conflicts_operation() {
  return {.name = "check_conflicts",
          .description = "Find memories that a statement contradicts or repeats. Saves nothing.",
          .effect = Effect::read,
          .listing = Listing::tool,
          .parameters = {{.name = "content", .type = Type::text, .need = Parameter::Need::required, .alias = "text"},
                         {"title", Type::text}},
          .execute = execute_check,
          .check = check_memories,
          .render = render_check};
}

} // namespace lumen
