#include "http/message.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen::http {
namespace {

struct Translation {
  ErrorCode code;
  std::string_view name;
  int status;
};

constexpr std::array<Translation, 8> k_translations{{
    {ErrorCode::invalid, "invalid", 400},
    {ErrorCode::not_found, "not_found", 404},
    {ErrorCode::refused, "refused", 403},
    {ErrorCode::no_project, "no_project", 400},
    {ErrorCode::moved, "moved", 503},
    {ErrorCode::busy, "busy", 503},
    {ErrorCode::damaged, "damaged", 500},
    {ErrorCode::system, "system", 500},
}};

std::string_view field_of(const Fields& fields, std::string_view name) {
  const auto found = fields.find(name);
  return found == fields.end() ? std::string_view() : found->second;
}

Response translated(const Error& error) {
  const auto found = std::ranges::find(k_translations, error.code(), &Translation::code);
  const Translation& translation = found == k_translations.end() ? k_translations.back() : *found;
  Response response = error_response(translation.status, error.what());
  response.headers.emplace(k_error_header, translation.name);
  return response;
}

} // namespace

std::string_view Request::parameter(std::string_view name) const {
  return field_of(query, name);
}

std::string_view Request::header(std::string_view name) const {
  return field_of(headers, name);
}

std::string_view Request::bearer_token() const {
  constexpr std::string_view scheme = "bearer ";
  const std::string_view value = header("authorization");
  return to_lower_ascii(value.substr(0, scheme.size())) == scheme ? trim(value.substr(scheme.size())) : "";
}

Response result_response(const Json& result) {
  return json_response(formatted(R"({{"ok":true,"result":{}}})", dump_json(result)));
}

Response json_response(std::string json, int status) {
  return {status, "application/json; charset=utf-8", std::move(json), {{"Cache-Control", "no-store"}}};
}

Response error_response(int status, std::string_view message) {
  return json_response(dump_json({{"ok", false}, {"error", one_line(message)}}), status);
}

Response answer_safely(const Handler& handler, const Request& request) {
  try {
    return handler(request);
  } catch (const Refusal& refusal) {
    Response response = error_response(refusal.status, refusal.what());
    response.headers.insert(refusal.headers.begin(), refusal.headers.end());
    return response;
  } catch (const Error& error) {
    return translated(error);
  } catch (const std::exception& error) {
    return error_response(500, error.what());
  }
}

std::optional<ErrorCode> error_code_named(std::string_view name) {
  const auto found = std::ranges::find(k_translations, name, &Translation::name);
  return found == k_translations.end() ? std::nullopt : std::optional(found->code);
}

Json read_json_object(const Request& request) {
  const std::string body = request.read_body();
  Json object = trim(body).empty() ? Json::object() : parse_json(body);
  if (!object.is_object()) {
    fail(ErrorCode::invalid, "the body must be a JSON object");
  }
  return object;
}

} // namespace lumen::http
