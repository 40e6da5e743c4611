#include "memory/evidence/quantity.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "base/word_list.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace lumen::evidence {
namespace {

struct Unit {
  std::string_view names;
  std::string_view dimension;
  double size;
  double slack = 0;
};

constexpr double k_hour = 3600;
constexpr double k_day = 24 * k_hour;

// The numbers and their multipliers are units too.
constexpr Unit k_units[] = {
    {"ms millisecond milliseconds", "time", 1e-3},
    {"s sec secs second seconds 秒", "time", 1},
    {"min mins minute minutes", "time", 60},
    {"h hr hrs hour hours", "time", k_hour},
    {"d day days night 天", "time", k_day},
    {"week weeks", "time", 7 * k_day},
    {"fortnight", "time", 14 * k_day},
    {"month months", "time", 30.4 * k_day, 0.02},
    {"year years", "time", 365 * k_day},
    {"hourly", "period", k_hour},
    {"daily nightly", "period", k_day},
    {"weekly", "period", 7 * k_day},
    {"monthly", "period", 30.4 * k_day, 0.02},
    {"yearly annually", "period", 365 * k_day},
    {"rps qps", "rate", 1},
    {"byte bytes", "bytes", 1},
    {"kb kib kilobyte kilobytes", "bytes", 1e3, 0.025},
    {"mb mib mi megabyte megabytes", "bytes", 1e6, 0.05},
    {"gb gib gi gigabyte gigabytes", "bytes", 1e9, 0.05},
    {"tb tib terabyte terabytes", "bytes", 1e12, 0.05},
    {"meter meters metre metres", "length", 1},
    {"km kilometer kilometers kilometre kilometres", "length", 1000},
    {"foot feet ft", "length", 0.3048, 0.02},
    {"mile miles", "length", 1609.3, 0.02},
    {"g gram grams", "weight", 1},
    {"kg kilogram kilograms", "weight", 1000},
    {"% percent", "share", 1},
    {"px pixel pixels", "pixels", 1},
    {"char chars character characters column columns", "characters", 1},
    {"$ usd dollar dollars", "usd", 1},
    {"€ eur euro euros", "eur", 1},
    {"£ gbp", "gbp", 1},
    {"am", "clock", 0},
    {"pm", "clock", 12},
    {"dozen", "factor", 12},
    {"hundred", "factor", 100},
    {"k thousand", "factor", 1e3},
    {"million", "factor", 1e6},
    {"billion", "factor", 1e9},
    {"twice", "number", 2},
};

constexpr std::string_view k_small_numbers = "zero one two three four five six seven eight nine ten eleven twelve "
                                             "thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
constexpr std::string_view k_tens = "twenty thirty forty fifty sixty seventy eighty ninety";

constexpr WordList k_months{"january february march april may june july august september october november december "
                            "jan feb mar apr jun jul aug sep sept oct nov dec"};
constexpr WordList k_per{"per a an each every"};
constexpr WordList k_port_words{"port ports listen listens listening"};

const Unit* unit_named(std::string_view name) {
  static const auto units = [] {
    std::unordered_map<std::string_view, Unit> all;
    for (const Unit& unit : k_units) {
      for (const std::string_view spelling : split(unit.names, ' ')) {
        all.emplace(spelling, unit);
      }
    }
    double value = 0;
    for (const std::string_view list : {k_small_numbers, k_tens}) {
      for (const std::string_view number : split(list, ' ')) {
        all.emplace(number, Unit{number, "number", value});
        value += value < 20 ? 1 : 10;
      }
    }
    return all;
  }();
  const auto found = units.find(name);
  return found == units.end() ? nullptr : &found->second;
}

const Unit* unit_named(std::string_view name, std::string_view dimension) {
  const Unit* unit = unit_named(name);
  return unit != nullptr && unit->dimension == dimension ? unit : nullptr;
}

// Takes a number such as "1,200.5" off the front of the text.
double take_digits(std::string_view& text) {
  double value = 0;
  double scale = 0;
  for (; !text.empty() && (is_digit(text[0]) || text[0] == ',' || (text[0] == '.' && scale == 0));
       text.remove_prefix(1)) {
    if (text[0] == '.') {
      scale = 1;
    } else if (text[0] != ',') {
      value = value * 10 + (text[0] - '0');
      scale *= 10;
    }
  }
  return value / std::max(scale, 1.0);
}

bool is_made_of(std::string_view text, std::string_view bytes) {
  return !text.empty() && is_digit(text[0]) && text.find_first_not_of(bytes) == std::string_view::npos;
}

class Reader {
public:
  Reader(std::span<const Word> words, size_t at) : m_words(words), m_first(at), m_next(at + 1) {}

