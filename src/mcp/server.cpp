#include "mcp/server.hpp"

#include "base/escapes.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "base/uri.hpp"
#include "base/version.hpp"
#include "mcp/offers.hpp"
#include "mcp/tools.hpp"
#include "memory/redaction/redactor.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen::mcp {
namespace {

// Newest first. All but the first open with `initialize`.
constexpr std::array<std::string_view, 5> k_versions{"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26",
                                                     "2024-11-05"};
constexpr std::string_view k_version_with_batches = "2025-03-26";

constexpr std::array<std::string_view, 7> k_offering_methods{
    "tools/list",   "resources/list", "resources/templates/list", "resources/read",
    "prompts/list", "prompts/get",    "completion/complete"};

constexpr std::string_view k_version_key = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view k_capabilities_key = "io.modelcontextprotocol/clientCapabilities";
constexpr std::string_view k_client_key = "io.modelcontextprotocol/clientInfo";
constexpr std::string_view k_server_key = "io.modelcontextprotocol/serverInfo";
constexpr std::string_view k_codex_state_key = "codex/sandbox-state-meta";

enum class Code {
  parse_error = -32700,
  invalid_request = -32600,
  unknown_method = -32601,
  invalid_parameters = -32602,
  internal = -32603,
  unknown_resource = -32002, // In the legacy era only.
  header_mismatch = -32020,
  unsupported_version = -32022,
};

struct ProtocolError : std::runtime_error {
  ProtocolError(Code kind, const std::string& message, std::string asked = "")
      : std::runtime_error(message), code(kind), requested_version(std::move(asked)) {}

  Code code;
  std::string requested_version;
  std::optional<std::string> uri;
};

bool is_id(const Json& id) {
  return id.is_string() || id.is_number_integer();
}

// An id that cannot be read is left out: null is forbidden by the newer schemas, and clients reject it.
Json error_message(const Json& id, const ProtocolError& error) {
  Json message{{"jsonrpc", "2.0"}, {"error", {{"code", static_cast<int>(error.code)}, {"message", error.what()}}}};
  if (error.code == Code::unsupported_version) {
    message["error"]["data"] = {{"supported", k_versions}, {"requested", error.requested_version}};
  }
  if (error.uri) {
    message["error"]["data"] = {{"uri", *error.uri}};
  }
  if (is_id(id)) {
    message["id"] = id;
  }
  return message;
}

bool is_legacy(std::string_view version) {
  return std::ranges::count(std::span(k_versions).subspan(1), version) > 0;
}

// The HTTP library percent-decodes the values of headers.
void require_header(std::string_view name, const std::optional<std::string>& header, std::string_view in_body) {
  if (header != in_body && header != percent_decoded(in_body)) {
    throw ProtocolError(Code::header_mismatch,
                        formatted("the {} header must be {}, as in the body", name, quote(in_body)));
  }
}

void require_routing_headers(const HttpHeaders& headers, std::string_view method, const Json& parameters) {
  require_header("Mcp-Method", headers.method, method);
  if (method == "tools/call" || method == "prompts/get" || method == "resources/read") {
    require_header("Mcp-Name", headers.name, string_at(parameters, method == "resources/read" ? "uri" : "name"));
  }
}

Json server_info() {
  return {{"name", "lumen"}, {"version", version()}};
}

// Codex names its folder in each call only to a server that declares this.
Json capabilities() {
  return {{"tools", Json::object()},
          {"resources", Json::object()},
          {"prompts", Json::object()},
          {"completions", Json::object()},
          {"experimental", {{k_codex_state_key, Json::object()}}}};
}

Json text_result(std::string text, bool is_error) {
  Json block;
  block["type"] = "text";
  block["text"] = std::move(text);
  Json result;
  result["content"].push_back(std::move(block));
  if (is_error) {
    result["isError"] = true;
  }
  return result;
}

std::vector<std::string> root_uris(const Json& listing) {
  std::vector<std::string> uris;
  for (const Json& root : member(listing, "roots")) {
    uris.emplace_back(string_at(root, "uri"));
  }
  return uris;
}

std::string client_name(const Json& info) {
  return shorten(Redactor(RedactionRules()).redacted(one_line(prefix(string_at(info, "name"), 400))), 100);
}

// Clients put the id first or last, where it can be read whatever lies between.
Json salvage_id(std::string_view text) {
  constexpr std::string_view key = "\"id\"";
  constexpr size_t reach = 200;
  const std::string_view start = text.substr(0, reach);
  const std::string_view end = text.substr(text.size() - std::min(text.size(), reach));
  std::vector<std::string> guesses;
  if (const size_t at = start.find(key);
      at != std::string_view::npos && start.find(',', at) != std::string_view::npos) {
    guesses.push_back(std::string(start.substr(0, start.find(',', at))) + "}");
  }
  if (const size_t at = end.rfind(key); at != std::string_view::npos) {
    guesses.push_back("{" + std::string(end.substr(at)));
  }
  for (const std::string& guess : guesses) {
    if (Json id = member(Json::parse(guess, nullptr, false), "id"); is_id(id)) {
      return id;
    }
  }
  return {};
}

} // namespace

