#pragma once

#include "base/checkup.hpp"
#include "install/host.hpp"

namespace lumen {

// Starts the command that each client has recorded, as a client would, lists its tools, and asks it where its data
// is. A project's entries may have come with a clone, so those are started only if they run this very program.
Checks check_clients(const Machine& machine, const std::optional<Path>& project, const Path& data_dir);

} // namespace lumen
