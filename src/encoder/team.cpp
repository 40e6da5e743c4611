#include "encoder/team.hpp"

#include "base/processor.hpp"

#include <hwy/cache_control.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace lumen::encoder {

// The caller takes tasks from the front and the helper from the back, so each reads weights in one stream. Nothing is
// set aside for the helper: if it is late or has no core, the caller does everything.
class Helper {
public:
  // Null if there is one core or no thread to be had. Never destroyed, so that the process need not wait for it at
  // exit.
  static Helper* instance() {
    static Helper* const helper = start();
    return helper;
  }

  bool try_hire() {
    if (m_is_hired.exchange(true)) {
      return false;
    }
    wake(m_hired);
    return true;
  }

  void dismiss() { m_is_hired = false; }

  void run(size_t count, Team::Work work) {
    m_work = work;
    m_helped = 0;
    m_open = Range{0, static_cast<uint16_t>(count)};
    size_t left = count;
    while (work_on(End::front)) {
      --left;
    }
    wait_for_help(left);
  }

private:
  using Clock = std::chrono::steady_clock;

  // Longer than most tasks. Past it the other thread has probably lost its core, and is better given this one.
  static constexpr std::chrono::microseconds k_patience{250};

  enum class End { front, back };

  struct alignas(4) Range {
    uint16_t begin;
    uint16_t end;
  };

  static Helper* start() {
    if (usable_cores() < 2) {
      return nullptr;
    }
    auto helper = std::make_unique<Helper>();
    try {
      std::thread(&Helper::serve, helper.get()).detach();
    } catch (const std::system_error&) {
      return nullptr;
    }
    return helper.release();
  }

  void wake(std::condition_variable& condition) {
    // Once the lock has been free, the other thread either has yet to look or is waiting.
    m_mutex.lock();
    m_mutex.unlock();
    condition.notify_one();
  }

  // Does one task, if one is open.
  bool work_on(End end) {
    Range open = m_open;
    Range rest{};
    do {
      if (open.begin == open.end) {
        return false;
      }
      rest = open;
      end == End::front ? ++rest.begin : --rest.end;
    } while (!m_open.compare_exchange_weak(open, rest));
    m_work.call(m_work.task, end == End::front ? open.begin : rest.end, static_cast<size_t>(end));
    return true;
  }

  void wait_for_help(size_t count) {
    const auto deadline = Clock::now() + k_patience;
    while (m_helped != count) {
      hwy::Pause();
      if (Clock::now() > deadline) {
        std::unique_lock lock(m_mutex);
        m_is_awaited = true;
        m_finished.wait(lock, [&] { return m_helped == count; });
        m_is_awaited = false;
      }
    }
  }

  [[noreturn]] void serve() {
    for (;;) {
      {
        std::unique_lock lock(m_mutex);
        m_hired.wait(lock, [&] { return m_is_hired.load(); });
      }
      while (m_is_hired) {
        if (work_on(End::back)) {
          ++m_helped;
          if (m_is_awaited) {
            wake(m_finished);
          }
        } else {
          // Between tasks is the one time when losing the core holds nobody up.
          std::this_thread::yield();
        }
      }
    }
  }

  std::atomic<Range> m_open{};
  Team::Work m_work{}; // Read only by a thread that holds a task.
  std::atomic<size_t> m_helped = 0;
  std::atomic<bool> m_is_hired = false;
  std::atomic<bool> m_is_awaited = false;
  std::mutex m_mutex;
  std::condition_variable m_hired;
  std::condition_variable m_finished;
};

Team::Team(Threads threads) {
  Helper* const helper = threads == Threads::two ? Helper::instance() : nullptr;
  if (helper != nullptr && helper->try_hire()) {
    m_helper = helper;
  }
}

Team::~Team() {
  if (m_helper != nullptr) {
    m_helper->dismiss();
  }
}

void Team::run(size_t count, Work work) {
  if (m_helper != nullptr && count > 1) {
    m_helper->run(count, work);
    return;
  }
  for (size_t index = 0; index < count; ++index) {
    work.call(work.task, index, 0);
  }
}

} // namespace lumen::encoder
