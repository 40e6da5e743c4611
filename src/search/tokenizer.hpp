#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

// Turns text into index terms, the same way for memories and for queries. Safe to call from any thread.
// A change to what it yields needs a new index version.
namespace lumen {

struct WordToken {
  enum class Kind {
    word,     // A word, or one part of a compound. In unspaced scripts, two neighbouring characters.
    compound, // `parseHttpDate`, `parse_http_date` or `rate-limit` as a whole. Its parts follow.
    letter,   // One character of a longer run in an unspaced script.
  };

  Kind kind;
  std::string_view word; // Folded.
  std::string_view term; // Folded and stemmed.
  size_t begin;          // The bytes of the text that it came from.
  size_t end;
};

// How certain terms begin. It may hold beginnings that were never added.
class Beginnings {
public:
  static Beginnings all();
  void add(std::string_view term);

  // Whether a word that is written like this could have one of the terms as its stem.
  bool may_lead_to_term(std::string_view written) const;

private:
  std::array<uint32_t, 32> m_seconds{}; // For each first letter. Letters are told apart by their low five bits.
};

// The token's views last until `visit` returns. A caller that looks for certain terms saves time by naming their
// beginnings, and may then not be shown the others.
void tokenize(std::string_view text, const std::function<void(const WordToken&)>& visit,
              const Beginnings& wanted = Beginnings::all());

// Porter's stem of an English word. Other words come back as they are.
std::string stem(std::string_view folded_word);

// Whether an English word says nothing of a text's subject. "not" is one.
bool is_stop_word(std::string_view folded_word);

} // namespace lumen
