#pragma once

#include "lumen/memory.hpp"

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

// Times are UTC instants. A date or time without a zone is UTC too, so a day has the same bounds at every door.
namespace lumen {

using Clock = std::function<Time()>;

Time system_time();

inline int64_t to_milliseconds(Time time) {
  return time.time_since_epoch().count();
}

inline Time from_milliseconds(int64_t milliseconds) {
  return Time(std::chrono::milliseconds(milliseconds));
}

// "2027-01-02T15:04:05.000Z"
std::string format_time(Time time);

// "2027-01-02"
std::string format_day(Time time);

// Which instant a date without a time of day stands for.
enum class DayEdge { start, end };

// Reads a date that starts with its year or names its month, with an optional time and zone, or Unix seconds or
// milliseconds. Returns nullopt for anything else, 01/02/2027 included: its month cannot be told from its day.
std::optional<Time> parse_time(std::string_view text, DayEdge edge = DayEdge::start);

// Reads "90min", "12h", "7d", "2w", "6mo" or "1y", also spelt out as in "7 days".
std::optional<std::chrono::minutes> parse_duration(std::string_view text);

} // namespace lumen
