#include "project/scan/document.hpp"

#include "base/json.hpp"
#include "base/toml.hpp"
#include "base/yaml.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen::scan {
namespace {

// No reader looks deeper.
constexpr int k_max_depth = 8;

Value from_json(std::string name, const Json& json, int depth) {
  Value value{.name = std::move(name), .text = json.is_boolean() ? dump_json(json) : ""};
  if (json.is_string()) {
    value.text = json.get<std::string>();
  }
  if (json.is_structured() && depth < k_max_depth) {
    for (auto child = json.begin(); child != json.end(); ++child) {
      value.children.push_back(from_json(json.is_object() ? child.key() : "", *child, depth + 1));
    }
  }
  return value;
}

std::vector<std::string> fields_of(const std::vector<Value>& values, std::string Value::* field) {
  std::vector<std::string> fields;
  for (const Value& value : values) {
    if (!(value.*field).empty()) {
      fields.push_back(value.*field);
    }
  }
  return fields;
}

} // namespace

const Value& Value::operator[](std::string_view key) const {
  static const Value nothing;
  const auto found = std::ranges::find(children, key, &Value::name);
  return found == children.end() ? nothing : *found;
}

bool Value::has(std::string_view key) const {
  return !(*this)[key].name.empty();
}

std::vector<std::string> Value::names() const {
  return fields_of(children, &Value::name);
}

std::vector<std::string> Value::texts() const {
  return fields_of(children, &Value::text);
}

Value parse_document(std::string_view file, std::string_view text) {
  if (file.ends_with(".xml")) {
    return parse_xml(text);
  }
  return from_json("",
                   file.ends_with(".json")   ? parse_json(text)
                   : file.ends_with(".toml") ? read_toml(text)
                                             : read_yaml(text, Scalars::text),
                   0);
}

} // namespace lumen::scan
