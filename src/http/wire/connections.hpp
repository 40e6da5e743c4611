#pragma once

#include "http/wire/library.hpp"

#include <condition_variable>
#include <list>

namespace lumen::http {

// The open connections, and how long each may take over what it is doing. One that is overdue has its socket shut down,
// which ends whatever call its thread is in; so a client gains nothing by sending a byte at a time.
class Connections {
public:
  using Instant = std::chrono::steady_clock::time_point;

  enum class Phase {
    idle,      // No request has begun.
    receiving, // A request's first line and headers.
    working,   // The handler runs, for as long as it takes.
    moving,    // A body comes in or goes out.
    closing,
  };

  struct Connection {
    socket_t socket;
    Phase phase;
    Instant since;
    bool is_cut = false;
  };
  using Handle = std::list<Connection>::iterator;

  Connections();
  Connections(const Connections&) = delete;
  Connections& operator=(const Connections&) = delete;
  ~Connections();

  // Runs `serve` on a thread of its own, and closes the socket afterwards. At the limit, the connection that has been
  // longest without a request makes room; if all have one, this one is closed at once.
  void start(socket_t socket, std::function<void(Handle)> serve);

  // Returns false if the connection is to end instead.
  bool enter(Handle connection, Phase phase);

  // Ends the idle connections, and waits for the others to finish their request.
  void drain();

  bool is_draining() const { return m_is_draining; }

private:
  bool make_room();
  void finish(Handle connection);
  void cut_overdue();

  std::mutex m_mutex;
  std::condition_variable m_changed;
  std::list<Connection> m_open;
  std::atomic<bool> m_is_draining = false;
  std::thread m_watch;
};

} // namespace lumen::http
