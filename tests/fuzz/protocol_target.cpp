#include "base/text.hpp"
#include "mcp/server.hpp"
#include "sandbox.hpp"
#include "targets.hpp"

#include <nlohmann/json.hpp>

namespace lumen::fuzz {
namespace {

constexpr int k_internal_error = -32603;

// Whatever path a message names becomes a name in the working folder.
std::string confined(std::string_view path) {
  const std::string_view name = trim(path.substr(path.find_last_of("/\\") + 1));
  return name == ".." || name.starts_with('~') ? "." : std::string(name);
}

// All but notifications and the client's own answers.
bool needs_answer(const Json& message) {
  return message.contains("method") ? string_at(message, "method").empty() || message.contains("id")
                                    : !message.contains("result") && !message.contains("error");
}

void check_answer(const Json& answer, const Json& id) {
  require(string_at(answer, "jsonrpc") == "2.0" && answer.contains("result") != answer.contains("error"),
          "an answer has a result or an error");
  require(id.is_string() || id.is_number_integer() ? member(answer, "id") == id : !answer.contains("id"),
          "an answer has the id of its request");
  if (const Json& error = member(answer, "error"); !error.is_null()) {
    require(member(error, "code").is_number_integer() && !string_at(error, "message").empty(), "an error has a cause");
    require(error["code"] != k_internal_error, "no message causes an internal error: " + dump_json(error));
  } else {
    require(answer["result"].is_object(), "a result is an object");
  }
}

void check_reply(const Json& message, const std::optional<std::string>& reply) {
  require(!reply || !reply->contains('\n'), "a reply is one line");
  const Json answers = reply ? parse_json(*reply) : Json::array();
  if (!message.is_array()) {
    require(reply.has_value() == needs_answer(message), "a request gets an answer, and nothing else does");
  }
  if (answers.is_object()) {
    check_answer(answers, member(message, "id"));
  } else if (message.is_array()) {
    size_t answered = 0;
    for (const Json& one : message) {
      if (needs_answer(one)) {
        check_answer(answers.at(answered++), member(one, "id"));
      }
    }
    require(answered == answers.size(), "a batch gets an answer for each request");
  }
}

// As a client would send them with this message.
mcp::HttpHeaders headers_for(const Json& message) {
  const Json& parameters = member(message, "params");
  const std::string version(string_at(member(parameters, "_meta"), "io.modelcontextprotocol/protocolVersion"));
  return {version.empty() ? std::nullopt : std::optional(version), std::string(string_at(message, "method")),
          std::string(string_at(parameters, parameters.contains("uri") ? "uri" : "name"))};
}

} // namespace

// A message on each line, as on the standard input, or as the body of a request if the line starts with a space. Ids
// are random, so "m_old" and "m_new" stand for the last two that a reply has named.
void answer_messages(std::string_view input) {
  const Sandbox sandbox;
  Service service = sandbox.service();
  const Caller caller{.door = Door::mcp, .local_path = confined};
  const auto no_roots = [](std::string_view /*method*/) { return std::optional<Json>(); };
  mcp::Server server(service, caller, sandbox.inside, no_roots);
  std::string old_id = "m_old";
  std::string new_id = "m_new";
  for (const std::string_view line : split(input, '\n')) {
    Json message;
    if (!succeeds([&] { message = parse_json(replace_all(replace_all(line, "m_old", old_id), "m_new", new_id)); })) {
      const Json answer = parse_json(mcp::Server::answer_unreadable(line, "unreadable"));
      check_answer(answer, member(answer, "id"));
      continue;
    }
    const std::optional<std::string> reply =
        line.starts_with(' ')
            ? mcp::Server(service, caller, sandbox.inside, no_roots).answer_post(message, headers_for(message)).answer
            : server.answer(message);
    check_reply(message, reply);
    if (const size_t at = reply.value_or("").find("Saved [m_"); at != std::string::npos) {
      old_id = std::exchange(new_id, reply->substr(at + 7, 14));
    }
  }
}

} // namespace lumen::fuzz
