#pragma once

#include "search/search.hpp"

#include <future>

namespace lumen {

// Opening the stores, or scoring the words in a large one, takes as long as the model needs for a short query, so each
// then gets a core. Otherwise the model takes both.
class ComingMeaning {
public:
  // Scoring the words of more keeps the caller busy.
  static constexpr int64_t k_many_rows = 20000;

  // The query must outlive it.
  ComingMeaning(std::string_view query, bool is_caller_busy);
  ComingMeaning(const ComingMeaning&) = delete;
  ComingMeaning& operator=(const ComingMeaning&) = delete;
  ~ComingMeaning();

  std::optional<QueryMeaning> get() const { return m_result.get(); }

private:
  std::shared_future<std::optional<QueryMeaning>> m_result;
  std::thread m_thread;
};

} // namespace lumen
