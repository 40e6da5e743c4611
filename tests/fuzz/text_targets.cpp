#include "base/format.hpp"
#include "base/front_matter.hpp"
#include "base/secrets/secrets.hpp"
#include "base/text.hpp"
#include "encoder/model.hpp"
#include "search/tokenizer.hpp"
#include "targets.hpp"

#include <nlohmann/json.hpp>

namespace lumen::fuzz {
namespace {

// A line for each token, or for each that has the term `only`.
std::string tokens_in(std::string_view text, const Beginnings& wanted = Beginnings::all(), std::string_view only = "") {
  std::string lines;
  const auto add = [&](const WordToken& token) {
    if (only.empty() || token.term == only) {
      lines += formatted("{} {} {} {}\n", static_cast<int>(token.kind), token.term, token.begin, token.end);
    }
  };
  tokenize(text, add, wanted);
  return lines;
}

std::string ids_of(std::span<const encoder::Piece> pieces) {
  std::string ids;
  for (const encoder::Piece& piece : pieces) {
    ids += std::to_string(piece.id) + ' ';
  }
  return ids;
}

} // namespace

void tokenize_words(std::string_view input) {
  std::string last_term;
  tokenize(input, [&](const WordToken& token) {
    require(token.begin <= token.end && token.end <= input.size(), "a token lies inside the text");
    require(!token.term.empty() && is_valid_utf8(token.term) && is_valid_utf8(token.word), "a token is text");
    last_term = token.term;
  });
  // A comma after a word lets the tokenizer take its shortcut, and a semicolon does not.
  require_same(tokens_in(replace_all(input, ",", ";")), tokens_in(input), "punctuation does not change the words");
  if (!last_term.empty()) {
    Beginnings wanted;
    wanted.add(last_term);
    require_same(tokens_in(input, wanted, last_term), tokens_in(input, Beginnings::all(), last_term),
                 "looking for one term finds it wherever it is");
  }
}

void cut_pieces(std::string_view input) {
  const std::vector<encoder::Piece> pieces = encoder::word_pieces(input);
  uint32_t previous = 0;
  for (const auto& [id, begin, end] : pieces) {
    require(id != encoder::k_padding_id && id != encoder::k_start_id && id != encoder::k_end_id &&
                id < encoder::k_vocabulary_size,
            "a piece is in the vocabulary, and is no marker");
    require(previous <= begin && begin < end && end <= input.size(), "pieces follow the text");
    previous = begin;
    if (const std::string_view written = input.substr(begin, end - begin);
        id != encoder::k_unknown_id && is_ascii(written) && one_line(written) == written) {
      require_same(replace_all(encoder::model().vocabulary.spelling_of(id), encoder::k_continuation, ""),
                   to_lower_ascii(written), "a piece spells the bytes that it stands for");
    }
  }
  const size_t half = pieces.size() / 2;
  require_same(ids_of(encoder::word_pieces(input, half)), ids_of(std::span(pieces).first(half)),
               "a limit gives the first pieces");
  if (const size_t space = input.find(' ', input.size() / 2); space != std::string_view::npos) {
    require_same(ids_of(encoder::word_pieces(input.substr(0, space))) +
                     ids_of(encoder::word_pieces(input.substr(space))),
                 ids_of(pieces), "words are cut apart from each other");
  }
}

void redact(std::string_view input) {
  const RedactionRules rules{.personal = input.size() % 2 == 1};
  std::string once(input);
  size_t removed = 0;
  redact_text(once, rules, [&](Secret /*kind*/, std::string_view value) {
    require(!value.empty(), "a secret has bytes");
    ++removed;
  });
  require(removed > 0 || once == input, "the observer hears of every change");
  require(is_valid_utf8(once) || !is_valid_utf8(input), "no character is cut");
  std::string twice = once;
  redact_text(twice, rules);
  require_same(twice, once, "a second pass changes nothing");

  constexpr std::string_view key = "Zq7Kp2Xv9Zq7Kp2Xv9Zq7Kp2Xv9Zq7Kp2Xv9";
  std::string planted =
      formatted("{} ghp_{} {}", input.substr(0, input.size() / 2), key, input.substr(input.size() / 2));
  redact_text(planted, rules);
  require(!planted.contains(key) || input.contains(key), "a key is found among any other text");
}

void read_front_matter(std::string_view input) {
  const std::string text = replace_all(repair_utf8(input), "\r", "");
  const FrontMatter matter(text);
  require(text.ends_with(matter.body()) && matter.is_present() == (matter.body().size() < text.size()),
          "the body is all that follows the fields");
  require(matter.fields().is_object() && (matter.is_present() || matter.fields().empty()), "the fields are a table");
  for (auto field = matter.fields().begin(); field != matter.fields().end(); ++field) {
    require(field->is_structured() || field->is_string() || field->is_null(), "every scalar is a string");
    require(trim(matter.text(field.key())) == matter.text(field.key()), "a text is trimmed");
    for (const std::string& item : matter.list(field.key())) {
      require(!item.empty() && trim(item) == item, "a list has no blank item");
    }
  }
  const std::string from_windows = replace_all(text, "\n", "\r\n");
  require_same(dump_json(FrontMatter(from_windows).fields()), dump_json(matter.fields()),
               "line endings do not change the fields");
}

} // namespace lumen::fuzz
