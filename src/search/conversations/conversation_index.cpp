#include "search/conversations/conversation_index.hpp"

#include "search/bm25.hpp"
#include "search/corpus.hpp"
#include "search/excerpt.hpp"
#include "search/search.hpp"

#include <numeric>

namespace lumen {
namespace {

constexpr size_t k_reranked = 12;
// Around the words that matched. Three times as much ranks no better, and takes twice as long.
constexpr size_t k_reranked_bytes = 160;
constexpr float k_reranking_weight = 2.0F;

// The rows with the highest word scores, best first, and among equals the one that was read last.
std::vector<std::pair<float, Row>> best_by_words(ConversationStore& store, const Query& query,
                                                 const ConversationQuestion& question, size_t count) {
  // 0 stands for a row that is not searched.
  std::vector<uint32_t> lengths(store.last_row() + size_t{1});
  size_t rows = 0;
  size_t words = 0;
  store.for_each_length(question.project, question.since, [&](Row row, size_t length) {
    lengths[row] = static_cast<uint32_t>(length);
    ++rows;
    words += length;
  });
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
  std::vector<std::pair<float, Row>> scored;
  for (Row row = 0; row < sums.size(); ++row) {
    if (sums[row] > 0) {
      scored.emplace_back(sums[row], row);
    }
  }
  std::vector<std::pair<float, Row>> best(std::min(count, scored.size()));
  std::ranges::partial_sort_copy(scored, best, std::greater());
  return best;
}

// Only ever adds, so the hits that it has seen stay ahead of the others.
void rerank(std::span<ConversationHit> hits, std::string_view text, const Query& query) {
  const auto asked = hits.size() > 1 ? meaning_of(text, encoder::Threads::two) : std::nullopt;
  if (!asked) {
    return;
  }
  for (ConversationHit& hit : hits) {
    const std::string core = excerpt(hit.message.text, query, std::nullopt, k_reranked_bytes);
    const encoder::Embedding said = encode_query(core, encoder::Threads::two).whole;
    const float cosine = std::inner_product(said.begin(), said.end(), asked->whole.begin(), 0.0F);
    hit.score += k_reranking_weight * asked->fitness * std::max(cosine, 0.0F);
  }
}

} // namespace

ConversationIndex::ConversationIndex(const Path& data_dir) : m_store(data_dir), m_words(m_store.database()) {
  Database& database = m_store.database();
  const auto is_outdated = [&] { return database.number("SELECT version FROM word_index") != k_index_version; };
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
  m_store.database().run("UPDATE word_index SET version = ?", k_index_version);
}

void ConversationIndex::add(Utterance& message) {
  m_words.expect_much_text();
  message.row = m_store.last_row() + 1;
  m_store.add(message, std::max<size_t>(1, m_words.add({.row = message.row, .content = message.text})));
}

void ConversationIndex::remove(const Utterance& message) {
  m_words.remove({.row = message.row, .content = message.text});
  m_store.remove(message);
}

Query ConversationIndex::look_up_words(std::string_view text) {
  m_words.forget_postings();
  const Corpus corpus{&m_words, m_store.last_row()};
  return look_up(text, std::span(&corpus, 1), Wording::question);
}

std::string ConversationIndex::passage(std::string_view text, std::string_view query, size_t bytes) {
  return excerpt(text, look_up_words(query), std::nullopt, bytes);
}

ConversationAnswer ConversationIndex::search(const ConversationQuestion& question) {
  const ReadTransaction snapshot(m_store.database());
  const Query query = look_up_words(question.text);
  ConversationAnswer answer{.corrections = query.corrections};
  const size_t reranked = question.uses_meaning ? k_reranked : 0;
  for (const auto& [score, row] : best_by_words(m_store, query, question, std::max(question.limit, reranked))) {
    Utterance message = m_store.at(row);
    message.text = excerpt(message.text, query, std::nullopt, question.passage_bytes);
    answer.hits.push_back({std::move(message), score});
  }
  rerank(std::span(answer.hits).first(std::min(reranked, answer.hits.size())), question.text, query);
  keep_best(answer.hits, question.limit, &ConversationHit::score);
  return answer;
}

} // namespace lumen
