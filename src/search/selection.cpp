#include "search/selection.hpp"

#include "search/past.hpp"
#include "store/anchors.hpp"
#include "store/history/past.hpp"

namespace lumen {

Selection::Selection(Index& index, const Filter& filter, Time now)
    : m_store(index.store()), m_facts(index.facts()), m_filter(filter), m_now(now) {
  if (!filter.paths.empty()) {
    require(rows_citing(index.store(), filter.paths));
  }
  if (filter.as_of) {
    m_past = past_statuses(index, filter, std::min(*filter.as_of, now));
    return;
  }
  for (const std::string& tag : filter.tags) {
    require(index.rows_tagged(tag));
  }
  if (filter.since || filter.until) {
    require(index.store().rows_updated_between(filter.since.value_or(Time::min()), filter.until.value_or(Time::max())));
  }
}

void Selection::require(const std::vector<Row>& rows) {
  m_conditions_met.resize(m_facts.size());
  ++m_conditions;
  for (const Row row : rows) {
    if (row < m_conditions_met.size()) {
      ++m_conditions_met[row];
    }
  }
}

Status Selection::status(Row row) const {
  if (m_conditions > 0 && (row >= m_conditions_met.size() || m_conditions_met[row] != m_conditions)) {
    return Status::absent;
  }
  if (m_filter.as_of) {
    return row < m_past.size() ? m_past[row] : Status::absent;
  }
  const RowFacts facts = m_facts[row];
  if (facts.importance < m_filter.min_importance ||
      (m_filter.category && facts.category != static_cast<uint8_t>(*m_filter.category))) {
    return Status::absent;
  }
  return status_of(facts.state, facts.is_expired(m_now));
}

Memory Selection::memory(Row row) const {
  auto past = m_filter.as_of ? memory_as_of(m_store, row, *m_filter.as_of) : std::nullopt;
  return past ? std::move(*past) : m_store.at(row);
}

std::array<size_t, k_status_names.size() + 1> Selection::count() const {
  std::array<size_t, k_status_names.size() + 1> counts{};
  for (Row row = 1; row < m_facts.size(); ++row) {
    ++counts.at(static_cast<size_t>(status(row)));
  }
  return counts;
}

} // namespace lumen