Server::Server(Service& service, Caller caller, const Environment& environment, AskClient ask_client)
    : m_service(service), m_caller(std::move(caller)), m_environment(environment), m_ask_client(std::move(ask_client)) {
}

std::string Server::answer_unreadable(std::string_view text, std::string_view cause) {
  return dump_json(error_message(salvage_id(text), {Code::parse_error, std::string(cause)}));
}

std::optional<std::string> Server::answer(const Json& message) {
  Json answers;
  if (!message.is_array()) {
    answers = answer_one(message);
  } else if (message.empty() || m_legacy_version != k_version_with_batches) {
    m_http_status = 400;
    answers = error_message(
        {}, {Code::invalid_request, "a batch needs protocol version 2025-03-26 and at least one message"});
  } else {
    for (const Json& one : message) {
      Json answered = string_at(one, "method") == "initialize"
                          ? error_message(member(one, "id"), {Code::invalid_request, "initialize cannot be in a batch"})
                          : answer_one(one);
      if (!answered.is_null()) {
        answers.push_back(std::move(answered));
      }
    }
  }
  return answers.is_null() ? std::nullopt : std::optional(dump_json(answers));
}

Posted Server::answer_post(const Json& message, HttpHeaders headers) {
  m_legacy_version = headers.version.value_or(std::string(k_version_with_batches));
  m_headers = std::move(headers);
  std::optional<std::string> answered = answer(message);
  const bool is_served_batch = message.is_array() && answered && answered->starts_with('[');
  return {std::move(answered), is_served_batch ? 200 : m_http_status};
}

// Null where no answer is due.
Json Server::answer_one(const Json& message) {
  const Json& id = member(message, "id");
  const std::string_view method = string_at(message, "method");
  if (!method.empty() && !message.contains("id")) {
    m_is_initialized = m_is_initialized || method == "notifications/initialized";
    if (method == "notifications/roots/list_changed") {
      m_legacy_roots.reset();
    }
    return {};
  }
  if (!message.contains("method") && (message.contains("result") || message.contains("error"))) {
    // An answer that came too late for the call that asked still serves the next.
    if (member(message, "result").contains("roots")) {
      m_legacy_roots = root_uris(message["result"]);
    }
    return {};
  }
  try {
    // Until the request proves well formed.
    m_http_status = 400;
    if (method.empty() || !is_id(id) || string_at(message, "jsonrpc") != "2.0") {
      throw ProtocolError(Code::invalid_request,
                          R"(a request needs "jsonrpc": "2.0", a method, and a string or integer id)");
    }
    const Json& parameters = member(message, "params");
    if (!parameters.is_object() && !parameters.is_null()) {
      throw ProtocolError(Code::invalid_parameters, "params must be an object");
    }
    Json result = respond(method, parameters);
    Json answer;
    answer["jsonrpc"] = "2.0";
    answer["id"] = id;
    answer["result"] = std::move(result);
    return answer;
  } catch (const ProtocolError& error) {
    return error_message(id, error);
  } catch (const std::exception& error) {
    return error_message(id, {Code::internal, error.what()});
  }
}

