#pragma once

#include "search/selection.hpp"
#include "search/word_scores.hpp"

#include <algorithm>

namespace lumen {

struct QueryMeaning : Meaning {
  float fitness; // See model_fitness.
};

// Absent where the model would be of no help.
std::optional<QueryMeaning> meaning_of(std::string_view query, encoder::Threads threads);

// For a search whose query is a memory that has been encoded already.
std::optional<QueryMeaning> meaning_of(const Memory& memory, const PassageVectors& vectors);

// Below this fitness, a cosine may help to rank but says nothing of whether two texts are related.
inline constexpr float k_trusted_fitness = 0.5F;

// Whether a match with a superseded memory leads to its successor, and one with an expired memory is reported.
enum class Retired { followed, ignored };

struct SearchRequest {
  std::string_view text;
  // Called once the words are scored, so that it can be computed meanwhile. Without one, words alone decide.
  std::function<std::optional<QueryMeaning>()> meaning;
  Filter filter;
  size_t limit = 10;
  Time now{};
  std::string_view folder; // Memories saved from here win near-ties.
  Wording wording = Wording::question;
  Retired retired = Retired::followed;
};

// How well a hit answers the query. Nearest is not relevant: a store always has a nearest memory.
enum class Fit {
  none,
  weak,
  good,
  clear, // Sure enough to be shown unasked.
};

struct Hit {
  size_t source; // Which of the indexes.
  Memory memory;
  float words = 0; // The three parts of the score.
  float meaning = 0;
  float prior = 0;
  Coverage coverage;
  std::optional<Closeness> closeness; // Absent without the model, or while the memory's vector is pending.
  Fit fit = Fit::none;
  bool through_predecessor = false; // The figures are those of a memory that this one superseded.

  float score() const { return words + meaning + prior; }

  // Where in the memory the model found the match.
  std::optional<uint32_t> focus() const { return closeness && !through_predecessor ? closeness->focus : std::nullopt; }
};

struct SearchResult {
  Query query;
  std::vector<Hit> hits;      // Current memories, best first, whatever their fit.
  std::optional<Hit> expired; // An expired memory that matches better than any of them.
};

// Leaves the `count` with the highest scores, best first. Hits are large, so each is moved once.
template <typename Item, typename Score>
void keep_best(std::vector<Item>& items, size_t count, Score score) {
  std::vector<std::pair<float, size_t>> order;
  order.reserve(items.size());
  for (const Item& item : items) {
    order.emplace_back(-std::invoke(score, item), order.size());
  }
  if (items.size() <= count && std::ranges::is_sorted(order)) {
    return;
  }
  std::ranges::sort(order);
  std::vector<Item> best;
  best.reserve(std::min(count, items.size()));
  for (const auto& [key, at] : std::span(order).first(std::min(count, items.size()))) {
    best.push_back(std::move(items[at]));
  }
  items = std::move(best);
}

// Whether one of two subfolders of a project is inside the other. The project's top is inside none.
bool shares_folder(std::string_view a, std::string_view b);

// Does the part of a coming search that needs only its words, which the indexes then keep.
void read_ahead(std::span<Index* const> indexes, std::string_view text, Wording wording);

// Reads each index in one transaction, so that it sees all that any process had committed before the call.
SearchResult search(std::span<Index* const> indexes, const SearchRequest& request);

} // namespace lumen
