#include "search/search.hpp"

#include "search/fit.hpp"
#include "search/shortlist.hpp"
#include "search/word_scores.hpp"
#include "store/page_cache.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <list>

namespace lumen {
namespace {

constexpr size_t k_candidates = 50;
constexpr size_t k_compared_word_by_word = 30;
constexpr size_t k_runners_up = 8;

// Beside a word score of about 1 for having every word once.
constexpr float k_cosine_weight = 2.6F;
constexpr float k_likeness_weight = 2.3F;
constexpr float k_least_for_every_word = 2.2F;

// A memory whose vectors are pending is taken to be as close as one with its share of the words usually is.
constexpr float k_assumed_cosine = 0.45F;
constexpr float k_unread = 1.1F;
constexpr float k_unread_per_share = 2.0F;

// Together the priors span a tenth of what having the query's words is worth, so they only break near-ties.
constexpr float k_per_importance = 0.012F;
constexpr float k_recency = 0.025F;
constexpr float k_recency_half_life_days = 90;
constexpr float k_same_folder = 0.025F;

struct Candidate {
  size_t source;
  Row row;
  Status status;
  float words;
  float meaning = 0;
  float prior = 0;
  std::optional<Closeness> closeness;

  float score() const { return words + meaning + prior; }
};

float importance_prior(int importance) {
  return k_per_importance * static_cast<float>(importance - 3);
}

// Holds a transaction on each index, with which that has caught up.
class Snapshot {
public:
  explicit Snapshot(std::span<Index* const> indexes) {
    for (Index* index : indexes) {
      m_transactions.emplace_back(index->store().database());
      if (!index->was_searched()) {
        m_small_caches.emplace_back(index->store().database());
      }
      index->catch_up();
    }
  }

private:
  std::deque<ReadTransaction> m_transactions;
  std::list<SmallPageCache> m_small_caches;
};

class Search {
public:
  Search(std::span<Index* const> indexes, const SearchRequest& request) : m_indexes(indexes), m_request(request) {
    for (Index* index : indexes) {
      index->note_search();
      m_selections.emplace_back(*index, request.filter, request.now);
    }
    m_result.query = look_up(request.text, indexes, request.wording);
    std::vector<std::vector<Row>> rows(indexes.size());
    for (size_t source = 0; source < indexes.size(); ++source) {
      m_scores.emplace_back(m_result.query, indexes, source);
      add_best_by_words(source, rows[source]);
    }
    m_meaning = request.meaning ? request.meaning() : std::nullopt;
    for (size_t source = 0; source < indexes.size(); ++source) {
      if (m_meaning) {
        add_best_by_meaning(source, rows[source]);
      }
      add_candidates(source, rows[source]);
    }
  }

  SearchResult finish() && {
    if (m_meaning) {
      add_meaning();
    }
    sort_candidates();
    std::vector<Hit>& hits = m_result.hits;
    hits.reserve(std::min(m_candidates.size(), m_request.limit + k_runners_up));
    const float most_lift = k_recency + (m_request.folder.empty() ? 0 : k_same_folder);
    for (const Candidate& candidate : m_candidates) {
      // The priors that need the memory itself can lift it only so far.
      if (hits.size() >= m_request.limit &&
          (hits.size() >= m_request.limit + k_runners_up || candidate.score() + most_lift < cut_off())) {
        break;
      }
      if (candidate.status == Status::current || m_request.retired == Retired::followed) {
        add_hit(candidate);
      }
    }
    keep_best(hits, m_request.limit, &Hit::score);
    judge_fits(m_result, m_meaning ? m_meaning->fitness : 0);
    return std::move(m_result);
  }

private:
  float cut_off() const { return m_result.hits[m_request.limit - 1].score(); }

  // By words alone, the order is final but for the priors.
  size_t shortlist_size() const {
    return m_request.meaning ? std::max(k_candidates, m_request.limit) : m_request.limit + k_runners_up;
  }

  void add_best_by_words(size_t source, std::vector<Row>& rows) const {
    const PackedTable<RowFacts>& facts = m_indexes[source]->facts();
    Shortlist best(m_selections[source], shortlist_size());
    m_scores[source].for_each_block([&](std::span<const WordScores::Scored> scored) {
      for (const auto [row, score] : scored) {
        if (score + importance_prior(5) >= best.bar()) {
          best.offer(score + importance_prior(facts[row].importance), row);
        }
      }
    });
    best.move_rows_to(rows);
  }

  void add_best_by_meaning(size_t source, std::vector<Row>& rows) const {
    Index& index = *m_indexes[source];
    // Sign bits rank roughly, and the more rows there are, the more come between the right ones.
    Shortlist best(m_selections[source], shortlist_size() + static_cast<size_t>(std::sqrt(index.row_count()) / 3));
    index.vectors().scan(index.caught_up_to(), encoder::sign_bits(m_meaning->whole), best);
    best.move_rows_to(rows);
  }

  void add_candidates(size_t source, std::vector<Row>& rows) {
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    for (const Row row : rows) {
      m_candidates.push_back({.source = source,
                              .row = row,
                              .status = m_selections[source].status(row),
                              .words = m_scores[source][row],
                              .prior = importance_prior(m_indexes[source]->facts()[row].importance)});
    }
  }

