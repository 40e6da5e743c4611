#include "memory/findings.hpp"

#include "base/text.hpp"
#include "memory/changes.hpp"
#include "memory/recall.hpp"
#include "search/coming.hpp"
#include "search/excerpt.hpp"

#include <algorithm>

namespace lumen {
namespace {

constexpr size_t k_judged = 6;
constexpr size_t k_most_findings = 3;
constexpr size_t k_passage_bytes = 300;

std::string query_for(const Memory& memory) {
  return memory.title + "\n" + std::string(prefix(memory.content, k_max_query_bytes));
}

// A store that cannot be read must not stop a save. find_overlaps will meet the fault again, and report it.
void if_readable(const std::function<void()>& read) try { read(); } catch (const Error&) {
  return;
}

} // namespace

PassageVectors prepare_overlaps(Session& session, const Memory& memory) {
  std::vector<CollectionPtr> collections;
  bool has_many_words = false;
  if_readable([&] {
    collections = session.readable();
    has_many_words = session.settings().meaning && has_large_store(collections);
  });
  const Coming<PassageVectors> vectors(memory.content, has_many_words, [&](encoder::Threads threads) {
    return first_vectors(session, memory, threads);
  });
  if (vectors.runs_beside()) {
    if_readable([&] { read_ahead(indexes_of(collections), query_for(memory), Wording::memory); });
  }
  return vectors.get();
}

SearchResult search_like(std::span<const CollectionPtr> collections, const Memory& memory,
                         const std::optional<QueryMeaning>& meaning, size_t limit, Time now) {
  const std::string text = query_for(memory);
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

std::vector<Finding> find_overlaps(Session& session, const Memory& memory) {
  return find_overlaps(session, memory, meaning_of(memory, prepare_overlaps(session, memory)));
}

} // namespace lumen
