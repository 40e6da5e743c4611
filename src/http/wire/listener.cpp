#include "http/listener.hpp"

#include "base/format.hpp"
#include "base/name_lookup.hpp"
#include "base/relocation.hpp"
#include "base/stopping.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "http/wire/connections.hpp"

namespace lumen::http {
namespace {

using Phase = Connections::Phase;
namespace tls = httplib::tls;

// Connections ends what takes too long, so the library's own limits need only be longer than those.
constexpr time_t k_library_timeout = 120;

// Below the server's own limit, so that a client which heeds it never sends on a connection that is being closed.
constexpr time_t k_announced_idle_seconds = 55;

// One request on its way through the library, which hands its callbacks no context.
struct Exchange {
  httplib::Stream& stream;
  Connections::Handle connection;
  httplib::Request* request = nullptr;
  bool has_unread_bytes = true;
  bool keeps_connection = false;
};

thread_local Exchange* current_exchange = nullptr;

// The library only accepts connections; Connections gives each its thread.
struct DirectQueue : httplib::TaskQueue {
  bool enqueue(std::function<void()> task) override {
    task();
    return true;
  }
  void shutdown() override {}
};

using TlsObject = std::unique_ptr<void, void (*)(void*)>;

TlsObject tls_context_of(const ListenOptions& options) {
  TlsObject context(options.certificate.empty() ? nullptr : tls::create_server_context(), tls::free_context);
  if (!options.certificate.empty() &&
      !tls::set_server_cert_pem(context.get(), options.certificate.c_str(), options.key.c_str(), nullptr)) {
    fail(ErrorCode::invalid, "the certificate and the key must be a pair, in PEM format and without a password ({})",
         tls::error_string(tls::get_error()));
  }
  return context;
}

Request request_from(const httplib::Request& from) {
  Request request{.method = from.method == "HEAD" ? "GET" : from.method,
                  .path = from.path,
                  .query = {from.params.begin(), from.params.end()},
                  .peer = from.remote_addr};
  for (const auto& [name, value] : from.headers) {
    if (const auto [entry, is_new] = request.headers.emplace(to_lower_ascii(name), value); !is_new) {
      entry->second += ", " + value;
    }
  }
  return request;
}

bool has_body(const httplib::Request& request) {
  return request.has_header("Transfer-Encoding") || request.get_header_value("Content-Length", "0") != "0";
}

// For what the library refuses by itself.
void explain_refusal(const httplib::Request& /*request*/, httplib::Response& response) {
  if (response.body.empty()) {
    const Response error = error_response(
        response.status,
        formatted("the request is malformed, or past a limit: {} KiB for the URL, and {} headers of {} KiB each",
                  CPPHTTPLIB_REQUEST_URI_MAX_LENGTH / 1024, CPPHTTPLIB_HEADER_MAX_COUNT,
                  CPPHTTPLIB_HEADER_MAX_LENGTH / 1024));
    response.set_content(error.body, error.content_type);
  }
}

} // namespace

class Listener::Server : public httplib::Server {
public:
  explicit Server(const ListenOptions& options) : m_tls(tls_context_of(options)) {
    new_task_queue = [] { return new DirectQueue; };
    set_tcp_nodelay(true);
    set_read_timeout(k_library_timeout);
    set_write_timeout(k_library_timeout);
    set_keep_alive_timeout(k_announced_idle_seconds);
    set_keep_alive_max_count(std::numeric_limits<int32_t>::max());
    set_default_headers({{"Server", formatted("lumen/{}", version())}, {"X-Content-Type-Options", "nosniff"}});
    set_error_handler(explain_refusal);
    set_pre_routing_handler([this](const httplib::Request&, httplib::Response& response) {
      answer(*current_exchange, response);
      return HandlerResponse::Handled;
    });
    // The library's default lets a second server share the port, and so does this option on Windows.
    set_socket_options([](socket_t socket) {
      httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, k_platform == Platform::windows ? 0 : 1);
    });
    take_port(options);
  }

  void run(const http::Handler& handler) {
    m_handler = handler;
    bool has_failed = false;
    std::thread acceptor([&] {
      has_failed = !listen_after_bind();
      request_stop();
    });
    wait_until_ready();
    wait_for_stop_request();
    stop();
    acceptor.join();
    m_connections.drain();
    if (has_failed) {
      fail(ErrorCode::system, "the system stopped handing over connections to {}", url);
    }
  }

  std::string url;

private:
  // Sockets on Windows set no errno, and the library's clean-up may reset their own error code.
  bool has_address(const std::string& host) {
    stop(); // Without it, the library refuses a second try.
    return bind_to_any_port(host) >= 0 && httplib::detail::close_socket(svr_sock_.exchange(INVALID_SOCKET)) == 0;
  }

