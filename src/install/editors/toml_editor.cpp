#include "base/text.hpp"
#include "install/editors/formats.hpp"
#include "install/editors/tokens.hpp"
#include "install/editors/writing.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <ranges>

namespace lumen {
namespace {

using Steps = std::span<const std::string>;

// A table's header, or a key with its value.
struct Statement {
  KeyPath path;       // From the top, with an index after each array of tables.
  size_t table_steps; // How much of the path the header above gave. For a header, all of it.
  size_t begin;
  size_t value;
  size_t end;

  bool is_header() const { return table_steps == path.size(); }
};

size_t shared_steps(Steps a, Steps b) {
  return static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

bool is_under(Steps path, Steps above) {
  return shared_steps(path, above) == above.size();
}

// Reads a dotted key and leaves `at` on the `=` or `]` after it.
KeyPath read_key(std::string_view text, size_t& at) {
  KeyPath key;
  while (true) {
    const Stretch part = scan_until(text, at, ".=]", Syntax::toml);
    key.push_back(unquote_key(text.substr(at, part.end - at)));
    at = part.stop;
    if (text[at] != '.') {
      return key;
    }
    ++at;
  }
}

std::vector<Statement> read_statements(std::string_view text) {
  std::vector<Statement> statements;
  std::map<KeyPath, size_t> array_sizes;
  KeyPath table;
  for (size_t begin = skip_blank(text, 0, Syntax::toml); begin < text.size();) {
    const size_t brackets = text.find_first_not_of('[', begin) - begin;
    size_t at = begin + brackets;
    const KeyPath key = read_key(text, at);
    KeyPath path = brackets == 0 ? table : KeyPath();
    for (const std::string& step : key) {
      path.push_back(step);
      if (brackets == 2 && &step == &key.back()) {
        ++array_sizes[path];
      }
      if (const auto array = array_sizes.find(path); array != array_sizes.end()) {
        path.push_back(std::to_string(array->second - 1));
      }
    }
    table = brackets == 0 ? table : path;
    const Stretch whole = scan_until(text, begin, "\n", Syntax::toml);
    statements.push_back({std::move(path), table.size(), begin, skip_blank(text, at + 1, Syntax::toml), whole.end});
    begin = skip_blank(text, whole.stop, Syntax::toml);
  }
  return statements;
}

std::string dotted(Steps path) {
  std::vector<std::string> keys;
  for (const std::string& step : path) {
    keys.push_back(key_text(step, Syntax::toml));
  }
  return join(keys, ".");
}

bool needs_header(const Json& value) {
  return value.is_object() || (value.is_array() && !value.empty() && std::ranges::all_of(value, &Json::is_object));
}

enum class Header { table, array_item };

// Each section starts with a blank line.
std::string sections(const KeyPath& path, const Json& value, Header header = Header::table) {
  std::string below;
  if (value.is_array()) {
    for (const Json& item : value) {
      below += sections(path, item, Header::array_item);
    }
    return below;
  }
  std::string keys;
  for (const auto& [key, item] : members_of(value)) {
    if (needs_header(item)) {
      below += sections(path / key, item);
    } else {
      keys += "\n" + label_text(key, Syntax::toml) + inline_text(item, Syntax::toml);
    }
  }
  if (header == Header::array_item) {
    return "\n\n[[" + dotted(path) + "]]" + keys + below;
  }
  return keys.empty() && !below.empty() ? below : "\n\n[" + dotted(path) + "]" + keys + below;
}

// New sections follow the section that is most closely related to them.
void insert_sections(std::string& text, const std::vector<Statement>& statements, Steps path, std::string_view lines) {
  size_t last = 0;
  size_t most = 0;
  for (size_t i = 0; i < statements.size(); ++i) {
    if (const size_t shared = shared_steps(statements[i].path, path); shared >= most) {
      most = shared;
      last = i;
    }
  }
  while (last + 1 < statements.size() && !statements[last + 1].is_header()) {
    ++last;
  }
  const size_t content_end = last + 1 < statements.size() ? statements[last].end : text.find_last_not_of(" \t\r\n") + 1;
  const size_t end = content_end == 0 ? 0 : line_end(text, content_end);
  insert_lines(text, end, lines.substr(end == 0 ? 2 : 1));
}

void insert(std::string& text, Steps path, const Json& value) {
  const std::vector<Statement> statements = read_statements(text);
  const KeyPath parent(path.begin(), path.end() - 1);
  if (path.back() == k_append) {
    insert_sections(text, statements, parent, sections(parent, value, Header::array_item));
    return;
  }
  if (needs_header(value)) {
    insert_sections(text, statements, path, sections(parent / path.back(), value));
    return;
  }
  const auto key_line = [&](size_t table_steps) {
    return dotted(path.subspan(table_steps)) + " = " + inline_text(value, Syntax::toml);
  };
  const auto sibling = std::ranges::find_if(statements.rbegin(), statements.rend(), [&](const Statement& statement) {
    return statement.table_steps <= parent.size() && is_under(statement.path, parent);
  });
  if (sibling != statements.rend()) {
    insert_lines(text, line_end(text, sibling->end), indent_at(text, sibling->begin) + key_line(sibling->table_steps));
  } else if (parent.empty()) {
    insert_lines(text, 0, key_line(0));
  } else {
    insert_sections(text, statements, parent, sections(parent, Json::object({{path.back(), value}})));
  }
}

void erase(std::string& text, const Statement& statement) {
  size_t start = line_start(text, statement.begin);
  if (statement.is_header() && start > 0) {
    const size_t above = line_start(text, start - 1);
    start = line_end(text, above) == above ? above : start;
  }
  erase_lines(text, start, line_end(text, statement.end));
}

} // namespace

void edit_toml(std::string& text, const Edit& edit) {
  const std::vector<Statement> statements = read_statements(text);
  const auto holder = std::ranges::find_if(statements, [&](const Statement& statement) {
    return !statement.is_header() && is_under(edit.path, statement.path);
  });
  if (holder != statements.end() && holder->path.size() < edit.path.size()) {
    edit_bracketed(text, holder->value, edit.below(holder->path.size()), Syntax::toml);
    return;
  }
  if (holder != statements.end() && edit.value != nullptr) {
    text.replace(holder->value, holder->end - holder->value, inline_text(*edit.value, Syntax::toml));
    return;
  }
  for (const Statement& statement : std::views::reverse(statements)) {
    if (is_under(statement.path, edit.path)) {
      erase(text, statement);
    }
  }
  if (edit.value != nullptr) {
    insert(text, edit.path, *edit.value);
  }
}

} // namespace lumen
