#pragma once

#include "base/environment.hpp"
#include "lumen/service.hpp"

namespace lumen::mcp {

// Serves one message a line on the standard streams, until the input ends or the process is asked to stop.
void serve_stdio(Service& service, const Caller& caller, const Environment& environment);

} // namespace lumen::mcp
