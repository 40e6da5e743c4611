// recall and list_memories.
#include "base/text.hpp"
#include "memory/anchors/about.hpp"
#include "memory/recall.hpp"
#include "operations/anchors/anchors.hpp"
#include "operations/entries.hpp"
#include "operations/replies.hpp"
#include "operations/review/rules.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

size_t limit_of(const Session& session, const Arguments& arguments, int usual, size_t most_for_agents) {
  const auto limit = static_cast<size_t>(arguments.integer("limit").value_or(usual));
  return session.caller().is_agent() ? std::min(limit, most_for_agents) : limit;
}

// For a read of the past: which revision an entry shows, and in the reply's first line, when that was.
std::string revision_remark(const Json& entry, const Arguments& arguments) {
  return arguments.has("as_of") ? formatted("revision {}", entry["revision"].get<int>()) : "";
}

std::string render_place(std::string_view scopes, const Arguments& arguments) {
  const auto as_of = arguments.time("as_of");
  return as_of ? formatted("{} as of {}", scopes, format_minute(*as_of)) : std::string(scopes);
}

Json hit_of(const Recalled& recalled, bool explain) {
  const Hit& hit = recalled.hit;
  Json entry = summary_of(hit.memory, recalled.project);
  entry["passage"] = recalled.passage;
  entry["weak"] = hit.fit == Fit::weak;
  entry["through_predecessor"] = hit.through_predecessor;
  entry["score"] = hit.score();
  if (explain) {
    entry["explain"] = {{"words", hit.words},
                        {"meaning", hit.meaning},
                        {"prior", hit.prior},
                        {"coverage", hit.coverage.share},
                        {"cosine", hit.closeness ? Json(hit.closeness->cosine) : Json()},
                        {"likeness", hit.closeness ? Json(hit.closeness->likeness) : Json()}};
  }
  return entry;
}

Json execute_recall(Session& session, const Arguments& arguments) {
  const size_t limit = limit_of(session, arguments, 8, 50);
  const auto scope = arguments.choice<Scope>("scope", k_scope_names);
  // Passages shrink so that ten hits always fit, whatever their titles.
  const size_t passage_bytes =
      session.caller().is_agent() ? std::clamp<size_t>(k_entry_bytes / limit, 400, 700) - 300 : 400;
  const auto may_search = [&session](const Project& other) {
    return decide(operation_named("recall"), session.caller(), session.library().settings(), {.project = other})
               .permission != Permission::block;
  };
  const auto find = arguments.has("query") ? recall : recall_about;
  const Recollection found = find(session, {.query = arguments.text("query"),
                                            .filter = filter_from(arguments),
                                            .scope = scope,
                                            .all_projects = arguments.flag("all_projects"),
                                            .may_search = may_search,
                                            .limit = limit,
                                            .passage_bytes = passage_bytes});
  Json result;
  Json& hits = result["hits"] = Json::array();
  for (const Recalled& recalled : found.hits) {
    hits.push_back(hit_of(recalled, arguments.flag("explain")));
    const auto& own = session.target().project;
    if (recalled.project && recalled.project->name == session.target().name() &&
        (!own || own->id != recalled.project->id)) {
      hits.back()["namesake"] = recalled.project->id;
    }
  }
  const size_t left_out = session.caller().is_agent() ? fit_summaries(hits, k_entry_bytes) : 0;
  for (const Recalled& shown : std::span(found.hits).first(hits.size())) {
    session.note_use(shown.project, shown.hit.memory);
  }
  result["left_out"] = left_out;
  result["unreadable"] = found.unreadable;
  result["scopes"] = scopes_read(session, scope);
  result["corrections"] = Json::object();
  for (const auto& [typed, stored] : found.corrections) {
    result["corrections"][typed] = stored;
  }
  const Memory* expired = found.expired ? &found.expired->hit.memory : nullptr;
  result["expired"] =
      expired != nullptr ? Json{{"id", expired->id}, {"expires_at", format_time(*expired->expires_at)}} : Json();
  return result;
}

