#include "http/dashboard/server.hpp"

#include "http/dashboard/assets/assets.hpp"
#include "http/origins.hpp"
#include "http/routes.hpp"

#include <nlohmann/json.hpp>

namespace lumen::http {
namespace {

constexpr std::string_view k_assets_path = "/assets/";

constexpr std::string_view k_content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; connect-src 'self'; "
    "worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

// Any other path is a view's, which the page itself tells apart.
Response page_or_asset(const Request& request) {
  const std::string_view path = request.path;
  const Asset* asset = path.starts_with("/v1/") || path.starts_with("/ui/") ? nullptr
                       : path.starts_with(k_assets_path) ? find_asset(path.substr(k_assets_path.size()))
                                                         : find_asset("index.html");
  if (asset == nullptr) {
    throw Refusal(404, "there is no such file");
  }
  return {200,
          std::string(asset->content_type),
          std::string(asset->bytes),
          {{"Cache-Control", asset->name.ends_with(".woff2") ? "max-age=86400" : "no-cache"}}};
}

} // namespace

void serve_dashboard(Listener& listener, const DashboardKey& key, Service& service, const LocalCalls& local_calls) {
  const Identify identify = [&key](const Request& request) {
    if (!key.fits(request.bearer_token())) {
      throw Refusal(401, "the dashboard needs its key; open the link that 'lumen ui' prints",
                    {{"WWW-Authenticate", "Bearer"}});
    }
    return Caller{.door = Door::dashboard};
  };
  Router router;
  add_operation_routes(router, service, identify);
  router.add("POST", "/ui/key", [&](const Request& request) {
    if (!key.redeem(request.bearer_token())) {
      identify(request);
    }
    return result_response(key.secret());
  });
  for (const auto& local : local_calls) {
    router.add("POST", "/ui/" + local.first, [&](const Request& request) {
      identify(request);
      return result_response(local.second(read_json_object(request)));
    });
  }
  router.add("GET", "/*", page_or_asset);
  const Handler checked = [&router](const Request& request) {
    check_host_and_origin(request, {});
    return router.answer(request);
  };
  listener.serve([&checked](const Request& request) {
    Response response = answer_safely(checked, request);
    response.headers.insert({{"Content-Security-Policy", std::string(k_content_policy)},
                             {"Referrer-Policy", "same-origin"},
                             {"Cross-Origin-Opener-Policy", "same-origin"},
                             {"Cross-Origin-Resource-Policy", "same-origin"}});
    return response;
  });
}

} // namespace lumen::http
