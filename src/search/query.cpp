#include "search/query.hpp"

#include "base/text.hpp"
#include "search/corpus.hpp"
#include "search/tokenizer.hpp"

#include <algorithm>
#include <cmath>

namespace lumen {
namespace {

constexpr size_t k_most_terms = 48;
constexpr size_t k_most_terms_of_a_memory = 20;
constexpr size_t k_most_terms_weighed = 256;
constexpr size_t k_rare = 3;
constexpr size_t k_most_corrections_tried = 4;

struct Word {
  std::string word;
  std::string term;
  WordToken::Kind kind;
  bool is_identifier;
  size_t count = 0;
  double telling = 0;
};

// "follow-up" and "2026-11-05" are no identifiers.
bool is_identifier(const WordToken& token, std::string_view as_written) {
  const bool has_digit = as_written.find_first_of("0123456789") != std::string_view::npos;
  const bool has_letter = token.word.find_first_of("abcdefghijklmnopqrstuvwxyz") != std::string_view::npos;
  return token.word.size() >= 5 && has_letter &&
         (has_digit || (token.kind == WordToken::Kind::compound && std::ranges::count(as_written, '-') != 1));
}

std::vector<Word> distinct_words(std::string_view text, Wording wording) {
  std::vector<Word> words;
  std::unordered_map<std::string, size_t> places;
  tokenize(text, [&](const WordToken& token) {
    const auto [place, is_new] = places.try_emplace(std::string(token.term), words.size());
    if (is_new) {
      words.push_back({std::string(token.word), std::string(token.term), token.kind,
                       is_identifier(token, text.substr(token.begin, token.end - token.begin))});
    }
    Word& word = words[place->second];
    ++word.count;
    // "using" and "us" share a stem.
    if (!is_new && is_stop_word(word.word)) {
      word.word = token.word;
    }
  });
  const auto is_stop = [](const Word& word) { return is_stop_word(word.word); };
  if (wording == Wording::prompt || !std::ranges::all_of(words, is_stop)) {
    std::erase_if(words, is_stop);
  }
  return words;
}

// Unlike FTS5's, this stays positive for a word that most rows have, as is usual in a small store.
double idf(double rows, double rows_with_term) {
  return std::log(1 + (std::max(rows - rows_with_term, 0.0) + 0.5) / (rows_with_term + 0.5));
}

void keep_most_telling(std::vector<Word>& words, size_t count, const std::function<double(const Word&)>& rarity) {
  if (words.size() <= count) {
    return;
  }
  for (Word& word : words) {
    word.telling =
        word.kind == WordToken::Kind::letter ? 0 : (1 + std::log(static_cast<double>(word.count))) * rarity(word);
  }
  std::ranges::stable_sort(words, std::greater(), &Word::telling);
  words.resize(count);
}

class Lookup {
public:
  explicit Lookup(std::span<const Corpus> corpora) : m_corpora(corpora) {
    for (const Corpus& corpus : corpora) {
      m_rows += static_cast<double>(corpus.rows);
    }
  }

  double rows() const { return m_rows; }

  // 0 for a word that no memory has, since it could find nothing.
  double estimate_idf(const Word& word) const {
    double count = 0;
    for (const Corpus& corpus : m_corpora) {
      count += corpus.words->estimate_count(word.term, corpus.rows);
    }
    return count == 0 ? 0 : idf(m_rows, count);
  }

  static size_t count_of(const QueryTerm& term) {
    size_t count = 0;
    for (const auto& postings : term.postings) {
      count += postings->size();
    }
    return count;
  }

  QueryTerm find(const std::string& text) const {
    QueryTerm term{text};
    for (const Corpus& corpus : m_corpora) {
      term.postings.push_back(corpus.words->postings(text));
    }
    term.idf = static_cast<float>(idf(m_rows, static_cast<double>(count_of(term))));
    return term;
  }

  // The nearest stored word, and among equals the one that most memories have. A word that may still be being typed is
  // nearest to those that complete it.
  std::optional<std::pair<std::string, QueryTerm>> correct(const std::string& word, bool may_be_unfinished) const {
    std::optional<std::pair<std::string, QueryTerm>> best;
    const auto rank = [&](const auto& pair) {
      const bool completes = may_be_unfinished && pair.first.starts_with(word);
      return std::pair(completes ? 0 : edit_distance(word, pair.first), pair.second.idf);
    };
    for (const Corpus& corpus : m_corpora) {
      std::vector<std::string> candidates = corpus.words->near_spellings(word);
      if (may_be_unfinished) {
        candidates.append_range(corpus.words->completions(word));
      }
      for (const std::string& near : candidates) {
        std::pair candidate(near, find(stem(near)));
        if (count_of(candidate.second) > 0 && (!best || rank(candidate) < rank(*best))) {
          best = std::move(candidate);
        }
      }
    }
    return best;
  }

private:
  std::span<const Corpus> m_corpora;
  double m_rows = 0;
};

// The model's vocabulary serves as a dictionary: "rule" is no slip for "role" just because no memory has it.
bool may_be_misspelt(const Word& word) {
  return word.kind == WordToken::Kind::word && is_spellable(word.word) && encoder::word_pieces(word.word).size() > 1;
}

} // namespace

Query look_up(std::string_view text, std::span<const Corpus> corpora, Wording wording) {
  const Lookup lookup(corpora);
  std::vector<Word> words = distinct_words(text, wording);
  keep_most_telling(words, wording == Wording::memory ? k_most_terms_of_a_memory : k_most_terms_weighed,
                    [](const Word& word) { return static_cast<double>(std::min<size_t>(word.word.size(), 8)); });
  keep_most_telling(words, k_most_terms, [&](const Word& word) { return lookup.estimate_idf(word); });

  Query query{.memories = static_cast<size_t>(lookup.rows())};
  size_t corrections_left = wording == Wording::question ? k_most_corrections_tried : 0;
  for (const Word& word : words) {
    QueryTerm term = lookup.find(word.term);
    if (Lookup::count_of(term) == 0 && corrections_left > 0 && may_be_misspelt(word)) {
      --corrections_left;
      if (auto corrected = lookup.correct(word.word, to_lower_ascii(text).ends_with(word.word))) {
        query.corrections.push_back({word.word, corrected->first});
        term = std::move(corrected->second);
      }
    }
    term.is_required = word.kind == WordToken::Kind::word;
    term.idf *= word.kind == WordToken::Kind::letter ? 0.5F : 1;
    term.is_rare_identifier = word.is_identifier && Lookup::count_of(term) <= k_rare;
    const bool is_found = Lookup::count_of(term) > 0;
    query.required_idf += term.is_required ? term.idf : 0;
    query.total_idf += is_found || term.is_required ? term.idf : 0;
    if (is_found) {
      query.terms.push_back(std::move(term));
    }
  }
  return query;
}

Query look_up(std::string_view text, std::span<Index* const> indexes, Wording wording) {
  std::vector<Corpus> corpora;
  corpora.reserve(indexes.size());
  for (Index* index : indexes) {
    corpora.push_back({&index->words(), index->row_count()});
  }
  return look_up(text, corpora, wording);
}

} // namespace lumen
