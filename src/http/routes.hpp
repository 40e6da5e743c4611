#pragma once

#include "http/router.hpp"
#include "lumen/service.hpp"

// The groups of routes that a front end can put together. The service must outlive the router.
namespace lumen::http {

// Says who sent a request, or throws a Refusal. A route calls it before it reads anything.
using Identify = std::function<Caller(const Request&)>;

// Permissions bind even an owner's token where it does what an agent does.
inline Caller held_to_permissions(Caller caller) {
  caller.access = caller.remote ? std::max(caller.access, Access::write) : caller.access;
  return caller;
}

// POST /v1/operations/NAME for each entry of the table. The body holds the arguments, and the answer is
// {"ok": true, "result": ...} or, with ?format=text, {"ok": true, "text": ...}.
void add_operation_routes(Router& router, Service& service, const Identify& identify);

// /v1/health, /v1/recall, /v1/remember and /v1/list, in LumenCore's shapes.
void add_lumencore_routes(Router& router, Service& service, const Identify& identify);

// /mcp and /mcp/PROJECT: the Model Context Protocol over Streamable HTTP, without sessions.
void add_mcp_routes(Router& router, Service& service, const Identify& identify);

// /v1/openapi.json, which describes the first two groups.
void add_openapi_route(Router& router, const Identify& identify);

} // namespace lumen::http
