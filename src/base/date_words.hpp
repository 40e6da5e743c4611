#pragma once

#include "base/local_time.hpp"

#include <optional>
#include <string>
#include <string_view>

// Dates in English words.
namespace lumen {

// "March 5th, 2026 9:30 pm" becomes "2026-03-05 21:30", and "Thu, 5 Mar 2026 10:00:00 GMT" likewise. Any text that is
// no date with the name of its month comes back as it is.
std::string with_month_as_number(std::string_view text);

enum class Looking { back, ahead };

// The day on the user's calendar that "today", "yesterday", "tomorrow" or a weekday stands for. A weekday is one to
// seven days away.
std::optional<std::chrono::local_days> day_named(std::string_view word, Time now, Looking looking);

} // namespace lumen
