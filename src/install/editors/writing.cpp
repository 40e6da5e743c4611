#include "install/editors/writing.hpp"

#include "base/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

namespace lumen {
namespace {

constexpr size_t k_longest_inline_list = 80;

bool is_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

bool is_word(std::string_view text, std::string_view symbols) {
  return !text.empty() && std::ranges::all_of(text, [&](char byte) {
    return is_letter(byte) || (byte >= '0' && byte <= '9') || symbols.contains(byte);
  });
}

// Whether every version of YAML reads the text as a string without quotes.
bool is_plain_yaml(std::string_view text) {
  constexpr std::array<std::string_view, 9> reserved{"true", "false", "null", "yes", "no", "on", "off", "y", "n"};
  return is_word(text, "_-./") && (is_letter(text[0]) || text[0] == '/') &&
         std::ranges::count(reserved, to_lower_ascii(text)) == 0;
}

std::string string_text(const std::string& text, Syntax syntax) {
  // JSON's escapes mean the same in the other two, which also forbid a bare DEL.
  return syntax == Syntax::yaml && is_plain_yaml(text) ? text : replace_all(dump_json(text), "\x7F", "\\u007f");
}

template <typename Write>
std::vector<std::string> items_of(const Json& container, Syntax syntax, const Write& write) {
  std::vector<std::string> items;
  if (container.is_array()) {
    std::ranges::transform(container, std::back_inserter(items), write);
    return items;
  }
  for (const auto& [key, value] : members_of(container)) {
    items.push_back(label_text(key, syntax) + write(value));
  }
  return items;
}

} // namespace

std::vector<Member> members_of(const Json& table) {
  std::vector<Member> members;
  for (const int rank : {0, 1, 2}) {
    for (const auto& [key, value] : table.items()) {
      const bool holds_tables = value.is_object() || (value.is_array() && !value.empty() && value[0].is_object());
      if (rank == (holds_tables ? 2 : value.is_array() ? 1 : 0)) {
        members.push_back({key, value});
      }
    }
  }
  return members;
}

std::string key_text(const std::string& key, Syntax syntax) {
  return syntax == Syntax::toml && is_word(key, "_-") ? key : string_text(key, syntax);
}

std::string label_text(const std::string& key, Syntax syntax) {
  return key_text(key, syntax) + (syntax == Syntax::toml ? " = " : ": ");
}

std::string inline_text(const Json& value, Syntax syntax) {
  if (!value.is_structured()) {
    return value.is_string() ? string_text(value.get<std::string>(), syntax) : dump_json(value);
  }
  const std::string items =
      join(items_of(value, syntax, [&](const Json& item) { return inline_text(item, syntax); }), ", ");
  return value.is_array() ? "[" + items + "]" : value.empty() ? "{}" : "{ " + items + " }";
}

std::string indented_json(const Json& value, const std::string& indent, const std::string& step) {
  std::string line = inline_text(value, Syntax::json);
  if (!value.is_structured() || value.empty() ||
      (value.is_array() && !value[0].is_structured() && line.size() <= k_longest_inline_list)) {
    return line;
  }
  const std::string inner = indent + step;
  const auto items = items_of(value, Syntax::json, [&](const Json& item) { return indented_json(item, inner, step); });
  return line.front() + ("\n" + inner) + join(items, ",\n" + inner) + "\n" + indent + line.back();
}

} // namespace lumen
