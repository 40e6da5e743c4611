#include "base/escapes.hpp"

#include "base/format.hpp"
#include "base/runs.hpp"
#include "base/text.hpp"
#include "base/word_list.hpp"

#include <utf8proc.h>

namespace lumen {
namespace {

// Not <user>, <tool> or <message>: those are the stuff of ordinary XML, and no client frames a turn with them.
constexpr WordList k_turn_tags(
    "system sys assistant human system-reminder system_reminder system-prompt system_prompt system-message "
    "system_message function_calls function_results tool_call tool_use tool_result tool_response tool_output "
    "user-prompt-submit-hook task-notification local-command-stdout command-name command-message hook_context "
    "session_context environment_context user_instructions user_query user_message memory-context start_of_turn "
    "end_of_turn");

constexpr auto k_is_always_safe = [](char byte, char /*next*/) -> bool {
  return ((byte >= ' ') & (byte <= '~') & (byte != '<') & (byte != '[')) | (byte == '\n') | (byte == '\t');
};

// `rest` starts with "<" or "[".
bool opens_turn_tag(std::string_view rest) {
  constexpr size_t longest_tag = 40;
  const std::string tag = to_lower_ascii(rest.substr(0, longest_tag));
  if (tag.front() == '[') {
    return rest.starts_with("[INST]") || rest.starts_with("[/INST]");
  }
  // A model's special token: <|im_start|>.
  if (tag.starts_with("<|")) {
    const size_t end = tag.find_first_of(" \n|", 2);
    return end != std::string::npos && end > 2 && tag.compare(end, 2, "|>") == 0;
  }
  const size_t begin = std::min(tag.find_first_not_of("/ ", 1), tag.size());
  // A name ends at whatever may itself be escaped too, so that a second pass finds no new tag.
  size_t end = begin;
  while (end < tag.size() && tag[end] > ' ' && tag[end] < '\x7f' && !std::string_view("<>[\\").contains(tag[end])) {
    ++end;
  }
  const std::string_view name = std::string_view(tag).substr(begin, end - begin);
  // "a < system && b" is a comparison.
  const bool is_spaced = tag.starts_with("< ") && tag.find_first_not_of(' ', end) != tag.find('>');
  return (k_turn_tags.has(name) && !is_spaced) || name.starts_with("antml:") || tag.starts_with("<｜");
}

bool is_invisible(char32_t character) {
  const utf8proc_property_t& property = *utf8proc_get_property(static_cast<utf8proc_int32_t>(character));
  // The library does not know the ignorable code points that are unassigned.
  const bool is_reserved = character == 0x2065 || (character >= 0xFFF0 && character <= 0xFFFB) ||
                           (character >= 0xE0000 && character <= 0xE0FFF);
  return property.ignorable != 0 || is_reserved || property.category == UTF8PROC_CATEGORY_CC ||
         property.category == UTF8PROC_CATEGORY_ZL || property.category == UTF8PROC_CATEGORY_ZP;
}

// Whether an invisible character shapes the text around it. One such mark cannot carry a message, as a run could.
bool shapes_text(char32_t character, char32_t before, std::string_view after) {
  constexpr char32_t emoji_style = 0xFE0F;
  const bool follows_script = before > 0x7F && !is_invisible(before);
  if (character == emoji_style || character == 0xFE0E) {
    return follows_script || after.starts_with("\u20E3");
  }
  // The two joiners, and the two marks of direction.
  return character >= 0x200C && character <= 0x200F &&
         (follows_script || (character == 0x200D && before == emoji_style));
}

std::string escape_of(char32_t character) {
  const auto code = static_cast<uint32_t>(character);
  return code < 0x10000 ? formatted("\\u{:04x}", code)
                        : formatted("\\u{:04x}\\u{:04x}", 0xD800 + ((code - 0x10000) >> 10U), 0xDC00 + (code & 0x3FFU));
}

} // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  size_t copied = 0;
  char32_t before = 0;
  for (size_t at = 0; at < text.size();) {
    if (const size_t end = end_of_run(text, at, k_is_always_safe); end > at) {
      before = 0;
      at = end;
      continue;
    }
    const char byte = text[at];
    const size_t begin = at;
    const char32_t character = next_character(text, at);
    const bool is_unsafe = byte == '<' || byte == '['
                               ? opens_turn_tag(text.substr(begin))
                               : is_invisible(character) && !text.substr(begin).starts_with("\r\n") &&
                                     !shapes_text(character, before, text.substr(at));
    before = is_unsafe ? 0 : character;
    if (is_unsafe) {
      safe.append(text.substr(copied, begin - copied)).append(escape_of(character));
      copied = at;
    }
  }
  return safe.append(text.substr(copied));
}

std::string escaped_line(std::string_view text, size_t bytes) {
  return shorten(escaped(one_line(text)), bytes);
}

} // namespace lumen
