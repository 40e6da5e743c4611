#pragma once

#include "encoder/encoder.hpp"

namespace lumen::encoder {

class Helper;

// The calling thread and, if it is asked for and free, the process's helper thread. The helper stays awake for as long
// as the team exists, so that handing it a few microseconds of work pays.
class Team {
public:
  explicit Team(Threads threads);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  size_t size() const { return m_helper != nullptr ? 2 : 1; }

  // Calls task(index, member) once for each index below `count`, and returns when all are done. The member is 0 on
  // the calling thread and 1 on the helper. The task must not throw.
  template <typename Task>
  void run(size_t count, const Task& task) {
    run(count, {&task, [](const void* erased, size_t index, size_t member) {
                  (*static_cast<const Task*>(erased))(index, member);
                }});
  }

private:
  friend class Helper;

  struct Work {
    const void* task;
    void (*call)(const void* task, size_t index, size_t member);
  };

  void run(size_t count, Work work);

  Helper* m_helper = nullptr;
};

} // namespace lumen::encoder
