#pragma once

#include "http/listener.hpp"
#include "http/origins.hpp"
#include "http/routes.hpp"
#include "http/sharing/gate.hpp"
#include "lumen/service.hpp"

namespace lumen::http {

// What `lumen connect` and its calls use.
void add_relay_routes(Router& router, Service& service, const Identify& identify);

// Serves MCP and REST to the holders of tokens, until a stop is requested. `log` gets a line for each request that is
// turned away or that the server fails at, with none of its text.
void serve_shared_memory(Listener& listener, const Hosts& hosts, Gate& gate, Service& service,
                         const std::function<void(std::string_view)>& log);

} // namespace lumen::http
