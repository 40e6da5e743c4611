#include "memory/upkeep.hpp"

#include "base/text.hpp"
#include "memory/vectors.hpp"

#include <utility>

namespace lumen {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

constexpr auto k_flush_delay = 200ms;
constexpr auto k_idle_after = 100ms;

// How often an idle server looks for vectors that another process left pending. A look is one small query a store.
constexpr auto k_look_interval = 3s;

// On a full disk, the same vectors would otherwise be computed again at every look.
constexpr auto k_rest_after_failure = 5min;

constexpr size_t k_jobs_at_once = 16;
constexpr size_t k_most_held_calls = 5000;

enum class Attempt { done, busy, failed };

template <typename Action>
Attempt attempt(const Action& action) {
  try {
    action();
    return Attempt::done;
  } catch (const Error& error) {
    return error.code() == ErrorCode::busy ? Attempt::busy : Attempt::failed;
  } catch (const std::exception&) {
    return Attempt::failed;
  }
}

CallRecord call_record(const Session& session, std::string_view operation, std::string_view outcome) {
  const auto& project = session.target().project;
  const auto ids = std::span(session.touched).first(std::min<size_t>(session.touched.size(), 50));
  return {session.now(),
          std::string(operation),
          project ? project->id : "",
          session.caller().client,
          std::string(name_of(session.caller().door)),
          std::string(session.outcome.empty() ? outcome : session.outcome),
          join(ids, " "),
          session.rule};
}

} // namespace

Upkeep::~Upkeep() {
  if (m_thread.joinable()) {
    {
      const std::lock_guard lock(m_mutex);
      m_is_stopping = true;
    }
    m_wake.notify_one();
    m_thread.join();
  }
  flush();
}

void Upkeep::start_thread(std::function<void()> open_stores) {
  m_thread = std::thread([this, open = std::move(open_stores)] { run(open); });
}

void Upkeep::call_ends(const Session& session, std::string_view operation, std::string_view outcome) {
  for (const auto& [project, row] : session.used) {
    Access& access = m_accesses[project][row];
    access = {access.count + 1, session.now()};
  }
  m_backups.note_changed_stores();
  if (m_calls.size() < k_most_held_calls) {
    m_calls.push_back(call_record(session, operation, outcome));
  }
  m_last_call = steady_clock::now();
  if (!m_flush_due) {
    m_flush_due = m_last_call.load() + k_flush_delay;
    m_wake.notify_one();
  }
}

// What meets a lock is kept for the next time; what fails for another reason is dropped.
void Upkeep::flush() {
  std::erase_if(m_accesses, [this](const auto& entry) {
    return Attempt::busy != attempt([&] {
             const auto project = m_library.projects().with_id(entry.first);
             const CollectionPtr collection = project || entry.first.empty() ? m_library.open(project) : nullptr;
             if (!collection) {
               return;
             }
             Store& store = collection->store;
             WriteTransaction transaction(store.database(), Durability::background);
             store.head();
             for (const auto& [row, access] : entry.second) {
               store.add_usage(row, access.count, access.last);
             }
             transaction.commit();
           });
  });
  const Attempt logged = attempt([&] {
    if (ActivityLog* log = m_calls.empty() ? nullptr : m_library.activity()) {
      log->append(m_calls);
    }
  });
  if (logged != Attempt::busy) {
    m_calls.clear();
  }
  m_flush_due =
      m_calls.empty() && m_accesses.empty() ? std::nullopt : std::optional(steady_clock::now() + k_flush_delay);
}

// Flushes on time meanwhile. Returns false if the process is ending.
bool Upkeep::wait_until_idle(std::unique_lock<std::mutex>& lock) {
  while (!m_is_stopping) {
    if (m_flush_due && steady_clock::now() >= *m_flush_due) {
      flush();
      m_backups.start();
    }
    const Instant idle = m_last_call.load() + k_idle_after;
    if (steady_clock::now() >= idle) {
      return true;
    }
    m_wake.wait_until(lock, std::min(idle, m_flush_due.value_or(idle)));
  }
  return false;
}

// Returns whether there may be more to do.
bool Upkeep::fill_some(std::unique_lock<std::mutex>& lock, const CollectionPtr& collection) {
  std::vector<VectorJob> jobs = pending_jobs(*collection, VectorIndex::End::newest, k_jobs_at_once);
  if (jobs.empty() || steady_clock::now() < m_no_vectors_before) {
    return false;
  }
  const FileLock only_filler(vector_lock_file(*collection));
  if (!only_filler.is_held()) {
    return false;
  }
  const auto may_go_on = [&](size_t /*passages*/) {
    std::unique_lock between_passages(m_mutex);
    return wait_until_idle(between_passages);
  };
  lock.unlock();
  attempt([&] {
    for (VectorJob& job : jobs) {
      if (may_go_on(0)) {
        job.vectors = encode_passages(job.memory.title, job.memory.content, encoder::Threads::one, may_go_on);
      }
    }
  });
  lock.lock();
  const auto finish = [&] { finish_jobs(*collection, jobs, Durability::background); };
  Attempt finished = Attempt::busy;
  while ((finished = attempt(finish)) == Attempt::busy && wait_until_idle(lock)) {
    m_wake.wait_for(lock, k_idle_after);
  }
  if (finished == Attempt::failed) {
    m_no_vectors_before = steady_clock::now() + k_rest_after_failure;
  }
  return finished == Attempt::done;
}

void Upkeep::run(const std::function<void()>& open_stores) {
  std::unique_lock lock(m_mutex);
  while (wait_until_idle(lock)) {
    // Opening is also what reads the settings.
    if (attempt(open_stores) == Attempt::done && m_library.settings().meaning) {
      for (const CollectionPtr& collection : m_library.opened()) {
        attempt([&] {
          while (!m_is_stopping && fill_some(lock, collection)) {
          }
        });
      }
    }
    if (!m_is_stopping) {
      m_wake.wait_until(lock, m_flush_due.value_or(steady_clock::now() + k_look_interval));
    }
  }
}

} // namespace lumen