  std::optional<Quantity> read() {
    if (!read_date() && !read_notation() && !read_lone_unit() && !read_amount()) {
      return std::nullopt;
    }
    m_quantity.words = m_next - m_first;
    return m_quantity;
  }

private:
  // Empty past either end.
  std::string_view word(size_t at) const { return at < m_words.size() ? std::string_view(m_words[at].folded) : ""; }

  // "20 July", "July 20th, 2025".
  bool read_date() {
    const size_t month = k_months.has(word(m_first)) ? m_first : m_first + 1;
    std::string_view day = word(month == m_first ? m_next : m_first);
    if (day.empty() || day.size() > 4 || !is_digit(day[0]) || !k_months.has(word(month)) ||
        !is_upper(m_words[month].text[0])) {
      return false;
    }
    m_quantity = {.dimension = "date", .literal = formatted("{} {}", word(month).substr(0, 3), take_digits(day))};
    const size_t year = word(++m_next) == "," ? m_next + 1 : m_next;
    if (word(year).size() == 4 && is_made_of(word(year), "0123456789")) {
      m_quantity.literal.append(".").append(word(year));
      m_next = year + 1;
    }
    return true;
  }

  // Versions, dates, and the port of an address.
  bool read_notation() {
    const std::string_view text = word(m_first);
    const std::string_view bare = text.substr(text.starts_with('v') ? 1 : 0);
    if (is_made_of(bare, "0123456789.x") &&
        (bare != text || std::ranges::count(bare, '.') > 1 || bare.ends_with(".x"))) {
      m_quantity.literal = bare.substr(0, bare.find(".x"));
    } else if (is_made_of(text, "0123456789-") && std::ranges::count(text, '-') == 2) {
      m_quantity = {.dimension = "numeric date", .literal = std::string(text)};
    } else if (const size_t colon = text.rfind(':'); text.starts_with(':') || text.find("localhost:") < colon ||
                                                     (colon != std::string_view::npos && text.find("0.0.") < colon)) {
      std::string_view port = text.substr(colon + 1);
      m_quantity = {.dimension = "port", .value = take_digits(port)};
      return m_quantity.value > 0;
    }
    return !m_quantity.literal.empty();
  }

  // "daily", "every hour", "a week", "half an hour".
  bool read_lone_unit() {
    const std::string_view text = word(m_first);
    const Unit* unit = unit_named(text, "period");
    const bool is_half = text == "half" && k_per.has(word(m_next));
    if (unit == nullptr && (is_half || k_per.has(text))) {
      const size_t at = m_next + (is_half || word(m_next) == "full" || word(m_next) == "whole" ? 1 : 0);
      // "A second" is more often another one than a time.
      unit = word(at).size() > 2 && word(at) != "second" ? unit_named(word(at), "time") : nullptr;
      m_next = unit == nullptr ? m_next : at + 1;
    }
    if (unit != nullptr) {
      const bool is_span =
          (is_half || text == "a" || text == "an") && word(m_first - 1) != "once" && word(m_first - 1) != "every";
      m_quantity = {
          .dimension = is_span ? "time" : "period", .value = unit->size / (is_half ? 2 : 1), .slack = unit->slack};
    }
    return unit != nullptr;
  }

