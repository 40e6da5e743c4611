// capture_turn and init_project: what a conversation and a project's files have to teach.
#include "base/escapes.hpp"
#include "base/text.hpp"
#include "memory/capture.hpp"
#include "memory/changes.hpp"
#include "operations/entries.hpp"
#include "operations/replies.hpp"
#include "project/scan.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

constexpr std::array<std::string_view, 4> k_outcome_names{"added", "updated", "unchanged", "retired"};

Json execute_capture(Session& session, const Arguments& arguments) {
  if (!arguments.has("user") && !arguments.has("assistant")) {
    fail(ErrorCode::invalid, "give user, assistant or both: what each said in the exchange");
  }
  for (const std::string_view side : {"user", "assistant"}) {
    if (arguments.text(side).size() > k_max_content_bytes) {
      fail(ErrorCode::invalid, "{} has {} bytes; the limit is {} (256 KiB)", side, arguments.text(side).size(),
           k_max_content_bytes);
    }
  }
  const std::string user = session.redactor().redacted(arguments.text("user"));
  const std::string assistant = session.redactor().redacted(arguments.text("assistant"));
  Json suggestions = Json::array();
  size_t stored = 0;
  for (const Suggestion& suggestion : suggest_memories(user, assistant)) {
    const Memory memory{.title = suggestion.title, .content = suggestion.content};
    const std::vector<Finding> findings = find_overlaps(session, memory);
    const auto says_it = [&](const Finding& finding) {
      return finding.relation == Relation::duplicate || finding.older.memory.content.contains(memory.content);
    };
    if (std::ranges::any_of(findings, says_it)) {
      ++stored;
      continue;
    }
    const bool conflicts = !findings.empty() && findings.front().relation == Relation::conflict;
    suggestions.push_back({{"kind", suggestion.kind},
                           {"conflicts_with", conflicts ? Json(findings.front().older.memory.id) : Json()},
                           {"arguments",
                            {{"category", name_of(suggestion.category)},
                             {"title", suggestion.title},
                             {"content", suggestion.content},
                             {"importance", suggestion.importance}}}});
  }
  return {{"suggestions", std::move(suggestions)},
          {"already_stored", stored},
          {"scopes", scopes_read(session, std::nullopt)}};
}

std::string render_capture(const Json& result, const Arguments& /*arguments*/, const Caller& caller) {
  const Json& suggestions = result["suggestions"];
  std::string text = suggestions.empty()
                         ? "Nothing new in this exchange looks worth saving."
                         : "Nothing was saved. Call remember for each that should last, reworded to stand alone:";
  size_t left_out = 0;
  for (const Json& suggestion : suggestions) {
    const std::string_view older = string_at(suggestion, "conflicts_with");
    const std::string line =
        formatted("\n{}{}: {}", string_at(suggestion, "kind"),
                  older.empty() ? "" : formatted(" (conflicts with {}; pass it as supersedes if so)", older),
                  escaped(dump_json(suggestion["arguments"])));
    if (text.size() + line.size() + 600 < k_reply_bytes) {
      text += line;
    } else {
      ++left_out;
    }
  }
  if (left_out > 0) {
    text += formatted("\n{} more did not fit this reply.", left_out);
  }
  if (result["already_stored"] != 0) {
    text +=
        formatted("\nSkipped {} stored already in {}.", result["already_stored"].get<size_t>(), render_scopes(result));
  }
  return text + render_missing_project(result, caller);
}

void prepare_scan(const Site& site, Arguments& arguments) {
  const Target& target = site.target;
  if (!target.workspace) {
    fail(ErrorCode::no_project,
         "there is no folder to scan; pass the project's folder as `project`, on the machine that has it");
  }
  Scan scan = scan_project(target.workspace->root);
  std::vector<std::string> notes;
  for (ScanNote& note : scan.notes) {
    notes.insert(notes.end(), {std::move(note.key), std::move(note.title), std::move(note.content)});
  }
  arguments.set("keys_titles_contents", std::move(notes));
  arguments.set("warnings", std::move(scan.warnings));
}

Json execute_scan(Session& session, const Arguments& arguments) {
  const std::vector<std::string>& notes = arguments.list("keys_titles_contents");
  std::vector<Memory> scanned;
  for (size_t at = 0; at + 2 < notes.size(); at += 3) {
    scanned.push_back({.category = Category::concept_,
                       .title = notes[at + 1],
                       .content = notes[at + 2],
                       .tags = {"project-scan"},
                       .source = "init_project",
                       .key = "scan:" + notes[at]});
  }
  // A manifest that does not parse today is no reason to retire what it said yesterday.
  const Unlisted unlisted = arguments.list("warnings").empty() ? Unlisted::trashed : Unlisted::kept;
  Json memories = Json::array();
  for (const Kept& kept : keep_under_keys(session, "scan:", std::move(scanned), unlisted)) {
    session.touched.push_back(kept.memory.id);
    Json& entry = memories.emplace_back(summary_of(kept.memory, session.target().project));
    entry["outcome"] = k_outcome_names.at(static_cast<size_t>(kept.outcome));
    entry["passage"] = shorten(one_line(kept.memory.content), 600);
  }
  return {{"memories", std::move(memories)}, {"warnings", arguments.list("warnings")}};
}

std::string render_scan(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  const std::string_view project = string_at(result, "project");
  std::string text = result["memories"].empty()
                         ? formatted("Project {} has no manifest or README to learn from.", project)
                         : formatted("Scanned project {}:", project);
  for (const Json& memory : result["memories"]) {
    text += "\n" + render_summary(memory, project, string_at(memory, "outcome"));
  }
  const auto warnings = result["warnings"].get<std::vector<std::string>>();
  return warnings.empty() ? text : formatted("{}\nNot read: {}", text, shorten(one_line(join(warnings, "; ")), 2000));
}

} // namespace

Operation capture_turn_operation() {
  return {.name = "capture_turn",
          .description = "Suggest what in an exchange is worth remembering. Saves nothing.",
          .effect = Effect::read,
          .listing = Listing::tool,
          .parameters =
              {{.name = "user", .type = Type::text, .description = "What the user said", .alias = "user_message"},
               {.name = "assistant", .type = Type::text, .description = "What you said", .alias = "assistant_message"}},
          .execute = execute_capture,
          .render = render_capture};
}

Operation init_project_operation() {
  return {.name = "init_project",
          .description = "Save or update the stack, commands and layout from the project's manifests.",
          .effect = Effect::add,
          .listing = Listing::tool,
          .prepare = prepare_scan,
          .execute = execute_scan,
          .render = render_scan};
}

} // namespace lumen
