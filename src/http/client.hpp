#pragma once

#include "http/message.hpp"

#include <memory>

namespace lumen::http {

// A server's address as people type it, in one form: "desk" and "HTTP://Desk:4318/mcp" are both "http://desk:4318".
// Throws if it is none.
std::string checked_url(std::string_view typed);

// One connection to a server, kept open between requests. It follows no redirect and uses no proxy. For one thread at
// a time, except for `abort`.
class Client {
public:
  // `trusted` is PEM text with the certificates that an https server's must lead to. Empty means the system's.
  Client(const std::string& url, const std::string& trusted);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  // A POST of JSON, or a GET if the body is empty. Header names in the response are in lower case. Throws an Error
  // with the cause if there is no response.
  Response send(std::string_view path, const std::string& token, const std::string& body);

  // Makes a `send` that is waiting fail.
  void abort();

private:
  struct Parts;
  std::unique_ptr<Parts> m_parts;
};

} // namespace lumen::http