  void take_port(const ListenOptions& options) {
    prepare_name_lookup();
    errno = 0;
    const int port = options.port == 0                          ? bind_to_any_port(options.host)
                     : bind_to_port(options.host, options.port) ? options.port
                                                                : -1;
    const int cause = errno;
    const bool is_ipv6 = options.host.contains(':');
    url = formatted("{}://{}:{}", m_tls ? "https" : "http", is_ipv6 ? "[" + options.host + "]" : options.host,
                    std::max(port, options.port));
    if (port >= 0) {
      return;
    }
    if (cause == EADDRINUSE || (k_platform == Platform::windows && has_address(options.host))) {
      fail(ErrorCode::busy, "cannot listen on {}: another program has that port. Stop it, or pass --port", url);
    }
    fail(ErrorCode::system, "cannot listen on {}: {}", url,
         cause == EACCES ? "that port needs privileges" : "this machine has no such address");
  }

  bool process_and_close_socket(socket_t socket) override {
    m_connections.start(socket, [this](Connections::Handle connection) { converse(connection); });
    return true;
  }

  void converse(Connections::Handle connection) {
    const socket_t socket = connection->socket;
    if (!m_tls) {
      httplib::detail::SocketStream stream(socket, k_library_timeout, 0, k_library_timeout, 0);
      answer_requests(stream, connection);
      return;
    }
    const TlsObject session(tls::create_session(m_tls.get(), socket), tls::free_session);
    if (tls::accept_nonblocking(session.get(), socket, k_library_timeout, 0, nullptr)) {
      httplib::detail::SSLSocketStream stream(socket, session.get(), k_library_timeout, 0, k_library_timeout, 0);
      answer_requests(stream, connection);
      m_connections.enter(connection, Phase::closing);
      tls::shutdown(session.get(), true);
    }
  }

  void answer_requests(httplib::Stream& stream, Connections::Handle connection) {
    std::string peer;
    int peer_port = 0;
    stream.get_remote_ip_and_port(peer, peer_port);
    while ((stream.is_readable() || stream.wait_readable()) && m_connections.enter(connection, Phase::receiving)) {
      Exchange exchange{stream, connection};
      current_exchange = &exchange;
      bool asks_to_close = false;
      const bool is_sent = process_request(stream, peer, peer_port, "", 0, m_connections.is_draining(), asks_to_close,
                                           [&](httplib::Request& request) {
                                             exchange.request = &request;
                                             request.ranges.clear();
                                             request.body_consumed_ = true;
                                           });
      current_exchange = nullptr;
      // Closing with bytes unread would reset the connection, and the client might never see why it was refused.
      if (is_sent && exchange.has_unread_bytes && m_connections.enter(connection, Phase::closing)) {
        for (std::array<char, 4096> ignored{}; stream.read(ignored.data(), ignored.size()) > 0;) {
        }
      }
      if (!is_sent || asks_to_close || !exchange.keeps_connection || !m_connections.enter(connection, Phase::idle)) {
        return;
      }
    }
  }

  std::string read_body(Exchange& exchange) {
    std::string body;
    int status = exchange.request->get_header_value_u64("Content-Length") > k_max_message_bytes ? 413 : 200;
    if (exchange.has_unread_bytes && status == 200) {
      m_connections.enter(exchange.connection, Phase::moving);
      const auto append = [&](const char* bytes, size_t size, size_t, size_t) {
        body.append(bytes, size);
        return true;
      };
      exchange.has_unread_bytes = !httplib::detail::read_content(exchange.stream, *exchange.request,
                                                                 k_max_message_bytes, status, nullptr, append, true);
      m_connections.enter(exchange.connection, Phase::working);
    }
    if (exchange.has_unread_bytes) {
      throw status == 413 ? Refusal(413, "the body is over the limit of 4 MiB")
                          : Refusal(status, "the body is incomplete, compressed or malformed");
    }
    return body;
  }

  void answer(Exchange& exchange, httplib::Response& into) {
    m_connections.enter(exchange.connection, Phase::working);
    exchange.has_unread_bytes = has_body(*exchange.request);
    Request request = request_from(*exchange.request);
    request.read_body = [&] { return read_body(exchange); };
    Response response = answer_safely(m_handler, request);

    into.status = response.status;
    into.headers.insert(response.headers.begin(), response.headers.end());
    exchange.keeps_connection = response.status < 400 && !exchange.has_unread_bytes;
    if (response.status < 400 && exchange.has_unread_bytes) {
      exchange.request->set_header("Connection", "close");
    }
    if (!response.content_type.empty()) {
      into.set_content(std::move(response.body), response.content_type);
    }
    m_connections.enter(exchange.connection, Phase::moving);
  }

  TlsObject m_tls;
  http::Handler m_handler;
  Connections m_connections;
};

Listener::Listener(const ListenOptions& options) : m_server(std::make_unique<Server>(options)) {}

Listener::~Listener() = default;

const std::string& Listener::url() const {
  return m_server->url;
}

void Listener::serve(const Handler& handler) {
  allow_many_open_files();
  m_server->run(handler);
}

} // namespace lumen::http
