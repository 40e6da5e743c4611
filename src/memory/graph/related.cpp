#include "memory/graph/related.hpp"

#include "memory/findings.hpp"

namespace lumen {

std::vector<Located> related_to(Session& session, const Located& located, std::span<const CollectionPtr> collections,
                                size_t limit) {
  const auto& [home, memory] = located;
  std::optional<QueryMeaning> meaning;
  if (session.settings().meaning) {
    meaning = meaning_of(memory, home->index.vectors().get(memory.row));
  }
  std::vector<Located> related;
  for (Hit& hit : search_like(collections, memory, meaning, limit, session.now()).hits) {
    const bool trusts_model = hit.closeness && meaning->fitness >= k_trusted_fitness;
    if (related.size() < limit && (trusts_model ? hit.closeness->cosine >= k_least_kinship : hit.fit != Fit::none)) {
      related.push_back({collections[hit.source], std::move(hit.memory)});
    }
  }
  return related;
}

} // namespace lumen
