#include "base/local_time.hpp"

#include <ctime>

namespace lumen {

LocalTime to_local(Time time) {
  namespace chrono = std::chrono;
  const auto whole = chrono::floor<chrono::seconds>(time);
  const std::time_t count = whole.time_since_epoch().count();
  std::tm clock{};
#ifdef _WIN32
  localtime_s(&clock, &count);
#else
  // A server outlives a change of the machine's zone.
  tzset();
  localtime_r(&count, &clock);
#endif
  const chrono::local_days day(chrono::year(clock.tm_year + 1900) / (clock.tm_mon + 1) / clock.tm_mday);
  return day + chrono::hours(clock.tm_hour) + chrono::minutes(clock.tm_min) + chrono::seconds(clock.tm_sec) +
         (time - whole);
}

// Not by mktime, whose answer around a change of the clocks depends on the calls before it.
Time from_local(LocalTime local) {
  const auto by_offset_at = [local](Time near) { return near + (local - to_local(near)); };
  const Time by_earlier = by_offset_at(as_if_utc(local) - std::chrono::days(1));
  const Time by_later = by_offset_at(as_if_utc(local) + std::chrono::days(1));
  return to_local(by_earlier) != local && to_local(by_later) == local ? by_later : by_earlier;
}

} // namespace lumen
