#include "encoder/team.hpp"

#include "base/processor.hpp"

#include <hwy/cache_control.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace lumen::encoder {

// Each thread starts on its own half of the tasks, so that it reads weights in one stream, and goes on to what is left
// of the other half. If the helper is late or has no core, the caller thus does everything.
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
    confine(m_thread, Cores::others);
    wake(m_hired);
    return true;
  }

  void dismiss() { m_is_hired = false; }

  void run(size_t count, Team::Work work) {
    m_work = work;
    m_helped.store(0, std::memory_order_relaxed);
    const size_t half = count / 2;
    m_ends = {count - half, count};
    m_open[k_helper].store(half, std::memory_order_release);
    m_open[k_caller].store(count - half, std::memory_order_release);
    size_t left = count;
    while (do_a_task(k_caller)) {
      --left;
    }
    wait_for_help(left);
  }

private:
  using Clock = std::chrono::steady_clock;

  // Longer than most tasks. Past it the other thread has probably lost its core, and is better given this one.
  static constexpr std::chrono::microseconds k_patience{250};

  static constexpr size_t k_caller = 0;
  static constexpr size_t k_helper = 1;

  static Helper* start() {
    if (usable_cores() < 2) {
      return nullptr;
    }
    try {
      return new Helper;
    } catch (const std::system_error&) {
      return nullptr;
    }
  }

  void wake(std::condition_variable& condition) {
    // Once the lock has been free, the other thread either has yet to look or is waiting.
    m_mutex.lock();
    m_mutex.unlock();
    condition.notify_one();
  }

  // False if none is open.
  bool do_a_task(size_t member) {
    for (const size_t half : {member, 1 - member}) {
      for (size_t open = m_open[half]; open > 0;) {
        if (m_open[half].compare_exchange_weak(open, open - 1)) {
          m_work.call(m_work.task, m_ends[half] - open, member);
          return true;
        }
      }
    }
    return false;
  }

  void wait_for_help(size_t count) {
    const auto deadline = Clock::now() + k_patience;
    while (m_helped != count) {
      hwy::Pause();
      if (Clock::now() > deadline) {
        confine(m_thread, Cores::callers);
        std::unique_lock lock(m_mutex);
        m_is_awaited = true;
        m_finished.wait(lock, [&] { return m_helped == count; });
        m_is_awaited = false;
        confine(m_thread, Cores::others);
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
        if (do_a_task(k_helper)) {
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

  // How many tasks of each half nobody has taken. Only a thread that has taken one reads m_ends and m_work.
  alignas(64) std::array<std::atomic<size_t>, 2> m_open{};
  std::array<size_t, 2> m_ends{};
  Team::Work m_work{};
  std::atomic<size_t> m_helped = 0;
  std::atomic<bool> m_is_hired = false;
  std::atomic<bool> m_is_awaited = false;
  std::mutex m_mutex;
  std::condition_variable m_hired;
  std::condition_variable m_finished;
  std::thread m_thread{&Helper::serve, this};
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
