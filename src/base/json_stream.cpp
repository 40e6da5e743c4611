#include "base/json_stream.hpp"

#include "base/format.hpp"

#include <vector>

namespace lumen {
namespace {

// Objects below this depth are pieces themselves.
constexpr int k_deepest_walked = 3;

class JsonSplitter {
public:
  JsonSplitter(ByteSource source, size_t limit, const std::function<bool(const JsonPiece&)>& visit)
      : m_source(std::move(source)), m_limit(limit), m_visit(visit) {}

  void walk_document() {
    if (walk("", 0) && peek() != '\0') {
      refuse("the end");
    }
  }

private:
  bool has_more() {
    if (m_rest.empty()) {
      m_rest = {m_chunk.data(), m_source(m_chunk)};
    }
    return !m_rest.empty();
  }

  // The next byte that is no white space, or 0 at the end.
  char peek() {
    for (; has_more(); m_rest.remove_prefix(1)) {
      if (const char byte = m_rest.front(); byte == '\n') {
        ++m_line;
      } else if (byte != ' ' && byte != '\t' && byte != '\r') {
        return byte;
      }
    }
    return '\0';
  }

  bool take(char byte) {
    const bool is_next = peek() == byte;
    m_rest.remove_prefix(is_next ? 1 : 0);
    return is_next;
  }

  [[noreturn]] void refuse(std::string_view expected) {
    if (!has_more()) {
      fail(ErrorCode::invalid, "the JSON breaks off in line {}; the file may be cut short", m_line);
    }
    fail(ErrorCode::invalid, "invalid JSON in line {}: expected {}", m_line, expected);
  }

  // Reads up to the comma, colon or bracket that ends a value. Returns whether all of it was kept.
  bool read_value() {
    m_text.clear();
    bool is_whole = true;
    size_t depth = 0;
    bool in_string = false;
    bool is_escaped = false;
    while (has_more()) {
      size_t at = 0;
      for (; at < m_rest.size(); ++at) {
        const char byte = m_rest[at];
        m_line += byte == '\n' ? 1 : 0;
        if (in_string) {
          in_string = is_escaped || byte != '"';
          is_escaped = !is_escaped && byte == '\\';
        } else if (byte == '"') {
          in_string = true;
        } else if (byte == '{' || byte == '[') {
          ++depth;
        } else if (depth == 0 && (byte == '}' || byte == ']' || byte == ',' || byte == ':')) {
          break;
        } else if (byte == '}' || byte == ']') {
          --depth;
        }
      }
      is_whole = is_whole && m_text.size() + at <= m_limit;
      m_text += m_rest.substr(0, is_whole ? at : 0);
      m_rest.remove_prefix(at);
      if (!m_rest.empty()) {
        return is_whole;
      }
    }
    refuse("more");
  }

  bool visit_value(const std::string& path, bool is_element) {
    peek();
    const size_t line = m_line;
    const bool is_whole = read_value();
    return m_visit({path, m_text, line, is_element, !is_whole});
  }

  // These return false once the visitor has. A comma may stand before the closing bracket.
  bool walk_list(const std::string& path) {
    if (take(']')) {
      return m_visit({path, "[]", m_line, false, false});
    }
    do {
      if (peek() != ']' && !visit_value(path, true)) {
        return false;
      }
    } while (take(','));
    if (!take(']')) {
      refuse("',' or ']'");
    }
    return true;
  }

  bool walk_object(const std::string& path, int depth) {
    while (peek() == '"') {
      read_value();
      const std::string name = m_text.empty() ? "" : m_text.substr(1, m_text.rfind('"') - 1);
      if (!take(':')) {
        refuse("':'");
      }
      if (!walk(path.empty() ? name : path + "." + name, depth + 1)) {
        return false;
      }
      if (!take(',')) {
        break;
      }
    }
    if (!take('}')) {
      refuse("a name in double quotes, ',' or '}'");
    }
    return true;
  }

  bool walk(const std::string& path, int depth) {
    return take('[')                               ? walk_list(path)
           : depth < k_deepest_walked && take('{') ? walk_object(path, depth)
                                                   : visit_value(path, false);
  }

  ByteSource m_source;
  size_t m_limit;
  const std::function<bool(const JsonPiece&)>& m_visit;
  std::vector<char> m_chunk = std::vector<char>(size_t{32} << 10U);
  std::string_view m_rest;
  std::string m_text;
  size_t m_line = 1;
};

} // namespace

void for_each_json_piece(ByteSource source, size_t limit, const std::function<bool(const JsonPiece&)>& visit) {
  JsonSplitter(std::move(source), limit, visit).walk_document();
}

} // namespace lumen
