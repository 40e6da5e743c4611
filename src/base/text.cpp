#include "base/text.hpp"

#include "base/escapes.hpp"
#include "base/format.hpp"
#include "base/runs.hpp"
#include "base/secrets/secrets.hpp"

#include <utf8.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <numeric>
#include <utility>

namespace lumen {
namespace {

constexpr std::string_view k_ellipsis = "…";
constexpr std::string_view k_white_space = " \t\r\n\v\f";

bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

bool is_blank(char32_t character) {
  return character <= ' ' || (character >= 0x7F && character <= 0xA0) || character == 0x2028 || character == 0x2029;
}

// Only the accents of alphabets go. In Indic scripts, Thai and kana a mark makes another letter.
utf8proc_int32_t drop_accent(utf8proc_int32_t character, void* /*unused*/) {
  const bool is_accent = (character >= 0x0300 && character <= 0x036F) || (character >= 0x0591 && character <= 0x05BD) ||
                         (character >= 0x064B && character <= 0x0652);
  constexpr utf8proc_int32_t ignorable = 0x00AD;
  return is_accent ? ignorable : character == U'ı' ? 'i' : character;
}

std::string map_unicode(std::string_view text, int options, utf8proc_custom_func custom) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size = utf8proc_map_custom(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                    static_cast<utf8proc_ssize_t>(text.size()), &mapped,
                                                    static_cast<utf8proc_option_t>(options), custom, nullptr);
  if (size < 0) {
    fail(ErrorCode::system, "cannot normalise text: {}", utf8proc_errmsg(size));
  }
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  return {reinterpret_cast<const char*>(mapped), static_cast<size_t>(size)};
}

} // namespace

bool is_valid_utf8(std::string_view text) {
  return is_ascii(text) || utf8::is_valid(text.begin(), text.end());
}

bool is_ascii(std::string_view text) {
  uint64_t bits = 0;
  for (; text.size() >= sizeof bits; text.remove_prefix(sizeof bits)) {
    uint64_t word = 0;
    std::memcpy(&word, text.data(), sizeof word);
    bits |= word;
  }
  for (const char byte : text) {
    bits |= static_cast<unsigned char>(byte);
  }
  return (bits & 0x8080808080808080U) == 0;
}

std::string repair_utf8(std::string_view text) {
  return is_valid_utf8(text) ? std::string(text) : utf8::replace_invalid(text);
}

size_t count_characters(std::string_view text) {
  return text.size() - static_cast<size_t>(std::ranges::count_if(text, is_continuation));
}

char32_t next_character(std::string_view text, size_t& offset) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data() + offset);
  utf8proc_int32_t character = *bytes;
  const utf8proc_ssize_t size =
      character < 0x80 ? 1 : utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size() - offset), &character);
  offset += size > 0 ? static_cast<size_t>(size) : 1;
  return size > 0 ? static_cast<char32_t>(character) : U'\uFFFD';
}

std::string_view prefix(std::string_view text, size_t bytes) {
  while (bytes > 0 && bytes < text.size() && is_continuation(text[bytes])) {
    --bytes;
  }
  return text.substr(0, bytes);
}

std::string shorten(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) {
    return std::string(text);
  }
  std::string_view kept = prefix(text, bytes - std::min(bytes, k_ellipsis.size()));
  const size_t gap = text.find_last_of(k_white_space, kept.size());
  if (gap != std::string_view::npos && gap > kept.size() * 2 / 3) {
    kept = kept.substr(0, gap);
  }
  return std::string(kept).append(k_ellipsis);
}

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(k_white_space);
  return first == std::string_view::npos ? text.substr(0, 0)
                                         : text.substr(first, text.find_last_not_of(k_white_space) - first + 1);
}

std::string to_lower_ascii(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) {
    if (byte >= 'A' && byte <= 'Z') {
      byte += 'a' - 'A';
    }
  }
  return lower;
}

