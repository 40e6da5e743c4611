#include "search/coming_meaning.hpp"

#include "base/processor.hpp"

namespace lumen {

ComingMeaning::ComingMeaning(std::string_view query, bool is_caller_busy) {
  constexpr size_t short_query = 200;
  const bool runs_beside = is_caller_busy && query.size() < short_query && usable_cores() > 1;
  std::packaged_task task(
      [=] { return meaning_of(query, runs_beside ? encoder::Threads::one : encoder::Threads::two); });
  m_result = task.get_future();
  if (!runs_beside) {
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

ComingMeaning::~ComingMeaning() {
  if (m_thread.joinable()) {
    m_thread.join();
  }
}

} // namespace lumen
