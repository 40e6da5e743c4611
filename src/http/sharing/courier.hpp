#pragma once

#include "http/client.hpp"
#include "operations/connected/transport.hpp"

namespace lumen::http {

// The Transport over HTTP. For one thread at a time.
class Courier : public Transport {
public:
  Json deliver(const Connection& connection, const std::string& envelope, Haste haste) override;

  // The `name` and the rights of the connection's token, as the server knows them. Throws as `deliver` does.
  Json ask_about_token(const Connection& connection);

private:
  struct Line {
    std::shared_ptr<Client> client;
    std::chrono::steady_clock::time_point last_used;
    bool has_answered = false;
  };

  Json exchange(const Connection& connection, std::string_view path, const std::string& body, Haste haste);
  Response wait_for_answer(const Connection& connection, std::string_view path, const std::string& body, Haste haste);

  std::map<std::string, Line> m_lines; // By URL and trusted certificates.
};

} // namespace lumen::http
