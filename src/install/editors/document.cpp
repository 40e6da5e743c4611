#include "install/editors/document.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"
#include "install/editors/formats.hpp"

#include <nlohmann/json.hpp>

#include <charconv>

namespace lumen {
namespace {

constexpr std::string_view k_byte_order_mark = "\xEF\xBB\xBF";

Json read_table(std::string_view text, Syntax syntax) {
  Json root = syntax == Syntax::json ? read_jsonc(text) : syntax == Syntax::toml ? read_toml(text) : read_yaml(text);
  if (!root.is_null() && !root.is_object()) {
    fail(ErrorCode::invalid, "line 1: expected a table of settings, and found a value of type {}", root.type_name());
  }
  return root.is_null() ? Json::object() : std::move(root);
}

size_t to_index(std::string_view step) {
  size_t index = SIZE_MAX;
  std::from_chars(step.data(), step.data() + step.size(), index);
  return index;
}

template <typename Value>
Value* find_below(Value& root, std::span<const std::string> path) {
  Value* value = &root;
  for (const std::string& step : path) {
    if (value->is_array() && to_index(step) < value->size()) {
      value = &(*value)[to_index(step)];
    } else if (value->contains(step)) {
      value = &(*value)[step];
    } else {
      return nullptr;
    }
  }
  return value;
}

void apply_to(Json& root, const Edit& edit) {
  Json& parent = *find_below(root, edit.path.first(edit.path.size() - 1));
  const std::string& step = edit.path.back();
  if (edit.value == nullptr) {
    parent.is_array() ? parent.erase(to_index(step)) : static_cast<void>(parent.erase(step));
  } else if (parent.is_array()) {
    parent[std::min(to_index(step), parent.size())] = *edit.value;
  } else {
    parent[step] = *edit.value;
  }
}

// In TOML, a table that only its members spelt out goes with the last of them.
void drop_vanished_parents(Json& expected, const Json& actual, std::span<const std::string> path) {
  for (size_t steps = path.size() - 1; steps > 0; --steps) {
    if (find_below(expected, path.first(steps))->empty() && find_below(actual, path.first(steps)) == nullptr) {
      apply_to(expected, {path.first(steps)});
    }
  }
}

} // namespace

Syntax syntax_of(const Path& file) {
  const Path extension = file.extension();
  return extension == ".toml" ? Syntax::toml : extension == ".yaml" ? Syntax::yaml : Syntax::json;
}

KeyPath operator/(KeyPath path, std::string step) {
  path.push_back(std::move(step));
  return path;
}

const Json* find_value(const Json& root, const KeyPath& path) {
  return find_below(root, path);
}

Document::Document(std::string_view text, Syntax syntax)
    : m_syntax(syntax), m_mark(text.starts_with(k_byte_order_mark) ? k_byte_order_mark : ""),
      m_body(text.substr(m_mark.size())) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    fail(ErrorCode::invalid, "line 1: the file is saved as UTF-16; save it as UTF-8");
  }
  m_root = std::make_shared<Json>(read_table(m_body, syntax));
}

const Json& Document::at(const KeyPath& path) const {
  static const Json null;
  const Json* value = find_value(root(), path);
  return value == nullptr ? null : *value;
}

void Document::set(const KeyPath& path, const Json& value) {
  if (const Json* old = find_value(root(), path); old != nullptr && *old == value) {
    return;
  }
  KeyPath parent(path.begin(), path.end() - 1);
  const Json& container = at(parent);
  const bool appends = path.back() == k_append;
  if (container.is_null()) {
    set(parent, appends ? Json::array({value}) : Json::object({{path.back(), value}}));
  } else if (container.is_array() ? appends || to_index(path.back()) < container.size()
                                  : container.is_object() && !appends) {
    edit(path, &value);
  } else {
    fail(ErrorCode::invalid, "{} must be {}, and is of type {}", join(parent, "."), appends ? "a list" : "a table",
         container.type_name());
  }
}

void Document::remove(const KeyPath& path) {
  if (find_value(root(), path) != nullptr) {
    edit(path, nullptr);
  }
}

void Document::edit(const KeyPath& path, const Json* value) {
  const Edit change{path, value};
  Json expected = root();
  apply_to(expected, change);

  std::string body = m_body;
  (m_syntax == Syntax::json ? edit_json : m_syntax == Syntax::toml ? edit_toml : edit_yaml)(body, change);
  Json actual;
  try {
    actual = read_table(body, m_syntax);
  } catch (const Error&) {
    actual = nullptr;
  }
  drop_vanished_parents(expected, actual, path);
  if (actual != expected) {
    fail(ErrorCode::refused, "{} is written in a form that cannot be edited safely; change it by hand",
         join(path, "."));
  }
  m_body = std::move(body);
  m_root = std::make_shared<Json>(std::move(actual));
}

} // namespace lumen
