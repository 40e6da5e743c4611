#pragma once

#include "cli/command.hpp"
#include "http/dashboard/server.hpp"

namespace lumen::cli {

// What the dashboard's settings need: `config`, `config-set` and `clients`. The invocation must outlive them.
http::LocalCalls local_calls(const Invocation& invocation);

} // namespace lumen::cli
