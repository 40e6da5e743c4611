#include "base/front_matter.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

constexpr size_t k_most_field_bytes = size_t{256} << 10U;
constexpr int k_deepest_lenient_level = 2;

// With its line ending.
std::string_view first_line_of(std::string_view text) {
  return text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
}

bool is_fence(std::string_view line, std::string_view mark) {
  return line.starts_with(mark) && trim(line) == mark;
}

size_t indentation_of(std::string_view line) {
  return std::min(line.find_first_not_of(" \t"), line.size());
}

// Empty unless the line starts with a name and a colon.
std::string_view key_of(std::string_view line) {
  line = trim(line);
  const std::string_view key = trim(line.substr(0, line.find(':')));
  const bool is_name = line.contains(':') && key.find_first_of("#[]{}<>*`.,/") != 0 && !key.starts_with("- ") &&
                       std::ranges::count(key, ' ') <= 3 && !line.substr(line.find(':')).starts_with("://");
  return is_name ? key : std::string_view();
}

// Each runs from a key to the next key that is indented no further.
std::vector<std::string_view> entries_of(std::string_view block) {
  std::vector<std::string_view> entries;
  size_t level = 0;
  while (!block.empty()) {
    const std::string_view line = first_line_of(block);
    block.remove_prefix(line.size());
    if (!key_of(line).empty() && (entries.empty() || indentation_of(line) <= level)) {
      level = indentation_of(line);
      entries.push_back(line);
    } else if (!entries.empty()) {
      entries.back() = {entries.back().data(), entries.back().size() + line.size()};
    }
  }
  return entries;
}

// Null if the text is not a YAML mapping.
Json strict_mapping(std::string_view text) try {
  Json value = read_yaml(text, Scalars::text);
  return value.is_object() ? std::move(value) : Json();
} catch (const Error&) {
  return {};
}

std::string without_quotes(std::string_view text) {
  const bool is_quoted = text.size() > 1 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return one_line(is_quoted ? text.substr(1, text.size() - 2) : text);
}

Json lenient_mapping(std::string_view block, int level);

Json lenient_value(std::string_view rest, int level) {
  const bool starts_below = trim(first_line_of(rest)).empty();
  if (starts_below && trim(rest).starts_with("- ")) {
    Json items = Json::array();
    for (const std::string_view line : split(rest, '\n')) {
      if (trim(line).starts_with("- ")) {
        items.push_back(without_quotes(trim(trim(line).substr(2))));
      }
    }
    return items;
  }
  if (starts_below && level < k_deepest_lenient_level && !key_of(first_line_of(trim(rest))).empty()) {
    return lenient_mapping(rest, level + 1);
  }
  return trim(rest).empty() ? Json() : Json(without_quotes(trim(rest)));
}

Json lenient_mapping(std::string_view block, int level) {
  Json fields = Json::object();
  for (const std::string_view entry : entries_of(block)) {
    if (const Json strict = strict_mapping(entry); !strict.is_null()) {
      fields.update(strict);
    } else {
      fields[without_quotes(key_of(first_line_of(entry)))] = lenient_value(entry.substr(entry.find(':') + 1), level);
    }
  }
  return fields;
}

// Prose under a rule is no front matter, even if another rule follows.
bool starts_with_a_field(std::string_view block) {
  for (const std::string_view line : split(block, '\n')) {
    if (!trim(line).empty() && !trim(line).starts_with('#')) {
      return !key_of(line).empty();
    }
  }
  return trim(block).empty();
}

bool is_same_key(std::string_view a, std::string_view b) {
  return a.size() == b.size() && replace_all(to_lower_ascii(a), "-", "_") == replace_all(to_lower_ascii(b), "-", "_");
}

} // namespace

FrontMatter::FrontMatter(std::string_view text) : m_fields(std::make_shared<Json>(Json::object())), m_body(text) {
  std::string_view rest = text.substr(std::min(text.find_first_not_of("\r\n"), text.size()));
  if (!is_fence(first_line_of(rest), "---")) {
    return;
  }
  rest.remove_prefix(first_line_of(rest).size());
  size_t size = 0;
  std::string_view line = first_line_of(rest);
  while (!line.empty() && !is_fence(line, "---") && !is_fence(line, "...")) {
    size += line.size();
    line = first_line_of(rest.substr(size));
  }
  if (line.empty() || !starts_with_a_field(rest.substr(0, size))) {
    return;
  }
  if (size > k_most_field_bytes) {
    fail(ErrorCode::invalid, "the front matter is over the limit of 256 KiB");
  }
  const std::string block = replace_all(rest.substr(0, size), "\r\n", "\n");
  Json strict = strict_mapping(block);
  m_is_present = true;
  m_is_yaml = !strict.is_null() || trim(block).empty();
  m_fields = std::make_shared<Json>(strict.is_null() ? lenient_mapping(block, 0) : std::move(strict));
  m_body = rest.substr(size + line.size());
}

const Json& FrontMatter::value(std::string_view key) const {
  if (!m_fields->contains(key)) {
    for (auto field = m_fields->begin(); field != m_fields->end(); ++field) {
      if (is_same_key(field.key(), key)) {
        return *field;
      }
    }
  }
  return member(*m_fields, key);
}

std::string FrontMatter::text(std::string_view key) const {
  const Json& found = value(key);
  if (found.is_array()) {
    return found.empty() ? "" : "[" + join(list(key), ", ") + "]";
  }
  return found.is_string() ? std::string(trim(found.get_ref<const std::string&>())) : "";
}

std::vector<std::string> FrontMatter::list(std::string_view key) const {
  std::vector<std::string> items;
  const auto add = [&items](std::string_view item) {
    if (!trim(item).empty()) {
      items.emplace_back(trim(item));
    }
  };
  const Json& found = value(key);
  if (found.is_array()) {
    for (const Json& item : found) {
      add(item.is_string() ? item.get<std::string>() : "");
    }
    return items;
  }
  std::string line = text(key);
  if (line.starts_with('[') && line.ends_with(']')) {
    line = line.substr(1, line.size() - 2);
  }
  int braces = 0;
  for (size_t begin = 0, at = 0; at <= line.size(); ++at) {
    braces = std::max(0, braces + (line[at] == '{' ? 1 : line[at] == '}' ? -1 : 0));
    if (at == line.size() || (line[at] == ',' && braces == 0)) {
      add(without_quotes(trim(std::string_view(line).substr(begin, at - begin))));
      begin = at + 1;
    }
  }
  return items;
}

} // namespace lumen
