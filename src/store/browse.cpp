// Rows in the orders that lists and the brief need.
#include "store/store.hpp"

#include <algorithm>

namespace lumen {

void Store::for_each_row(Order order, const std::function<bool(Row, SortKey)>& visit) {
  constexpr std::array<std::string_view, k_order_names.size()> queries{
      "SELECT row, updated_at, 0 FROM memories ORDER BY updated_at DESC, row DESC",
      "SELECT row, created_at, 0 FROM memories ORDER BY created_at DESC, row DESC",
      "SELECT row, -created_at, 0 FROM memories ORDER BY created_at, row",
      "SELECT row, importance, updated_at FROM memories ORDER BY importance DESC, updated_at DESC, row DESC",
      "SELECT row, access_count, 0 FROM usage ORDER BY access_count DESC, row DESC",
      "SELECT row, -due_at, 0 FROM memories WHERE state = 'active' AND due_at IS NOT NULL ORDER BY due_at, row",
  };
  const auto visit_all = [&](std::string_view sql) {
    for (SqlStatement rows = m_database.query(sql); rows.step();) {
      if (!visit(rows.row(0), {rows.integer(1), rows.integer(2)})) {
        return false;
      }
    }
    return true;
  };
  if (visit_all(queries.at(static_cast<size_t>(order))) && order == Order::used) {
    visit_all("SELECT row, 0, updated_at FROM memories WHERE row NOT IN (SELECT row FROM usage) "
              "ORDER BY updated_at DESC, row DESC");
  }
}

std::vector<Row> Store::rows_updated_between(Time first, Time last) {
  return m_database.rows("SELECT row FROM memories WHERE updated_at BETWEEN ? AND ?", first, last);
}

int64_t Store::count_current(Time now) {
  return head().active -
         m_database.number("SELECT count(*) FROM memories WHERE state = 'active' AND expires_at <= ?", now);
}

Time Store::next_expiry(Time now) {
  return from_milliseconds(m_database.number(
      "SELECT ifnull(min(expires_at), ?2) FROM memories WHERE state = 'active' AND expires_at > ?1", now, Time::max()));
}

std::vector<Standing> Store::leading(Time now, std::string_view folder, int limit) {
  std::vector<Row> rows;
  const auto add = [&rows](const std::vector<Row>& more) { rows.insert(rows.end(), more.begin(), more.end()); };
  for (const std::string_view category : k_category_names) {
    add(m_database.rows("SELECT row FROM memories WHERE state = 'active' AND category = ? AND ifnull(expires_at > ?, 1)"
                        " ORDER BY importance DESC, updated_at DESC LIMIT ?",
                        category, now, limit));
  }
  add(m_database.rows("SELECT row FROM memories WHERE state = 'active' AND folder != '' AND folder = ?"
                      " ORDER BY importance DESC, updated_at DESC LIMIT ?",
                      folder, limit));
  add(m_database.rows("SELECT row FROM memories ORDER BY updated_at DESC LIMIT ?", limit));
  add(m_database.rows("SELECT row FROM usage ORDER BY access_count DESC LIMIT ?", limit));
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());

  std::vector<Standing> standings;
  for (const Row row : rows) {
    SqlStatement found = m_database.query(
        "SELECT category, importance, updated_at, access_count, folder FROM memories LEFT JOIN usage USING (row) "
        "WHERE row = ? AND state = 'active' AND ifnull(expires_at > ?, 1)",
        row, now);
    if (found.step()) {
      standings.push_back({row, from_name<Category>(k_category_names, found.view(0)).value_or(Category::note),
                           static_cast<int>(found.integer(1)), found.time(2), found.integer(3), found.text(4)});
    }
  }
  return standings;
}

} // namespace lumen
