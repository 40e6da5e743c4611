#include "base/format.hpp"
#include "base/toml.hpp"
#include "install/editors/formats.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace lumen {
namespace {

Json to_json(const toml::node& node, int depth) {
  if (depth > k_max_json_depth) {
    fail(ErrorCode::invalid, "the TOML is nested past the limit of {} levels", k_max_json_depth);
  }
  if (const auto* table = node.as_table()) {
    Json object = Json::object();
    for (const auto& [key, value] : *table) {
      object[std::string(key.str())] = to_json(value, depth + 1);
    }
    return object;
  }
  if (const auto* array = node.as_array()) {
    Json list = Json::array();
    for (const toml::node& item : *array) {
      list.push_back(to_json(item, depth + 1));
    }
    return list;
  }
  if (const auto* text = node.as_string()) {
    return text->get();
  }
  if (const auto* number = node.as_integer()) {
    return number->get();
  }
  if (const auto* flag = node.as_boolean()) {
    return flag->get();
  }
  // Dates and NaN have no value in JSON that equals itself, and Lumen only needs to see that they are still there.
  const auto* real = node.as_floating_point();
  return real != nullptr && !std::isnan(real->get()) ? Json(real->get()) : Json("");
}

} // namespace

Json read_toml(std::string_view text) {
  return to_json(parse_toml(text), 0);
}

} // namespace lumen
