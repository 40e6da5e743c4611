#include "memory/anchors/about.hpp"

#include "base/text.hpp"
#include "store/anchors.hpp"

#include <algorithm>

namespace lumen {

Recollection recall_about(Session& session, const RecallRequest& request) {
  constexpr size_t most_about_folders = 100;
  Page page = list(session, {.filter = request.filter,
                             .scope = request.scope,
                             .order = Order::importance,
                             .limit = request.limit + most_about_folders});
  const auto is_asked_for = [&](const Sighting& sighting) {
    return std::ranges::any_of(request.filter.paths,
                               [&](const std::string& path) { return is_within(sighting.place.path, path); });
  };
  std::ranges::stable_partition(page.memories, [&](const Located& located) {
    return std::ranges::any_of(located.memory.anchors, [&](const Anchor& anchor) {
      return std::ranges::any_of(anchor.sightings, is_asked_for);
    });
  });
  page.memories.resize(std::min(page.memories.size(), request.limit));
  Recollection found;
  for (auto& [collection, memory] : page.memories) {
    std::string passage = shorten(one_line(prefix(memory.content, 4 * request.passage_bytes)), request.passage_bytes);
    found.hits.push_back(
        {collection->project, {.source = 0, .memory = std::move(memory), .fit = Fit::good}, std::move(passage)});
  }
  return found;
}

} // namespace lumen
