#include "mcp/stdio.hpp"

#include "base/format.hpp"
#include "base/lines.hpp"
#include "base/streams.hpp"
#include "base/text.hpp"
#include "mcp/server.hpp"

#include <nlohmann/json.hpp>

#include <deque>

namespace lumen::mcp {
namespace {

using std::chrono::steady_clock;

constexpr std::chrono::seconds k_longest_wait_for_client(2);

class Connection {
public:
  // Absent at the end of the input.
  std::optional<Json> next_message() {
    std::optional<Json> message;
    if (!m_waiting.empty()) {
      message = std::move(m_waiting.front());
      m_waiting.pop_front();
    }
    while (!message && m_is_open) {
      message = read_line();
    }
    return message;
  }

  void send(std::string line) {
    line += '\n';
    m_is_open = write_stream(Stream::output, line) && m_is_open;
  }

  // What else the client sends meanwhile waits its turn.
  std::optional<Json> ask(std::string_view method) {
    const std::string id = formatted("lumen-{}", ++m_requests_sent);
    send(dump_json({{"jsonrpc", "2.0"}, {"id", id}, {"method", method}}));
    const auto deadline = steady_clock::now() + k_longest_wait_for_client;
    while (m_is_open && steady_clock::now() < deadline) {
      if (!m_lines.has_line() &&
          !wait_for_input(std::chrono::ceil<std::chrono::milliseconds>(deadline - steady_clock::now()))) {
        continue;
      }
      if (auto message = read_line()) {
        if (string_at(*message, "id") == id && !message->contains("method")) {
          return std::optional<Json>(std::in_place, member(*message, "result"));
        }
        m_waiting.push_back(std::move(*message));
      }
    }
    return std::nullopt;
  }

private:
  // Absent for a line that holds no message. One that cannot be parsed is answered here.
  std::optional<Json> read_line() {
    const std::optional<Line> line = m_lines.next();
    m_is_open = m_is_open && line.has_value();
    if (!line || trim(line->text).empty()) {
      return std::nullopt;
    }
    try {
      if (line->is_cut) {
        fail(ErrorCode::invalid, "the message is over the limit of 4 MiB");
      }
      return std::optional<Json>(std::in_place, parse_json(line->text));
    } catch (const Error& error) {
      send(Server::answer_unreadable(line->text, error.what()));
      return std::nullopt;
    }
  }

  LineReader m_lines{read_input, k_max_message_bytes};
  std::deque<Json> m_waiting;
  int m_requests_sent = 0;
  bool m_is_open = true;
};

} // namespace

void serve_stdio(Service& service, const Caller& caller, const Environment& environment) {
  reserve_streams_for_protocol();
  service.start_upkeep(caller);
  Connection connection;
  Server server(service, caller, environment, [&](std::string_view method) { return connection.ask(method); });
  while (const std::optional<Json> message = connection.next_message()) {
    if (auto answer = server.answer(*message)) {
      connection.send(std::move(*answer));
    }
  }
}

} // namespace lumen::mcp
