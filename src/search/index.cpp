#include "search/index.hpp"

#include "base/processor.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "search/corpus.hpp"

#include <algorithm>

namespace lumen {
namespace {

static_assert(sizeof(RowFacts) == 8);

uint32_t expiry_seconds(const Memory& memory) {
  return memory.expires_at
             ? static_cast<uint32_t>(std::clamp<int64_t>(to_milliseconds(*memory.expires_at) / 1000, 1, UINT32_MAX))
             : 0;
}

// Random, so that a file restored from a backup cannot come to have a number that a process remembers.
int64_t new_generation() {
  return static_cast<int64_t>(random_bits() >> 1U);
}

} // namespace

Index::Index(Store& store)
    : m_store(store), m_facts(store.database(), "row_facts"), m_words(store.database()), m_vectors(store.database()) {
  if (store.head().index_version < k_index_version) {
    WriteTransaction transaction(store.database());
    if (store.head().index_version < k_index_version) {
      rebuild_under_lock();
      transaction.commit();
    }
  }
}

Head Index::head() {
  const Head head = m_store.head();
  if (head.index_version > k_index_version) {
    fail(ErrorCode::refused, "{} was indexed by a newer Lumen. Upgrade Lumen and restart it, or run 'lumen reindex'",
         to_utf8(m_store.database().path()));
  }
  return head;
}

// Whether each change since was a new memory. Past a few, finding that out costs more than it saves.
bool Index::has_only_grown_since(const Head& before) {
  constexpr int64_t few = 100;
  const int64_t changes = m_head.seq - before.seq;
  return m_head.generation == before.generation && changes > 0 && changes <= few &&
         m_store.database().number("SELECT count(*) FROM revisions WHERE seq > ? AND revision = 1", before.seq) ==
             changes;
}

void Index::catch_up() {
  constexpr int64_t large_store = 5000;
  constexpr size_t first_search_bytes_per_row = 18;
  const Head before = std::exchange(m_head, head());
  if (m_head.active > large_store) {
    prepare_heap(first_search_bytes_per_row * static_cast<size_t>(m_head.active));
  }
  // Every change of a memory's words writes its facts, so this also says when postings are out of date.
  if (!m_facts.catch_up(m_head)) {
    return;
  }
  if (has_only_grown_since(before)) {
    m_words.expect_later_rows();
  } else {
    m_words.forget_postings();
  }
  size_t row_count = 0;
  size_t total_length = 0;
  for (size_t block = 0; block < m_facts.block_count(); ++block) {
    for (const RowFacts& facts : m_facts.block(block)) {
      row_count += facts.importance != 0 ? 1 : 0;
      total_length += facts.length;
    }
  }
  m_row_count = row_count;
  m_total_length = total_length;
}

std::vector<Row> Index::rows_tagged(std::string_view tag) {
  return m_store.database().rows("SELECT row FROM row_tags WHERE tag = ?", fold(tag));
}

void Index::update(const Memory* before, const Memory& after, const PassageVectors& vectors) {
  const bool new_text = before == nullptr || before->title != after.title || before->content != after.content;
  const bool new_tags = before == nullptr || before->tags != after.tags;
  RowFacts& facts = m_facts.edit(after.row);
  facts.expires_at = expiry_seconds(after);
  facts.importance = static_cast<uint8_t>(after.importance) & 15U;
  facts.category = static_cast<uint8_t>(after.category) & 15U;
  facts.state = after.state;
  if (new_text || new_tags) {
    if (before != nullptr) {
      m_words.remove(*before);
    }
    facts.length = static_cast<uint16_t>(std::min<size_t>(m_words.add(after), UINT16_MAX));
  }
  if (new_tags) {
    for (const std::string& tag : before != nullptr ? before->tags : std::vector<std::string>()) {
      m_store.database().run("DELETE FROM row_tags WHERE tag = ? AND row = ?", fold(tag), after.row);
    }
    for (const std::string& tag : after.tags) {
      m_store.database().run("INSERT OR IGNORE INTO row_tags VALUES (?, ?)", fold(tag), after.row);
    }
  }
  if (new_text) {
    m_vectors.set(after.row, vectors);
  }
}

void Index::flush(int64_t seq) {
  m_facts.flush(seq);
  m_words.flush();
  m_vectors.flush(seq);
}

void Index::discard() {
  m_facts.discard();
  m_words.discard();
  m_vectors.discard();
}

void Index::erase(std::span<const Row> rows) {
  Head erased = head();
  for (const Row row : rows) {
    RowFacts& facts = m_facts.edit(row);
    erased.active -= facts.importance != 0 && facts.state == State::active ? 1 : 0;
    facts = {};
    m_vectors.set(row, {.is_complete = true});
  }
  m_store.database().run("DELETE FROM row_tags WHERE row NOT IN (SELECT row FROM memories)");
  m_words.refill();
  erased.generation = new_generation();
  flush(++erased.seq);
  m_store.set_head(erased);
}

void Index::rebuild() {
  WriteTransaction transaction(m_store.database());
  rebuild_under_lock();
  transaction.commit();
}

bool Index::merge_some() {
  WriteTransaction transaction(m_store.database());
  head();
  const bool has_more = m_words.merge_some();
  transaction.commit();
  return has_more;
}

bool Index::are_facts_in_step() {
  size_t rows = 0;
  int64_t active = 0;
  int64_t tags = 0;
  for (const Row row : m_store.database().rows("SELECT row FROM memories")) {
    const Memory memory = m_store.at(row);
    const RowFacts facts = m_facts[row];
    const auto is_listed = [&](const std::string& tag) {
      return m_store.database().number("SELECT 1 FROM row_tags WHERE tag = ? AND row = ?", fold(tag), row) != 0;
    };
    if (facts.expires_at != expiry_seconds(memory) || facts.importance != memory.importance ||
        facts.category != static_cast<uint8_t>(memory.category) || facts.state != memory.state ||
        !std::ranges::all_of(memory.tags, is_listed)) {
      return false;
    }
    ++rows;
    active += memory.state == State::active ? 1 : 0;
    tags += std::ssize(memory.tags);
  }
  return rows == m_row_count && active == m_head.active &&
         tags == m_store.database().number("SELECT count(*) FROM row_tags");
}

std::optional<std::string_view> Index::find_fault() {
  {
    const ReadTransaction snapshot(m_store.database());
    catch_up();
    if (!are_facts_in_step()) {
      return "the table of filters";
    }
    if (!m_vectors.is_in_step(m_head)) {
      return "the table of vectors";
    }
  }
  const WriteTransaction lock(m_store.database());
  try {
    m_words.check();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::damaged) {
      throw;
    }
    return "the word index";
  }
  return std::nullopt;
}

void Index::rebuild_under_lock() {
  Head head = m_store.head();
  discard();
  m_facts.recreate();
  m_words.recreate();
  m_vectors.recreate();
  m_store.database().exec("DROP TABLE IF EXISTS row_tags;"
                          "CREATE TABLE row_tags (tag TEXT, row INTEGER, PRIMARY KEY (tag, row)) WITHOUT ROWID");
  head.active = 0;
  for (const Row row : m_store.database().rows("SELECT row FROM memories ORDER BY row")) {
    const Memory memory = m_store.at(row);
    update(nullptr, memory, {});
    head.active += memory.state == State::active ? 1 : 0;
  }
  head.generation = new_generation();
  head.index_version = k_index_version;
  flush(++head.seq);
  m_store.set_head(head);
}

} // namespace lumen