std::string fold(std::string_view text) {
  if (is_ascii(text)) {
    return to_lower_ascii(text);
  }
  const std::string apart =
      map_unicode(repair_utf8(text), UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD, nullptr);
  // Case is folded again because a compatibility form such as "℃" opens into capitals.
  return map_unicode(apart, UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE, drop_accent);
}

std::string one_line(std::string_view text) {
  std::string line;
  line.reserve(text.size());
  bool after_blank = false;
  for (size_t offset = 0; offset < text.size();) {
    const size_t begin = offset;
    const char32_t character = next_character(text, offset);
    if (is_blank(character)) {
      after_blank = !line.empty();
      continue;
    }
    if (std::exchange(after_blank, false)) {
      line += ' ';
    }
    // Plain words and the single spaces between them are copied in one piece.
    const auto is_plain = [](char byte, char next) -> bool {
      return ((byte > ' ') & (byte < 0x7F)) | ((byte == ' ') & (next > ' ') & (next < 0x7F));
    };
    offset = character < 0x80 ? end_of_run(text, offset, is_plain) : offset;
    line += character == U'\uFFFD' ? "\uFFFD" : text.substr(begin, offset - begin);
  }
  return line;
}

std::string quote(std::string_view text) {
  std::string start(prefix(text, 1000));
  redact_text(start);
  return "'" + escaped_line(start, 200) + "'";
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t begin = 0; begin <= text.size();) {
    const size_t end = std::min(text.find(separator, begin), text.size());
    parts.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    joined.append(&part == parts.data() ? "" : separator).append(part);
  }
  return joined;
}

std::string replace_all(std::string_view text, std::string_view old_part, std::string_view new_part) {
  std::string replaced;
  for (size_t at = 0; !old_part.empty() && (at = text.find(old_part)) != std::string_view::npos;) {
    replaced.append(text.substr(0, at)).append(new_part);
    text.remove_prefix(at + old_part.size());
  }
  return replaced.append(text);
}

std::string with_plain_lines(std::string_view text) {
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:";
  return !text.empty() && text.find_first_not_of(plain) == std::string_view::npos
             ? std::string(text)
             : "'" + replace_all(text, "'", R"('\'')") + "'";
}

std::string count_of(size_t count, std::string_view singular, std::string_view plural) {
  return formatted("{} {}", count, count == 1 ? singular : plural);
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> two_back(b.size() + 1);
  std::vector<size_t> previous(b.size() + 1);
  std::vector<size_t> current(b.size() + 1);
  std::iota(current.begin(), current.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    two_back.swap(previous);
    previous.swap(current);
    current[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        current[j] = std::min(current[j], two_back[j - 2] + 1);
      }
    }
  }
  return current.back();
}

std::vector<std::string> near_names(std::string_view typed, std::span<const std::string> candidates) {
  const std::string wanted = fold(prefix(typed, 200));
  std::vector<std::pair<size_t, std::string>> near;
  for (const std::string& candidate : candidates) {
    const std::string name = fold(candidate);
    const size_t distance = edit_distance(wanted, name);
    const bool one_holds_the_other =
        std::min(name.size(), wanted.size()) >= 3 && (name.contains(wanted) || wanted.contains(name));
    if (one_holds_the_other || distance <= std::max<size_t>(1, wanted.size() / 3)) {
      near.emplace_back(distance, candidate);
    }
  }
  std::ranges::sort(near);
  std::vector<std::string> names;
  for (auto& [distance, name] : near) {
    if (names.size() < 3 && (names.empty() || names.back() != name)) {
      names.push_back(std::move(name));
    }
  }
  return names;
}

std::string suggestion(std::string_view typed, std::span<const std::string> candidates) {
  std::vector<std::string> names = near_names(typed, candidates);
  std::ranges::transform(names, names.begin(), quote);
  return names.empty() ? "" : formatted("; did you mean {}?", join(names, " or "));
}

} // namespace lumen
