#include "http/wire/connections.hpp"

namespace lumen::http {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;
using Phase = Connections::Phase;

constexpr ptrdiff_t k_most_connections = 512;

steady_clock::duration time_for(Phase phase) {
  switch (phase) {
  case Phase::idle:
  case Phase::moving:
    return 60s;
  case Phase::receiving:
    return 10s;
  case Phase::closing:
    return 2s;
  default:
    return steady_clock::duration::max();
  }
}

void cut(Connections::Connection& connection) {
  connection.is_cut = true;
  httplib::detail::shutdown_socket(connection.socket);
}

} // namespace

Connections::Connections() : m_watch([this] { cut_overdue(); }) {}

Connections::~Connections() {
  drain();
  m_watch.join();
}

bool Connections::make_room() {
  if (std::ranges::count(m_open, false, &Connection::is_cut) < k_most_connections) {
    return true;
  }
  const auto longest = std::ranges::min_element(m_open, {}, [](const Connection& connection) {
    return connection.is_cut || connection.phase > Phase::receiving ? Instant::max() : connection.since;
  });
  if (longest->is_cut || longest->phase > Phase::receiving) {
    return false;
  }
  cut(*longest);
  return true;
}

void Connections::start(socket_t socket, std::function<void(Handle)> serve) {
  std::unique_lock lock(m_mutex);
  if (!make_room()) {
    httplib::detail::close_socket(socket);
    return;
  }
  const auto connection = m_open.insert(m_open.end(), {socket, Phase::idle, steady_clock::now()});
  if (m_open.size() == 1) {
    m_changed.notify_all();
  }
  lock.unlock();
  try {
    std::thread([this, connection, job = std::move(serve)] {
      try {
        job(connection);
      } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): only this connection is lost.
      }
      finish(connection);
    }).detach();
  } catch (const std::system_error&) {
    finish(connection);
  }
}

void Connections::finish(Handle connection) {
  const std::lock_guard lock(m_mutex);
  cut(*connection);
  httplib::detail::close_socket(connection->socket);
  m_open.erase(connection);
  if (m_open.empty()) {
    m_changed.notify_all();
  }
}

bool Connections::enter(Handle connection, Phase phase) {
  const std::lock_guard lock(m_mutex);
  connection->phase = phase;
  connection->since = steady_clock::now();
  return !connection->is_cut && (phase != Phase::idle || !m_is_draining);
}

void Connections::drain() {
  std::unique_lock lock(m_mutex);
  m_is_draining = true;
  for (Connection& connection : m_open) {
    if (connection.phase == Phase::idle && httplib::detail::select_read(connection.socket, 0, 0) <= 0) {
      cut(connection);
    }
  }
  m_changed.notify_all();
  m_changed.wait(lock, [this] { return m_open.empty(); });
}

void Connections::cut_overdue() {
  std::unique_lock lock(m_mutex);
  while (!m_is_draining || !m_open.empty()) {
    for (Connection& connection : m_open) {
      if (steady_clock::now() - connection.since > time_for(connection.phase)) {
        cut(connection);
      }
    }
    if (m_open.empty()) {
      m_changed.wait(lock);
    } else {
      m_changed.wait_for(lock, 1s);
    }
  }
}

} // namespace lumen::http
