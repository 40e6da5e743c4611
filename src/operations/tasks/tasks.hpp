#pragma once

#include "operations/operation.hpp"

// What the operations on memories do about tasks that are due.
namespace lumen {

// For `prepare`: works out `due` and `done` in the user's time zone, as the arguments that apply_fields reads.
void prepare_schedule(const Site& site, Arguments& arguments);

// Adds due_at, due_start and repeat.
void add_schedule(Json& summary, const Schedule& schedule);

// "due 2027-01-31, weekly", by the user's clock. Empty for a memory that is not due.
std::string due_of(const Json& summary);

// The same as a line of its own, or nothing.
std::string due_line(const Json& summary);

Operation schedule_operation();

} // namespace lumen