Server::Peer Server::peer_of(std::string_view method, const Json& parameters) const {
  const Json& meta = member(parameters, "_meta");
  const bool has_modern_header = m_headers && !is_legacy(m_legacy_version) && method != "initialize";
  if (!meta.contains(k_version_key) && method != "server/discover" && !has_modern_header) {
    return m_legacy_peer;
  }
  const std::string_view asked = string_at(meta, k_version_key);
  const Json& client_capabilities = member(meta, k_capabilities_key);
  if (!member(meta, k_version_key).is_string() || !client_capabilities.is_object()) {
    throw ProtocolError(Code::invalid_parameters,
                        formatted("_meta needs {} and {}", k_version_key, k_capabilities_key));
  }
  if (m_headers) {
    require_header("MCP-Protocol-Version", m_headers->version, asked);
  }
  if (std::ranges::find(k_versions, asked) == k_versions.end()) {
    throw ProtocolError(Code::unsupported_version, "unsupported protocol version", std::string(asked));
  }
  return {asked == k_versions[0] || method == "server/discover", client_capabilities.contains("roots"),
          client_name(member(meta, k_client_key))};
}

Json Server::respond(std::string_view method, const Json& parameters) {
  const Peer peer = peer_of(method, parameters);
  if (m_headers && peer.is_modern) {
    require_routing_headers(*m_headers, method, parameters);
  }
  m_http_status = 200;
  Json result;
  if (method == "tools/call") {
    result = call_tool(parameters, peer);
  } else if (std::ranges::contains(k_offering_methods, method)) {
    result = offer(method, parameters, peer);
  } else if (method == "server/discover") {
    result = {{"supportedVersions", k_versions},
              {"capabilities", capabilities()},
              {"instructions", instructions(m_caller.access)}};
  } else if (method == "initialize" && !peer.is_modern) {
    result = initialize(parameters);
  } else if (method == "ping" && !peer.is_modern) {
    result = Json::object();
  } else {
    // To a legacy client, 404 would mean that its session is gone.
    m_http_status = peer.is_modern ? 404 : 200;
    throw ProtocolError(Code::unknown_method, "unknown method " + quote(method));
  }
  if (peer.is_modern) {
    result.emplace("resultType", "complete");
    result["_meta"][k_server_key] = server_info();
    if (method == "server/discover" || method == "resources/read" || method.ends_with("/list")) {
      result.update({{"ttlMs", 0}, {"cacheScope", "private"}});
    }
  }
  return result;
}

Json Server::offer(std::string_view method, const Json& parameters, const Peer& peer) {
  if (!member(parameters, "cursor").is_null()) {
    throw ProtocolError(Code::invalid_parameters, "unknown cursor: each list has one page");
  }
  Caller caller = caller_of(parameters, peer);
  caller.folders.append_range(m_legacy_roots.value_or(std::vector<std::string>()));
  if (method == "tools/list") {
    return list_tools(m_service.tools_for(caller));
  }
  const Offers offers(m_service, std::move(caller));
  try {
    return method == "resources/list"             ? offers.list_resources()
           : method == "resources/templates/list" ? Offers::list_resource_templates()
           : method == "resources/read"           ? offers.read_resource(string_at(parameters, "uri"))
           : method == "prompts/list"             ? offers.list_prompts()
           : method == "prompts/get"
               ? offers.get_prompt(string_at(parameters, "name"), member(parameters, "arguments"))
               : offers.complete(member(parameters, "ref"), string_at(member(parameters, "argument"), "value"));
  } catch (const Error& error) {
    const bool is_missing = error.code() == ErrorCode::not_found || error.code() == ErrorCode::invalid;
    const bool is_resource = is_missing && method == "resources/read";
    ProtocolError refusal(is_resource && !peer.is_modern                     ? Code::unknown_resource
                          : is_missing || error.code() == ErrorCode::refused ? Code::invalid_parameters
                                                                             : Code::internal,
                          escaped(one_line(error.what())));
    refusal.uri = is_resource ? std::optional<std::string>(string_at(parameters, "uri")) : std::nullopt;
    throw ProtocolError(refusal);
  }
}

