#pragma once

#include "lumen/memory.hpp"

// What the user's clock reads: the C library's time zone, which TZ can name.
namespace lumen {

using LocalTime = std::chrono::local_time<std::chrono::milliseconds>;

LocalTime to_local(Time time);

// A reading that the clocks pass twice is its first instant. One that they skip is as far past the skip's start.
Time from_local(LocalTime local);

// The same digits, in the other kind of time.
inline Time as_if_utc(LocalTime local) {
  return Time(local.time_since_epoch());
}

inline LocalTime as_if_local(Time time) {
  return LocalTime(time.time_since_epoch());
}

} // namespace lumen
