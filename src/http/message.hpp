#pragma once

#include "base/json.hpp"
#include "lumen/error.hpp"

#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace lumen::http {

using Fields = std::map<std::string, std::string, std::less<>>;

struct Request {
  std::string method; // HEAD comes as GET.
  std::string path;   // Decoded.
  Fields query;
  Fields headers;   // By their names in lower case. Values are percent-decoded.
  std::string peer; // The address that the connection comes from.

  // The body is read only when it is asked for, so a refused request costs no memory. Call at most once. Throws a
  // Refusal if it is over the limit or does not arrive.
  std::function<std::string()> read_body;

  // Each is empty where there is none.
  std::string_view parameter(std::string_view name) const;
  std::string_view header(std::string_view name) const;
  std::string_view bearer_token() const;
};

struct Response {
  int status = 200;
  std::string content_type;
  std::string body;
  Fields headers;
};

using Handler = std::function<Response(const Request&)>;

// Thrown by a handler to answer with a status that no ErrorCode stands for.
struct Refusal : std::runtime_error {
  Refusal(int http_status, const std::string& message, Fields more_headers = {})
      : std::runtime_error(message), status(http_status), headers(std::move(more_headers)) {}

  int status;
  Fields headers;
};

Response json_response(std::string json, int status = 200);

// {"ok": true, "result": ...}
Response result_response(const Json& result);

// {"ok": false, "error": message}
Response error_response(int status, std::string_view message);

// The handler's answer, or the error response for whatever it throws. That of an Error names its code in the header
// below.
Response answer_safely(const Handler& handler, const Request& request);

inline constexpr std::string_view k_error_header = "lumen-error";
std::optional<ErrorCode> error_code_named(std::string_view name);

// The body as a JSON object. An empty body is an empty object.
Json read_json_object(const Request& request);

} // namespace lumen::http
