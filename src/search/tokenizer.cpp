#include "search/tokenizer.hpp"

#include "base/text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <vector>

namespace lumen {
namespace {

constexpr size_t k_longest_term = 80;

enum class Class { other, lower, upper, digit, mark, unspaced, symbol };

// Scripts that put no space between words, and Hangul, whose words carry their particles.
bool is_unspaced(char32_t character) {
  constexpr std::array<std::pair<char32_t, char32_t>, 9> ranges{{{0x0E00, 0x0EFF},
                                                                 {0x1000, 0x11FF},
                                                                 {0x1780, 0x17FF},
                                                                 {0x3005, 0x31FF},
                                                                 {0x3400, 0x9FFF},
                                                                 {0xAC00, 0xD7FF},
                                                                 {0xF900, 0xFAFF},
                                                                 {0xFF66, 0xFFDC},
                                                                 {0x20000, 0x3FFFF}}};
  return std::ranges::any_of(ranges, [&](auto range) { return character >= range.first && character <= range.second; });
}

Class classify(char32_t character) {
  if (character < 0x80) {
    return character >= 'a' && character <= 'z'   ? Class::lower
           : character >= 'A' && character <= 'Z' ? Class::upper
           : character >= '0' && character <= '9' ? Class::digit
                                                  : Class::other;
  }
  switch (utf8proc_category(static_cast<utf8proc_int32_t>(character))) {
  case UTF8PROC_CATEGORY_LU:
  case UTF8PROC_CATEGORY_LT:
    return Class::upper;
  case UTF8PROC_CATEGORY_LL:
  case UTF8PROC_CATEGORY_LM:
  case UTF8PROC_CATEGORY_LO:
  case UTF8PROC_CATEGORY_NL:
    return is_unspaced(character) ? Class::unspaced : Class::lower;
  case UTF8PROC_CATEGORY_ND:
    return Class::digit;
  case UTF8PROC_CATEGORY_MN:
  case UTF8PROC_CATEGORY_MC:
    return Class::mark;
  case UTF8PROC_CATEGORY_SO:
    return character == U'\uFFFD' ? Class::other : Class::symbol;
  default:
    return character == U'\u00AD' ? Class::mark : Class::other;
  }
}

bool is_letter(Class kind) {
  return kind == Class::lower || kind == Class::upper;
}

bool is_alphanumeric(Class kind) {
  return is_letter(kind) || kind == Class::digit;
}

// The same for a letter of either case.
unsigned low_bits(char byte) {
  return static_cast<unsigned char>(byte) & 31U;
}

class Tokenizer {
public:
  Tokenizer(std::string_view text, const std::function<void(const WordToken&)>& visit, const Beginnings& wanted)
      : m_text(text), m_visit(visit), m_wanted(wanted) {}

  void run() {
    while (m_at < m_text.size()) {
      const auto [kind, end] = peek(m_at);
      if (is_letter(kind) && end == m_at + 1 && read_plain_word()) {
        continue;
      }
      if (is_alphanumeric(kind)) {
        read_compound();
      } else if (kind == Class::unspaced) {
        read_unspaced();
      } else {
        if (kind == Class::symbol) {
          emit(WordToken::Kind::word, m_text.substr(m_at, end - m_at), m_at, end);
        }
        m_at = end;
      }
    }
  }

private:
  struct Character {
    Class kind;
    size_t end;
  };
  struct Part {
    size_t begin;
    size_t end;
  };

  Character peek(size_t at) const {
    if (at >= m_text.size()) {
      return {Class::other, at};
    }
    const auto byte = static_cast<unsigned char>(m_text[at]);
    if (byte < 0x80) {
      return {classify(byte), at + 1};
    }
    const Class kind = classify(next_character(m_text, at));
    return {kind, at};
  }

  // Adds the parts of a run of letters and digits, and returns the class of its last character.
  Class read_run() {
    const size_t first_part = m_parts.size();
    const size_t begin = m_at;
    size_t digit_edges = 0;
    Class previous = peek(m_at).kind;
    m_parts.push_back({begin, begin});
    for (Character next = peek(m_at); is_alphanumeric(next.kind) || next.kind == Class::mark; next = peek(m_at)) {
      if (next.kind != Class::mark && m_at > begin) {
        const bool at_digit_edge = (previous == Class::digit) != (next.kind == Class::digit);
        digit_edges += at_digit_edge ? 1 : 0;
        if (at_digit_edge || (next.kind == Class::upper && (previous == Class::lower || starts_word(next)))) {
          m_parts.push_back({m_at, m_at});
        }
        previous = next.kind;
      }
      m_parts.back().end = m_at = next.end;
    }
    // `utf8` and `10MB` have parts. A hash or a key has none.
    if (digit_edges > 2) {
      m_parts.resize(first_part);
      m_parts.push_back({begin, m_at});
    }
    return previous;
  }

  // The S of `HTTPServer` does, and the L of `URLs` does not.
  bool starts_word(Character capital) const {
    const Character second = peek(capital.end);
    return second.kind == Class::lower && (m_text[capital.end] != 's' || peek(second.end).kind == Class::lower);
  }