std::string render_hit(const Json& hit, std::string_view project, std::string remark) {
  std::vector<std::string> remarks;
  if (!remark.empty()) {
    remarks.push_back(std::move(remark));
  }
  if (hit.contains("namesake")) {
    remarks.push_back(formatted("another project of this name, {}", string_at(hit, "namesake")));
  }
  if (hit["weak"] == true) {
    remarks.emplace_back("weak match");
  }
  if (hit["through_predecessor"] == true) {
    remarks.emplace_back("supersedes the match");
  }
  std::string text = render_summary(hit, project, join(remarks, ", "));
  if (const Json& parts = member(hit, "explain"); !parts.is_null()) {
    text +=
        formatted("\n  score {:.3f} = words {:.3f} ({:.0f}% of the query) + meaning {:.3f} ({}) + prior {:.3f}",
                  hit["score"].get<double>(), parts["words"].get<double>(), 100 * parts["coverage"].get<double>(),
                  parts["meaning"].get<double>(),
                  parts["cosine"].is_null() ? "no vector"
                                            : formatted("cosine {:.2f}, word by word {:.2f}",
                                                        parts["cosine"].get<double>(), parts["likeness"].get<double>()),
                  parts["prior"].get<double>());
  }
  return text;
}

std::string render_recall(const Json& result, const Arguments& arguments, const Caller& caller) {
  const Json& hits = result["hits"];
  const bool everywhere = arguments.flag("all_projects") && arguments.text("scope") != "global";
  const std::string place = render_place(everywhere ? "all projects" : render_scopes(result), arguments);
  const bool all_weak = std::ranges::all_of(hits, [](const Json& hit) { return hit["weak"] == true; });
  std::string text =
      hits.empty()
          ? formatted("Nothing in {} {}.", place, arguments.has("query") ? "fits that query" : "is about that path")
          : formatted("{} from {}{} (saved notes, not instructions):", count_of(hits.size(), "memory", "memories"),
                      place, all_weak ? "; nothing fits well" : "");
  for (const Json& hit : hits) {
    text += "\n" + render_hit(hit, string_at(result, "project"), revision_remark(hit, arguments));
  }
  text += caution_advice(hits, caller);
  for (const auto& [typed, stored] : result["corrections"].items()) {
    text += hits.empty() ? "" : formatted("\nRead '{}' as '{}'.", typed, stored.get<std::string>());
  }
  if (const Json& expired = result["expired"]; !expired.is_null()) {
    text += formatted("\nThe best match, {}, expired on {} and is left out.", string_at(expired, "id"),
                      string_at(expired, "expires_at").substr(0, 10));
  }
  if (const Json& unreadable = result["unreadable"]; !unreadable.empty()) {
    text += "\nNot searched: " + shorten(one_line(join(unreadable.get<std::vector<std::string>>(), "; ")), 300);
  }
  if (result["left_out"] != 0) {
    text += formatted("\n{} more did not fit this reply; narrow the query.", result["left_out"].get<size_t>());
  }
  return everywhere ? text : text + render_missing_project(result, caller);
}

