#include "http/sharing/courier.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <nlohmann/json.hpp>

#include <future>
#include <thread>

namespace lumen::http {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

// Well before the server or a proxy would close it, or the machine has slept and left it dead.
constexpr auto k_longest_idle = 30s;

// On a thread that nobody has to wait for, since not even looking up a name has a time limit.
std::future<Response> send_aside(std::shared_ptr<Client> client, std::string_view path, std::string token,
                                 std::string body) {
  std::packaged_task task([client = std::move(client), to = std::string(path), token = std::move(token),
                           body = std::move(body)] { return client->send(to, token, body); });
  std::future<Response> answer = task.get_future();
  std::thread(std::move(task)).detach();
  return answer;
}

void abort_aside(std::shared_ptr<Client> client) {
  std::thread([client = std::move(client)] { client->abort(); }).detach();
}

bool is_alive(const Connection& connection, std::chrono::milliseconds patience) try {
  const auto client = std::make_shared<Client>(connection.url, connection.trusted);
  std::future<Response> health = send_aside(client, "/v1/health", "", "");
  if (health.wait_for(patience) == std::future_status::ready) {
    return health.get().status == 200;
  }
  abort_aside(client);
  return false;
} catch (const Error&) {
  return false;
}

[[noreturn]] void fail_to_reach(const Connection& connection, std::string_view cause) {
  throw Unreachable(formatted("the shared memory at {} cannot be reached: {}", connection.url, cause));
}

} // namespace

Response Courier::wait_for_answer(const Connection& connection, std::string_view path, const std::string& body,
                                  Haste haste) {
  Line& line = m_lines[connection.url + connection.trusted];
  if (!line.client || steady_clock::now() - line.last_used > k_longest_idle) {
    line.client = std::make_shared<Client>(connection.url, connection.trusted);
  }
  const std::chrono::milliseconds patience = haste == Haste::hook ? 600ms : 2s;
  std::future<Response> answer = send_aside(line.client, path, connection.token, body);
  while (answer.wait_for(patience) != std::future_status::ready) {
    if (!is_alive(connection, patience) && answer.wait_for(0s) != std::future_status::ready) {
      abort_aside(std::move(line.client));
      fail_to_reach(connection, "it does not answer");
    }
  }
  line.last_used = steady_clock::now();
  try {
    return answer.get();
  } catch (const Error& error) {
    fail_to_reach(connection, error.what());
  }
}

Json Courier::exchange(const Connection& connection, std::string_view path, const std::string& body, Haste haste) {
  if (body.size() > k_max_message_bytes) {
    fail(ErrorCode::invalid, "the call is over the limit of 4 MiB");
  }
  Response response = wait_for_answer(connection, path, body, haste);
  Json answer;
  try {
    answer = parse_json(response.body);
  } catch (const Error&) { // NOLINT(bugprone-empty-catch): the status says more than the syntax error would.
  }
  if (response.status == 200 && member(answer, "result").is_object()) {
    return std::move(answer["result"]);
  }
  const std::string message = one_line(string_at(answer, "error"));
  if (const auto code = error_code_named(response.headers[std::string(k_error_header)])) {
    fail(*code, "{}", message);
  }
  if (response.status == 401 || response.status == 429) {
    throw TokenRefused(formatted("the server at {0} does not accept this token, which may have been revoked. Get one "
                                 "with 'lumen token add' there, and run 'lumen connect {0}'",
                                 connection.url));
  }
  if (response.status == 500 && !message.empty()) {
    fail(ErrorCode::system, "the server at {} failed: {}", connection.url, message);
  }
  fail_to_reach(connection, response.status == 403 && !message.empty()
                                ? message
                                : formatted("what answers there is no Lumen server (HTTP {})", response.status));
}

Json Courier::deliver(const Connection& connection, const std::string& envelope, Haste haste) {
  Json result = exchange(connection, "/v1/relay", envelope, haste);
  if (!std::exchange(m_lines[connection.url + connection.trusted].has_answered, true)) {
    tell("Using the shared memory at " + connection.url);
  }
  return result;
}

Json Courier::ask_about_token(const Connection& connection) {
  return exchange(connection, "/v1/token", "", Haste::usual);
}

} // namespace lumen::http
