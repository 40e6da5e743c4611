#pragma once

#include "memory/session.hpp"

namespace lumen {

// Offers `take` up to `count` current memories, until it declines one. First come the tasks that are due, and then
// those that an agent is best off knowing before it starts: decisions and patterns, the important, the used and the
// recent. Returns how many current memories there are in all. Takes the same time at any store size.
size_t most_useful(Session& session, size_t count, const std::function<bool(const Located&)>& take);

} // namespace lumen
