#pragma once

#include "transfer/records/record.hpp"

#include <unordered_map>

namespace lumen {

// Who supersedes whom in a source, by Lumen's ids. It is gathered before any record is made.
class Succession {
public:
  void has(const std::string& id, std::string_view store = "");
  void link(const std::string& old, const std::string& successor);

  // A record whose successor is missing, or in another store, is retired without a link.
  void apply(Record& record) const;

private:
  bool are_together(const std::string& a, const std::string& b) const;

  std::unordered_map<std::string, size_t> m_stores;
  std::unordered_map<std::string, std::string> m_successors;
  std::unordered_map<std::string, std::vector<std::string>> m_predecessors;
};

} // namespace lumen
