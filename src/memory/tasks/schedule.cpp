#include "memory/tasks/schedule.hpp"

#include "base/date_words.hpp"
#include "base/format.hpp"
#include "base/local_time.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

#include <algorithm>

namespace lumen {
namespace {

using std::chrono::days;
using std::chrono::floor;
using std::chrono::local_days;
using std::chrono::year_month_day;

constexpr size_t k_day_size = std::string_view("2027-01-31").size();
constexpr size_t k_minute_size = std::string_view("2027-01-31T09:00").size();

Schedule at_instant(Time time) {
  time = floor<std::chrono::minutes>(time);
  return {.due_at = time, .start = format_time(as_if_utc(to_local(time))).substr(0, k_minute_size)};
}

// Keeps the reading as it was given, even if the clocks skip it on that day.
Schedule at_reading(Time reading, size_t size) {
  reading = floor<std::chrono::minutes>(reading);
  return {.due_at = from_local(as_if_local(reading)), .start = format_time(reading).substr(0, size)};
}

bool repeats_on(local_days day, local_days first, Repeat repeat) {
  switch (repeat) {
  case Repeat::weekdays:
    return std::chrono::weekday(day).iso_encoding() <= 5;
  case Repeat::weekly:
    return std::chrono::weekday(day) == std::chrono::weekday(first);
  case Repeat::monthly: {
    const year_month_day date(day);
    return date.day() == std::min(year_month_day(first).day(), (date.year() / date.month() / std::chrono::last).day());
  }
  default:
    return true;
  }
}

// By its noon, so that a whole day keeps its date in a nearby zone.
local_days day_of(const Schedule& schedule) {
  return floor<days>(to_local(schedule.due_at + std::chrono::hours(is_whole_day(schedule) ? 12 : 0)));
}

} // namespace

std::optional<Schedule> read_due(std::string_view text, Time now) {
  std::string typed = to_lower_ascii(in_iso_form(trim(text)));
  if (typed == "never" || typed == "none") {
    return std::nullopt;
  }
  if (const auto span = span_named(typed, Looking::ahead)) {
    // Days are those of the calendar, however long.
    return *span % days(1) == std::chrono::minutes(0) ? at_reading(as_if_utc(to_local(now)) + *span, k_minute_size)
                                                      : at_instant(now + *span);
  }
  const std::string first_word = typed.substr(0, typed.find(' '));
  if (const auto day = day_named(first_word, now, Looking::ahead)) {
    typed = in_iso_form(format_day(as_if_utc(*day)) + typed.substr(first_word.size()));
  }
  const auto time = parse_time(typed);
  if (!time) {
    fail(ErrorCode::invalid,
         "due must be a date or time such as 2027-03-31 or '2027-03-31 09:00', tomorrow, friday, a span such as 3d, or "
         "never; not {}",
         quote(text));
  }
  if (time != parse_time(typed, DayEdge::end)) {
    return at_reading(*time, k_day_size);
  }
  const bool has_no_zone = parse_time(typed + "Z").has_value();
  return has_no_zone ? at_reading(*time, k_minute_size) : at_instant(*time);
}

bool is_whole_day(const Schedule& schedule) {
  return schedule.start.size() == k_day_size;
}

Schedule restarted(Schedule schedule) {
  schedule.start.replace(0, k_day_size, format_day(as_if_utc(day_of(schedule))));
  return schedule;
}

Time next_due(const Schedule& schedule, Time now) {
  const LocalTime first = parse_time(schedule.start).transform(as_if_local).value_or(to_local(schedule.due_at));
  const local_days first_day = floor<days>(first);
  for (local_days day = std::max(day_of(schedule) + days(1), floor<days>(to_local(now)));; day += days(1)) {
    if (const Time due = from_local(day + (first - first_day));
        due > now && repeats_on(day, first_day, schedule.repeat)) {
      return due;
    }
  }
}

std::string describe_due(const Schedule& schedule, Time now) {
  const local_days day = day_of(schedule);
  const bool is_overdue = is_whole_day(schedule) ? day < floor<days>(to_local(now)) : schedule.due_at < now;
  const std::string time_of_day =
      format_time(as_if_utc(to_local(schedule.due_at))).substr(k_day_size + 1, k_minute_size - k_day_size - 1);
  return formatted("{} {}{}{}{}", is_overdue ? "overdue since" : "due", format_day(as_if_utc(day)),
                   is_whole_day(schedule) ? "" : " " + time_of_day, schedule.repeat == Repeat::never ? "" : ", ",
                   schedule.repeat == Repeat::never ? "" : name_of(schedule.repeat));
}

} // namespace lumen
