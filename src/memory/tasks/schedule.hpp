#pragma once

#include "lumen/memory.hpp"

// When tasks are due. All of it reads the user's time zone, so it belongs to the steps that run where the user is.
namespace lumen {

// Reads a date, a time, a span, or a day such as "friday" with or without a time of day. What names no zone is local.
// Absent for "never". Throws for anything else.
std::optional<Schedule> read_due(std::string_view text, Time now);

bool is_whole_day(const Schedule& schedule);

// The same due time, as the one that repeats count from.
Schedule restarted(Schedule schedule);

// The first repeat that is after both the present due time and `now`.
Time next_due(const Schedule& schedule, Time now);

// "due 2027-01-31 09:00, weekly", or "overdue since 2027-01-31".
std::string describe_due(const Schedule& schedule, Time now);

} // namespace lumen
