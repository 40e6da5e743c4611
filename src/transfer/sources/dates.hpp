#pragma once

#include <string>
#include <string_view>

namespace lumen {

// For parse_time: "March 5th, 2026 9:30 pm" becomes "2026-03-05 21:30", and "Thu, 5 Mar 2026 10:00:00 GMT" likewise.
// Any text that is no date with the English name of its month comes back as it is.
std::string with_month_as_number(std::string_view text);

} // namespace lumen
