#include "base/format.hpp"
#include "base/version.hpp"
#include "http/routes.hpp"
#include "operations/operation.hpp"

#include <nlohmann/json.hpp>

namespace lumen::http {
namespace {

constexpr std::array<std::string_view, 4> k_effects{"read", "add", "change", "remove"};

Json json_content(Json schema) {
  return {{"application/json", {{"schema", std::move(schema)}}}};
}

// An object with `ok` and the given members.
Json envelope(Json members) {
  members["ok"] = {{"type", "boolean"}};
  return json_content({{"type", "object"}, {"required", {"ok"}}, {"properties", std::move(members)}});
}

Json endpoint(std::string_view id, std::string_view summary, Json answer) {
  return {{"operationId", id},
          {"summary", summary},
          {"responses",
           {{"200", {{"description", "Done"}, {"content", envelope(std::move(answer))}}},
            {"default", {{"$ref", "#/components/responses/Error"}}}}}};
}

Json in_query(std::span<const Parameter> parameters) {
  const Json schema = schema_of(parameters);
  Json listed = Json::array();
  for (const Parameter& parameter : parameters) {
    listed.push_back({{"name", parameter.name},
                      {"in", "query"},
                      {"required", parameter.need == Parameter::Need::required},
                      {"schema", schema["properties"][parameter.name]}});
  }
  return listed;
}

Json in_body(std::vector<Parameter> parameters) {
  for (Parameter& parameter : parameters) {
    parameter.is_listed = true;
    parameter.description = parameter.name == "project" ? "A project's name, id or remote" : parameter.description;
  }
  return {{"content", json_content(schema_of(parameters))}};
}

Json operation_path(const Operation& operation) {
  static constexpr std::array<std::string_view, 2> formats{"json", "text"};
  Json post = endpoint(operation.name, operation.description,
                       {{"result", {{"type", "object"}}}, {"text", {{"type", "string"}}}});
  post["parameters"] = in_query({{{.name = "format", .type = Type::choice, .choices = formats}}});
  post["requestBody"] = in_body(operation.parameters);
  post["x-effect"] = k_effects.at(static_cast<size_t>(operation.effect));
  return {{"post", std::move(post)}};
}

Json lumencore_paths() {
  constexpr auto required = Parameter::Need::required;
  const Parameter project{"project", Type::text, "", required};
  const Parameter limit{"limit", Type::integer};
  const Parameter scope{.name = "scope", .type = Type::choice, .choices = k_scope_names};
  Parameter category{.name = "category", .type = Type::choice, .choices = k_category_names};
  const Json memories{{"type", "array"}, {"items", {{"type", "object"}}}};

  Json paths;
  Json& health = paths["/v1/health"]["get"] =
      endpoint("lumencore_health", "Whether the server is up",
               {{"service", {{"type", "string"}}}, {"version", {{"type", "string"}}}});
  health["security"] = Json::array();
  Json& recall = paths["/v1/recall"]["get"] =
      endpoint("lumencore_recall", "Search, as LumenCore does", {{"results", memories}});
  recall["parameters"] = in_query(std::array{project, Parameter{"q", Type::text}, limit, category, scope});
  Json& list = paths["/v1/list"]["get"] =
      endpoint("lumencore_list", "Browse, as LumenCore does", {{"memories", memories}});
  list["parameters"] = in_query(std::array{project, limit, category});
  Json& remember = paths["/v1/remember"]["post"] =
      endpoint("lumencore_remember", "Save, as LumenCore does", {{"memory", memories["items"]}});
  category.need = required;
  remember["requestBody"] = in_body({project,
                                     category,
                                     {"title", Type::text, "", required},
                                     {"content", Type::text, "", required},
                                     {"tags", Type::list},
                                     {"importance", Type::integer},
                                     scope,
                                     {"source", Type::text}});
  recall["x-effect"] = list["x-effect"] = "read";
  remember["x-effect"] = "add";
  return paths;
}

Json openapi_document() {
  Json document{
      {"openapi", "3.1.0"}, {"info", {{"title", "Lumen"}, {"version", version()}}}, {"paths", lumencore_paths()}};
  for (const Operation& operation : all_operations()) {
    if (!operation.is_local) {
      document["paths"][formatted("/v1/operations/{}", operation.name)] = operation_path(operation);
    }
  }
  document["security"][0]["token"] = Json::array();
  document["components"]["securitySchemes"]["token"] = {{"type", "http"}, {"scheme", "bearer"}};
  document["components"]["responses"]["Error"] = {{"description", "What failed, and what to do about it"},
                                                  {"content", envelope({{"error", {{"type", "string"}}}})}};
  return document;
}

} // namespace

void add_openapi_route(Router& router, const Identify& identify) {
  router.add("GET", "/v1/openapi.json", [identify](const Request& request) {
    identify(request);
    return json_response(pretty_json(openapi_document()));
  });
}

} // namespace lumen::http
