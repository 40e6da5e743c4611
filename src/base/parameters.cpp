#include "base/parameters.hpp"

#include "base/date_words.hpp"
#include "base/format.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace lumen {
namespace {

// "expiresAt", "Expires-At" and "expires_at" are one name.
std::string plain_name(std::string_view name) {
  std::string plain = to_lower_ascii(name);
  std::erase_if(plain, [](char byte) { return byte == '_' || byte == '-' || byte == ' '; });
  return plain;
}

const Parameter* find_parameter(std::span<const Parameter> parameters, std::string_view name) {
  auto found = std::ranges::find(parameters, name, &Parameter::name);
  if (found == parameters.end()) {
    found = std::ranges::find_if(parameters, [plain = plain_name(name)](const Parameter& parameter) {
      return plain == plain_name(parameter.name) || (!plain.empty() && plain == plain_name(parameter.alias));
    });
  }
  return found == parameters.end() ? nullptr : &*found;
}

bool is_absent(const Json& value, Parameter::Need need) {
  if (value.is_string()) {
    const std::string_view text = trim(value.get_ref<const std::string&>());
    return text.empty() || (text == "null" && need == Parameter::Need::optional);
  }
  return value.is_null() || (value.is_structured() && value.empty());
}

[[noreturn]] void refuse(const Parameter& parameter, std::string_view wanted, const Json& value) {
  fail(ErrorCode::invalid, "{} must be {}, not {}", parameter.name, wanted,
       value.is_array()    ? "a list"
       : value.is_object() ? "an object"
                           : quote(value.is_string() ? value.get<std::string>() : dump_json(value)));
}

std::string read_text(const Parameter& parameter, const Json& value, std::string_view wanted) {
  if (!value.is_string() && !value.is_number()) {
    refuse(parameter, wanted, value);
  }
  std::string text = value.is_string() ? value.get<std::string>() : dump_json(value);
  if (!is_valid_utf8(text)) {
    fail(ErrorCode::invalid, "{} is not valid UTF-8 text", parameter.name);
  }
  return text;
}

std::string read_choice(const Parameter& parameter, const Json& value) {
  std::string choice = value.is_string() ? to_lower_ascii(trim(value.get_ref<const std::string&>())) : "";
  if (std::ranges::find(parameter.choices, choice) == parameter.choices.end()) {
    const std::vector<std::string> choices(parameter.choices.begin(), parameter.choices.end());
    refuse(parameter, "one of " + join(choices, ", "), value);
  }
  return choice;
}

std::vector<std::string> read_list(const Parameter& parameter, const Json& value) {
  std::vector<std::string> items;
  const auto add = [&items](std::string_view item) {
    if (!trim(item).empty()) {
      items.emplace_back(trim(item));
    }
  };
  if (value.is_array()) {
    for (const Json& item : value) {
      add(item.is_null() ? "" : read_text(parameter, item, "a list of strings"));
    }
    return items;
  }
  const std::string text = read_text(parameter, value, "a list of strings");
  if (!trim(text).starts_with('[')) {
    for (const std::string_view item : split(text, ',')) {
      add(item);
    }
    return items;
  }
  Json list;
  try {
    list = parse_json(text);
  } catch (const Error&) {
    refuse(parameter, R"(a list such as ["a", "b"], or text such as "a, b")", value);
  }
  return read_list(parameter, list);
}

double read_number(const Parameter& parameter, const Json& value) {
  const bool is_short_text = value.is_string() && value.get_ref<const std::string&>().size() < 40;
  std::string text = is_short_text ? std::string(trim(value.get_ref<const std::string&>())) : "";
  const Json parsed = is_short_text ? Json::parse(text.starts_with('.') ? "0" + text : text, nullptr, false) : value;
  const double number = parsed.is_number() ? parsed.get<double>() : std::nan("");
  const bool is_whole = parameter.type == Type::integer;
  const bool has_top = parameter.most < std::numeric_limits<int32_t>::max();
  if (std::isnan(number) || number < parameter.least || (has_top && number > parameter.most) ||
      (is_whole && number != std::floor(number))) {
    const std::string range = has_top ? formatted("from {} to {}", parameter.least, parameter.most)
                                      : formatted("of {} or more", parameter.least);
    refuse(parameter, (is_whole ? "a whole number " : "a number ") + range, value);
  }
  return std::min(number, parameter.most);
}

bool read_flag(const Parameter& parameter, const Json& value) {
  const auto flag =
      value.is_boolean() ? value.get<bool>() : parse_boolean(read_text(parameter, value, "true or false"));
  if (!flag) {
    refuse(parameter, "true or false", value);
  }
  return *flag;
}

Time read_time(const Parameter& parameter, const Json& value, Time now) {
  constexpr std::string_view wanted = "a date such as 2027-03-31, today or monday, a time such as "
                                      "2027-03-31T09:00:00Z, or a span such as 90min, 7d or 6mo";
  const std::string text = read_text(parameter, value, wanted);
  const bool is_future = parameter.type == Type::future_time;
  if (is_future && to_lower_ascii(trim(text)) == "never") {
    return Time::max();
  }
  const Looking looking = is_future ? Looking::ahead : Looking::back;
  if (const auto span = span_named(text, looking)) {
    return is_future ? now + *span : now - *span;
  }
  const DayEdge edge = parameter.type == Type::past_time ? DayEdge::start : DayEdge::end;
  if (const auto day = day_named(text, now, looking)) {
    return edge == DayEdge::start ? from_local(*day)
                                  : from_local(*day + std::chrono::days(1)) - std::chrono::milliseconds(1);
  }
  const auto time = parse_time(text, edge);
  if (!time) {
    refuse(parameter, wanted, value);
  }
  return *time;
}

Arguments::Value read_value(const Parameter& parameter, const Json& value, Time now) {
  switch (parameter.type) {
  case Type::text:
    return read_text(parameter, value, "a string");
  case Type::choice:
    return read_choice(parameter, value);
  case Type::list:
    return read_list(parameter, value);
  case Type::integer:
  case Type::number:
    return read_number(parameter, value);
  case Type::flag:
    return read_flag(parameter, value);
  default:
    return read_time(parameter, value, now);
  }
}

void refuse_misspelt(std::span<const Parameter> parameters, const Arguments& arguments) {
  std::vector<std::string> not_given;
  for (const Parameter& parameter : parameters) {
    if (!arguments.has(parameter.name)) {
      not_given.emplace_back(parameter.name);
    }
  }
  for (const std::string& name : arguments.unknown) {
    if (const std::string near = suggestion(name, not_given); !near.empty()) {
      fail(ErrorCode::invalid, "there is no argument {}{}", quote(name), near);
    }
  }
}

} // namespace

