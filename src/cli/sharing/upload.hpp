#pragma once

#include "cli/command.hpp"
#include "operations/connected/connections.hpp"

namespace lumen::cli {

// After connecting `target`, or all projects if it does not exist: offers to send what this machine holds and the
// server lacks. `token` is as Courier::ask_about_token gives it. Returns the figures for the command's JSON.
Json offer_upload(Invocation& invocation, const Connections& connections, const Target& target, const Json& token);

} // namespace lumen::cli
