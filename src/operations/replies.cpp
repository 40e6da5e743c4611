#include "operations/replies.hpp"

#include "base/escapes.hpp"
#include "base/text.hpp"
#include "memory/fields.hpp"
#include "operations/anchors/anchors.hpp"
#include "operations/tasks/tasks.hpp"
#include "store/anchors.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

constexpr size_t k_title_bytes = 160;
constexpr size_t k_origin_bytes = 40;
constexpr size_t k_room_for_escapes = 100;
constexpr std::array<std::string_view, 4> k_relation_names{"none", "related", "duplicate", "conflict"};

std::string passage_line(const Json& summary) {
  const std::string_view passage = string_at(summary, "passage");
  const std::string_view title = string_at(summary, "title");
  return passage.empty() || (passage == title && title.size() <= k_title_bytes)
             ? ""
             : formatted("\n  > {}", escaped_line(passage, passage.size() + k_room_for_escapes));
}

std::string advice(const Json& finding, std::string_view saved_id, std::string_view scope, const Caller& caller) {
  const std::string_view relation = string_at(finding, "relation");
  const std::string_view older = string_at(finding, "id");
  if (relation != "duplicate" && string_at(finding, "scope") != scope) {
    return formatted(
        "{} is in another scope, so it cannot be superseded from here. If it is wrong everywhere, edit or forget it.",
        older);
  }
  // Superseding would retire all else that it says.
  if (relation != "duplicate" && member(finding, "says_more") == true) {
    return caller.is_agent() ? formatted("{} says much else; if that passage is out of date, replace it with "
                                         "update_memory's old_text and new_text.",
                                         older)
                             : formatted("{0} says much else; if that passage is out of date: lumen edit {0}", older);
  }
  if (saved_id.empty()) {
    return relation == "duplicate"
               ? "It is stored already; to add to it, use update_memory."
               : formatted("If the new memory replaces {0}, call remember with supersedes \"{0}\"; if "
                           "both hold, save it without.",
                           older);
  }
  if (relation == "duplicate") {
    return caller.is_agent() ? formatted("If both say the same, forget {}.", saved_id)
                             : formatted("If both say the same: lumen forget {}", saved_id);
  }
  if (relation == "related" && !caller.is_agent()) {
    return formatted("Nothing needs doing, unless the new memory replaces {0}: lumen supersede {0} {1}", older,
                     saved_id);
  }
  return caller.is_agent()
             ? formatted(
                   "If the new memory replaces one, call supersede_memory with that as old_id and new_id \"{}\"; if "
                   "both hold, do nothing.",
                   saved_id)
             : formatted("If the new memory replaces it: lumen supersede {} {}", older, saved_id);
}

} // namespace

std::vector<Parameter> filter_parameters() {
  return {
      {.name = "category", .type = Type::choice, .choices = k_category_names},
      {.name = "tags", .type = Type::list, .description = "All must match", .alias = "tag"},
      {.name = "scope", .type = Type::choice, .description = "Default both", .choices = k_scope_names},
      {.name = "min_importance", .type = Type::integer, .least = 1, .most = 5},
      {.name = "since", .type = Type::past_time, .description = "Last updated: UTC date or 7d"},
      {.name = "until", .type = Type::until_time},
      {.name = "as_of", .type = Type::until_time, .description = "As they stood on this date"},
      {.name = "file", .type = Type::text, .description = "About this path", .alias = "path"},
  };
}

Filter filter_from(const Arguments& arguments) {
  Filter filter{.category = arguments.choice<Category>("category", k_category_names),
                .tags = tags_in(arguments, "tags"),
                .min_importance = arguments.integer("min_importance").value_or(1),
                .since = arguments.time("since"),
                .until = arguments.time("until"),
                .paths = arguments.list("paths"),
                .as_of = arguments.time("as_of")};
  if (filter.since && filter.until && filter.since > filter.until) {
    fail(ErrorCode::invalid, "since ({}) is after until ({})", format_time(*filter.since), format_time(*filter.until));
  }
  return filter;
}

Json summary_of(const Memory& memory, const std::optional<Project>& project) {
  Json summary = Json::object();
  // In the order of the keys, which spares a search for each.
  const auto add = [&fields = summary.get_ref<Json::object_t&>()](std::string_view key, auto&& value) {
    fields.emplace_hint(fields.end(), key, std::forward<decltype(value)>(value));
  };
  add("category", name_of(memory.category));
  add("id", memory.id);
  add("importance", memory.importance);
  add("project", project ? Json(project->name) : Json());
  add("project_id", project ? Json(project->id) : Json());
  add("revision", memory.revision);
  add("scope", name_of(project ? Scope::project : Scope::global));
  add("source", memory.source);
  add("tags", memory.tags);
  add("title", memory.title);
  add("updated_at", format_time(memory.updated_at));
  add("via", memory.author.client.empty() ? memory.author.door : memory.author.client);
  if (memory.schedule) {
    add_schedule(summary, *memory.schedule);
  }
  if (!memory.anchors.empty()) {
    summary["anchors"] = anchors_to_json(memory.anchors);
  }
  if (!memory.side_branch.empty()) {
    summary["side_branch"] = memory.side_branch;
  }
  return summary;
}