template <typename Wanted>
const Wanted* Arguments::find(std::string_view name) const {
  const auto found = m_values.find(name);
  return found == m_values.end() ? nullptr : &std::get<Wanted>(found->second);
}

const std::string& Arguments::text(std::string_view name) const {
  static const std::string none;
  const auto* value = find<std::string>(name);
  return value != nullptr ? *value : none;
}

const std::vector<std::string>& Arguments::list(std::string_view name) const {
  static const std::vector<std::string> none;
  const auto* value = find<std::vector<std::string>>(name);
  return value != nullptr ? *value : none;
}

bool Arguments::flag(std::string_view name) const {
  return has(name) && *find<bool>(name);
}

std::optional<int> Arguments::integer(std::string_view name) const {
  return has(name) ? std::optional(static_cast<int>(*find<double>(name))) : std::nullopt;
}

std::optional<double> Arguments::number(std::string_view name) const {
  return has(name) ? std::optional(*find<double>(name)) : std::nullopt;
}

std::optional<Time> Arguments::time(std::string_view name) const {
  return has(name) ? std::optional(*find<Time>(name)) : std::nullopt;
}

Arguments read_arguments(std::span<const Parameter> parameters, const Json& given, Time now, Misspelt misspelt) {
  constexpr size_t most_unknown = 20;
  Arguments arguments;
  for (auto entry = given.begin(); entry != given.end(); ++entry) {
    const Parameter* parameter = find_parameter(parameters, entry.key());
    if (is_absent(*entry, parameter != nullptr ? parameter->need : Parameter::Need::optional)) {
      continue;
    }
    // The proper name wins over an alias.
    if (parameter == nullptr ||
        (entry.key() != parameter->name && !is_absent(member(given, parameter->name), parameter->need))) {
      if (arguments.unknown.size() < most_unknown) {
        arguments.unknown.push_back(entry.key());
      }
    } else if (Arguments::Value value = read_value(*parameter, *entry, now);
               value != Arguments::Value(std::vector<std::string>())) {
      arguments.set(parameter->name, std::move(value));
    }
  }
  if (misspelt == Misspelt::refuse && !arguments.unknown.empty()) {
    refuse_misspelt(parameters, arguments);
  }
  for (const Parameter& parameter : parameters) {
    if (parameter.need == Parameter::Need::required && !arguments.has(parameter.name)) {
      fail(ErrorCode::invalid, "{} is required and must not be empty", parameter.name);
    }
  }
  return arguments;
}

Json schema_of(std::span<const Parameter> parameters) {
  Json schema{{"type", "object"}, {"properties", Json::object()}};
  for (const Parameter& parameter : parameters) {
    if (!parameter.is_listed) {
      continue;
    }
    Json& property = schema["properties"][parameter.name];
    property["type"] = parameter.type == Type::list      ? "array"
                       : parameter.type == Type::integer ? "integer"
                       : parameter.type == Type::number  ? "number"
                       : parameter.type == Type::flag    ? "boolean"
                                                         : "string";
    if (parameter.type == Type::list) {
      property["items"] = {{"type", "string"}};
    } else if (parameter.type == Type::choice) {
      property["enum"] = std::vector<std::string>(parameter.choices.begin(), parameter.choices.end());
    }
    if (!parameter.description.empty()) {
      property["description"] = parameter.description;
    }
    if (parameter.need == Parameter::Need::required) {
      schema["required"].push_back(parameter.name);
    }
  }
  return schema;
}

} // namespace lumen
