// graph and related.
#include "base/text.hpp"
#include "memory/graph/graph.hpp"
#include "memory/graph/related.hpp"
#include "operations/entries.hpp"
#include "operations/replies.hpp"
#include "operations/review/rules.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

constexpr int k_usual_nodes = 10000;
constexpr int k_most_nodes = 20000; // Each is compared with each, so the time grows with the square of this.
constexpr size_t k_most_centres = 100;
constexpr size_t k_label_bytes = 120;

GraphPlaces places_for(Session& session, const Arguments& arguments) {
  const auto scope = arguments.choice<Scope>("scope", k_scope_names);
  GraphPlaces places{.has_global = scope != Scope::project};
  if (arguments.flag("all_projects") && scope != Scope::global) {
    std::ranges::copy_if(session.library().projects().all(), std::back_inserter(places.projects),
                         [&](const Project& project) { return may_read(session, "list_memories", project); });
  } else if (session.scopes(scope).front() == Scope::project && session.target().project) {
    places.projects.push_back(session.target().project);
  }
  return places;
}

// Columns, since there may be thousands of nodes: the nth entry of each is the nth node's.
Json node_columns(std::span<const GraphNode> nodes) {
  Json columns;
  const auto add = [&](const char* name, const auto& value_of) {
    Json& column = columns[name] = Json::array();
    for (const GraphNode& node : nodes) {
      column.push_back(value_of(node));
    }
  };
  add("id", [](const GraphNode& node) { return Json(node.outline.id); });
  add("title", [](const GraphNode& node) { return Json(shorten(node.outline.title, k_label_bytes)); });
  add("tags", [](const GraphNode& node) { return Json(node.outline.tags); });
  add("place", [](const GraphNode& node) { return Json(node.place); });
  add("category", [](const GraphNode& node) { return Json(name_of(node.category)); });
  add("state", [](const GraphNode& node) { return Json(k_status_names.at(static_cast<size_t>(node.status))); });
  return columns;
}

// For each kind, the positions of the nodes at the two ends of one edge after another.
Json edge_lists(std::span<const GraphEdge> edges) {
  std::array<std::vector<size_t>, k_edge_kind_names.size()> ends;
  for (const auto [from, to, kind] : edges) {
    auto& list = ends.at(static_cast<size_t>(kind));
    list.insert(list.end(), {from, to});
  }
  Json lists;
  for (size_t kind = 0; kind < ends.size(); ++kind) {
    lists[k_edge_kind_names.at(kind)] = ends.at(kind);
  }
  return lists;
}

Json execute_graph(Session& session, const Arguments& arguments) {
  const std::vector<std::string>& centres = arguments.list("around");
  if (centres.size() > k_most_centres) {
    fail(ErrorCode::invalid, "around has {} ids; the limit is {}", centres.size(), k_most_centres);
  }
  const GraphPlaces places = places_for(session, arguments);
  const Filter filter = filter_from(arguments);
  const auto count = [&](std::string_view name, int usual) {
    return static_cast<size_t>(arguments.integer(name).value_or(usual));
  };
  const Graph graph = centres.empty() ? whole_graph(session, places, filter, count("limit", k_usual_nodes))
                                      : graph_around(session, places, filter, centres, count("depth", 1));
  Json names = Json::array();
  for (const auto& project : places.projects) {
    names.push_back(project ? Json{{"id", project->id}, {"name", project->name}} : Json());
  }
  const auto pending = std::ranges::count_if(graph.nodes, [](const GraphNode& node) { return !node.vector; });
  return {{"places", std::move(names)},
          {"nodes", node_columns(graph.nodes)},
          {"edges", edge_lists(graph.edges)},
          {"total", graph.total},
          {"pending", session.settings().meaning ? Json(pending) : Json()},
          {"unreadable", graph.unreadable}};
}

std::string render_graph(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  std::string text = formatted("{} of {}.", result["nodes"]["id"].size(),
                               count_of(result["total"].get<size_t>(), "memory", "memories"));
  for (const std::string_view kind : k_edge_kind_names) {
    text += formatted("\n{} by {}", count_of(member(result["edges"], kind).size() / 2, "link", "links"), kind);
  }
  return text;
}

Json execute_related(Session& session, const Arguments& arguments) {
  const Located located = session.locate(arguments.text("id"));
  const auto limit = static_cast<size_t>(arguments.integer("limit").value_or(6));
  Json memories = Json::array();
  for (const auto& [collection, memory] : related_to(session, located, session.readable(), limit)) {
    memories.push_back(summary_of(memory, collection->project));
  }
  return {{"id", located.memory.id}, {"memories", std::move(memories)}};
}

std::string render_related(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  std::string text = formatted("{} like {}.", count_of(result["memories"].size(), "memory is", "memories are"),
                               string_at(result, "id"));
  for (const Json& memory : result["memories"]) {
    text += "\n" + render_summary(memory, string_at(result, "project"));
  }
  return text;
}

} // namespace

Operation graph_operation() {
  std::vector<Parameter> parameters = filter_parameters();
  parameters.insert(
      parameters.end(),
      {{"all_projects", Type::flag},
       {.name = "limit", .type = Type::integer, .description = "Default 10000", .least = 1, .most = k_most_nodes},
       {"around", Type::list, "Only these ids and their neighbours"},
       {.name = "depth", .type = Type::integer, .description = "Of neighbours; default 1", .least = 1, .most = 3}});
  return {.name = "graph",
          .description = "Memories as nodes, linked by supersession, closest meaning and shared tags",
          .effect = Effect::read,
          .listing = Listing::command,
          .follows = {"list_memories"},
          .parameters = std::move(parameters),
          .execute = execute_graph,
          .render = render_graph};
}

Operation related_operation() {
  return {.name = "related",
          .description = "The current memories that are most like one",
          .effect = Effect::read,
          .listing = Listing::command,
          .follows = {"recall"},
          .parameters = {{"id", Type::text, "", Parameter::Need::required},
                         {.name = "limit", .type = Type::integer, .description = "Default 6", .least = 1, .most = 50}},
          .execute = execute_related,
          .render = render_related};
}

} // namespace lumen
