#include "search/word_index.hpp"

#include "base/ids.hpp"
#include "base/text.hpp"
#include "search/fts5.hpp"
#include "search/tokenizer.hpp"
#include "store/columns.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace lumen {
namespace {

constexpr std::array<float, 3> k_column_weights{2, 2, 1}; // title, tags, content
constexpr size_t k_most_kept_postings = size_t{1} << 20U;
constexpr size_t k_short_list = 48;
constexpr size_t k_longest_spelling = 32;
constexpr const char* k_walk_type = "lumen_walk";

struct Walk {
  Postings postings;
  size_t most;
  size_t long_from = postings.size() + k_short_list;
  bool is_done = false;
};

// Exceptions must not pass through SQLite's C frames.
template <typename Action>
int as_sqlite_code(Action action) noexcept {
  try {
    return action();
  } catch (...) {
    return SQLITE_NOMEM;
  }
}

int add_posting(const Fts5ExtensionApi* api, Fts5Context* context, void* data) {
  Fts5PhraseIter position;
  int column = 0;
  int offset = 0;
  float frequency = 0;
  for (api->xPhraseFirst(context, 0, &position, &column, &offset); column >= 0;
       api->xPhraseNext(context, &position, &column, &offset)) {
    frequency += k_column_weights[std::min(static_cast<size_t>(column), k_column_weights.size() - 1)];
  }
  return as_sqlite_code([&] {
    auto& walk = *static_cast<Walk*>(data);
    walk.postings.push_back({static_cast<Row>(api->xRowid(context)), frequency});
    walk.is_done = walk.is_done || walk.postings.size() >= walk.most;
    return walk.is_done ? SQLITE_DONE : SQLITE_OK;
  });
}

// Called for each row that matches. Once a list proves long, it is quicker to look the term up again and visit all
// its rows without a trip through SQL for each.
void walk_postings(const Fts5ExtensionApi* api, Fts5Context* context, sqlite3_context* result, int count,
                   sqlite3_value** values) {
  auto* walk = static_cast<Walk*>(count == 1 ? sqlite3_value_pointer(values[0], k_walk_type) : nullptr);
  int code = SQLITE_MISUSE;
  if (walk != nullptr && walk->postings.size() < walk->long_from) {
    code = add_posting(api, context, walk);
  } else if (walk != nullptr) {
    walk->postings.clear();
    code = api->xQueryPhrase(context, 0, walk, add_posting);
    walk->is_done = true;
  }
  if (code != SQLITE_OK && code != SQLITE_DONE) {
    sqlite3_result_error_code(result, code);
  }
}

} // namespace

// The tokenizer `lumen`, whose one instance is the WordIndex itself.
struct Fts5Bridge {
  using Emit = int (*)(void*, int, const char*, int, int, int);

  static int create(void* index, const char** /*arguments*/, int /*count*/, Fts5Tokenizer** instance) {
    *instance = static_cast<Fts5Tokenizer*>(index);
    return SQLITE_OK;
  }

  static int run(Fts5Tokenizer* instance, void* context, int flags, const char* text, int size, Emit emit) {
    // A query is always one term, which has been through the tokenizer already.
    if ((flags & FTS5_TOKENIZE_QUERY) != 0) {
      return emit(context, 0, text, size, 0, size);
    }
    return as_sqlite_code([&] {
      auto& index = *reinterpret_cast<WordIndex*>(instance);
      int code = SQLITE_OK;
      tokenize({text, static_cast<size_t>(size)}, [&](const WordToken& token) {
        if (token.kind == WordToken::Kind::word) {
          ++index.m_words_seen;
        }
        if (is_spellable(token.word)) {
          index.note_spelling(token.word);
        }
        if (code == SQLITE_OK) {
          code = emit(context, 0, token.term.data(), static_cast<int>(token.term.size()), static_cast<int>(token.begin),
                      static_cast<int>(token.end));
        }
      });
      return code;
    });
  }
};

