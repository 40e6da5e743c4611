#include "memory/findings.hpp"

#include "base/text.hpp"
#include "memory/recall.hpp"
#include "search/excerpt.hpp"

#include <algorithm>

namespace lumen {
namespace {

constexpr size_t k_judged = 6;
constexpr size_t k_most_findings = 3;
constexpr size_t k_passage_bytes = 300;

} // namespace

SearchResult search_like(std::span<const CollectionPtr> collections, const Memory& memory,
                         const std::optional<QueryMeaning>& meaning, size_t limit, Time now) {
  const std::string text = memory.title + "\n" + std::string(prefix(memory.content, k_max_query_bytes));
  SearchResult result = search(indexes_of(collections), {.text = text,
                                                         .meaning = [&meaning] { return meaning; },
                                                         .limit = limit + 1,
                                                         .now = now,
                                                         .wording = Wording::memory,
                                                         .retired = Retired::ignored});
  std::erase_if(result.hits, [&](const Hit& hit) { return hit.memory.id == memory.id; });
  return result;
}

std::vector<Finding> find_overlaps(Session& session, const Memory& memory, const std::optional<QueryMeaning>& meaning) {
  const std::vector<CollectionPtr> collections = session.readable();
  SearchResult result = search_like(collections, memory, meaning, k_judged, session.now());
  std::vector<Finding> findings;
  for (Hit& hit : result.hits) {
    const Memory& older = hit.memory;
    const bool trusts_model = hit.closeness && meaning->fitness >= k_trusted_fitness;
    const Judgement judgement = judge({older.title, older.content}, {memory.title, memory.content},
                                      trusts_model ? std::optional(hit.closeness->cosine) : std::nullopt);
    if (judgement.relation != Relation::none) {
      std::string passage = judgement.passage.empty()
                                ? excerpt(older.content, result.query, hit.focus(), k_passage_bytes)
                                : one_line(shorten(judgement.passage, k_passage_bytes));
      findings.push_back({judgement.relation,
                          {collections[hit.source], std::move(hit.memory)},
                          one_line(judgement.reason),
                          std::move(passage)});
    }
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::relation);
  findings.resize(std::min(findings.size(), k_most_findings));
  return findings;
}

} // namespace lumen
