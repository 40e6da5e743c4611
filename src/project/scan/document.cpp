#include "project/scan/document.hpp"

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"

#include <nlohmann/json.hpp>
#include <yaml-cpp/yaml.h>

#include <algorithm>

namespace lumen::scan {
namespace {

// No reader looks deeper.
constexpr int k_max_depth = 8;

// Aliases let a small YAML file stand for an enormous one.
constexpr size_t k_max_yaml_bytes = size_t{4} << 20U;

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

Value from_toml(std::string_view name, const toml::node& node, int depth) {
  Value value{.name = std::string(name), .text = node.value_or(std::string())};
  if (node.is_table() && depth < k_max_depth) {
    for (const auto& [key, child] : *node.as_table()) {
      value.children.push_back(from_toml(key.str(), child, depth + 1));
    }
  } else if (node.is_array() && depth < k_max_depth) {
    for (const toml::node& child : *node.as_array()) {
      value.children.push_back(from_toml("", child, depth + 1));
    }
  }
  return value;
}

Value from_yaml(const std::string& name, const YAML::Node& node, int depth, size_t& bytes) {
  Value value{.name = name, .text = node.Scalar()};
  bytes += sizeof(Value) + name.size() + value.text.size();
  if (bytes > k_max_yaml_bytes) {
    fail(ErrorCode::invalid, "the YAML expands past the limit of {} KiB", k_max_yaml_bytes / 1024);
  }
  for (auto child = node.begin(); child != node.end() && depth < k_max_depth; ++child) {
    value.children.push_back(node.IsMap() ? from_yaml(child->first.Scalar(), child->second, depth + 1, bytes)
                                          : from_yaml("", *child, depth + 1, bytes));
  }
  return value;
}

Value parse_yaml(std::string_view text) {
  try {
    size_t bytes = 0;
    return from_yaml("", YAML::Load(std::string(text)), 0, bytes);
  } catch (const YAML::Exception& error) {
    fail(ErrorCode::invalid, "invalid YAML at line {}: {}", error.mark.line + 1, error.msg);
  }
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
  if (file.ends_with(".json")) {
    return from_json("", parse_json(text), 0);
  }
  if (file.ends_with(".xml")) {
    return parse_xml(text);
  }
  return file.ends_with(".toml") ? from_toml("", parse_toml(text), 0) : parse_yaml(text);
}

} // namespace lumen::scan
