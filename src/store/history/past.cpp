#include "store/history/past.hpp"

#include "base/format.hpp"

#include <algorithm>

#define MADE_BY_THEN "(changed_at <= ?1 OR revision = 1 AND created_at <= ?1)"
#define REVISED_ROWS                                                                                                   \
  "SELECT DISTINCT row FROM revisions INDEXED BY revisions_after_first WHERE revision > 1 ORDER BY row"

namespace lumen {

std::vector<Row> revised_rows(Store& store) {
  return store.database().rows(REVISED_ROWS);
}

std::vector<Row> rows_created_after(Store& store, Time time) {
  return store.database().rows("SELECT row FROM memories WHERE created_at > ?", time);
}

void for_each_revision_until(Store& store, Time time, const std::function<void(const PastFacts&)>& visit) {
  SqlStatement found = store.database().query(
      "SELECT row, iif(away, 'moved', state), category, importance, updated_at, expires_at, "
      "tags FROM revisions WHERE row IN (" REVISED_ROWS ") AND " MADE_BY_THEN " ORDER BY row, revision",
      time);
  while (found.step()) {
    visit({found.row(0), from_name<State>(k_state_names, found.view(1)).value_or(State::active),
           from_name<Category>(k_category_names, found.view(2)).value_or(Category::note),
           static_cast<int>(found.integer(3)), found.time(4),
           found.is_null(5) ? std::nullopt : std::optional(found.time(5)), found.view(6)});
  }
}

std::optional<Memory> memory_as_of(Store& store, Row row, Time time) {
  const int64_t last =
      store.database().number("SELECT max(revision) FROM revisions WHERE row = ?2 AND " MADE_BY_THEN, time, row);
  std::vector<Revision> found = store.revisions(row, static_cast<int>(last), 1);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front().memory));
}

void for_each_row_as_of(Store& store, Order order, std::optional<Time> time,
                        const std::function<bool(Row, SortKey)>& visit) {
  if (!time || (order != Order::updated && order != Order::importance)) {
    store.for_each_row(order, visit);
    return;
  }
  // With max() in the query, SQLite takes the other columns from the row that has the maximum.
  const std::string sql =
      formatted("SELECT row, {}, max(revision) FROM revisions WHERE row IN (" REVISED_ROWS ") AND " MADE_BY_THEN
                " GROUP BY row ORDER BY 2 DESC, 3 DESC, 1 DESC",
                std::string_view(order == Order::updated ? "updated_at, 0" : "importance, updated_at"));
  SqlStatement past = store.database().query(sql, *time);
  bool has_past = past.step();
  bool wants_more = true;
  const auto visit_revised_down_to = [&](std::pair<SortKey, Row> least) {
    for (; has_past && wants_more; has_past = past.step()) {
      const SortKey key{past.integer(1), past.integer(2)};
      if (std::pair(key, past.row(0)) < least) {
        return;
      }
      wants_more = visit(past.row(0), key);
    }
  };
  const std::vector<Row> revised = revised_rows(store);
  store.for_each_row(order, [&](Row row, SortKey key) {
    visit_revised_down_to({key, row});
    wants_more = wants_more && (std::ranges::binary_search(revised, row) || visit(row, key));
    return wants_more;
  });
  visit_revised_down_to({{INT64_MIN, INT64_MIN}, 0});
}

} // namespace lumen
