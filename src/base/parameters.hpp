#pragma once

#include "base/json.hpp"
#include "base/time.hpp"

#include <limits>
#include <map>
#include <span>
#include <variant>
#include <vector>

namespace lumen {

// A named input of an operation, a command or an imported record.
struct Parameter {
  enum class Type {
    text,
    choice,  // One of `choices`, in any case.
    list,    // Of texts.
    integer, // From `least` to `most`.
    number,  // Likewise.
    flag,
    past_time,   // A time, or a span before now. A date is the start of its day.
    until_time,  // Likewise, but a date is the end of its day.
    future_time, // A time, a span after now, or "never", which is Time::max(). A date is the end of its day.
  };
  enum class Need { optional, required };

  std::string_view name;
  Type type;
  std::string_view description;
  Need need = Need::optional;
  std::span<const std::string_view> choices;
  double least = 0;
  double most = std::numeric_limits<int32_t>::max();
  std::string_view alias; // Another name that callers often use.
  bool is_listed = true;  // Whether the schema has it, and not only the command line.
};

// For the tables of parameters, which name it on every line.
using Type = Parameter::Type;

// Inputs that have been checked against their parameters. Asking for the wrong type is a programming error.
class Arguments {
public:
  using Value = std::variant<std::string, std::vector<std::string>, double, bool, Time>;

  void set(std::string_view name, Value value) { m_values.insert_or_assign(std::string(name), std::move(value)); }
  bool has(std::string_view name) const { return m_values.contains(name); }
  void remove(std::string_view name) { m_values.erase(std::string(name)); }
  const std::map<std::string, Value, std::less<>>& values() const { return m_values; }

  // Each of these three is empty or false when absent.
  const std::string& text(std::string_view name) const;
  const std::vector<std::string>& list(std::string_view name) const;
  bool flag(std::string_view name) const;

  std::optional<int> integer(std::string_view name) const;
  std::optional<double> number(std::string_view name) const;
  std::optional<Time> time(std::string_view name) const;

  template <typename Enum, size_t Count>
  std::optional<Enum> choice(std::string_view name, const std::array<std::string_view, Count>& names) const {
    return from_name<Enum>(names, text(name));
  }

  // Names that were given a value and are no parameter.
  std::vector<std::string> unknown;

private:
  template <typename Wanted>
  const Wanted* find(std::string_view name) const;

  std::map<std::string, Value, std::less<>> m_values;
};

// What to do about an unknown name that is close to a parameter which was not given.
enum class Misspelt { refuse, ignore };

// Reads inputs as clients really send them: numbers, flags and lists as strings, names in another case, and null or ""
// for what is absent. Throws, naming the parameter, for anything else that does not fit.
Arguments read_arguments(std::span<const Parameter> parameters, const Json& given, Time now, Misspelt misspelt);

// The parameters as a JSON Schema, within the subset that every model vendor accepts.
Json schema_of(std::span<const Parameter> parameters);

} // namespace lumen
