// Stems and stop words.
#include "base/format.hpp"
#include "base/word_list.hpp"
#include "search/fts5.hpp"
#include "search/tokenizer.hpp"

#include <algorithm>
#include <memory>

namespace lumen {
namespace {

// FTS5's Porter stemmer, which can be reached only as a tokenizer of some connection.
class Porter {
public:
  Porter() {
    sqlite3* connection = nullptr;
    sqlite3_open(":memory:", &connection);
    m_connection.reset(connection);
    fts5_api& api = fts5_of(connection);
    void* context = nullptr;
    const char* parent = "ascii";
    if (api.xFindTokenizer(&api, "porter", &context, &m_methods) != SQLITE_OK ||
        m_methods.xCreate(context, &parent, 1, &m_tokenizer) != SQLITE_OK) {
      fail(ErrorCode::system, "cannot start SQLite's stemmer");
    }
  }
  Porter(const Porter&) = delete;
  Porter& operator=(const Porter&) = delete;
  ~Porter() { m_methods.xDelete(m_tokenizer); }

  std::string stem(std::string_view word) {
    std::string result;
    const auto keep = [](void* into, int /*flags*/, const char* token, int size, int /*begin*/, int /*end*/) {
      static_cast<std::string*>(into)->assign(token, static_cast<size_t>(size));
      return SQLITE_OK;
    };
    m_methods.xTokenize(m_tokenizer, &result, FTS5_TOKENIZE_DOCUMENT, word.data(), static_cast<int>(word.size()), keep);
    return result;
  }

private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_connection{nullptr, sqlite3_close};
  fts5_tokenizer m_methods{};
  Fts5Tokenizer* m_tokenizer = nullptr;
};

// "don" and its like are what is left of "don't".
constexpr WordList k_stop_words(
    "a about after again all also am an and any anything are aren as at be because been before being both but by can "
    "cannot could couldn did didn do does doesn doing don during each for from had hadn has hasn have haven having he "
    "her here hers him his how i if in into is isn it its itself just me might more most much must my no nor not of "
    "on once only or other our ours own please same shall she should shouldn so some something such than that the "
    "their theirs them then there these they this those through to too until us very was wasn we were weren what when "
    "where whether which while who whom whose why will with would wouldn you your yours");

} // namespace

std::string stem(std::string_view folded_word) {
  if (folded_word.size() < 3 || !std::ranges::all_of(folded_word, [](char c) { return c >= 'a' && c <= 'z'; })) {
    return std::string(folded_word);
  }
  thread_local Porter porter;
  return porter.stem(folded_word);
}

bool is_stop_word(std::string_view folded_word) {
  return k_stop_words.has(folded_word);
}

} // namespace lumen