bool is_spellable(std::string_view folded_word) {
  return folded_word.size() >= 4 && folded_word.size() <= k_longest_spelling &&
         std::ranges::all_of(folded_word, [](char c) { return c >= 'a' && c <= 'z'; });
}

WordIndex::WordIndex(Database& database) : m_database(database) {
  fts5_api& api = fts5_of(database.handle());
  fts5_tokenizer tokenizer{Fts5Bridge::create, [](Fts5Tokenizer*) {}, Fts5Bridge::run};
  database.check(api.xCreateTokenizer(&api, "lumen", this, &tokenizer, nullptr));
  database.check(api.xCreateFunction(&api, "walk_postings", nullptr, walk_postings, nullptr));
}

// Lengths are kept with the other facts about a row, so FTS5 stores none. The index is kept in step by the write
// pipeline and not by triggers, because FTS5 writes out a segment for each statement that has one.
void WordIndex::recreate() {
  m_database.exec(R"sql(
    DROP TABLE IF EXISTS words;
    CREATE VIRTUAL TABLE words USING fts5(title, tags, content, content = memories, content_rowid = 'row',
                                          columnsize = 0, tokenize = lumen);
    INSERT INTO words (words, rank) VALUES ('secure-delete', 1);
    DROP TABLE IF EXISTS spellings;
    CREATE TABLE spellings (size INTEGER, word TEXT, PRIMARY KEY (size, word)) WITHOUT ROWID;
  )sql");
}

void WordIndex::refill() {
  discard();
  m_database.exec("DELETE FROM spellings; INSERT INTO words (words) VALUES ('rebuild')");
}

size_t WordIndex::add(const Memory& memory) {
  m_words_seen = 0;
  m_database.run("INSERT INTO words (rowid, title, tags, content) VALUES (?, ?, ?, ?)", memory.row, memory.title,
                 join(memory.tags, "\n"), memory.content);
  return m_words_seen;
}

// Spellings stay: the old text lives on in its revision, and a word without postings is never offered.
void WordIndex::remove(const Memory& memory) {
  m_database.run("INSERT INTO words (words, rowid, title, tags, content) VALUES ('delete', ?, ?, ?, ?)", memory.row,
                 memory.title, join(memory.tags, "\n"), memory.content);
}

void WordIndex::flush() {
  for (const std::string& word : m_new_spellings) {
    m_database.run("INSERT OR IGNORE INTO spellings VALUES (?, ?)", word.size(), word);
  }
  m_new_spellings.clear();
}

void WordIndex::discard() {
  m_new_spellings.clear();
  std::ranges::fill(m_noted, 0);
}

void WordIndex::note_spelling(std::string_view word) {
  if (!m_noted.empty()) {
    const uint64_t hash = stable_hash(word);
    const auto mark = static_cast<uint32_t>(hash >> 32U);
    if (std::exchange(m_noted[hash & (m_noted.size() - 1)], mark) == mark) {
      return;
    }
  }
  m_new_spellings.emplace(word);
}

// A negative amount starts the merge, and would start it anew after each write of another process.
bool WordIndex::merge_some() {
  const int64_t before = sqlite3_total_changes64(m_database.handle());
  m_database.run("INSERT INTO words (words, rank) VALUES ('merge', ?)", m_is_merging ? 1000 : -1000);
  m_is_merging = sqlite3_total_changes64(m_database.handle()) - before >= 2;
  return m_is_merging;
}

void WordIndex::check() {
  m_database.run("INSERT INTO words (words, rank) VALUES ('integrity-check', 1)");
  discard();
}

