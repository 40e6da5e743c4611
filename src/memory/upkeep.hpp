#pragma once

#include "memory/daily_backups.hpp"
#include "memory/session.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <unordered_map>

namespace lumen {

// The work that no reply waits for: access counts, the activity log, backups and pending vectors. All of it is best
// effort.
class Upkeep {
public:
  // `mutex` guards the library and this object.
  Upkeep(Library& library, std::mutex& mutex) : m_library(library), m_mutex(mutex), m_backups(library) {}
  Upkeep(const Upkeep&) = delete;
  Upkeep& operator=(const Upkeep&) = delete;

  // Stops the thread and writes out what is held.
  ~Upkeep();

  // `open_stores` runs under the mutex before each look for pending vectors.
  void start_thread(std::function<void()> open_stores);

  // Needs no lock. Pauses the computing of vectors.
  void call_begins() { m_last_call = std::chrono::steady_clock::now(); }

  // With the mutex held.
  void call_ends(const Session& session, std::string_view operation, std::string_view outcome);

private:
  using Instant = std::chrono::steady_clock::time_point;

  struct Access {
    int64_t count = 0;
    Time last{};
  };

  void run(const std::function<void()>& open_stores);
  void flush();
  bool fill_some(std::unique_lock<std::mutex>& lock, const CollectionPtr& collection);
  bool wait_until_idle(std::unique_lock<std::mutex>& lock);

  Library& m_library;
  std::mutex& m_mutex;
  DailyBackups m_backups;
  std::map<std::string, std::unordered_map<Row, Access>> m_accesses; // By project id, as in Session.
  std::vector<CallRecord> m_calls;
  std::optional<Instant> m_flush_due;
  Instant m_no_vectors_before;
  std::atomic<Instant> m_last_call{std::chrono::steady_clock::now()};
  bool m_is_stopping = false;
  std::condition_variable m_wake;
  std::thread m_thread;
};

} // namespace lumen
