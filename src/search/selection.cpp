#include "search/selection.hpp"

#include "store/anchors.hpp"

namespace lumen {

Selection::Selection(Index& index, const Filter& filter, Time now)
    : m_facts(index.facts()), m_filter(filter), m_now(now) {
  for (const std::string& tag : filter.tags) {
    require(index.rows_tagged(tag));
  }
  if (!filter.paths.empty()) {
    require(rows_citing(index.store(), filter.paths));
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
  const RowFacts facts = m_facts[row];
  if (facts.importance < m_filter.min_importance || (m_conditions > 0 && m_conditions_met[row] != m_conditions) ||
      (m_filter.category && facts.category != static_cast<uint8_t>(*m_filter.category))) {
    return Status::absent;
  }
  switch (facts.state) {
  case State::active:
    return facts.is_expired(m_now) ? Status::expired : Status::current;
  case State::superseded:
    return Status::superseded;
  case State::trashed:
    return Status::trashed;
  case State::done:
    return Status::done;
  default:
    return Status::absent;
  }
}

std::array<size_t, k_status_names.size() + 1> Selection::count() const {
  std::array<size_t, k_status_names.size() + 1> counts{};
  for (Row row = 1; row < m_facts.size(); ++row) {
    ++counts.at(static_cast<size_t>(status(row)));
  }
  return counts;
}

} // namespace lumen