// `known` is the start of the list.
Postings WordIndex::walk(const std::string& term, size_t most, Postings known) {
  const Row last_known = known.empty() ? 0 : known.back().row;
  Walk walk{std::move(known), most};
  SqlStatement statement =
      m_database.query("SELECT walk_postings(words, ?) FROM words WHERE words MATCH ? AND rowid > ?");
  statement.bind_pointer(&walk, k_walk_type);
  statement.bind('"' + replace_all(term, "\"", "\"\"") + '"');
  statement.bind(last_known);
  while (!walk.is_done && statement.step()) {
  }
  return std::move(walk.postings);
}

std::shared_ptr<const Postings> WordIndex::keep(const std::string& term, Postings postings) {
  const auto size_of = [](const Postings& list) { return list.capacity() + 16; };
  if (const auto before = m_kept.extract(term)) {
    m_kept_size -= size_of(*before.mapped().postings);
  }
  if (m_kept_size + size_of(postings) > k_most_kept_postings) {
    forget_postings();
  }
  m_kept_size += size_of(postings);
  return m_kept[term].postings = std::make_shared<const Postings>(std::move(postings));
}

std::shared_ptr<const Postings> WordIndex::postings(const std::string& term) {
  Postings known;
  if (const auto kept = m_kept.find(term); kept != m_kept.end()) {
    const auto& [postings, is_whole] = kept->second;
    if (is_whole) {
      return postings;
    }
    known.reserve(postings->size() + std::min(postings->size(), k_short_list));
    known.append_range(*postings);
  }
  return keep(term, walk(term, SIZE_MAX, std::move(known)));
}

void WordIndex::expect_later_rows() {
  for (auto& [term, kept] : m_kept) {
    kept.is_whole = false;
  }
}

void WordIndex::forget_postings() {
  m_kept.clear();
  m_kept_size = 0;
}

double WordIndex::estimate_count(const std::string& term, size_t row_count) {
  Postings sample = walk(term, k_short_list);
  if (sample.size() < k_short_list) {
    return static_cast<double>(keep(term, std::move(sample))->size());
  }
  return static_cast<double>(k_short_list * row_count) / sample.back().row;
}

std::vector<std::string> WordIndex::completions(const std::string& start) {
  constexpr size_t most = 12;
  std::vector<std::string> found;
  for (size_t size = start.size() + 1; size <= k_longest_spelling && found.size() < most; ++size) {
    found.append_range(texts_of(m_database.query(
        "SELECT word FROM spellings WHERE size = ?1 AND word > ?2 AND word < ?2 || '~' LIMIT ?3", size, start, most)));
  }
  return found;
}

std::vector<std::string> WordIndex::near_spellings(const std::string& word) {
  const size_t slips = word.size() >= 9 ? 2 : 1;
  std::vector<std::string> near;
  // Most slips spare the first letter, which narrows the words to compare to a few ranges.
  for (size_t size = word.size() - slips; size <= word.size() + slips; ++size) {
    SqlStatement same_start = m_database.query(
        "SELECT word FROM spellings WHERE size = ?1 AND word > ?2 AND word < ?2 || '~'", size, word.substr(0, 1));
    const auto letters = [](std::string_view text) {
      uint32_t set = 0;
      for (const char letter : text) {
        set |= 1U << (static_cast<unsigned>(letter) & 31U);
      }
      return set;
    };
    for (const uint32_t wanted = letters(word); same_start.step();) {
      const std::string_view stored = same_start.view(0);
      if (static_cast<size_t>(std::popcount(letters(stored) ^ wanted)) <= 2 * slips &&
          edit_distance(word, stored) <= slips) {
        near.emplace_back(stored);
      }
    }
  }
  if (near.empty()) {
    std::vector<std::string> others{word.substr(1), std::string{word[1], word[0]} + word.substr(2)};
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      others.push_back(letter + word);
      others.push_back(letter + word.substr(1));
    }
    std::ranges::copy_if(others, std::back_inserter(near), [&](const std::string& other) {
      return m_database.number("SELECT 1 FROM spellings WHERE size = ? AND word = ?", other.size(), other) != 0;
    });
  }
  return near;
}

} // namespace lumen
