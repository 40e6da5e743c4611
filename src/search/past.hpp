#pragma once

#include "search/selection.hpp"

namespace lumen {

// What Selection::status would have said of each row at the filter's time. Expiry is judged at `now`.
std::vector<Status> past_statuses(Index& index, const Filter& filter, Time now);

} // namespace lumen
