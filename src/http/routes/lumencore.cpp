// LumenCore's REST interface, as a translation to and from the operations.
#include "base/format.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "http/routes.hpp"
#include "operations/operation.hpp"
#include "operations/replies.hpp"

#include <nlohmann/json.hpp>

namespace lumen::http {
namespace {

Json text_or_null(std::string_view text) {
  return text.empty() ? Json() : Json(text);
}

Json in_lumencore_shape(const Located& located) {
  const Json details = details_of(located);
  const auto& project = located.collection->project;
  Json memory{{"projectId", project ? project->id : "global"},
              {"projectPath", details["project"]},
              {"source", text_or_null(located.memory.source)},
              {"supersedesId", details["supersedes"].empty() ? Json() : details["supersedes"].front()}};
  for (const char* name : {"id", "scope", "category", "title", "content", "tags", "importance", "confidence"}) {
    memory[name] = details[name];
  }
  for (const auto& [theirs, ours] : {std::pair("supersededById", "superseded_by"),
                                     {"lastAccessed", "last_accessed"},
                                     {"accessCount", "access_count"},
                                     {"expiresAt", "expires_at"},
                                     {"createdAt", "created_at"},
                                     {"updatedAt", "updated_at"}}) {
    memory[theirs] = details[ours];
  }
  return memory;
}

class Translator {
public:
  Translator(Service& service, Caller caller) : m_service(service), m_caller(held_to_permissions(std::move(caller))) {}

  Response recall(const Request& request) {
    Json given = filters_of(request, "10");
    given["scope"] = request.parameter("scope").empty() ? "project" : request.parameter("scope");
    if (trim(request.parameter("q")).empty()) {
      return answer("results", listed(given));
    }
    given["query"] = request.parameter("q");
    return answer("results", in_full(given, call("recall", given)["hits"]));
  }

  Response list(const Request& request) { return answer("memories", listed(filters_of(request, "50"))); }

  Response remember(const Request& request) {
    const Json body = read_json_object(request);
    require_project(member(body, "project").is_number() ? "a number" : string_at(body, "project"));
    if (string_at(body, "category").empty() || string_at(body, "title").empty() || string_at(body, "content").empty()) {
      fail(ErrorCode::invalid, "category, title, content required");
    }
    Json given{{"source", member(body, "source").is_null() ? Json("http-api") : body["source"]}};
    for (const char* name : {"project", "category", "title", "content", "tags", "importance", "scope"}) {
      given[name] = member(body, name);
    }
    const Json saved = call("remember", given);
    if (const Json& proposed = member(saved, "proposed"); !proposed.is_null()) {
      return json_response(dump_json({{"ok", true}, {"memory", {{"id", proposed["id"]}}}, {"waitsForReview", true}}),
                           202);
    }
    return answer("memory", in_full(given, Json::array({saved})).at(0));
  }

private:
  static Response answer(std::string_view name, Json value) {
    return json_response(dump_json({{"ok", true}, {name, std::move(value)}}));
  }

  static void require_project(std::string_view project) {
    if (trim(project).empty()) {
      fail(ErrorCode::invalid, "project required");
    }
  }

  static Json filters_of(const Request& request, std::string_view usual_limit) {
    require_project(request.parameter("project"));
    return {{"project", request.parameter("project")},
            {"category", request.parameter("category")},
            {"scope", "project"},
            {"limit", request.parameter("limit").empty() ? usual_limit : request.parameter("limit")}};
  }

  Json call(std::string_view operation, const Json& given) {
    return parse_json(m_service.call(operation_named(operation), given, m_caller, Form::json));
  }

  Json listed(Json given) {
    given["sort"] = "importance";
    return in_full(given, call("list_memories", given)["memories"]);
  }

  // The operations give passages, where LumenCore gives whole memories.
  Json in_full(const Json& given, const Json& entries) {
    const Json& project = given["project"];
    Json memories;
    m_service.with_session(m_caller, project.is_string() ? project.get<std::string>() : project.dump(),
                           [&](Session& session) {
                             memories = Json::array();
                             for (const Json& entry : entries) {
                               memories.push_back(in_lumencore_shape(session.locate(string_at(entry, "id"))));
                             }
                           });
    return memories;
  }

  Service& m_service;
  Caller m_caller;
};

} // namespace

void add_lumencore_routes(Router& router, Service& service, const Identify& identify) {
  router.add("GET", "/v1/health", [](const Request&) {
    return json_response(dump_json({{"ok", true}, {"service", "lumencore"}, {"version", version()}}));
  });
  const auto route = [&](Response (Translator::*answer)(const Request&)) {
    return [&service, identify, answer](const Request& request) {
      return std::invoke(answer, Translator(service, identify(request)), request);
    };
  };
  router.add("GET", "/v1/recall", route(&Translator::recall));
  router.add("GET", "/v1/list", route(&Translator::list));
  router.add("POST", "/v1/remember", route(&Translator::remember));
}

} // namespace lumen::http
