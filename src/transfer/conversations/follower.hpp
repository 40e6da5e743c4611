#pragma once

#include "base/settings.hpp"

#include <thread>

namespace lumen {

// A thread that indexes new lines of transcripts while conversation search is on, until it is destroyed. It has
// connections of its own and shares no lock with calls, so no reply waits for it.
[[nodiscard]] std::jthread follow_conversations(FolderFlags folders, Environment environment);

} // namespace lumen
