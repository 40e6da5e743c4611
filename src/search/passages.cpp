#include "search/passages.hpp"

#include "base/text.hpp"
#include "search/tokenizer.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <map>

namespace lumen {
namespace {

using encoder::Piece;
using Pieces = std::span<const Piece>;

constexpr size_t k_passage_pieces = 128;
constexpr size_t k_title_pieces = 48;
constexpr size_t k_shortest_passage = 32;

// How many of `rest` go into a passage with room for `room`: up to the last end of a paragraph that leaves it
// `least` pieces, or else to a late end of a sentence or line.
size_t passage_size(std::string_view content, Pieces rest, size_t room, size_t least) {
  if (rest.size() <= room) {
    return rest.size();
  }
  size_t sentences = 0;
  for (size_t size = room; size >= least; --size) {
    const Piece& last = rest[size - 1];
    const std::string_view gap = content.substr(last.end, std::max(rest[size].begin, last.end) - last.end);
    const auto line_ends = std::ranges::count(gap, '\n');
    if (line_ends > 1) {
      return size;
    }
    const bool ends_sentence = !gap.empty() && std::string_view(".!?").contains(content[last.end - 1]);
    if (sentences == 0 && size > room * 2 / 3 && (line_ends > 0 || ends_sentence)) {
      sentences = size;
    }
  }
  return sentences > 0 ? sentences : room;
}

// A title that only repeats the start of the content adds nothing.
bool repeats_content(std::string_view title, std::string_view content) {
  title.remove_suffix(title.ends_with("…") ? 3 : 0);
  return one_line(prefix(content, 2 * title.size() + 16)).starts_with(title);
}

// The model's input, and for each piece whether it says anything by itself.
class Input {
public:
  enum class Part { title, content };

  void add(std::string_view text, Pieces pieces, Part part = Part::content) {
    for (const Piece& piece : pieces) {
      m_pieces.push_back({piece.id, part == Part::title ? k_in_title : piece.begin});
      m_is_telling.push_back(is_telling(text, piece));
    }
  }

  Meaning encode(encoder::Threads threads) const {
    std::vector<encoder::Embedding> in_context(m_pieces.size());
    Meaning meaning{encoder::encode(m_pieces, threads, in_context)};
    const bool takes_all = std::ranges::find(m_is_telling, true) == m_is_telling.end();
    std::map<encoder::PieceId, size_t> first_use;
    for (size_t at = 0; at < m_pieces.size(); ++at) {
      if (takes_all || m_is_telling[at]) {
        if (const auto [first, is_new] = first_use.emplace(m_pieces[at].id, at); !is_new) {
          encoder::Embedding& sum = in_context[first->second];
          std::ranges::transform(sum, in_context[at], sum.begin(), std::plus());
        }
      }
    }
    for (const auto& [piece, at] : first_use) {
      meaning.words.push_back(encoder::sign_bits(in_context[at]));
      meaning.places.push_back(m_pieces[at].begin);
    }
    return meaning;
  }

private:
  std::vector<Piece> m_pieces;
  std::vector<bool> m_is_telling;
};

} // namespace

bool is_telling(std::string_view text, const Piece& piece) {
  const std::string word = fold(text.substr(piece.begin, piece.end - piece.begin));
  const bool is_punctuation = word.size() == 1 && std::isalnum(static_cast<unsigned char>(word[0])) == 0;
  return !is_punctuation && !is_stop_word(word);
}

PassageVectors encode_passages(std::string_view title, std::string_view content, encoder::Threads threads,
                               const std::function<bool(size_t)>& go_on) {
  const std::vector<Piece> lead = encoder::word_pieces(repeats_content(title, content) ? "" : title, k_title_pieces);
  const size_t room = k_passage_pieces - lead.size();
  const std::vector<Piece> pieces = encoder::word_pieces(content);
  PassageVectors vectors;
  size_t done = 0;
  do {
    if (done > 0 && !go_on(vectors.passages.size())) {
      return vectors;
    }
    // A few last words mean little alone, so they take some of the passage before them.
    const size_t first = std::min(done, pieces.size() - std::min(pieces.size(), k_shortest_passage));
    const Pieces rest = Pieces(pieces).subspan(first);
    // The first passage stands for the whole memory until the others are done, so it is kept full.
    const Pieces passage = rest.first(passage_size(content, rest, room, done == 0 ? room * 7 / 8 : k_shortest_passage));
    Input input;
    input.add(title, lead, Input::Part::title);
    input.add(content, passage);
    const TextRange range = passage.empty() ? TextRange{} : TextRange{passage.front().begin, passage.back().end};
    vectors.passages.push_back({range, input.encode(threads)});
    done = first + passage.size();
  } while (done < pieces.size());
  vectors.is_complete = true;
  return vectors;
}

Meaning encode_query(std::string_view text, encoder::Threads threads) {
  std::vector<Piece> pieces = encoder::word_pieces(text);
  if (pieces.size() > k_passage_pieces) {
    pieces.erase(pieces.begin() + k_passage_pieces / 2, pieces.end() - k_passage_pieces / 2);
  }
  Input input;
  input.add(text, pieces);
  return input.encode(threads);
}

float model_fitness(std::string_view text) {
  float latin = 0;
  float other = 0;
  for (size_t at = 0; at < text.size();) {
    const char32_t character = next_character(text, at);
    const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(character));
    if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) {
      const bool is_latin = character < 0x0250 || (character >= 0x1E00 && character <= 0x1EFF);
      // One ideograph or syllable says as much as several letters.
      (is_latin ? latin : other) += character >= 0x3000 ? 3 : 1;
    }
  }
  return latin == 0 ? 0 : std::max(0.0F, 1 - 3 * other / (latin + other));
}

} // namespace lumen
