#pragma once

#include "memory/library.hpp"

#include <future>
#include <set>

namespace lumen {

// Backs each store up on each day that it is written. No call waits for that: a small store is copied by a thread, and
// a large one by a process of its own, which outlives a command. It is best effort; the next write tries again.
class DailyBackups {
public:
  explicit DailyBackups(Library& library) : m_library(library) {}
  DailyBackups(const DailyBackups&) = delete;
  DailyBackups& operator=(const DailyBackups&) = delete;

  // Starts those that are left, and waits for the thread.
  ~DailyBackups();

  // These two need the library's mutex.
  void note_changed_stores();
  void start();

private:
  Library& m_library;
  std::set<Path> m_changed;
  std::future<void> m_running;
};

} // namespace lumen
