#pragma once

#include "base/local_time.hpp"

#include <optional>
#include <string>
#include <string_view>

// Dates in English words.
namespace lumen {

// "March 5th, 2026 9:30 pm" becomes "2026-03-05 21:30", and so does "2026-03-05 at 9:30pm". Any text that is no date
// which names its month or starts with its year comes back as it is.
std::string in_iso_form(std::string_view text);

enum class Looking { back, ahead };

// The day on the user's calendar that "today", "yesterday", "tomorrow" or a weekday stands for. A weekday is one to
// seven days away.
std::optional<std::chrono::local_days> day_named(std::string_view word, Time now, Looking looking);

// As parse_duration, and also "3 days ago" looking back and "in 3 days" looking ahead.
std::optional<std::chrono::minutes> span_named(std::string_view text, Looking looking);

} // namespace lumen