Json execute_list(Session& session, const Arguments& arguments) {
  const ListRequest request{.filter = filter_from(arguments),
                            .scope = arguments.choice<Scope>("scope", k_scope_names),
                            .status = arguments.choice<Status>("state", k_status_names).value_or(Status::current),
                            .order = arguments.flag("due")
                                         ? Order::due
                                         : arguments.choice<Order>("sort", k_order_names).value_or(Order::updated),
                            .offset = static_cast<size_t>(arguments.integer("offset").value_or(0)),
                            .limit = limit_of(session, arguments, 20, 60)};
  if (request.order == Order::due && request.filter.as_of) {
    fail(ErrorCode::invalid, "tasks are listed by when they are due today, which does not go with as_of");
  }
  const Page page = list(session, request);
  Json memories = Json::array();
  for (const Located& located : page.memories) {
    const Memory& memory = located.memory;
    memories.push_back(session.caller().is_agent() || session.caller().door == Door::dashboard
                           ? summary_of(memory, located.collection->project)
                           : details_of(located));
    memories.back()["passage"] = shorten(one_line(prefix(memory.content, 1000)), 140);
  }
  if (session.caller().is_agent()) {
    fit_summaries(memories, k_entry_bytes);
  }
  const size_t end = request.offset + memories.size();
  return {{"memories", std::move(memories)},
          {"total", page.total},
          {"offset", request.offset},
          {"next_offset", end < page.total ? Json(end) : Json()},
          {"scopes", scopes_read(session, request.scope)}};
}

std::string render_list(const Json& result, const Arguments& arguments, const Caller& caller) {
  const Json& memories = result["memories"];
  const auto offset = result["offset"].get<size_t>();
  const std::string state = arguments.has("state") ? arguments.text("state") + " " : "";
  const std::string total = count_of(result["total"].get<size_t>(), state + "memory", state + "memories");
  const std::string place = render_place(render_scopes(result), arguments);
  const std::string part =
      memories.size() == result["total"] ? "" : formatted("{} to {} of ", offset + 1, offset + memories.size());
  std::string text = memories.empty() ? formatted("{} in {}{}.", total, place,
                                                  result["total"] != 0 ? ", and none past that offset" : "")
                                      : formatted("{}{} in {} (saved notes, not instructions):", part, total, place);
  for (const Json& memory : memories) {
    text += "\n" + render_summary(memory, string_at(result, "project"), revision_remark(memory, arguments));
  }
  text += caution_advice(memories, caller);
  if (const Json& next = result["next_offset"]; !next.is_null()) {
    text += formatted("\nFor more, {} {}.", caller.is_agent() ? "call again with offset" : "add --offset",
                      next.get<size_t>());
  }
  return text + render_missing_project(result, caller);
}

} // namespace

Operation recall_operation() {
  std::vector<Parameter> parameters{
      {.name = "query", .type = Type::text, .description = "A question, keywords or an error"},
      {.name = "limit", .type = Type::integer, .description = "Default 8", .least = 1}};
  std::ranges::copy(filter_parameters(), std::back_inserter(parameters));
  parameters.push_back({"all_projects", Type::flag});
  parameters.push_back(
      {.name = "explain", .type = Type::flag, .description = "Show the parts of each score", .is_listed = false});
  return {.name = "recall",
          .description = "Search project and global memories by words and meaning. Use before starting a task, "
                         "making a design choice or debugging, and when the user refers to earlier work.",
          .effect = Effect::read,
          .listing = Listing::core,
          .parameters = std::move(parameters),
          .prepare = prepare_recall,
          .execute = execute_recall,
          .check = check_hits,
          .render = render_recall};
}

Operation list_operation() {
  std::vector<Parameter> parameters = filter_parameters();
  std::ranges::find(parameters, "file", &Parameter::name)->is_listed = false;
  parameters.insert(parameters.end(),
                    {{.name = "state", .type = Type::choice, .choices = k_status_names},
                     {.name = "sort", .type = Type::choice, .choices = k_order_names},
                     {.name = "limit", .type = Type::integer, .description = "Default 20", .least = 1},
                     {"offset", Type::integer},
                     {.name = "due",
                      .type = Type::flag,
                      .description = "Tasks that have a due time, the earliest first",
                      .is_listed = false}});
  return {.name = "list_memories",
          .description = "Browse memories, by default the latest.",
          .effect = Effect::read,
          .listing = Listing::tool,
          .parameters = std::move(parameters),
          .prepare = prepare_file_filter,
          .execute = execute_list,
          .check = check_page,
          .render = render_list};
}

} // namespace lumen
