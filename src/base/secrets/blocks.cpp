// Spans with an opening and a closing mark. One that is never closed runs to the end of the text.
#include "base/secrets/scanning.hpp"

namespace lumen::secrets {
namespace {

constexpr std::string_view k_open_tag = "<private>";
constexpr std::string_view k_close_tag = "</private>";
constexpr std::string_view k_dashes = "-----";

// "`<private>`" and "<private> tags" speak of the tag, and "/*<private>*/" is a comment in C.
bool is_mention(std::string_view text, size_t tag) {
  const size_t after = tag + k_open_tag.size();
  return (byte_at(text, tag - 1) == '`' && byte_at(text, after) == '`') || has_at(text, after, " tag ") ||
         has_at(text, after, " tags") || has_at(text, k_blanks.skip(text, after, 1), "*/");
}

// The end of a line such as "-----BEGIN RSA PRIVATE KEY-----" whose label starts at `at`.
std::optional<size_t> key_label_end(std::string_view text, size_t at) {
  static constexpr ByteSet label_bytes = k_upper.with("0123456789 ");
  const size_t end = label_bytes.skip(text, at);
  const std::string_view label = text.substr(at, end - at);
  const bool is_key = label.ends_with("PRIVATE KEY") || label.ends_with("PRIVATE KEY BLOCK");
  return is_key && has_at(text, end, k_dashes) ? std::optional(end + k_dashes.size()) : std::nullopt;
}

// Prose that names the BEGIN line goes on with words, on the same line.
bool key_follows(std::string_view text, size_t at) {
  constexpr size_t least_material = 20;
  const std::string_view near = text.substr(at, 120);
  const size_t next = k_blanks.skip(near, 0);
  if (byte_at(near, next) == '\n' || byte_at(near, next) == '\r' || has_at(near, next, "\\n") ||
      has_at(near, next, "\\r")) {
    return true;
  }
  for (size_t begin = 0, end = 0; begin < near.size(); begin = end + 1) {
    end = k_base64.skip(near, begin);
    if (end - begin >= least_material) {
      return true;
    }
  }
  return false;
}

size_t key_end(std::string_view text, size_t at) {
  constexpr std::string_view end_line = "-----END ";
  while ((at = text.find(end_line, at)) != k_none) {
    at += end_line.size();
    if (const auto end = key_label_end(text, at)) {
      return *end;
    }
  }
  return text.size();
}

} // namespace

void find_private_text(std::string_view text, Matches& matches) {
  std::vector<size_t> mentions;
  size_t depth = 0;
  for (size_t at = 0; (at = text.find('<', at)) != k_none; ++at) {
    if (has_at(text, at, k_open_tag)) {
      if (depth == 0 && is_mention(text, at)) {
        mentions.push_back(at);
      } else if (depth++ == 0) {
        matches.push_back({at, text.size(), Secret::private_text});
      }
    } else if (has_at(text, at, k_close_tag)) {
      const size_t end = at + k_close_tag.size();
      if (depth > 0) {
        matches.back().end = --depth == 0 ? end : text.size();
      } else if (mentions.empty() || byte_at(text, at - 1) == '`') {
        mentions.clear();
      } else {
        // It is closed, so it was a tag after all.
        while (!matches.empty() && matches.back().begin > mentions.back()) {
          matches.pop_back();
        }
        matches.push_back({mentions.back(), end, Secret::private_text});
        mentions.pop_back();
      }
    }
  }
}

void find_private_keys(std::string_view text, Matches& matches) {
  constexpr std::string_view begin_line = "-----BEGIN ";
  for (size_t at = 0; (at = text.find(begin_line, at)) != k_none;) {
    const auto body = key_label_end(text, at + begin_line.size());
    if (body && key_follows(text, *body)) {
      matches.push_back({at, key_end(text, *body), Secret::private_key});
      at = matches.back().end;
    } else {
      at += begin_line.size();
    }
  }
}

} // namespace lumen::secrets
