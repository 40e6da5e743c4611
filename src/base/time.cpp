#include "base/time.hpp"

#include "base/date_words.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

#include <array>

namespace lumen {
namespace {

using namespace std::chrono;

class Scanner {
public:
  explicit Scanner(std::string_view text) : m_rest(text) {}

  std::string_view rest() const { return m_rest; }

  bool skip_one_of(std::string_view characters) {
    const bool found = !m_rest.empty() && characters.contains(m_rest.front());
    m_rest.remove_prefix(found ? 1 : 0);
    return found;
  }

  std::optional<int64_t> number(size_t fewest_digits, size_t most_digits) {
    int64_t value = 0;
    size_t digits = 0;
    for (; digits < most_digits && digits < m_rest.size() && m_rest[digits] >= '0' && m_rest[digits] <= '9'; ++digits) {
      value = value * 10 + (m_rest[digits] - '0');
    }
    if (digits < fewest_digits) {
      return std::nullopt;
    }
    m_rest.remove_prefix(digits);
    return value;
  }

  milliseconds fraction() {
    int64_t value = 0;
    if (skip_one_of(".,")) {
      for (int64_t weight = 100; const auto digit = number(1, 1); weight /= 10) {
        value += *digit * weight;
      }
    }
    return milliseconds(value);
  }

private:
  std::string_view m_rest;
};

std::optional<Time> read_unix_time(std::string_view text) {
  Scanner in_seconds(text);
  if (const auto value = in_seconds.number(9, 10)) {
    const milliseconds fraction = in_seconds.fraction();
    if (in_seconds.rest().empty()) {
      return Time(seconds(*value) + fraction);
    }
  }
  Scanner in_milliseconds(text);
  const auto value = in_milliseconds.number(12, 13);
  return value && in_milliseconds.rest().empty() ? std::optional(from_milliseconds(*value)) : std::nullopt;
}

std::optional<sys_days> read_date(Scanner& scanner) {
  const auto y = scanner.number(4, 4);
  const size_t fewest_digits = scanner.skip_one_of("-/.") ? 1 : 2;
  const auto m = scanner.number(fewest_digits, 2);
  scanner.skip_one_of("-/.");
  const auto d = scanner.number(fewest_digits, 2);
  if (!y || !m || !d) {
    return std::nullopt;
  }
  const year_month_day date{year(static_cast<int>(*y)), month(static_cast<unsigned>(*m)),
                            day(static_cast<unsigned>(*d))};
  return date.ok() && *y >= 1000 ? std::optional<sys_days>(date) : std::nullopt;
}

std::optional<milliseconds> read_time_of_day(Scanner& scanner) {
  const auto h = scanner.number(1, 2);
  scanner.skip_one_of(":");
  const auto m = scanner.number(2, 2);
  scanner.skip_one_of(":");
  const int64_t s = scanner.number(2, 2).value_or(0);
  if (!h || !m || *h > 23 || *m > 59 || s > 60) {
    return std::nullopt;
  }
  return hours(*h) + minutes(*m) + seconds(s) + scanner.fraction();
}

std::optional<minutes> read_zone(std::string_view text) {
  const std::string zone = to_lower_ascii(trim(text));
  if (zone.empty() || zone == "z" || zone == "utc" || zone == "gmt") {
    return minutes(0);
  }
  Scanner scanner(zone);
  const auto h = scanner.skip_one_of("+-") ? scanner.number(2, 2) : std::nullopt;
  scanner.skip_one_of(":");
  const int64_t m = scanner.number(2, 2).value_or(0);
  if (!h || *h > 23 || m > 59 || !scanner.rest().empty()) {
    return std::nullopt;
  }
  return (hours(*h) + minutes(m)) * (zone.front() == '-' ? -1 : 1);
}

std::optional<Time> read_date_and_time(std::string_view text, DayEdge edge) {
  Scanner scanner(text);
  const auto date = read_date(scanner);
  if (date && scanner.rest().empty()) {
    return edge == DayEdge::start ? Time(*date) : *date + days(1) - milliseconds(1);
  }
  const auto time_of_day = date && scanner.skip_one_of("Tt ") ? read_time_of_day(scanner) : std::nullopt;
  const auto zone = read_zone(scanner.rest());
  return time_of_day && zone ? std::optional(*date + *time_of_day - *zone) : std::nullopt;
}

} // namespace

Time system_time() {
  return floor<milliseconds>(system_clock::now());
}

std::string format_day(Time time) {
  const year_month_day date(floor<days>(time));
  return formatted("{:04}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                   static_cast<unsigned>(date.day()));
}

std::string format_time(Time time) {
  const hh_mm_ss clock(time - floor<days>(time));
  return formatted("{}T{:02}:{:02}:{:02}.{:03}Z", format_day(time), clock.hours().count(), clock.minutes().count(),
                   clock.seconds().count(), clock.subseconds().count());
}

std::optional<Time> parse_time(std::string_view text, DayEdge edge) {
  text = trim(text);
  if (const auto time = read_unix_time(text)) {
    return time;
  }
  const auto time = read_date_and_time(text, edge);
  return time ? time : read_date_and_time(in_iso_form(text), edge);
}

std::optional<minutes> parse_duration(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, minutes>, 6> units{{{"minutes", minutes(1)},
                                                                       {"hours", hours(1)},
                                                                       {"days", days(1)},
                                                                       {"weeks", weeks(1)},
                                                                       {"months", days(30)},
                                                                       {"years", days(365)}}};
  Scanner scanner(trim(text));
  const auto count = scanner.number(1, 4);
  const std::string unit = to_lower_ascii(trim(scanner.rest()));
  for (const auto& [name, length] : units) {
    // "6m" may mean months, and read as minutes it would make a memory expire unnoticed.
    if (count && !unit.empty() && unit != "m" && name.starts_with(unit)) {
      return *count * length;
    }
  }
  return std::nullopt;
}

} // namespace lumen
