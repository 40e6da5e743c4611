#include "base/text.hpp"
#include "install/editors/formats.hpp"
#include "install/editors/tokens.hpp"
#include "install/editors/writing.hpp"

#include <algorithm>
#include <optional>

namespace lumen {
namespace {

struct Item {
  std::string key; // In a list, its index.
  size_t begin;
  size_t value;
  size_t end;
  std::optional<size_t> comma;
};

// One table or list between brackets. An edit ends its use.
class Container {
public:
  Container(std::string& text, size_t open, Syntax syntax) : m_text(text), m_syntax(syntax), m_open(open) {
    size_t at = skip_blank(text, open + 1, syntax);
    while (at < text.size() && text[at] != '}' && text[at] != ']') {
      Item item{.key = std::to_string(m_items.size()), .begin = at, .value = at};
      if (is_table()) {
        const Stretch key = scan_until(text, at, syntax == Syntax::toml ? "=" : ":,}", syntax);
        item.key = unquote_key(std::string_view(text).substr(at, key.end - at));
        item.value = text[key.stop] == ':' || text[key.stop] == '=' ? skip_blank(text, key.stop + 1, syntax) : key.stop;
      }
      const Stretch value = scan_until(text, item.value, ",]}", syntax);
      item.end = value.end;
      item.comma = text[value.stop] == ',' ? std::optional(value.stop) : std::nullopt;
      at = item.comma ? skip_blank(text, value.stop + 1, syntax) : value.stop;
      m_items.push_back(std::move(item));
    }
    m_close = at;
  }

  void apply(const Edit& edit) {
    // The parser found its end, so this scan took part of a YAML word, as in `a:"b`, for a string.
    if (m_close == m_text.size()) {
      return;
    }
    // Of two equal keys, readers take the last.
    const auto item = std::ranges::find(m_items.rbegin(), m_items.rend(), edit.path[0], &Item::key);
    if (item == m_items.rend()) {
      if (edit.value != nullptr && edit.path.size() == 1) {
        append(edit.path[0], *edit.value);
      }
    } else if (edit.path.size() > 1) {
      edit_bracketed(m_text, item->value, edit.below(1), m_syntax);
    } else if (edit.value != nullptr) {
      const std::string value = starts_line(item->begin) ? spread(*edit.value, indent_at(m_text, item->begin))
                                                         : inline_text(*edit.value, m_syntax);
      m_text.replace(item->value, item->end - item->value, with_line_endings(value));
    } else {
      erase(static_cast<size_t>(m_items.rend() - item) - 1);
      if (is_table()) {
        edit_bracketed(m_text, m_open, edit, m_syntax);
      }
    }
  }

private:
  bool is_table() const { return m_text[m_open] == '{'; }
  bool starts_line(size_t at) const { return line_start(m_text, at) + indent_at(m_text, at).size() == at; }
  size_t before_space(size_t at) const { return m_text.find_last_not_of(" \t\r\n", at - 1) + 1; }
  std::string with_line_endings(std::string_view lines) const { return replace_all(lines, "\n", line_ending(m_text)); }

  // One level of the document's indentation: that of its first key.
  std::string indent_step() const {
    const size_t first = skip_blank(m_text, skip_blank(m_text, 0, m_syntax) + 1, m_syntax);
    return m_text[first] == '"' && starts_line(first) ? indent_at(m_text, first) : "  ";
  }

  std::string spread(const Json& value, const std::string& indent) const {
    return m_syntax == Syntax::json ? indented_json(value, indent, indent_step()) : inline_text(value, m_syntax);
  }

  bool has_item_per_line() const {
    if (!m_items.empty()) {
      return starts_line(m_items.back().begin);
    }
    return m_syntax == Syntax::json && (m_open == skip_blank(m_text, 0, m_syntax) || line_start(m_text, m_open) > 0);
  }

  void append(const std::string& key, const Json& value) {
    const std::string label = is_table() ? label_text(key, m_syntax) : "";
    if (!has_item_per_line()) {
      const std::string item = label + inline_text(value, m_syntax);
      if (m_items.empty()) {
        m_text.insert(m_open + 1, item);
      } else if (const auto comma = m_items.back().comma) {
        m_text.insert(*comma + 1, " " + item + ",");
      } else {
        m_text.insert(m_items.back().end, ", " + item);
      }
      return;
    }
    const std::string outer = indent_at(m_text, m_open);
    const std::string indent = m_items.empty() ? outer + indent_step() : indent_at(m_text, m_items.back().begin);
    const bool has_trailing_comma = !m_items.empty() && m_items.back().comma;
    const std::string lines = "\n" + indent + label + spread(value, indent) + (has_trailing_comma ? "," : "") +
                              (m_items.empty() && !starts_line(m_close) ? "\n" + outer : "");
    // After the comments that follow the last item, which are about that item.
    const size_t content_end = before_space(m_close);
    m_text.insert(starts_line(m_close) ? line_end(m_text, content_end) : content_end, with_line_endings(lines));
    if (!m_items.empty() && !has_trailing_comma) {
      m_text.insert(m_items.back().end, ",");
    }
  }

  void erase(size_t index) {
    const Item& item = m_items[index];
    if (item.comma) {
      m_text.erase(*item.comma, 1);
    }
    const size_t next = m_text.find_first_not_of(" \t", item.end);
    const size_t previous = m_text.find_last_not_of(" \t", item.begin - 1) + 1;
    if (starts_line(item.begin) && next == line_end(m_text, item.end)) {
      erase_lines(m_text, previous, next);
    } else if (starts_line(item.begin) && index + 1 == m_items.size() && !follows_comment(index)) {
      erase_lines(m_text, previous, item.end);
    } else if (index == 0 || starts_line(item.begin)) {
      m_text.erase(item.begin, (item.comma ? next : item.end) - item.begin);
    } else {
      m_text.erase(previous, item.end - previous);
    }
    if (!item.comma && index > 0) {
      m_text.erase(*m_items[index - 1].comma, 1);
    }
    if (const size_t close = m_text.find_first_not_of(" \t\r\n", m_open + 1);
        m_text[close] == '}' || m_text[close] == ']') {
      m_text.erase(m_open + 1, close - m_open - 1);
    }
  }

  // Whether a comment stands between the item and what precedes it. Joining lines there could comment out the rest.
  bool follows_comment(size_t index) const {
    return before_space(m_items[index].begin) != (index == 0 ? m_open : *m_items[index - 1].comma) + 1;
  }

  std::string& m_text;
  Syntax m_syntax;
  size_t m_open;
  size_t m_close = 0;
  std::vector<Item> m_items;
};

} // namespace

void edit_bracketed(std::string& text, size_t open, const Edit& edit, Syntax syntax) {
  // Anything else is a YAML alias, tag or anchor. Document then finds that the edit was not made.
  if (text[open] == '{' || text[open] == '[') {
    Container(text, open, syntax).apply(edit);
  }
}

} // namespace lumen