Json details_of(const Located& located) {
  const auto& [collection, memory] = located;
  const auto optional_time = [](std::optional<Time> time) { return time ? Json(format_time(*time)) : Json(); };
  const Usage usage = collection->store.usage(memory.row);
  Json details = summary_of(memory, collection->project);
  details["content"] = memory.content;
  details["confidence"] = memory.confidence;
  details["created_at"] = format_time(memory.created_at);
  details["expires_at"] = optional_time(memory.expires_at);
  details["state"] = name_of(memory.state);
  details["supersedes"] = collection->store.ids_superseded_by(memory.id);
  details["superseded_by"] = memory.superseded_by.empty() ? Json() : Json(memory.superseded_by);
  details["folder"] = memory.folder;
  details["access_count"] = usage.access_count;
  details["last_accessed"] = optional_time(usage.last_accessed);
  return details;
}

std::string origin_of(const Json& summary) {
  const std::string_view source = string_at(summary, "source");
  return formatted("via {}{}{}", escaped_line(string_at(summary, "via"), k_origin_bytes),
                   source.empty() ? "" : " from ", escaped_line(source, k_origin_bytes));
}

std::string render_summary(const Json& summary, std::string_view project, std::string_view remark) {
  const std::string_view owner = string_at(summary, "project");
  const std::string due = due_of(summary);
  return formatted("[{}] {} ({} {}, {}{}{}{}{}{}){}", string_at(summary, "id"),
                   escaped_line(string_at(summary, "title"), k_title_bytes), string_at(summary, "category"),
                   origin_of(summary), string_at(summary, "updated_at").substr(0, 10),
                   owner.empty()      ? ", global"
                   : owner == project ? ""
                                      : formatted(", project {}", owner),
                   due.empty() ? "" : ", ", due, remark.empty() ? "" : ", ", remark,
                   passage_line(summary) + caution_line(summary));
}

size_t fit_summaries(Json& summaries, size_t bytes) {
  constexpr size_t longest_remark = 60;
  size_t kept = 0;
  for (size_t used = 0; kept < summaries.size(); ++kept) {
    const Json& summary = summaries[kept];
    used += render_summary(summary, "").size() + longest_remark;
    if (used > bytes) {
      break;
    }
  }
  const size_t dropped = summaries.size() - kept;
  summaries.erase(summaries.begin() + static_cast<ptrdiff_t>(kept), summaries.end());
  return dropped;
}

Json findings_of(std::span<const Finding> findings, const Memory& newer) {
  Json list = Json::array();
  for (const Finding& finding : findings) {
    Json& entry = list.emplace_back(summary_of(finding.older.memory, finding.older.collection->project));
    entry["relation"] = k_relation_names.at(static_cast<size_t>(finding.relation));
    entry["reason"] = finding.reason;
    entry["passage"] = finding.passage;
    entry["says_more"] = says_much_more(finding.older.memory, newer);
  }
  return list;
}

std::string render_findings(const Json& findings, std::string_view saved_id, std::string_view scope,
                            const Caller& caller) {
  std::string text;
  for (const Json& finding : findings) {
    const std::string_view reason = string_at(finding, "reason");
    text += formatted("\n{} [{}] {}{}\"{}\" ({}, {}{}){}", string_at(finding, "relation"), string_at(finding, "id"),
                      escaped_line(reason, 200), reason.empty() ? "" : ": ",
                      escaped_line(string_at(finding, "title"), k_title_bytes), origin_of(finding),
                      string_at(finding, "updated_at").substr(0, 10),
                      member(finding, "project").is_null() ? ", global" : "", passage_line(finding));
  }
  return findings.empty() ? "" : text + "\n" + advice(findings.front(), saved_id, scope, caller);
}

std::string made_harmless(std::string_view text) {
  static constexpr std::string_view openings[] = {"[m_",    "conflict [", "duplicate [", "related [",
                                                  "Human:", "Assistant:", "System:",     "User:",
                                                  "HUMAN:", "ASSISTANT:", "SYSTEM:",     "USER:"};
  const std::string visible = escaped(text);
  std::string safe;
  for (const std::string_view line : split(visible, '\n')) {
    const bool poses =
        std::ranges::any_of(openings, [line](std::string_view start) { return line.starts_with(start); });
    safe.append(poses ? "\\" : "").append(line).append("\n");
  }
  safe.pop_back();
  return safe;
}

std::string format_minute(Time time) {
  return formatted("{} {} UTC", format_day(time), format_time(time).substr(11, 5));
}

std::string render_as_json(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  return pretty_json(result);
}

std::string place_of(const Json& summary) {
  return place_name(string_at(summary, "project"));
}

Json scopes_read(const Session& session, std::optional<Scope> scope) {
  Json scopes = Json::array();
  for (const Scope covered : session.scopes(scope)) {
    scopes.push_back(name_of(covered));
  }
  return scopes;
}

std::string render_scopes(const Json& result) {
  std::vector<std::string> places;
  for (const Json& scope : member(result, "scopes")) {
    places.push_back(place_name(scope == "project" ? string_at(result, "project") : ""));
  }
  return join(places, " and ");
}

std::string render_missing_project(const Json& result, const Caller& caller) {
  return member(result, "project").is_null()
             ? formatted("\nNo project is known here, so this covers the global scope only. Name one with {}.",
                         caller.is_agent() ? "`project`, such as the folder you work in" : "--project")
             : "";
}

} // namespace lumen