  bool read_amount() {
    std::string_view text = word(m_first);
    const Unit* unit = nullptr;
    for (const std::string_view sign : {"$", "€", "£"}) {
      if (text.starts_with(sign)) {
        unit = unit_named(sign);
        text.remove_prefix(sign.size());
      }
    }
    if (!read_number(text)) {
      return false;
    }
    text.remove_prefix(text.starts_with('-') || text == "+" ? 1 : 0);
    if (const Unit* factor = text.empty() ? unit_named(word(m_next), "factor") : unit_named(text, "factor")) {
      m_quantity.value *= factor->size;
      m_quantity.literal.clear();
      m_next += text.empty() ? 1 : 0;
      text = {};
    }
    if (unit == nullptr) {
      unit = unit_named(text.empty() ? word(m_next) : text);
      unit = unit == nullptr || unit->dimension == "number" || unit->dimension == "period" ? nullptr : unit;
      m_next += unit != nullptr && text.empty() ? 1 : 0;
    }
    // "502s" are replies with that status.
    if (text == "s" && m_quantity.value > 400 && m_quantity.value < 505) {
      return false;
    }
    if (unit != nullptr) {
      apply(*unit);
    } else if (!text.empty() && text != "m" && text != "x" && text != "p") {
      return false;
    } else if (m_quantity.value >= 80 && (k_port_words.has(word(m_first - 1)) || k_port_words.has(word(m_first - 2)))) {
      m_quantity.dimension = "port";
    }
    read_rate();
    return true;
  }

  // Leaves in `text` what follows the number.
  bool read_number(std::string_view& text) {
    if (!text.empty() && is_digit(text[0])) {
      const std::string_view whole = text;
      m_quantity.value = take_digits(text);
      if (text.size() >= 3 && text[0] == ':' && is_digit(text[1]) && m_quantity.value < 24) {
        text.remove_prefix(1);
        m_quantity.value += take_digits(text) / 60;
        m_quantity.dimension = "clock";
      } else if (text.empty() && !whole.contains(',')) {
        m_quantity.literal = whole;
      }
      return std::isfinite(m_quantity.value);
    }
    const Unit* number = unit_named(text.substr(0, text.find('-')), "number");
    if (number == nullptr) {
      return false;
    }
    text.remove_prefix(std::min(text.find('-'), text.size()));
    m_quantity.value = number->size;
    const Unit* ones = number->size < 20 ? nullptr : unit_named(text.empty() ? word(m_next) : text.substr(1), "number");
    if (ones != nullptr) {
      m_quantity.value += ones->size;
      m_next += text.empty() ? 1 : 0;
      text = {};
    }
    return true;
  }

  void apply(const Unit& unit) {
    const double value =
        unit.dimension == "clock" ? std::fmod(m_quantity.value, 12) + unit.size : m_quantity.value * unit.size;
    const bool repeats = unit.dimension == "time" && word(m_first - 1) == "every";
    m_quantity = {.dimension = repeats ? "period" : unit.dimension, .value = value, .slack = unit.slack};
  }

  // "100 requests per minute".
  void read_rate() {
    for (size_t at = m_next; m_quantity.dimension.empty() && at < m_next + 3 && word(at) != ","; ++at) {
      if (const Unit* unit = k_per.has(word(at)) ? unit_named(word(at + 1), "time") : nullptr) {
        m_quantity = {.dimension = "rate", .value = m_quantity.value / unit->size, .slack = unit->slack};
        m_next = at + 2;
      }
    }
  }

  std::span<const Word> m_words;
  size_t m_first;
  size_t m_next;
  Quantity m_quantity;
};

} // namespace

bool Quantity::equals(const Quantity& other) const {
  if (!literal.empty() && !other.literal.empty()) {
    // Version 3.10 is not 3.1, while 22.4 is one of 22's.
    const auto is_within = [](const std::string& part, const std::string& whole) {
      return (part + ".").starts_with(whole + ".");
    };
    return is_within(literal, other.literal) || is_within(other.literal, literal);
  }
  return std::abs(value - other.value) <= std::max({slack, other.slack, 1e-9}) * std::max(value, other.value);
}

std::optional<Quantity> read_quantity(std::span<const Word> words, size_t at) {
  return Reader(words, at).read();
}

} // namespace lumen::evidence
