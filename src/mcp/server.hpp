#pragma once

#include "base/environment.hpp"
#include "base/json.hpp"
#include "lumen/service.hpp"

#include <optional>

namespace lumen::mcp {

// Sends a request to the client and returns its result. Absent if there is none in time.
using AskClient = std::function<std::optional<Json>(std::string_view method)>;

// What Streamable HTTP repeats of a request in its headers.
struct HttpHeaders {
  std::optional<std::string> version;
  std::optional<std::string> method;
  std::optional<std::string> name;
};

struct Posted {
  std::optional<std::string> answer;
  int status;
};

// The Model Context Protocol in every version, for one client and apart from any transport. The handshake opens
// nothing, and the tool list no store, so they never wait.
class Server {
public:
  Server(Service& service, Caller caller, const Environment& environment, AskClient ask_client);

  // The answer to a message or a batch, if it needs one. Never throws.
  std::optional<std::string> answer(const Json& message);

  // The same over HTTP, where each message comes to a new Server and its headers stand in for the handshake.
  Posted answer_post(const Json& message, HttpHeaders headers);

  // For a message that could not be parsed. If its id can still be made out, the client need not wait for a timeout.
  static std::string answer_unreadable(std::string_view text, std::string_view cause);

private:
  // What a request's era and client allow. In the legacy era the handshake says, and in the modern one each request.
  struct Peer {
    bool is_modern = false;
    bool has_roots = false;
    std::string name;
  };

  Json answer_one(const Json& message);
  Json respond(std::string_view method, const Json& parameters);
  Peer peer_of(std::string_view method, const Json& parameters) const;
  Json offer(std::string_view method, const Json& parameters, const Peer& peer);
  Json initialize(const Json& parameters);
  Json call_tool(const Json& parameters, const Peer& peer);
  Caller caller_of(const Json& parameters, const Peer& peer) const;

  Service& m_service;
  Caller m_caller;
  const Environment& m_environment;
  AskClient m_ask_client;
  std::string m_legacy_version;
  Peer m_legacy_peer;
  bool m_is_initialized = false;
  std::optional<std::vector<std::string>> m_legacy_roots;
  std::optional<HttpHeaders> m_headers;
  int m_http_status = 200;
};

} // namespace lumen::mcp
