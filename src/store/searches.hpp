#pragma once

#include "store/activity.hpp"

#include <functional>

namespace lumen {

// What came of searching this machine's checkouts and of counting its stores, shared by all its processes. Best effort
// and bounded: nothing here throws or waits, and only the newest answers are kept.
class SearchCache {
public:
  struct Entry {
    uint64_t stamp; // Of what the answer depends on.
    std::string answer;
  };

  // `log` is called on first use, and may give null.
  SearchCache(std::function<ActivityLog*()> log, std::string project_id)
      : m_log(std::move(log)), m_project_id(std::move(project_id)) {}
  SearchCache(const SearchCache&) = delete;
  SearchCache& operator=(const SearchCache&) = delete;

  // Writes out what was put.
  ~SearchCache();

  std::optional<Entry> find(uint64_t question);
  std::vector<std::string> answers_starting_with(std::string_view start);
  void put(uint64_t question, Entry entry) { m_new.insert_or_assign(question, std::move(entry)); }

private:
  void attempt(const std::function<void(Database&)>& action) noexcept;

  std::function<ActivityLog*()> m_log;
  std::string m_project_id;
  std::optional<ActivityLog*> m_opened;
  std::map<uint64_t, Entry> m_new;
};

} // namespace lumen
