#include "base/time.hpp"

#include <doctest/doctest.h>

using namespace lumen;

TEST_CASE("a date that names its month is read, with its time and zone") {
  const std::pair<std::string, std::string> cases[] = {
      {"March 5, 2026", "2026-03-05T00:00:00.000Z"},
      {"5th Sept. 2026", "2026-09-05T00:00:00.000Z"},
      {"05-MAR-2026", "2026-03-05T00:00:00.000Z"},
      {"2026 May 1", "2026-05-01T00:00:00.000Z"},
      {"Thursday, March 5th 2026, 9:30:15 pm", "2026-03-05T21:30:15.000Z"},
      {"2026-03-05 at 9:30pm", "2026-03-05T21:30:00.000Z"},
      {"March 5, 2026 at 12 AM", "2026-03-05T00:00:00.000Z"},
      {"Thu, 05 Mar 2026 10:00:00 -0500", "2026-03-05T15:00:00.000Z"},
      {"Thu Mar 05 2026 10:00:00 GMT+0100 (Central European Time)", "2026-03-05T09:00:00.000Z"},
  };
  for (const auto& [text, utc] : cases) {
    CAPTURE(text);
    CHECK(format_time(parse_time(text).value_or(Time())) == utc);
  }
}

TEST_CASE("a date that lacks a part, or has an unknown one, is not guessed at") {
  for (const std::string text :
       {"March 2026", "2026-03", "2026-13-01 9am", "0305 2026 1", "March 5", "5 Mar 26", "February 30, 2026",
        "Ma 5 2026", "01/02/2027", "March 5, 2026 10:00 PST", "March 5, 2026 13:00 pm", "March 5, 2026 or so"}) {
    CAPTURE(text);
    CHECK(!parse_time(text));
  }
}
