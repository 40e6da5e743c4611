#pragma once

#include "base/checkup.hpp"
#include "base/settings.hpp"
#include "lumen/caller.hpp"

namespace lumen {

// The data folder's file system and permissions, and each database and index in it. Creates nothing, and writes to no
// file that is damaged.
Checks check_data(const Settings& settings, const Progress& progress);

} // namespace lumen
