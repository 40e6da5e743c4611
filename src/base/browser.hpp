#pragma once

#include "base/environment.hpp"

namespace lumen {

// Starts $BROWSER, or else the system's, and does not wait for it. Does nothing where there is no desktop. Other users
// can read the address in the list of processes.
void open_in_browser(const std::string& url, const Environment& environment);

} // namespace lumen
