#pragma once

#include "base/processor.hpp"
#include "search/search.hpp"

#include <future>

namespace lumen {

// Looking up words among more rows than this keeps a core busy for as long as the model needs for a short text.
inline constexpr int64_t k_many_rows = 20000;

// What the model makes of a text. If that is short and the caller has work of its own, each gets a core. Otherwise the
// model takes both, and is done when the constructor returns.
template <typename Result>
class Coming {
public:
  Coming(std::string_view text, bool is_caller_busy, std::function<Result(encoder::Threads)> encode) {
    constexpr size_t short_text = 200;
    const bool is_beside = is_caller_busy && text.size() < short_text && usable_cores() > 1;
    const auto threads = is_beside ? encoder::Threads::one : encoder::Threads::two;
    std::packaged_task<Result()> task(std::bind_front(std::move(encode), threads));
    m_result = task.get_future();
    if (!is_beside) {
      task();
      return;
    }
    // The thread waits to be confined: doing that to one that has ended would confine the caller instead.
    std::promise<void> confined;
    m_thread = std::thread([job = std::move(task), may_start = confined.get_future()]() mutable {
      may_start.wait();
      job();
    });
    confine(m_thread, Cores::others);
    confined.set_value();
  }
  Coming(const Coming&) = delete;
  Coming& operator=(const Coming&) = delete;
  ~Coming() {
    if (runs_beside()) {
      m_thread.join();
    }
  }

  bool runs_beside() const { return m_thread.joinable(); }
  Result get() const { return m_result.get(); }

private:
  std::shared_future<Result> m_result;
  std::thread m_thread;
};

// The query must outlive it.
struct ComingMeaning : Coming<std::optional<QueryMeaning>> {
  ComingMeaning(std::string_view query, bool is_caller_busy)
      : Coming(query, is_caller_busy, [query](encoder::Threads threads) { return meaning_of(query, threads); }) {}
};

} // namespace lumen
