#include "base/format.hpp"
#include "http/routes.hpp"
#include "operations/operation.hpp"

#include <nlohmann/json.hpp>

namespace lumen::http {

void add_operation_routes(Router& router, Service& service, const Identify& identify) {
  for (const Operation& operation : all_operations()) {
    if (operation.is_local) {
      continue;
    }
    router.add("POST", formatted("/v1/operations/{}", operation.name), [&, identify](const Request& request) {
      const bool is_for_agents = operation.listing != Listing::command || !operation.follows.empty();
      const Caller caller = is_for_agents ? held_to_permissions(identify(request)) : identify(request);
      const Json given = read_json_object(request);
      if (request.parameter("format") == "text") {
        return json_response(dump_json({{"ok", true}, {"text", service.call(operation, given, caller, Form::text)}}));
      }
      return json_response(
          formatted(R"({{"ok":true,"result":{}}})", service.call(operation, given, caller, Form::json)));
    });
  }
}

} // namespace lumen::http
