#include "memory/brief.hpp"

#include "search/search.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

namespace lumen {
namespace {

struct Candidate {
  double usefulness;
  Time updated_at;
  Row row;
  size_t source;

  auto operator<=>(const Candidate&) const = default;
};

// In steps of importance.
double usefulness(const Standing& standing, Time now, std::string_view folder) {
  constexpr std::array<double, k_category_names.size()> by_category{1.0, 0.7, 0.4, 0.0, 0.5};
  constexpr double half_life_days = 30;
  const double age =
      std::max(0.0, std::chrono::duration<double, std::chrono::days::period>(now - standing.updated_at).count());
  const double use = std::min(1.0, std::log2(1.0 + static_cast<double>(standing.access_count)) / 5);
  return standing.importance + by_category.at(static_cast<size_t>(standing.category)) + 0.9 * use +
         0.6 * std::exp2(-age / half_life_days) + (shares_folder(standing.folder, folder) ? 0.8 : 0);
}

// Those that are overdue or due within a day. Each outranks every other memory, and the earlier the more.
std::vector<Candidate> due_tasks(Store& store, size_t source, Time now, size_t count) {
  constexpr double above_all_others = 1000;
  const Time horizon = now + std::chrono::days(1);
  std::vector<Candidate> due;
  store.for_each_row(Order::due, [&](Row row, SortKey key) {
    const Time due_at = from_milliseconds(-key.first);
    if (due_at <= horizon && !store.at(row).is_expired(now)) {
      due.push_back({above_all_others + static_cast<double>((horizon - due_at).count()), due_at, row, source});
    }
    return due_at <= horizon && due.size() < count;
  });
  return due;
}

} // namespace

size_t most_useful(Session& session, size_t count, const std::function<bool(const Located&)>& take) {
  const std::vector<CollectionPtr> collections = session.readable();
  const std::string folder = session.subfolder();
  std::deque<ReadTransaction> snapshots;
  std::vector<Candidate> candidates;
  size_t total = 0;
  for (size_t source = 0; source < collections.size(); ++source) {
    Store& store = collections[source]->store;
    snapshots.emplace_back(store.database());
    total += static_cast<size_t>(store.count_current(session.now()));
    const std::vector<Candidate> due = due_tasks(store, source, session.now(), count);
    candidates.append_range(due);
    for (const Standing& standing : store.leading(session.now(), folder, static_cast<int>(count))) {
      if (!std::ranges::contains(due, standing.row, &Candidate::row)) {
        candidates.push_back({usefulness(standing, session.now(), folder), standing.updated_at, standing.row, source});
      }
    }
  }
  std::ranges::sort(candidates, std::greater());
  candidates.resize(std::min(candidates.size(), count));
  for (const Candidate& candidate : candidates) {
    const CollectionPtr& collection = collections[candidate.source];
    if (!take({collection, collection->store.at(candidate.row)})) {
      break;
    }
  }
  return total;
}

} // namespace lumen
