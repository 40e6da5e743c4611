#include "base/yaml.hpp"

#include "base/format.hpp"

#include <nlohmann/json.hpp>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <sstream>
#include <utility>

namespace lumen {
namespace {

Json scalar_to_json(const YAML::Node& node, Scalars scalars) {
  if (scalars == Scalars::typed && node.Tag() == "?") {
    if (Json typed = Json::parse(node.Scalar(), nullptr, false); typed.is_boolean() || typed.is_number()) {
      return typed;
    }
  }
  return node.Scalar();
}

// Aliases can make a short text stand for an endless value, so each value is paid for from `budget`.
Json to_json(const YAML::Node& node, Scalars scalars, int depth, size_t& budget) {
  const size_t cost = 1 + (node.IsScalar() ? node.Scalar().size() / 64 : 0);
  if (depth > k_max_json_depth || cost > budget) {
    fail(ErrorCode::invalid, "line {}: the YAML nests or repeats itself too much", node.Mark().line + 1);
  }
  budget -= cost;
  if (!node.IsMap() && !node.IsSequence()) {
    return node.IsScalar() ? scalar_to_json(node, scalars) : Json();
  }
  Json container = node.IsMap() ? Json::object() : Json::array();
  for (const auto& item : node) {
    if (node.IsMap()) {
      container[item.first.Scalar()] = to_json(item.second, scalars, depth + 1, budget);
    } else {
      container.push_back(to_json(item, scalars, depth + 1, budget));
    }
  }
  return container;
}

// yaml-cpp takes a stray comma for an endless run of empty documents, so its LoadAll would never return.
struct SingleDocument : YAML::EventHandler {
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(has_begun, true)) {
      fail(ErrorCode::invalid, "line {}: a second YAML document begins", mark.line + 1);
    }
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t, const std::string&) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

  bool has_begun = false;
};

} // namespace

Json read_yaml(std::string_view text, Scalars scalars) {
  try {
    std::istringstream stream{std::string(text)};
    YAML::Parser parser(stream);
    for (SingleDocument single; parser.HandleNextDocument(single);) {
    }
    size_t budget = text.size() + 100'000;
    return to_json(YAML::Load(std::string(text)), scalars, 0, budget);
  } catch (const YAML::Exception& error) {
    fail(ErrorCode::invalid, "invalid YAML at line {}: {}", error.mark.line + 1, error.msg);
  }
}

} // namespace lumen
