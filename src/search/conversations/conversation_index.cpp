#include "search/conversations/conversation_index.hpp"

#include "search/bm25.hpp"
#include "search/coming.hpp"
#include "search/conversations/skimmer.hpp"
#include "search/corpus.hpp"
#include "search/excerpt.hpp"
#include "store/page_cache.hpp"

#include <ranges>

namespace lumen {
namespace {

// Rises with the memories' index, whose words these are, and with each change to what is derived only here.
constexpr int64_t k_conversation_index_version = k_index_version + 1;

constexpr size_t k_reranked = 20;

// The rows with the highest word scores, best first, and among equals the one that was read last.
std::vector<std::pair<float, Row>> best_by_words(const Query& query, std::span<const uint32_t> lengths, size_t count) {
  size_t rows = 0;
  size_t words = 0;
  for (const uint32_t length : lengths) {
    rows += length != 0 ? 1 : 0;
    words += length;
  }
  const float per_word = bm25::per_word(rows, words);
  std::vector<float> sums(lengths.size());
  for (const QueryTerm& term : query.terms) {
    const float weight = term.idf * bm25::per_idf(query);
    for (const auto [row, frequency] : *term.postings.front()) {
      if (row < lengths.size() && lengths[row] != 0) {
        sums[row] += bm25::part(weight, frequency, per_word * static_cast<float>(lengths[row]));
      }
    }
  }
  const auto scored = std::views::iota(Row{0}, static_cast<Row>(sums.size())) |
                      std::views::transform([&](Row row) { return std::pair(sums[row], row); });
  std::vector<std::pair<float, Row>> best(std::min(count, sums.size()));
  std::ranges::partial_sort_copy(scored | std::views::reverse, best, std::greater());
  std::erase_if(best, [](const auto& one) { return one.first == 0; });
  return best;
}

} // namespace

ConversationIndex::ConversationIndex(const Path& data_dir)
    : m_store(data_dir), m_words(m_store.database()), m_facts(m_store.database(), "facts") {
  Database& database = m_store.database();
  const auto is_outdated = [&] {
    return database.number("SELECT version FROM word_index") != k_conversation_index_version;
  };
  if (is_outdated()) {
    WriteTransaction transaction(database);
    if (is_outdated()) {
      rebuild();
      flush();
    }
    transaction.commit();
  }
}

// The tables are those that WordIndex works on. The settings trade a little memory for far fewer merges, and keep
// those in short steps.
void ConversationIndex::rebuild() {
  m_words.expect_much_text();
  m_store.database().exec(R"sql(
    DROP TABLE IF EXISTS words;
    CREATE VIEW IF NOT EXISTS texts AS SELECT row, '' AS title, '' AS tags, text AS content FROM messages;
    CREATE VIRTUAL TABLE words USING fts5(title, tags, content, content = texts, content_rowid = 'row',
                                          columnsize = 0, tokenize = lumen);
    INSERT INTO words (words, rank) VALUES ('secure-delete', 1), ('hashsize', 16777216), ('automerge', 8),
                                           ('crisismerge', 64);
    CREATE TABLE IF NOT EXISTS spellings (size INTEGER, word TEXT, PRIMARY KEY (size, word)) WITHOUT ROWID;
  )sql");
  m_words.refill();
  m_facts.recreate();
  m_store.for_each_message([&](Row row, const MessageFacts& facts) { m_facts.edit(row) = facts; });
  m_store.database().run("UPDATE word_index SET version = ?", k_conversation_index_version);
}

// Nothing mirrors the facts, so they need no seq.
void ConversationIndex::flush() {
  m_words.flush();
  m_facts.flush(0);
}

void ConversationIndex::add(Utterance& message) {
  m_words.expect_much_text();
  message.row = m_store.last_row() + 1;
  const size_t length = std::max<size_t>(1, m_words.add({.row = message.row, .content = message.text}));
  m_store.add(message, length);
  m_facts.edit(message.row) = {message.conversation, message.at, length};
}

void ConversationIndex::remove(const Utterance& message) {
  m_words.remove({.row = message.row, .content = message.text});
  m_store.remove(message);
  m_facts.edit(message.row) = {};
}

Query ConversationIndex::look_up_words(std::string_view text) {
  m_words.forget_postings();
  const Corpus corpus{&m_words, m_store.last_row()};
  return look_up(text, std::span(&corpus, 1), Wording::question);
}

std::string ConversationIndex::passage(std::string_view text, std::string_view query, size_t bytes) {
  return excerpt(text, look_up_words(query), std::nullopt, bytes);
}

// By row, with 0 for one that is not searched.
std::vector<uint32_t> ConversationIndex::searched_lengths(const ConversationQuestion& question) {
  const std::vector<int64_t> keys = question.project ? m_store.keys_in(*question.project) : std::vector<int64_t>();
  std::vector<uint32_t> lengths(m_store.last_row() + size_t{1});
  // Most messages follow another of their conversation.
  std::optional<int64_t> conversation;
  bool is_searched = false;
  m_facts.pass_through([&](size_t number, const PackedTable<MessageFacts>::Block& block) {
    const size_t first = number * block.size();
    for (size_t row = first; row < std::min(first + block.size(), lengths.size()); ++row) {
      const MessageFacts& facts = block[row - first];
      if (conversation != facts.conversation) {
        conversation = facts.conversation;
        is_searched = !question.project || std::ranges::binary_search(keys, facts.conversation);
      }
      lengths[row] = is_searched && facts.at >= question.since ? static_cast<uint32_t>(facts.length) : 0;
    }
  });
  return lengths;
}

ConversationAnswer ConversationIndex::search(const ConversationQuestion& question) {
  const ReadTransaction snapshot(m_store.database());
  const SmallPageCache small_cache(m_store.database());
  std::optional<ComingMeaning> coming;
  if (question.uses_meaning) {
    coming.emplace(question.text, m_store.last_row() > k_many_rows);
  }
  const Query query = look_up_words(question.text);
  ConversationAnswer answer{.corrections = query.corrections};
  const size_t count = std::max(question.limit, coming ? k_reranked : 0);
  for (const auto& [score, row] : best_by_words(query, searched_lengths(question), count)) {
    Utterance message = m_store.at(row);
    message.text = excerpt(message.text, query, std::nullopt, question.passage_bytes);
    answer.hits.push_back({std::move(message), score});
  }
  if (const auto meaning = coming ? coming->get() : std::nullopt) {
    // This only adds, so the hits that it has seen stay ahead of the others.
    const Skimmer skimmer(*meaning);
    for (ConversationHit& hit : answer.hits | std::views::take(k_reranked)) {
      hit.score += skimmer.score(hit.message.text);
    }
  }
  keep_best(answer.hits, question.limit, &ConversationHit::score);
  return answer;
}

} // namespace lumen
