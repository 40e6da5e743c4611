#include "search/shortlist.hpp"

#include <algorithm>

namespace lumen {

void Shortlist::Best::cut() {
  if (kept.size() > count) {
    const auto first_out = kept.begin() + static_cast<ptrdiff_t>(count);
    std::nth_element(kept.begin(), first_out, kept.end(), std::greater());
    bar = first_out->first;
    kept.erase(first_out, kept.end());
  }
}

void Shortlist::offer(float score, Row row) {
  const Status status = m_selection.status(row);
  if (status == Status::trashed || status == Status::done || status == Status::absent) {
    return;
  }
  Best& best = status == Status::current ? m_current : m_retired;
  best.kept.emplace_back(score, row);
  if (best.kept.size() > 2 * best.count) {
    best.cut();
  }
}

void Shortlist::move_rows_to(std::vector<Row>& rows) {
  for (Best* best : {&m_current, &m_retired}) {
    best->cut();
    for (const auto& [score, row] : best->kept) {
      rows.push_back(row);
    }
    best->kept.clear();
  }
}

} // namespace lumen
