// update_memory, forget, supersede_memory and move_memory.
#include "base/text.hpp"
#include "memory/changes.hpp"
#include "memory/fields.hpp"
#include "operations/anchors/anchors.hpp"
#include "operations/entries.hpp"
#include "operations/replies.hpp"
#include "operations/tasks/tasks.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

Parameter id_parameter(std::string_view name) {
  return {
      .name = name, .type = Type::text, .need = Parameter::Need::required, .alias = name == "id" ? "memory_id" : ""};
}

std::vector<std::string> changed_fields(const Updated& updated) {
  const Memory& before = updated.before;
  const Memory& after = updated.located.memory;
  std::vector<std::string> names;
  for (const auto& [name, differs] : {std::pair("title", before.title != after.title),
                                      {"content", before.content != after.content},
                                      {"category", before.category != after.category},
                                      {"tags", before.tags != after.tags},
                                      {"importance", before.importance != after.importance},
                                      {"source", before.source != after.source},
                                      {"confidence", before.confidence != after.confidence},
                                      {"expires_at", before.expires_at != after.expires_at},
                                      {"files", before.anchors != after.anchors},
                                      {"due", before.schedule != after.schedule},
                                      {"scope", updated.is_moved},
                                      {"state", before.state != after.state}}) {
    if (differs) {
      names.emplace_back(name);
    }
  }
  return names;
}

Json result_of(Session& session, const Updated& updated) {
  const auto& [collection, memory] = updated.located;
  session.touched.push_back(memory.id);
  Json result;
  result["id"] = memory.id;
  result["memory"] = summary_of(memory, collection->project);
  result["revision"] = memory.revision;
  result["changed"] = changed_fields(updated);
  result["change"] = memory.revision != updated.before.revision ? Json(session.stamp().change_set) : Json();
  result["superseded_by"] = memory.superseded_by.empty() ? Json() : Json(memory.superseded_by);
  return result;
}

Json execute_update(Session& session, const Arguments& arguments) {
  const auto is_change = [&](const Parameter& parameter) {
    return parameter.name != "id" && parameter.name != "project" && parameter.name != "expected_revision" &&
           arguments.has(parameter.name);
  };
  if (std::ranges::none_of(operation_named("update_memory").parameters, is_change) &&
      arguments.text("anchors").empty()) {
    fail(ErrorCode::invalid, "nothing to change: give a field, such as content, append or importance. An empty value "
                             "never erases one");
  }
  const Updated updated = update(session, arguments.text("id"), arguments);
  Json result = result_of(session, updated);
  result["done"] = updated.located.memory.state == State::done;
  result["characters_before"] = count_characters(updated.before.content);
  result["characters"] = count_characters(updated.located.memory.content);
  return result;
}

std::string render_update(const Json& result, const Arguments& /*arguments*/, const Caller& caller) {
  const std::string_view id = string_at(result, "id");
  if (result["changed"].empty()) {
    return formatted("[{}] in {} has those values already; nothing changed.{}", id, place_of(result["memory"]),
                     files_line(result["memory"]));
  }
  const int revision = result["revision"].get<int>();
  std::string text = formatted("Updated [{}] in {}: {} (revision {}).", id, place_of(result["memory"]),
                               join(result["changed"].get<std::vector<std::string>>(), ", "), revision);
  text += files_line(result["memory"]) + (result["done"] == true ? "\nThe task is done." : due_line(result["memory"]));
  const auto before = result["characters_before"].get<size_t>();
  if (const auto after = result["characters"].get<size_t>(); after * 2 < before) {
    text += formatted(
        "\nThis removed most of the text: {} characters were replaced by {}. The old text is kept: {}.", before, after,
        caller.is_agent()
            ? formatted("get_memory shows it with revision {}, and `append` adds without replacing", revision - 1)
            : formatted("lumen show {} --revision {}", id, revision - 1));
  }
  return text;
}

Json execute_forget(Session& session, const Arguments& arguments) {
  return result_of(session, forget(session, arguments.text("id")));
}

std::string render_forget(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  const Json& memory = result["memory"];
  return formatted("{} [{}] {} the trash of {}: {}", result["changed"].empty() ? "Memory" : "Moved",
                   string_at(result, "id"), result["changed"].empty() ? "is already in" : "to", place_of(memory),
                   string_at(memory, "title"));
}

Json execute_supersede(Session& session, const Arguments& arguments) {
  return result_of(session, supersede(session, arguments.text("old_id"), arguments.text("new_id")));
}

std::string render_supersede(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  return formatted("Superseded [{}] by [{}] in {}. Recall now gives the new one in its place.", string_at(result, "id"),
                   string_at(result, "superseded_by"), place_of(result["memory"]));
}

Json execute_move(Session& session, const Arguments& arguments) {
  std::optional<Project> destination;
  if (const std::string& name = arguments.text("to"); name != "global") {
    destination = session.library().projects().find(name);
    if (!destination) {
      session.library().projects().refuse_unknown(name);
    }
  }
  return result_of(session, move_to(session, arguments.text("id"), destination));
}

std::string render_move(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  return formatted("[{}] is {} in {}.", string_at(result, "id"), result["changed"].empty() ? "already" : "now",
                   place_of(result["memory"]));
}

} // namespace

Operation update_operation() {
  std::vector<Parameter> parameters{id_parameter("id")};
  for (Parameter field : memory_parameters()) {
    field.need = Parameter::Need::optional;
    field.description = field.name == "content" || field.name == "tags" ? "Replaces all"
                        : field.name == "scope"                         ? "Moves it"
                                                                        : "";
    parameters.push_back(field);
  }
  parameters.insert(
      parameters.end(),
      {{"append", Type::text},
       {"old_text", Type::text, "Replaced by new_text"},
       {"new_text", Type::text},
       {.name = "add_tags", .type = Type::list, .description = "Add these tags", .is_listed = false},
       {"remove_tags", Type::list},
       {"done", Type::flag, "Of a task"},
       {.name = "expected_revision", .type = Type::integer, .description = "Refuse if it has another", .least = 1},
       {.name = "confirm",
        .type = Type::flag,
        .description = "It holds for the code as it is now",
        .is_listed = false}});
  return {.name = "update_memory",
          .description = "Correct or extend a memory. Only the fields given change.",
          .effect = Effect::change,
          .listing = Listing::tool,
          .is_repeatable = false,
          .parameters = std::move(parameters),
          .prepare =
              [](const Site& site, Arguments& arguments) {
                prepare_schedule(site, arguments);
                prepare_update(site, arguments);
              },
          .execute = execute_update,
          .check = check_memories,
          .render = render_update};
}

Operation forget_operation() {
  return {.name = "forget",
          .description = "Move a wrong or useless memory to the trash.",
          .effect = Effect::remove,
          .listing = Listing::tool,
          .parameters = {id_parameter("id")},
          .execute = execute_forget,
          .check = check_memories,
          .render = render_forget};
}

Operation move_operation() {
  return {.name = "move_memory",
          .description = "Move a memory, with its history, to another project or to global memory",
          .effect = Effect::change,
          .listing = Listing::command,
          .parameters = {id_parameter("id"), {"to", Type::text, "A project, or 'global'", Parameter::Need::required}},
          .execute = execute_move,
          .render = render_move};
}

Operation supersede_operation() {
  return {.name = "supersede_memory",
          .description = "Retire an outdated memory in favour of a newer one.",
          .effect = Effect::change,
          .listing = Listing::tool,
          .parameters = {id_parameter("old_id"), id_parameter("new_id")},
          .execute = execute_supersede,
          .check = check_memories,
          .render = render_supersede};
}

} // namespace lumen
