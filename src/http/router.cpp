#include "http/router.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace lumen::http {

bool Router::Route::fits(std::string_view asked) const {
  return path.ends_with('*') ? asked.starts_with(std::string_view(path).substr(0, path.size() - 1)) : asked == path;
}

void Router::add(std::string method, std::string path, Handler handler) {
  m_routes.push_back({std::move(method), std::move(path), std::move(handler)});
}

Response Router::answer(const Request& request) const {
  std::vector<std::string> methods;
  for (const Route& route : m_routes) {
    if (!route.fits(request.path)) {
      continue;
    }
    if (route.method == request.method || route.method == "*") {
      return route.handler(request);
    }
    methods.push_back(route.method);
  }
  if (methods.empty()) {
    throw Refusal(404, "unknown endpoint");
  }
  throw Refusal(405, formatted("this endpoint takes {}", join(methods, " or ")), {{"Allow", join(methods, ", ")}});
}

std::string_view Router::route_of(const Request& request) const {
  const auto found = std::ranges::find_if(m_routes, [&](const Route& route) { return route.fits(request.path); });
  return found == m_routes.end() ? std::string_view("(no route)") : found->path;
}

} // namespace lumen::http
