#include "project/anchors/citation.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <charconv>

namespace lumen {
namespace {

constexpr size_t k_longest_path = 1024;
constexpr size_t k_most_path_words = 200;

// Takes a separator and the number after it off the end of the text.
std::optional<uint32_t> take_last_number(std::string_view& text, std::initializer_list<std::string_view> separators) {
  const size_t digits = text.find_last_not_of("0123456789") + 1;
  uint32_t number = 0;
  if (std::from_chars(text.data() + digits, text.data() + text.size(), number).ec != std::errc()) {
    return std::nullopt;
  }
  for (const std::string_view separator : separators) {
    if (digits > separator.size() && text.substr(0, digits).ends_with(separator)) {
      text = text.substr(0, digits - separator.size());
      return number;
    }
  }
  return std::nullopt;
}

bool may_be_path(std::string_view word) {
  const bool has_name = word.find_first_not_of("./\\0123456789:-") != std::string_view::npos;
  const std::string_view name = word.substr(0, word.find(':'));
  const bool is_like_makefile = name.size() > 4 && name.ends_with("file") && name[0] >= 'A' && name[0] <= 'Z';
  return has_name && word.size() <= k_longest_path && !word.contains("://") &&
         (word.find_first_of("./\\") != std::string_view::npos || is_like_makefile);
}

class PathWords {
public:
  void add(std::string_view word) {
    word = word.substr(0, word.find_last_not_of(".:!?") + 1);
    if (!is_full() && may_be_path(word) && std::ranges::find(words, word) == words.end()) {
      words.emplace_back(word);
    }
  }

  // Brackets and other scripts may be part of a name, as in "app/[id]/page.tsx", or stand around it.
  void add_with_parts(std::string_view word) {
    if (word.contains("://")) {
      return;
    }
    std::string_view bare = word.substr(0, word.find_last_not_of(".:!?)]") + 1);
    bare.remove_prefix(bare.starts_with('(') && !bare.contains(')') ? 1 : 0);
    add(bare);
    for (size_t begin = 0, at = 0; at <= word.size(); ++at) {
      if (word.substr(at).starts_with("–")) {
        at += 2;
      } else if (at == word.size() || (word[at] & 0x80) != 0 || std::string_view("()[]{}@").contains(word[at])) {
        // The rest of "app/[id]/page.tsx" is no path of its own, and nor is its start.
        const std::string_view part = word.substr(begin, at - begin);
        const bool is_cut = (begin > 0 && part.starts_with('/') && word[begin - 1] != '(') ||
                            (part.ends_with('/') && word.find('/', at) != std::string_view::npos);
        add(is_cut ? "" : part);
        begin = at + 1;
      }
    }
  }

  bool is_full() const { return words.size() == k_most_path_words; }

  std::vector<std::string> words;
};

} // namespace

Citation read_citation(std::string_view typed) {
  std::string_view rest = typed;
  const auto last = take_last_number(rest, {"-L", "-", "–"});
  auto first = take_last_number(rest, {":L", ":", "#L"});
  if (!first) {
    return {std::string(typed)};
  }
  // What was read is a column.
  if (const auto line = last ? std::nullopt : take_last_number(rest, {":"})) {
    first = line;
  }
  if (*first == 0 || last.value_or(*first) < *first) {
    fail(ErrorCode::invalid, "{} names no lines; write PATH:FIRST-LAST, counting from 1", quote(typed));
  }
  return {std::string(rest), *first, last.value_or(*first)};
}

std::string to_text(const Citation& citation) {
  const auto& [path, first, last] = citation;
  return first == 0 ? path : first == last ? formatted("{}:{}", path, first) : formatted("{}:{}-{}", path, first, last);
}

std::optional<std::string> stored_path(std::string_view relative) {
  const std::string slashed = replace_all(relative, "\\", "/");
  const auto is_unfit = [](unsigned char byte) { return byte < ' ' || byte == '"' || byte == 0x7F; };
  if (slashed.empty() || slashed.size() > k_longest_path || slashed.starts_with('/') || slashed.starts_with("~/") ||
      slashed.find(':') == 1 || std::ranges::any_of(slashed, is_unfit) || !is_valid_utf8(slashed)) {
    return std::nullopt;
  }
  std::vector<std::string> parts;
  for (const std::string_view part : split(slashed, '/')) {
    if (part == ".." && parts.empty()) {
      return std::nullopt;
    }
    if (part == "..") {
      parts.pop_back();
    } else if (!part.empty() && part != ".") {
      parts.emplace_back(part);
    }
  }
  return parts.empty() ? "." : join(parts, "/");
}

std::vector<std::string> path_words(std::string_view text) {
  PathWords found;
  for (size_t at = 0; at < text.size() && !found.is_full();) {
    const size_t end = std::min(text.find_first_of(" \t\r\n`\"'<>,;|*=", at), text.size());
    // A name with spaces can be told only by the quotes around it.
    if (at > 0 && (text[at - 1] == '`' || text[at - 1] == '"') && text.substr(end).starts_with(' ')) {
      const std::string_view quoted = text.substr(at, k_longest_path);
      if (const size_t close = quoted.find(text[at - 1]); close < quoted.find('\n') && end > at) {
        found.add(quoted.substr(0, close));
      }
    }
    if (const std::string_view word = text.substr(at, end - at); may_be_path(word)) {
      found.add_with_parts(word);
    }
    at = end + 1;
  }
  return std::move(found.words);
}

} // namespace lumen