Json Server::initialize(const Json& parameters) {
  const auto legacy = std::span(k_versions).subspan(1);
  const auto asked = std::ranges::find(legacy, string_at(parameters, "protocolVersion"));
  m_legacy_version = asked == legacy.end() ? legacy.front() : *asked;
  m_legacy_peer = {false, member(parameters, "capabilities").contains("roots"),
                   client_name(member(parameters, "clientInfo"))};
  m_legacy_roots.reset();
  return {{"protocolVersion", m_legacy_version},
          {"capabilities", capabilities()},
          {"serverInfo", server_info()},
          {"instructions", instructions(m_caller.access)}};
}

Caller Server::caller_of(const Json& parameters, const Peer& peer) const {
  Caller caller = m_caller;
  if (caller.remote) {
    return caller;
  }
  caller.client = peer.name;
  const auto add = [&caller](std::string_view folder) {
    if (!folder.empty()) {
      caller.folders.emplace_back(folder);
    }
  };
  const Json& meta = member(parameters, "_meta");
  add(string_at(meta, "agent-working-dir"));
  add(string_at(member(meta, k_codex_state_key), "sandboxCwd"));
  add(string_at(member(meta, "codex/sandbox-state"), "sandboxCwd"));
  // Other programs inherit this variable from a shell that Claude Code started.
  if (peer.name == "claude-code") {
    add(m_environment.get("CLAUDE_PROJECT_DIR").value_or(""));
  }
  const std::string cursor_folders = m_environment.get("WORKSPACE_FOLDER_PATHS").value_or("");
  std::ranges::for_each(split(cursor_folders, ','), add);
  return caller;
}

Json Server::call_tool(const Json& parameters, const Peer& peer) {
  const Operation* tool = find_tool(string_at(parameters, "name"));
  if (tool == nullptr) {
    throw ProtocolError(Code::invalid_parameters, "unknown tool " + quote(string_at(parameters, "name")));
  }
  const Json& arguments = member(parameters, "arguments");
  if (!arguments.is_object() && !arguments.is_null()) {
    throw ProtocolError(Code::invalid_parameters, "arguments must be an object");
  }
  try {
    Caller caller = caller_of(parameters, peer);
    const Json& answered = member(member(parameters, "inputResponses"), "roots");
    const bool has_answer = peer.is_modern ? !answered.is_null() : m_legacy_roots.has_value();
    if (peer.has_roots && !has_answer && !m_service.is_placed(caller)) {
      if (peer.is_modern) {
        return {{"resultType", "input_required"}, {"inputRequests", {{"roots", {{"method", "roots/list"}}}}}};
      }
      if (m_is_initialized) {
        m_legacy_roots = root_uris(m_ask_client("roots/list").value_or(Json()));
      }
    }
    std::ranges::copy(peer.is_modern ? root_uris(answered) : m_legacy_roots.value_or(std::vector<std::string>()),
                      std::back_inserter(caller.folders));
    return text_result(m_service.call(*tool, arguments, caller, Form::text), false);
  } catch (const Error& error) {
    return text_result(formatted("{} failed: {}", tool->name, escaped(one_line(error.what()))), true);
  }
}

} // namespace lumen::mcp
