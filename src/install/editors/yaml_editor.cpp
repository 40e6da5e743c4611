#include "base/text.hpp"
#include "install/editors/formats.hpp"
#include "install/editors/tokens.hpp"
#include "install/editors/writing.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

// Block mappings are edited here, and flow style by edit_bracketed. A block sequence is replaced or removed whole.
namespace lumen {
namespace {

struct Entry {
  std::string key;
  size_t begin;
  size_t value;    // After the colon.
  size_t end;      // Of its last line that is no comment.
  size_t full_end; // Of its last indented line: in a block scalar, "#" starts no comment.
};

bool starts_with_word(std::string_view line, std::string_view word) {
  return line == word || line.starts_with(std::string(word) + " ");
}

// The entries of the block mapping that starts on the line at `start` or below, and ends by `limit`.
std::vector<Entry> read_entries(std::string_view text, size_t start, size_t limit) {
  std::vector<Entry> entries;
  size_t column = std::string_view::npos;
  for (; start < limit; start = std::min(text.find('\n', start), limit) + 1) {
    const size_t end = line_end(text, start);
    const size_t indent = indent_at(text, start).size();
    const size_t begin = start + indent;
    const std::string_view line = text.substr(begin, end - begin);
    const bool is_marker = line.starts_with('%') || starts_with_word(line, "---") || starts_with_word(line, "...");
    if (line.empty() || (indent == 0 && is_marker)) {
      continue;
    }
    if (line.starts_with('#')) {
      if (indent > column) {
        entries.back().full_end = end;
      }
    } else if (entries.empty() || (indent == column && !starts_with_word(line, "-") && line.find_first_of("]}") != 0)) {
      column = indent;
      const size_t quoted_end = token_at(text, begin, Syntax::yaml).end - begin;
      const size_t colon = std::min((std::string(line) + " ").find(": ", quoted_end), line.size() - 1);
      entries.push_back({unquote_key(line.substr(0, colon)), begin, begin + colon + 1, end, end});
    } else {
      entries.back().end = entries.back().full_end = end;
    }
  }
  return entries;
}

class Editor {
public:
  explicit Editor(std::string& text) : m_text(text) {}

  void edit_document(const Edit& edit) {
    const std::vector<Entry> entries = read_entries(m_text, 0, m_text.size());
    for (const Entry& entry : entries) {
      if (const std::vector<Entry> children = children_of(entry); !children.empty() && column(children[0]) > 0) {
        m_step = std::string(column(children[0]) - std::min(column(entry), column(children[0]) - 1), ' ');
        break;
      }
    }
    if (entries.empty() && edit.value == nullptr) {
      // The table stands on the line of the "---".
      return;
    }
    if (entries.empty()) {
      const size_t content_end = m_text.find_last_not_of(" \t\r\n") + 1;
      insert_lines(m_text, content_end == 0 ? 0 : line_end(m_text, content_end), lines(edit.path[0], *edit.value, ""));
    } else if (m_text[entries[0].begin] == '{') {
      edit_bracketed(m_text, entries[0].begin, edit, Syntax::yaml);
    } else {
      edit_mapping(entries, edit);
    }
  }

private:
  size_t column(const Entry& entry) const { return entry.begin - line_start(m_text, entry.begin); }

  std::vector<Entry> children_of(const Entry& entry) const {
    return read_entries(m_text, std::min(m_text.find('\n', entry.value), entry.full_end) + 1, entry.full_end);
  }

  static bool is_block(const Json& value) { return value.is_object() && !value.empty(); }

  std::string members(const Json& table, const std::string& indent) const {
    std::vector<std::string> parts;
    for (const auto& [key, value] : members_of(table)) {
      parts.push_back(lines(key, value, indent));
    }
    return join(parts, "\n");
  }

  std::string lines(const std::string& key, const Json& value, const std::string& indent) const {
    return indent + key_text(key, Syntax::yaml) + ":" +
           (is_block(value) ? "\n" + members(value, indent + m_step) : " " + inline_text(value, Syntax::yaml));
  }

  // Keeps the key and a comment on its line.
  void replace_value(const Entry& entry, const Json& value) {
    const size_t end = line_end(m_text, entry.value);
    const size_t value_end = scan_until(std::string_view(m_text).substr(0, end), entry.value, "", Syntax::yaml).end;
    m_text.erase(end, entry.end - end);
    if (is_block(value)) {
      insert_lines(m_text, end, members(value, indent_at(m_text, entry.begin) + m_step));
    }
    m_text.replace(entry.value, value_end - entry.value, is_block(value) ? "" : " " + inline_text(value, Syntax::yaml));
  }

  void edit_mapping(const std::vector<Entry>& entries, const Edit& edit) {
    const auto entry = std::ranges::find(entries.rbegin(), entries.rend(), edit.path[0], &Entry::key);
    if (entry == entries.rend()) {
      if (edit.value != nullptr && edit.path.size() == 1) {
        insert_lines(m_text, entries.back().full_end,
                     lines(edit.path[0], *edit.value, indent_at(m_text, entries[0].begin)));
      }
    } else if (edit.path.size() > 1) {
      edit_inside(*entry, edit.below(1));
    } else if (edit.value != nullptr) {
      replace_value(*entry, *edit.value);
    } else {
      erase_lines(m_text, line_start(m_text, entry->begin), entry->end);
    }
  }

  void edit_inside(const Entry& entry, const Edit& edit) {
    const size_t value = skip_blank(m_text, entry.value, Syntax::yaml);
    if (m_text.compare(value, 2, "{}") == 0 && edit.value != nullptr) {
      replace_value(entry, Json::object({{edit.path[0], *edit.value}}));
    } else if (m_text[value] == '{' || m_text[value] == '[') {
      edit_bracketed(m_text, value, edit, Syntax::yaml);
    } else if (const std::vector<Entry> children = children_of(entry); !children.empty()) {
      edit_mapping(children, edit);
      // A key with nothing under it would be null, not an empty table.
      if (edit.value == nullptr && edit.path.size() == 1 && children.size() == 1) {
        m_text.insert(scan_until(m_text, entry.value, "\n", Syntax::yaml).end, " {}");
      }
    }
  }

  std::string& m_text;
  std::string m_step = "  ";
};

} // namespace

void edit_yaml(std::string& text, const Edit& edit) {
  Editor(text).edit_document(edit);
}

} // namespace lumen
