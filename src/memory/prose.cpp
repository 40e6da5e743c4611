#include "memory/prose.hpp"

#include "base/text.hpp"
#include "base/word_list.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace lumen {
namespace {

constexpr WordList k_abbreviations{"e.g i.e vs cf approx incl Mr Mrs Ms Dr St Prof Jr"};
constexpr WordList k_open_endings{"a an the of to in on at for with by from and or but is are was that than as not"};
constexpr WordList k_short_is{"it that there here what he she who"};

// Shorter lines were broken on purpose.
constexpr size_t k_wrapped_line_bytes = 60;

constexpr std::array<std::pair<std::string_view, std::string_view>, 7> k_contractions{
    {{"n't", "not"}, {"'ll", "will"}, {"'re", "are"}, {"'ve", "have"}, {"'d", "would"}, {"'m", "am"}, {"'s", "is"}}};

bool is_one_of(char32_t character, std::u32string_view set) {
  return set.contains(character);
}

size_t marker_size(std::string_view line) {
  const size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
  const bool is_numbered =
      digits > 0 && digits < 3 && digits < line.size() && (line[digits] == '.' || line[digits] == ')');
  const size_t end = is_numbered ? digits + 1 : line.find_first_not_of("#>-*+");
  return end > 0 && end < line.size() && line[end] == ' ' ? end + 1 : 0;
}

bool is_wrapped(std::string_view line, std::string_view next) {
  const bool ends_openly = line.ends_with(',') || k_open_endings.has(line.substr(line.rfind(' ') + 1));
  return marker_size(next) == 0 && (ends_openly || (line.size() >= k_wrapped_line_bytes && is_lower(next[0])));
}

void split_run(Sentence run, std::vector<Sentence>& sentences) {
  const std::string_view text = run.text;
  size_t begin = 0;
  size_t word = 0;
  for (size_t at = 0; at < text.size();) {
    const size_t mark = at;
    const char32_t character = next_character(text, at);
    bool ends = is_one_of(character, U"。！？");
    if (character == '.' || character == '!' || character == '?') {
      at = std::min(text.find_first_not_of("\"')*", at), text.size());
      const std::string_view before = text.substr(word, mark - word);
      const bool is_initial = (before.size() == 1 || before.size() == 3) && is_upper(before[0]) &&
                              is_upper(before.back()) && (before.size() == 1 || before[1] == '.');
      ends = at < text.size() && text[at] > 0 && text[at] <= ' ' && !before.empty() &&
             (character != '.' || (!is_initial && !before.ends_with('.') && !before.ends_with('/') &&
                                   !k_abbreviations.has(before.substr(0, 8))));
    } else if (character <= ' ' || character == '(') {
      word = at;
    }
    if (ends || at == text.size()) {
      run.text = trim(text.substr(begin, at - begin));
      begin = at;
      if (!run.text.empty()) {
        sentences.push_back(run);
      }
    }
  }
}

enum class CharacterKind { letter, ideograph, other };

CharacterKind kind_of(char32_t character) {
  if (character < 0x80) {
    const char byte = static_cast<char>(character);
    return is_lower(byte) || is_upper(byte) || is_digit(byte) || byte == '_' ? CharacterKind::letter
                                                                             : CharacterKind::other;
  }
  const auto code = static_cast<utf8proc_int32_t>(character);
  const utf8proc_category_t category = utf8proc_category(code);
  if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO) {
    return CharacterKind::other;
  }
  return character >= 0x3040 && character <= 0x9FFF ? CharacterKind::ideograph : CharacterKind::letter;
}

bool letter_at(std::string_view text, size_t at) {
  return at < text.size() && kind_of(next_character(text, at)) == CharacterKind::letter;
}

size_t word_end(std::string_view text, size_t at) {
  while (at < text.size()) {
    size_t next = at;
    const char32_t character = next_character(text, next);
    const bool is_inside_number = character == ',' && is_digit(text[at - 1]) && next + 2 < text.size() &&
                                  std::ranges::all_of(text.substr(next, 3), is_digit);
    if (kind_of(character) == CharacterKind::letter || is_inside_number || is_one_of(character, U"+#%") ||
        (is_one_of(character, U".-/:@'’") && letter_at(text, next))) {
      at = next;
    } else if (text.substr(at).starts_with("://") || text.substr(at).starts_with("::")) {
      at += 2;
    } else {
      break;
    }
  }
  return at;
}

void add_word(std::string_view text, std::vector<Word>& words) {
  std::string folded = is_ascii(text) ? to_lower_ascii(text) : replace_all(fold(text), "’", "'");
  if (folded == "cannot" || folded == "cant" || folded == "can't") {
    folded = "cann't";
  } else if (folded == "won't" || folded == "wont") {
    folded = "willn't";
  } else if (folded == "dont" || folded == "doesnt" || folded == "isnt" || folded == "didnt") {
    folded.insert(folded.size() - 1, "'");
  }
  for (const auto& [ending, meaning] : k_contractions) {
    if (folded.size() > ending.size() && folded.ends_with(ending)) {
      folded.resize(folded.size() - ending.size());
      const bool is_verb = ending != "'s" || k_short_is.has(folded);
      words.push_back({text, folded == "let" ? "lets" : folded});
      if (is_verb) {
        words.push_back({text, std::string(meaning)});
      }
      return;
    }
  }
  if (!folded.empty()) {
    words.push_back({text, std::move(folded)});
  }
}

} // namespace

std::vector<Sentence> split_sentences(std::string_view text) {
  std::vector<Sentence> sentences;
  Sentence run;
  std::string_view previous;
  std::string_view fence;
  const auto finish = [&] {
    split_run(run, sentences);
    run.text = previous = {};
  };
  for (const std::string_view whole : split(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0), '\n')) {
    const std::string_view line = trim(whole);
    if (!fence.empty()) {
      fence = line.starts_with(fence) ? "" : fence;
    } else if (line.empty() || line.starts_with("~~~") || (line.starts_with("```") && line.rfind("```") < 3)) {
      finish();
      fence = line.substr(0, line.find_first_not_of("`~"));
      ++run.paragraph;
    } else if (!previous.empty() && is_wrapped(previous, line)) {
      run.text = {run.text.data(), line.data() + line.size()};
      previous = line;
    } else {
      finish();
      run.is_quoted = line.starts_with('>');
      run.text = previous = line.substr(marker_size(line));
      if (line.starts_with('#') && marker_size(line) > 0) {
        run.heading = 0;
        finish();
        run.heading = sentences.size();
      }
    }
  }
  finish();
  return sentences;
}

std::vector<Word> split_words(std::string_view sentence) {
  std::vector<Word> words;
  words.reserve(sentence.size() / 4);
  for (size_t at = 0; at < sentence.size();) {
    const size_t begin = at;
    const char32_t character = next_character(sentence, at);
    const CharacterKind kind = kind_of(character);
    at += character == '-' && sentence.substr(at).starts_with('-') ? 1 : 0;
    if (kind == CharacterKind::letter || (is_one_of(character, U"./-:@$€£") && letter_at(sentence, at))) {
      at = word_end(sentence, at);
      add_word(sentence.substr(begin, at - begin), words);
    } else if (kind == CharacterKind::ideograph) {
      add_word(sentence.substr(begin, at - begin), words);
    } else if (is_one_of(character, U",;:()-–—|，；：") && !words.empty() && !words.back().is_break() &&
               !sentence.substr(begin).starts_with("()") && (character != ')' || sentence[begin - 1] != '(')) {
      words.push_back({sentence.substr(begin, at - begin), ","});
    }
  }
  return words;
}

} // namespace lumen
