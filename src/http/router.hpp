#pragma once

#include "http/message.hpp"

namespace lumen::http {

// Gives each request to the first route that fits it. Add all routes before the first request.
class Router {
public:
  // A method of "*" fits any. A path that ends in "*" fits all that start with the rest of it.
  void add(std::string method, std::string path, Handler handler);

  // Throws a Refusal, 404 or 405, if none fits.
  Response answer(const Request& request) const;

  // The path of the route that fits, as it was added. Unlike the request's own, it is safe to log.
  std::string_view route_of(const Request& request) const;

private:
  struct Route {
    bool fits(std::string_view asked) const;

    std::string method;
    std::string path;
    Handler handler;
  };

  std::vector<Route> m_routes;
};

} // namespace lumen::http
