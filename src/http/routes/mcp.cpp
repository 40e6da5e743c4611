#include "base/base64.hpp"
#include "base/text.hpp"
#include "http/routes.hpp"
#include "mcp/server.hpp"

#include <nlohmann/json.hpp>

namespace lumen::http {
namespace {

constexpr std::string_view k_project_path = "/mcp/";

std::optional<std::string> header_of(const Request& request, std::string_view name) {
  return request.headers.contains(name) ? std::optional(std::string(request.header(name))) : std::nullopt;
}

// A name that no header can hold comes as "=?base64?...?=".
std::optional<std::string> name_header_of(const Request& request) {
  constexpr std::string_view start = "=?base64?";
  const std::string_view name = request.header("mcp-name");
  const bool is_encoded = name.size() >= start.size() + 2 && name.starts_with(start) && name.ends_with("?=");
  return is_encoded ? from_base64(name.substr(start.size(), name.size() - start.size() - 2))
                    : header_of(request, "mcp-name");
}

Response answer_mcp(const Request& request, Service& service, Caller caller) {
  if (request.method != "POST") {
    throw Refusal(405, "this endpoint takes POST; it has no event stream and no sessions", {{"Allow", "POST"}});
  }
  if (to_lower_ascii(trim(split(request.header("content-type"), ';').front())) != "application/json") {
    throw Refusal(415, "the body must be application/json");
  }
  caller.door = Door::mcp;
  if (request.path.size() > k_project_path.size()) {
    caller.pinned_project = request.path.substr(k_project_path.size());
  }
  const std::string body = request.read_body();
  Json message;
  try {
    message = parse_json(body);
  } catch (const Error& error) {
    return json_response(mcp::Server::answer_unreadable(body, error.what()), 400);
  }
  const Environment none;
  mcp::Server server(service, std::move(caller), none, nullptr);
  mcp::Posted posted = server.answer_post(
      message, {header_of(request, "mcp-protocol-version"), header_of(request, "mcp-method"), name_header_of(request)});
  return posted.answer ? json_response(std::move(*posted.answer), posted.status) : Response{202};
}

} // namespace

void add_mcp_routes(Router& router, Service& service, const Identify& identify) {
  for (const char* path : {"/mcp", "/mcp/*"}) {
    router.add("*", path, [&service, identify](const Request& request) {
      return answer_mcp(request, service, identify(request));
    });
  }
}

} // namespace lumen::http