  void sort_candidates() {
    std::ranges::sort(m_candidates, std::greater(), [](const Candidate& c) { return std::pair(c.score(), c.row); });
  }

  void add_meaning() {
    const QueryMeaning& query = *m_meaning;
    const encoder::PackedVector packed = encoder::pack(query.whole);
    for (Candidate& candidate : m_candidates) {
      candidate.closeness = m_indexes[candidate.source]->vectors().closeness(candidate.row, packed);
      candidate.meaning =
          query.fitness * k_cosine_weight * (candidate.closeness ? candidate.closeness->cosine : k_assumed_cosine);
    }
    // Comparing word by word reads more, so it is kept for the leaders.
    sort_candidates();
    m_candidates.resize(std::min(m_candidates.size(), m_request.limit + k_compared_word_by_word));
    for (Candidate& candidate : m_candidates) {
      VectorIndex& vectors = m_indexes[candidate.source]->vectors();
      const float share = m_scores[candidate.source].coverage(candidate.row).share;
      float closeness = 0;
      if (auto& closest = candidate.closeness) {
        vectors.compare_words(*closest, query.words);
        closeness = k_cosine_weight * closest->cosine + k_likeness_weight * closest->likeness;
      }
      // The model may not have read the passage that has the words, or may make nothing of a code or a name.
      const float by_words =
          candidate.closeness ? k_least_for_every_word * share * share : k_unread + k_unread_per_share * share;
      candidate.meaning = query.fitness * std::max(closeness, by_words);
    }
  }

  // The current memory at the end of a chain of supersession, if there is one and the filter lets it through.
  std::optional<Memory> successor_of(size_t source, Memory memory) const {
    Store& store = m_indexes[source]->store();
    for (size_t steps = m_indexes[source]->row_count(); steps > 0 && !memory.superseded_by.empty(); --steps) {
      auto next = store.find(memory.superseded_by);
      if (!next) {
        return std::nullopt;
      }
      memory = m_request.filter.as_of ? m_selections[source].memory(next->row) : std::move(*next);
    }
    return m_selections[source].status(memory.row) == Status::current ? std::optional(std::move(memory)) : std::nullopt;
  }

  void add_hit(const Candidate& candidate) {
    Hit hit{.source = candidate.source,
            .memory = m_selections[candidate.source].memory(candidate.row),
            .words = candidate.words,
            .meaning = candidate.meaning,
            .coverage = m_scores[candidate.source].coverage(candidate.row),
            .closeness = candidate.closeness,
            .through_predecessor = candidate.status == Status::superseded};
    if (candidate.status == Status::expired) {
      if (m_result.hits.empty() && !m_result.expired) {
        m_result.expired = std::move(hit);
      }
      return;
    }
    if (hit.through_predecessor) {
      auto successor = successor_of(candidate.source, std::move(hit.memory));
      if (!successor) {
        return;
      }
      hit.memory = std::move(*successor);
    }
    // Candidates come best first, so one that is here already has its better score.
    if (std::ranges::none_of(m_result.hits, [&](const Hit& other) { return other.memory.id == hit.memory.id; })) {
      hit.prior = prior_of(hit.memory);
      m_result.hits.push_back(std::move(hit));
    }
  }

  float prior_of(const Memory& memory) const {
    using Days = std::chrono::duration<float, std::chrono::days::period>;
    const float age = std::max(0.0F, Days(m_request.now - memory.updated_at).count());
    return importance_prior(memory.importance) + k_recency * std::exp2(-age / k_recency_half_life_days) +
           (shares_folder(memory.folder, m_request.folder) ? k_same_folder : 0);
  }

  std::span<Index* const> m_indexes;
  const SearchRequest& m_request;
  Snapshot m_snapshot{m_indexes};
  std::vector<Selection> m_selections;
  std::vector<WordScores> m_scores;
  std::optional<QueryMeaning> m_meaning;
  std::vector<Candidate> m_candidates;
  SearchResult m_result;
};

} // namespace

std::optional<QueryMeaning> meaning_of(std::string_view query, encoder::Threads threads) {
  const float fitness = model_fitness(query);
  return fitness > 0 ? std::optional(QueryMeaning{encode_query(query, threads), fitness}) : std::nullopt;
}

std::optional<QueryMeaning> meaning_of(const Memory& memory, const PassageVectors& vectors) {
  const float fitness = vectors.passages.empty() ? 0 : model_fitness(memory.content);
  return fitness > 0 ? std::optional(QueryMeaning{vectors.passages.front().meaning, fitness}) : std::nullopt;
}

bool shares_folder(std::string_view a, std::string_view b) {
  const std::string_view outer = a.size() < b.size() ? a : b;
  const std::string_view inner = a.size() < b.size() ? b : a;
  return !outer.empty() && inner.starts_with(outer) && (inner.size() == outer.size() || inner[outer.size()] == '/');
}

void read_ahead(std::span<Index* const> indexes, std::string_view text, Wording wording) {
  const Snapshot snapshot(indexes);
  look_up(text, indexes, wording);
}

SearchResult search(std::span<Index* const> indexes, const SearchRequest& request) {
  return Search(indexes, request).finish();
}

} // namespace lumen
