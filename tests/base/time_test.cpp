#include "base/time.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace lumen;

TEST_CASE("times are read in their usual spellings, and kept as UTC") {
  const std::pair<std::string, std::string> cases[] = {
      {"2026-12-31T23:30:00-05:00", "2027-01-01T04:30:00.000Z"},
      {"2026-06-01T09:00:00.123456Z", "2026-06-01T09:00:00.123Z"},
      {"2026-06-01 09:00:00 +0530", "2026-06-01T03:30:00.000Z"},
      {"2026-06-01 9:00 UTC", "2026-06-01T09:00:00.000Z"},
      {" 2026/6/1 ", "2026-06-01T00:00:00.000Z"},
      {"20260601", "2026-06-01T00:00:00.000Z"},
      {"1780304400.5", "2026-06-01T09:00:00.500Z"},
      {"1780304400500", "2026-06-01T09:00:00.500Z"},
  };
  for (const auto& [text, utc] : cases) {
    CHECK(format_time(parse_time(text).value()) == utc);
  }
  CHECK(format_time(parse_time("2026-06-01", DayEdge::end).value()) == "2026-06-01T23:59:59.999Z");
}

TEST_CASE("impossible and ambiguous times are not guessed at") {
  for (const std::string text : {"", "soon", "01/02/2027", "01022027", "2027-02-30", "2027-01-01T25:00", "2027-01-01x",
                                 "2027-01-01T10:00 PST", "2027", "0"}) {
    CAPTURE(text);
    CHECK(!parse_time(text));
  }
}

TEST_CASE("a formatted time reads back") {
  std::mt19937_64 random(2);
  for (int round = 0; round < 500; ++round) {
    const Time time = from_milliseconds(static_cast<int64_t>(random() % 8'000'000'000'000));
    CHECK(parse_time(format_time(time)) == time);
  }
}

TEST_CASE("durations") {
  CHECK(parse_duration("7d") == std::chrono::days(7));
  CHECK(parse_duration("90min") == std::chrono::minutes(90));
  CHECK(!parse_duration("6m"));
  CHECK(parse_duration("2 Months") == std::chrono::days(60));
  CHECK(!parse_duration("7"));
  CHECK(!parse_duration("7 ducks"));
}
