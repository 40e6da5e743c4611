#include "http/sharing/server.hpp"

#include "base/format.hpp"
#include "http/routes.hpp"

namespace lumen::http {

void serve_shared_memory(Listener& listener, const Hosts& hosts, Gate& gate, Service& service,
                         const std::function<void(std::string_view)>& log) {
  const Identify identify = [&gate](const Request& request) { return gate.admit(request); };
  Router router;
  add_mcp_routes(router, service, identify);
  add_lumencore_routes(router, service, identify);
  add_operation_routes(router, service, identify);
  add_relay_routes(router, service, identify);
  add_openapi_route(router, identify);
  const Handler checked = [&](const Request& request) {
    check_host_and_origin(request, hosts);
    return router.answer(request);
  };
  listener.serve([&](const Request& request) {
    Response response = answer_safely(checked, request);
    if (response.status == 401 || response.status == 403 || response.status >= 500) {
      log(formatted("{} {} {} {} {}", format_time(system_time()), request.peer, request.method,
                    router.route_of(request), response.status));
    }
    return response;
  });
}

} // namespace lumen::http
