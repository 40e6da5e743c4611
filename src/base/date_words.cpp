#include "base/date_words.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

namespace lumen {
namespace {

constexpr std::array<std::string_view, 12> k_months{"january",   "february", "march",    "april",
                                                    "may",       "june",     "july",     "august",
                                                    "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> k_weekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                     "friday", "saturday", "sunday"};
constexpr size_t k_longest_date = 100;

// From 1, for a name or its first three letters or more.
std::optional<int> number_of_name(std::span<const std::string_view> names, std::string_view word) {
  const auto found = std::ranges::find_if(names, [&](std::string_view name) { return name.starts_with(word); });
  return word.size() < 3 || found == names.end() ? std::nullopt
                                                 : std::optional(static_cast<int>(found - names.begin()) + 1);
}

std::string_view take_word(std::string_view& text) {
  constexpr std::string_view gaps = " ,.-/";
  text.remove_prefix(std::min(text.find_first_not_of(gaps), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(gaps));
  text.remove_prefix(word.size());
  return word;
}

// The number that the text starts with, and the rest. 0 if there is none.
std::pair<int, std::string_view> leading_number(std::string_view text) {
  int number = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  return {number, text.substr(static_cast<size_t>(end - text.data()))};
}

// On the 24-hour clock. JavaScript's "gmt+0100 (central european time)" becomes its offset.
std::string plain_time_of_day(std::string_view text) {
  std::string time = replace_all(replace_all(trim(text.substr(0, text.find('('))), "gmt+", "+"), "gmt-", "-");
  const size_t half = std::min(time.find("am"), time.find("pm"));
  const auto [hour, rest] = leading_number(std::string_view(time).substr(0, half));
  if (half == std::string::npos || hour < 1 || hour > 12) {
    return time;
  }
  return formatted("{}{}{}", (hour % 12) + (time[half] == 'p' ? 12 : 0), trim(rest).empty() ? ":00" : trim(rest),
                   time.substr(half + 2));
}

} // namespace

std::string in_iso_form(std::string_view text) {
  const std::string lowered = text.size() > k_longest_date ? "" : to_lower_ascii(trim(text));
  std::string_view rest = lowered;
  std::array<std::string_view, 3> words{take_word(rest)};
  words = {number_of_name(k_weekdays, words[0]) ? take_word(rest) : words[0], take_word(rest), take_word(rest)};
  int year = 0;
  int month = 0;
  int day = 0;
  for (const std::string_view word : words) {
    const auto [number, ending] = leading_number(word);
    if (const auto named = number_of_name(k_months, word)) {
      month = *named;
    } else if (ending.empty() || ending == "st" || ending == "nd" || ending == "rd" || ending == "th") {
      (word.size() - ending.size() == 4 ? year : day) = number;
    }
  }
  if (month == 0 && words[0].size() == 4 && leading_number(words[1]).second.empty() &&
      leading_number(words[2]).second.empty()) {
    month = leading_number(words[1]).first;
    day = leading_number(words[2]).first;
  }
  if (year == 0 || month == 0 || day == 0) {
    return std::string(text);
  }
  rest = trim(rest.substr(rest.starts_with(',') ? 1 : 0));
  rest.remove_prefix(rest.starts_with("at ") ? 3 : 0);
  return formatted("{}-{:02}-{:02}{}{}", year, month, day, rest.empty() ? "" : " ", plain_time_of_day(rest));
}

std::optional<std::chrono::local_days> day_named(std::string_view word, Time now, Looking looking) {
  using std::chrono::days;
  using std::chrono::weekday;
  constexpr std::array<std::string_view, 3> near_days{"yesterday", "today", "tomorrow"};
  const std::string name = to_lower_ascii(trim(word));
  const auto today = std::chrono::floor<days>(to_local(now));
  if (const auto near = number_of_name(near_days, name)) {
    return today + days(*near - 2);
  }
  return number_of_name(k_weekdays, name).transform([&](int number) {
    const weekday named(static_cast<unsigned>(number));
    const auto next_door = today + days(looking == Looking::ahead ? 1 : -1);
    return looking == Looking::ahead ? next_door + (named - weekday(next_door))
                                     : next_door - (weekday(next_door) - named);
  });
}

std::optional<std::chrono::minutes> span_named(std::string_view text, Looking looking) {
  const std::string lowered = to_lower_ascii(trim(text));
  std::string_view span = lowered;
  span.remove_prefix(looking == Looking::ahead && span.starts_with("in ") ? 3 : 0);
  span.remove_suffix(looking == Looking::back && span.ends_with(" ago") ? 4 : 0);
  return parse_duration(span);
}

} // namespace lumen
