#pragma once

#include <string>
#include <string_view>
#include <vector>

// Sentences and words of what people and agents write, for rules that read English. All of it takes linear time, and
// the views point into the text that was given.
namespace lumen {

struct Sentence {
  std::string_view text; // Without the mark of a heading or a list item.
  size_t paragraph = 0;
  size_t heading = 0;     // The place, counted from 1, of the heading above it among the sentences; 0 for none.
  bool is_quoted = false; // Its line opens with ">".
};

// Leaves out fenced code. A line break ends a sentence unless the line was only wrapped.
std::vector<Sentence> split_sentences(std::string_view text);

struct Word {
  std::string_view text;
  std::string folded; // "," for every mark that ends a clause.

  bool is_break() const { return folded == ","; }
};

// Paths, versions and identifiers stay whole, contractions are spelt out ("don't" is "do" and "not"), and a Chinese
// or Japanese character is a word.
std::vector<Word> split_words(std::string_view sentence);

constexpr bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

constexpr bool is_upper(char byte) {
  return byte >= 'A' && byte <= 'Z';
}

constexpr bool is_lower(char byte) {
  return byte >= 'a' && byte <= 'z';
}

} // namespace lumen
