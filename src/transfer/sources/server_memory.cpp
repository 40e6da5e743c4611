// @modelcontextprotocol/server-memory: a line for each entity, and then one for each relation.
#include "base/format.hpp"
#include "base/text.hpp"
#include "transfer/sources/readers.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

std::string as_bullet(std::string_view text) {
  return formatted("- {}\n", replace_all(trim(text), "\n", "\n  "));
}

struct EntityGraph {
  std::set<std::string, std::less<>> entities;
  std::map<std::string, std::string, std::less<>> relations; // As bullets, by the entity that shows them.
};

// A relation is shown by the entity that it starts from or, if there is none, by the one that it leads to.
EntityGraph entity_graph(const Input& input) {
  EntityGraph graph;
  std::vector<std::array<std::string, 3>> relations;
  look_at_lines(input, [&](const Json& row) {
    if (string_at(row, "type") == "entity") {
      graph.entities.emplace(string_at(row, "name"));
    } else if (string_at(row, "type") == "relation") {
      relations.push_back({std::string(string_at(row, "from")), std::string(string_at(row, "relationType")),
                           std::string(string_at(row, "to"))});
    }
  });
  for (const auto& [from, verb, to] : relations) {
    graph.relations[graph.entities.contains(from) ? from : to] += as_bullet(formatted("{} {} {}", from, verb, to));
  }
  return graph;
}

} // namespace

Source server_memory(const Input& input) {
  const auto read = [input](const Intake& intake) {
    EntityGraph graph = entity_graph(input);
    const std::string identity = identity_of(input.path(), input.options().environment);
    const Time time = modified_time(input.path());
    read_lines(input, intake, [&](const Json& row) -> std::optional<Record> {
      if (string_at(row, "type") == "relation") {
        const bool is_shown =
            graph.entities.contains(string_at(row, "from")) || graph.entities.contains(string_at(row, "to"));
        return is_shown ? std::nullopt : intake.leave_out("a relation between entities that do not exist");
      }
      const std::string name = text_of(row, "name");
      if (string_at(row, "type") != "entity" || trim(name).empty()) {
        fail(ErrorCode::invalid, "the line is neither a relation nor an entity with a name");
      }
      std::string content;
      for (const Json& observation : field_of(row, "observations")) {
        const std::string text = observation.is_string() ? observation.get<std::string>() : dump_json(observation);
        content += trim(text).empty() ? "" : as_bullet(text);
      }
      content += graph.relations[name];
      Record record{.memory = {.id = id_for("server-memory", identity + "\n" + name),
                               .category = Category::concept_,
                               .tags = {text_of(row, "entityType")},
                               .source = "server-memory",
                               .updated_at = time}};
      set_text(record.memory, name, std::string(trim(content)));
      return record;
    });
  };
  return {.tool = "server-memory", .description = "server-memory graph", .read = read};
}

} // namespace lumen
