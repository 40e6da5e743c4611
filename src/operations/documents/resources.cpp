// resources: the memories that an MCP client offers its user to attach.
#include "base/text.hpp"
#include "memory/brief.hpp"
#include "operations/documents/documents.hpp"
#include "operations/replies.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

// Clients fetch every page of the list when they start, so it has one. The rest are reached by the template.
constexpr int k_offered_memories = 50;

Json execute_resources(Session& session, const Arguments& arguments) {
  Json memories = Json::array();
  const auto offer = [&memories](const Memory& memory) {
    memories.push_back({{"id", memory.id}, {"title", memory.title}, {"category", name_of(memory.category)}});
    return true;
  };
  if (!arguments.has("starting_with")) {
    most_useful(session, k_offered_memories, [&](const Located& located) { return offer(located.memory); });
    return {{"memories", std::move(memories)}};
  }
  for (const CollectionPtr& collection : session.readable()) {
    Store& store = collection->store;
    for (const std::string& id : store.ids_starting_with(arguments.text("starting_with"), k_offered_memories)) {
      if (const auto memory = store.find(id); memory && memory->is_current(session.now())) {
        offer(*memory);
      }
    }
  }
  return {{"memories", std::move(memories)}};
}

} // namespace

Operation resources_operation() {
  return {.name = "resources",
          .description = "The ids and titles of the most useful memories",
          .effect = Effect::read,
          .listing = Listing::command,
          .follows = {"list_memories"},
          .parameters = {{"starting_with", Type::text, "Or of those whose ids start so"}},
          .execute = execute_resources,
          .render = render_as_json};
}

} // namespace lumen
