#pragma once

#include "operations/operation.hpp"
#include "store/history/change_log.hpp"

namespace lumen {

Operation history_operation();
Operation restore_operation();
Operation undo_operation();
Operation erase_operation();

// How many memories a preview names. It counts the rest.
inline constexpr size_t k_most_previewed = 20;

// change, at, client, door, branch, commit and run.
Json authorship_of(const Author& author, std::string_view change, Time time);

// "2027-01-02 15:04 UTC by claude-code (mcp) on main at 4f2a9c1, run r_…, change c_…"
std::string render_authorship(const Json& entry);

} // namespace lumen
