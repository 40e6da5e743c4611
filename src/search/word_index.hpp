#pragma once

#include "store/store.hpp"

#include <unordered_map>
#include <unordered_set>

namespace lumen {

struct Posting {
  Row row;
  float frequency; // Occurrences, with those in the title and the tags counted more.
};

// In the order of their rows.
using Postings = std::vector<Posting>;

// The FTS5 table over titles, tags and contents, and the list of words that misspellings are compared with.
class WordIndex {
public:
  explicit WordIndex(Database& database);
  WordIndex(const WordIndex&) = delete;
  WordIndex& operator=(const WordIndex&) = delete;

  void recreate();

  // Makes both anew from the memories, for a flush to finish. Removing a memory is not enough to erase its words:
  // spellings stay, and FTS5 keeps the start of a page's first word as that page's key.
  void refill();

  // Returns the memory's length in words.
  size_t add(const Memory& memory);
  void remove(const Memory& memory);
  void flush();
  void discard();

  // For megabytes of text: a spelling that an earlier flush has stored is no longer offered again at each one.
  void expect_much_text() { m_noted.resize(size_t{1} << 19U); }

  // Does a short step toward one segment, which is quickest to search. Returns whether more is left.
  bool merge_some();

  // The lists are kept, up to a bound, until forget_postings is called for a change of the index.
  std::shared_ptr<const Postings> postings(const std::string& term);
  void forget_postings();

  // In place of that, for a change that only added rows after all others: each list is extended at its next use.
  void expect_later_rows();

  // About how many memories have the term, judged by the first few of `row_count` rows.
  double estimate_count(const std::string& term, size_t row_count);

  // Stored words that one slip of the keyboard, or two in a long word, would turn into `word`.
  std::vector<std::string> near_spellings(const std::string& word);

  // The shortest few stored words that start so.
  std::vector<std::string> completions(const std::string& start);

  // Throws `damaged` if the table does not agree with the memories. Needs the write lock.
  void check();

private:
  friend struct Fts5Bridge;

  struct Kept {
    std::shared_ptr<const Postings> postings;
    bool is_whole = true;
  };

  void note_spelling(std::string_view word);
  Postings walk(const std::string& term, size_t most, Postings known = {});
  std::shared_ptr<const Postings> keep(const std::string& term, Postings postings);

  Database& m_database;
  bool m_is_merging = false;
  size_t m_words_seen = 0;
  std::unordered_set<std::string> m_new_spellings;
  std::vector<uint32_t> m_noted; // The low bits of a word's hash choose a place, which holds the high ones.
  std::unordered_map<std::string, Kept> m_kept;
  size_t m_kept_size = 0;
};

// Whether a word is of the kind whose spelling is checked: plain letters, and not so short that any slip is a word.
bool is_spellable(std::string_view folded_word);

} // namespace lumen
