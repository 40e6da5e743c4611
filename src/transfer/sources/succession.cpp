#include "transfer/sources/succession.hpp"

#include <algorithm>

namespace lumen {

void Succession::has(const std::string& id, std::string_view store) {
  m_stores.emplace(id, std::hash<std::string_view>()(store));
}

void Succession::link(const std::string& old, const std::string& successor) {
  if (old != successor && m_successors.emplace(old, successor).second) {
    m_predecessors[successor].push_back(old);
  }
}

bool Succession::are_together(const std::string& a, const std::string& b) const {
  return m_stores.contains(a) && m_stores.contains(b) && m_stores.at(a) == m_stores.at(b);
}

void Succession::apply(Record& record) const {
  Memory& memory = record.memory;
  if (const auto successor = m_successors.find(memory.id); successor != m_successors.end()) {
    memory.state = State::superseded;
    memory.superseded_by = are_together(memory.id, successor->second) ? successor->second : "";
  }
  if (const auto olds = m_predecessors.find(memory.id); olds != m_predecessors.end()) {
    std::ranges::copy_if(olds->second, std::back_inserter(record.supersedes),
                         [&](const std::string& old) { return are_together(old, memory.id); });
  }
}

} // namespace lumen
