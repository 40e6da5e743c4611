#pragma once

#include "base/settings.hpp"

#include <thread>

// The invented projects of 'lumen ui --demo'. All that they hold is made by the operations that agents call.
namespace lumen::cli {

// Makes the projects' folders under the working folder, and plays their last weeks into the store.
void play_demo_past(const FolderFlags& folders, const Environment& environment);

// Has agents recall and save every few seconds, until the thread is destroyed.
[[nodiscard]] std::jthread play_demo_present(const FolderFlags& folders, const Environment& environment);

} // namespace lumen::cli