  // Moves past what joins two runs into a compound, if that is what follows.
  bool skip_joint(Class before) {
    size_t end = m_at;
    while (end < m_text.size() && m_text[end] == '_') {
      ++end;
    }
    const std::string_view rest = m_text.substr(m_at);
    if (rest.starts_with('-') ||
        (rest.starts_with('.') && before == Class::digit && peek(m_at + 1).kind == Class::digit)) {
      ++end;
    }
    const bool joins = end > m_at && is_alphanumeric(peek(end).kind);
    m_at = joins ? end : m_at;
    return joins;
  }

  void skip_contraction() {
    const std::string_view rest = m_text.substr(m_at);
    const size_t apostrophe = rest.starts_with('\'') ? 1 : rest.starts_with("’") ? 3 : 0;
    if (apostrophe == 0) {
      return;
    }
    for (const std::string_view ending : {"s", "t", "d", "m", "ll", "re", "ve"}) {
      const size_t end = m_at + apostrophe + ending.size();
      if (rest.substr(apostrophe).starts_with(ending) && !is_alphanumeric(peek(end).kind)) {
        m_at = end;
        return;
      }
    }
  }

  // A shortcut for most of any text: small ASCII letters, the first of either case, and then a space or a comma.
  bool read_plain_word() {
    size_t end = m_at + 1;
    while (end < m_text.size() && m_text[end] >= 'a' && m_text[end] <= 'z') {
      ++end;
    }
    if (end == m_text.size() || (m_text[end] != ' ' && m_text[end] != '\n' && m_text[end] != ',')) {
      return false;
    }
    if (const std::string_view word = m_text.substr(m_at, end - m_at); m_wanted.may_lead_to_term(word)) {
      emit(WordToken::Kind::word, to_lower_ascii(word), m_at, end);
    }
    m_at = end + 1;
    return true;
  }

  void read_compound() {
    const size_t begin = m_at;
    m_parts.clear();
    while (skip_joint(read_run())) {
    }
    // C++, C# and F# are not the letters C and F.
    if (m_at == begin + 1 && is_letter(peek(begin).kind)) {
      const std::string_view rest = m_text.substr(m_at);
      m_parts.back().end = m_at += rest.starts_with("++") ? 2 : rest.starts_with('#') ? 1 : 0;
    }
    if (m_parts.size() > 1 && m_at - begin <= k_longest_term &&
        m_wanted.may_lead_to_term(m_text.substr(begin, std::min<size_t>(m_parts.front().end - begin, 2)))) {
      std::string whole(m_text.substr(begin, m_at - begin));
      std::erase_if(whole, [](char byte) { return byte == '_' || byte == '-'; });
      emit(WordToken::Kind::compound, fold(whole), begin, m_at);
    }
    for (const Part& part : m_parts) {
      if (const std::string_view word = m_text.substr(part.begin, part.end - part.begin);
          m_wanted.may_lead_to_term(word)) {
        emit(WordToken::Kind::word, fold(word), part.begin, part.end);
      }
    }
    skip_contraction();
  }

  void read_unspaced() {
    const size_t begin = m_at;
    for (Character next = peek(m_at); next.kind == Class::unspaced || next.kind == Class::mark; next = peek(m_at)) {
      m_at = next.end;
    }
    const std::string folded = fold(m_text.substr(begin, m_at - begin));
    const std::string_view run = folded;
    // Folding seldom changes a run's length. Where it does, the offsets are only near.
    const auto emit_range = [&](WordToken::Kind kind, size_t from, size_t to) {
      emit(kind, run.substr(from, to - from), std::min(begin + from, m_at), std::min(begin + to, m_at));
    };
    for (size_t previous = 0, at = 0; at < run.size();) {
      const size_t current = at;
      next_character(run, at);
      emit_range(current == 0 && at == run.size() ? WordToken::Kind::word : WordToken::Kind::letter, current, at);
      if (current > 0) {
        emit_range(WordToken::Kind::word, previous, at);
      }
      previous = current;
    }
  }

  void emit(WordToken::Kind kind, std::string_view word, size_t begin, size_t end) {
    word = prefix(word, k_longest_term);
    if (!word.empty()) {
      m_visit({kind, word, stem(word), begin, end});
    }
  }

  std::string_view m_text;
  const std::function<void(const WordToken&)>& m_visit;
  const Beginnings& m_wanted;
  size_t m_at = 0;
  std::vector<Part> m_parts;
};

} // namespace

Beginnings Beginnings::all() {
  Beginnings all;
  all.m_seconds.fill(~0U);
  return all;
}

// Porter changes a second letter only where that is the stem's last.
void Beginnings::add(std::string_view term) {
  m_seconds[low_bits(term[0])] |= term.size() > 2 ? 1U << low_bits(term[1]) : ~0U;
}

bool Beginnings::may_lead_to_term(std::string_view written) const {
  const auto may_fold = [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; };
  const uint32_t seconds = m_seconds[low_bits(written[0])];
  return may_fold(written[0]) ||
         (written.size() == 1 || may_fold(written[1]) ? seconds : seconds & (1U << low_bits(written[1]))) != 0;
}

void tokenize(std::string_view text, const std::function<void(const WordToken&)>& visit, const Beginnings& wanted) {
  Tokenizer(text, visit, wanted).run();
}

} // namespace lumen
