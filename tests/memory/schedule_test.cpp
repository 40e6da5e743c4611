// The C library of Windows cannot be given a zone by its rules.
#ifndef _WIN32

#include "base/local_time.hpp"
#include "base/parameters.hpp"
#include "base/time.hpp"
#include "lumen/error.hpp"
#include "memory/tasks/schedule.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <random>
#include <utility>

namespace lumen {
namespace {

// As POSIX rules, which need no zone files.
constexpr const char* k_berlin = "CET-1CEST,M3.5.0,M10.5.0/3";
constexpr const char* k_new_york = "EST5EDT,M3.2.0,M11.1.0";
constexpr const char* k_santiago = "<-04>4<-03>,M9.1.6/24,M4.1.6/24"; // Its clocks skip midnight.
constexpr const char* k_lord_howe = "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0";

struct InZone {
  explicit InZone(const char* zone) { setenv("TZ", zone, 1); } // NOLINT(concurrency-mt-unsafe)
  InZone(const InZone&) = delete;
  InZone& operator=(const InZone&) = delete;
  ~InZone() { unsetenv("TZ"); } // NOLINT(concurrency-mt-unsafe)
};

Time utc(std::string_view text) {
  return parse_time(text).value();
}

// The first due times of a task that is done each time just as it falls due.
std::vector<std::string> repeats_of(std::string_view due, Repeat repeat, size_t count) {
  Schedule schedule = read_due(due, utc("2027-01-01")).value();
  schedule.repeat = repeat;
  std::vector<std::string> times;
  for (; times.size() < count; schedule.due_at = next_due(schedule, schedule.due_at)) {
    times.push_back(format_time(schedule.due_at).substr(0, 16));
  }
  return times;
}

using Times = std::vector<std::string>;

} // namespace

TEST_CASE("a repeat keeps its time on the clock across daylight saving") {
  const InZone zone(k_berlin);
  CHECK(repeats_of("2027-03-27 09:00", Repeat::daily, 2) == Times{"2027-03-27T08:00", "2027-03-28T07:00"});
  CHECK(repeats_of("2027-10-25 09:00", Repeat::weekly, 2) == Times{"2027-10-25T07:00", "2027-11-01T08:00"});
  // 02:30 is skipped on the 28th of March, and comes twice on the 31st of October.
  CHECK(repeats_of("2027-03-27 02:30", Repeat::daily, 3) ==
        Times{"2027-03-27T01:30", "2027-03-28T01:30", "2027-03-29T00:30"});
  CHECK(repeats_of("2027-10-30 02:30", Repeat::daily, 3) ==
        Times{"2027-10-30T00:30", "2027-10-31T00:30", "2027-11-01T01:30"});
}

TEST_CASE("a short month shifts one repeat, and weekdays skip the weekend") {
  const InZone zone("UTC0");
  CHECK(repeats_of("2028-01-31", Repeat::monthly, 3) ==
        Times{"2028-01-31T00:00", "2028-02-29T00:00", "2028-03-31T00:00"});
  CHECK(repeats_of("2027-01-08 17:00", Repeat::weekdays, 2) == Times{"2027-01-08T17:00", "2027-01-11T17:00"});
}

TEST_CASE("due times are read and shown by the user's clock") {
  const InZone zone(k_new_york);
  const Time now = utc("2027-03-14T02:00Z"); // 21:00 on the 13th there, the evening before the clocks change.
  const auto shown = [now](std::string_view due) { return describe_due(read_due(due, now).value(), now); };
  CHECK(shown("today") == "due 2027-03-13");
  CHECK(shown("Tomorrow 9:00") == "due 2027-03-14 09:00");
  CHECK(shown("friday") == "due 2027-03-19");
  CHECK(shown("Sun 17:30") == "due 2027-03-14 17:30");
  CHECK(shown("saturday") == "due 2027-03-20");
  CHECK(shown("March 20, 2027 9am") == "due 2027-03-20 09:00");
  CHECK(shown("friday at 5pm") == "due 2027-03-19 17:00");
  CHECK(shown("in 2 days") == "due 2027-03-15 21:00");
  CHECK(shown("1d") == "due 2027-03-14 21:00");
  CHECK(shown("6h") == "due 2027-03-14 04:00");
  CHECK(shown("2027-03-13T20:00Z") == "overdue since 2027-03-13 15:00");
  CHECK(shown("2027-03-12") == "overdue since 2027-03-12");
  CHECK_THROWS_AS(read_due("2 days ago", now), Error);
  CHECK_FALSE(read_due("never", now));
  CHECK_THROWS_AS(read_due("03/04/2027", now), Error);
}

TEST_CASE("a named day in a filter is the user's, and a weekday lies back") {
  const InZone zone(k_new_york);
  const auto read = [](Type type, const char* typed) {
    const Arguments arguments =
        read_arguments(std::array{Parameter{"at", type}}, {{"at", typed}}, utc("2027-03-14T02:00Z"), Misspelt::refuse);
    return format_time(arguments.time("at").value());
  };
  CHECK(read(Type::past_time, "Today") == "2027-03-13T05:00:00.000Z");
  CHECK(read(Type::until_time, "yesterday") == "2027-03-13T04:59:59.999Z");
  CHECK(read(Type::past_time, "monday") == "2027-03-08T05:00:00.000Z");
  CHECK(read(Type::past_time, "saturday") == "2027-03-06T05:00:00.000Z");
  CHECK(read(Type::future_time, "sunday") == "2027-03-15T03:59:59.999Z");
}

TEST_CASE("the next repeat is later, within one period, and at the same reading unless the clocks skip it") {
  std::mt19937 random(7);
  for (const char* name : {k_berlin, k_new_york, k_santiago, k_lord_howe}) {
    const InZone zone(name);
    for (int round = 0; round < 300; ++round) {
      const Time reading = utc("2027-01-01") + std::chrono::minutes(30 * (random() % (48 * 365)));
      Schedule schedule = read_due(format_time(reading).substr(0, round % 2 == 0 ? 16 : 10), reading).value();
      schedule.repeat = static_cast<Repeat>(1 + random() % 4);
      const Time now = schedule.due_at + std::chrono::hours(random() % 9000) - std::chrono::hours(100);
      const Time next = next_due(schedule, now);
      const std::array<int, 5> longest_days{0, 1, 3, 7, 31};
      CAPTURE(schedule.start);
      REQUIRE(next > std::max(now, schedule.due_at));
      REQUIRE(next - std::max(now, schedule.due_at) <=
              std::chrono::days(longest_days.at(std::to_underlying(schedule.repeat))) + std::chrono::hours(1));
      const auto time_of_day = [](Time time) { return time - std::chrono::floor<std::chrono::days>(time); };
      const auto shift = time_of_day(as_if_utc(to_local(next))) - time_of_day(utc(schedule.start));
      REQUIRE((shift.count() == 0 || to_local(next - shift) != to_local(next) - shift));
    }
  }
}

} // namespace lumen

#endif
