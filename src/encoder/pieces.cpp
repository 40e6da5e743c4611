#include "encoder/pieces.hpp"

#include "base/text.hpp"
#include "encoder/model.hpp"

#include <utf8proc.h>

#include <algorithm>

namespace lumen::encoder {
namespace {

// A longer word is one unknown piece.
constexpr size_t k_max_word_characters = 100;

enum class Kind { ignored, space, punctuation, letter };

Kind kind_of_ascii(utf8proc_int32_t character) {
  const auto lower = static_cast<char32_t>(character) | 0x20U;
  if ((lower >= 'a' && lower <= 'z') || (character >= '0' && character <= '9')) {
    return Kind::letter;
  }
  if (character == ' ' || character == '\t' || character == '\n' || character == '\r') {
    return Kind::space;
  }
  return character < ' ' || character == 0x7F ? Kind::ignored : Kind::punctuation;
}

Kind kind_of(utf8proc_int32_t character) {
  if (character < 0x80) {
    return kind_of_ascii(character);
  }
  const utf8proc_category_t category = utf8proc_category(character);
  if (category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_CO ||
      category == UTF8PROC_CATEGORY_MN || character == 0xFFFD) {
    return Kind::ignored;
  }
  if (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP) {
    return Kind::space;
  }
  return category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO ? Kind::punctuation : Kind::letter;
}

// These are the reference tokenizer's ranges, which are not all of Unicode's.
bool is_ideograph(utf8proc_int32_t character) {
  constexpr std::pair<int32_t, int32_t> ranges[] = {{0x3400, 0x4DBF},   {0x4E00, 0x9FFF},   {0xF900, 0xFAFF},
                                                    {0x20000, 0x2A6DF}, {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF},
                                                    {0x2F800, 0x2FA1F}};
  return std::ranges::any_of(ranges, [&](auto range) { return character >= range.first && character <= range.second; });
}

// Gathers the characters of a word, and cuts it into the longest pieces that the vocabulary has, from the left.
class WordCutter {
public:
  explicit WordCutter(std::vector<Piece>& pieces) : m_pieces(pieces) {}

  // Takes a decomposed character that came from the bytes `begin` to `end`.
  void add(utf8proc_int32_t character, uint32_t begin, uint32_t end) {
    const Kind kind = kind_of(character);
    const bool stands_alone = kind == Kind::punctuation || (character >= 0x80 && is_ideograph(character));
    if (stands_alone || kind == Kind::space) {
      end_word();
    }
    if (stands_alone || kind == Kind::letter) {
      append(character, begin, end);
    }
    if (stands_alone) {
      end_word();
    }
  }

  void end_word() {
    const size_t piece_count = m_pieces.size();
    if (m_length > k_max_word_characters || !cut()) {
      m_pieces.resize(piece_count);
      m_pieces.push_back({k_unknown_id, m_characters.front().begin, m_end});
    }
    m_word.clear();
    m_length = 0;
  }

private:
  struct Character {
    uint32_t begin;
    uint32_t end;
    size_t end_in_word;
  };

  void append(utf8proc_int32_t character, uint32_t begin, uint32_t end) {
    if (m_length < k_max_word_characters) {
      if (character < 0x80) {
        m_word += static_cast<char>(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
      } else {
        std::array<utf8proc_uint8_t, 4> bytes{};
        m_word.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(utf8proc_tolower(character), bytes.data()));
      }
      m_characters[m_length] = {begin, end, m_word.size()};
    }
    ++m_length;
    m_end = end;
  }

  PieceId find(size_t first, size_t last) {
    const size_t from = first == 0 ? 0 : m_characters[first - 1].end_in_word;
    const size_t size = m_characters[last].end_in_word - from;
    if (size > m_vocabulary.longest_spelling) {
      return k_padding_id;
    }
    m_spelling.assign(first == 0 ? "" : k_continuation).append(m_word, from, size);
    return m_vocabulary.slots[m_vocabulary.slot_of(m_spelling)];
  }

  bool cut() {
    for (size_t first = 0; first < m_length;) {
      size_t past = m_length + 1;
      PieceId id = k_padding_id;
      while (id == k_padding_id) {
        if (--past == first) {
          return false;
        }
        id = find(first, past - 1);
      }
      m_pieces.push_back({id, m_characters[first].begin, m_characters[past - 1].end});
      first = past;
    }
    return true;
  }

  const Vocabulary& m_vocabulary = model().vocabulary;
  std::vector<Piece>& m_pieces;
  std::array<Character, k_max_word_characters> m_characters{};
  size_t m_length = 0;
  uint32_t m_end = 0;
  std::string m_word;
  std::string m_spelling;
};

} // namespace

std::vector<Piece> word_pieces(std::string_view text, size_t most) {
  std::vector<Piece> pieces;
  WordCutter cutter(pieces);
  for (size_t offset = 0; offset < text.size() && pieces.size() < most;) {
    const auto begin = static_cast<uint32_t>(offset);
    // No character has more than four parts in its canonical decomposition.
    std::array<utf8proc_int32_t, 4> parts{static_cast<utf8proc_int32_t>(next_character(text, offset))};
    const utf8proc_ssize_t count =
        parts[0] < 0x80 ? 1
                        : utf8proc_decompose_char(parts[0], parts.data(), parts.size(), UTF8PROC_DECOMPOSE, nullptr);
    for (const utf8proc_int32_t part : std::span(parts).first(static_cast<size_t>(count))) {
      cutter.add(part, begin, static_cast<uint32_t>(offset));
    }
  }
  cutter.end_word();
  pieces.resize(std::min(pieces.size(), most));
  return pieces;
}

} // namespace lumen::encoder
