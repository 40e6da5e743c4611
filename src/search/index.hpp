#pragma once

#include "search/vector_index.hpp"
#include "search/word_index.hpp"

namespace lumen {

// What scoring and filtering need to know of every row, small enough to load for all of them.
struct RowFacts {
  uint32_t expires_at;    // In Unix seconds; 0 for never.
  uint16_t length;        // In words.
  uint8_t importance : 4; // 0 where there is no such row.
  uint8_t category : 4;
  State state;

  bool is_expired(Time now) const { return expires_at != 0 && Time(std::chrono::seconds(expires_at)) <= now; }
};

// All that is derived from one store's memories to search them, retired ones included. It lives in the store's
// file, has a version of its own, and is built anew when that differs.
class Index {
public:
  explicit Index(Store& store);

  Store& store() { return m_store; }
  WordIndex& words() { return m_words; }
  VectorIndex& vectors() { return m_vectors; }

  // The store's head. Call first in each transaction.
  Head head();

  // For reading: brings what is held in memory up to the current transaction.
  void catch_up();
  const Head& caught_up_to() const { return m_head; }
  const PackedTable<RowFacts>& facts() const { return m_facts; }
  size_t row_count() const { return m_row_count; }
  size_t total_length() const { return m_total_length; }
  std::vector<Row> rows_tagged(std::string_view tag);

  // Many processes search only once, and gain nothing from keeping what they read.
  bool was_searched() const { return m_was_searched; }
  void note_search() { m_was_searched = true; }

  // For writing: `before` is null for a new memory. If title or content changed, `vectors` take the place of the old
  // ones. A transaction that updates must flush before it commits, and discard if it does not.
  void update(const Memory* before, const Memory& after, const PassageVectors& vectors);
  void flush(int64_t seq);
  void discard();

  // For memories that have been deleted from the store: leaves nothing that was derived from them, and sets the head.
  // It takes a time that grows with the store.
  void erase(std::span<const Row> rows);

  // Each in a transaction of its own. A rebuild leaves every vector pending; for the other, see WordIndex.
  void rebuild();
  bool merge_some();

  // Names the first part that does not agree with the memories, if any. Takes the write lock, and writes nothing.
  std::optional<std::string_view> find_fault();

private:
  bool has_only_grown_since(const Head& before);
  bool are_facts_in_step();
  void rebuild_under_lock();

  Store& m_store;
  PackedTable<RowFacts> m_facts;
  WordIndex m_words;
  VectorIndex m_vectors;
  Head m_head;
  size_t m_row_count = 0;
  size_t m_total_length = 0;
  bool m_was_searched = false;
};

} // namespace lumen
