#pragma once

#include "http/dashboard/key.hpp"
#include "http/listener.hpp"
#include "lumen/service.hpp"

namespace lumen::http {

// What the dashboard asks of this machine rather than of the store, by name. Each is served at /ui/NAME.
using LocalCalls = std::map<std::string, std::function<Json(const Json& given)>>;

// Serves the page to anyone on this machine, and the operations to whoever has the key, until a stop is requested.
void serve_dashboard(Listener& listener, const DashboardKey& key, Service& service, const LocalCalls& local_calls);

} // namespace lumen::http
