#include "base/arguments_json.hpp"

#include <nlohmann/json.hpp>

namespace lumen {

// A time is an object, so that it can be told from a number.
Json json_of(const Arguments& arguments) {
  Json object = Json::object();
  for (const auto& [name, value] : arguments.values()) {
    object[name] = std::visit(
        []<typename Type>(const Type& held) -> Json {
          if constexpr (std::is_same_v<Type, Time>) {
            return {{"time", to_milliseconds(held)}};
          } else {
            return held;
          }
        },
        value);
  }
  return object;
}

Arguments arguments_from(const Json& object) {
  Arguments arguments;
  for (const auto& [name, value] : object.items()) {
    using Value = Arguments::Value;
    arguments.set(name, value.is_string()    ? Value(value.get<std::string>())
                        : value.is_array()   ? Value(value.get<std::vector<std::string>>())
                        : value.is_boolean() ? Value(value.get<bool>())
                        : value.is_number()  ? Value(value.get<double>())
                                             : Value(from_milliseconds(value.at("time").get<int64_t>())));
  }
  return arguments;
}

} // namespace lumen
