#include "search/past.hpp"

#include "base/text.hpp"
#include "search/selection.hpp"
#include "store/history/past.hpp"

#include <algorithm>

namespace lumen {
namespace {

bool had_tags(const PastFacts& facts, std::span<const std::string> wanted) {
  const std::string lines = wanted.empty() ? "" : fold(facts.tags);
  return std::ranges::all_of(wanted,
                             [&](const std::string& tag) { return std::ranges::count(split(lines, '\n'), tag) > 0; });
}

} // namespace

std::vector<Status> past_statuses(Index& index, const Filter& filter, Time now) {
  std::vector<std::string> tags;
  std::ranges::transform(filter.tags, std::back_inserter(tags), fold);
  std::vector<Status> statuses(index.facts().size(), Status::absent);
  Filter unrevised = filter;
  unrevised.as_of.reset();
  unrevised.paths.clear();
  const Selection today(index, unrevised, now);
  for (Row row = 1; row < statuses.size(); ++row) {
    statuses[row] = today.status(row);
  }
  for (const auto& rows : {revised_rows(index.store()), rows_created_after(index.store(), *filter.as_of)}) {
    for (const Row row : rows) {
      if (row < statuses.size()) {
        statuses[row] = Status::absent;
      }
    }
  }
  for_each_revision_until(index.store(), *filter.as_of, [&](const PastFacts& facts) {
    const bool passes = facts.importance >= filter.min_importance &&
                        facts.category == filter.category.value_or(facts.category) &&
                        facts.updated_at >= filter.since.value_or(Time::min()) &&
                        facts.updated_at <= filter.until.value_or(Time::max()) && had_tags(facts, tags);
    if (facts.row < statuses.size()) {
      statuses[facts.row] =
          passes ? status_of(facts.state, facts.expires_at && *facts.expires_at <= now) : Status::absent;
    }
  });
  return statuses;
}

} // namespace lumen
