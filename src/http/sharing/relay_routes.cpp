#include "base/format.hpp"
#include "base/time.hpp"
#include "http/sharing/server.hpp"
#include "operations/connected/envelope.hpp"

#include <nlohmann/json.hpp>

namespace lumen::http {

void add_relay_routes(Router& router, Service& service, const Identify& identify) {
  router.add("GET", "/v1/token", [identify](const Request& request) {
    const Caller caller = identify(request);
    const Rights& rights = caller.remote->rights;
    return result_response({{"name", caller.client.substr(caller.client.find('/') + 1)},
                            {"owner", rights.is_owner},
                            {"may_write", rights.may_write},
                            {"global", rights.has_global},
                            {"all_projects", !rights.projects}});
  });
  router.add("POST", "/v1/relay", [&service, identify](const Request& request) {
    Caller holder = identify(request);
    auto [operation, arguments, caller] = open_envelope(read_json_object(request), std::move(holder), system_time());
    try {
      return result_response(service.execute(operation, arguments, caller));
    } catch (const std::bad_variant_access&) {
      fail(ErrorCode::invalid, "an argument is not of the type that 'lumen connect' sends");
    }
  });
}

} // namespace lumen::http
