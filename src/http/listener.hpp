#pragma once

#include "http/message.hpp"

#include <memory>

namespace lumen::http {

struct ListenOptions {
  std::string host = "127.0.0.1";
  int port = 0; // 0 takes any free one.

  // PEM text. With both, the listener speaks TLS.
  std::string certificate;
  std::string key;
};

// HTTP/1.1 with a thread for each connection, and limits on the size and the pace of what a client sends. It knows
// nothing of routes, names or tokens.
class Listener {
public:
  // Takes the port. Throws `busy` if another program has it, and other Errors for an address or a certificate that
  // cannot be used.
  explicit Listener(const ListenOptions& options);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  // "http://127.0.0.1:4318"
  const std::string& url() const;

  // Serves until a stop is requested (base/stopping.hpp; call catch_stop_requests first), and then finishes the
  // requests that have begun. `handler` runs on many threads at once; what it throws becomes an error response.
  void serve(const Handler& handler);

private:
  class Server;
  std::unique_ptr<Server> m_server;
};

} // namespace lumen::http
