#pragma once

#include "encoder/vectors.hpp"
#include "search/packed_table.hpp"
#include "search/passages.hpp"

namespace lumen {

class Shortlist;

struct Closeness {
  float cosine;
  TextRange passage;
  int64_t key;        // Of that passage.
  float likeness = 0; // See word_likeness.
};

// A vector for each passage of each memory, their sign bits for a quick scan, and the list of memories whose vectors
// are still to be computed.
class VectorIndex {
public:
  explicit VectorIndex(Database& database);

  void recreate();

  // Replaces the memory's vectors. Unless they are complete, the memory is pending.
  void set(Row row, const PassageVectors& vectors);
  void flush(int64_t seq);
  void discard();

  // What set was given, to the precision that is stored.
  PassageVectors get(Row row);

  // Whether each memory has vectors that fit its text or is pending, and the sign bits are those of the vectors.
  bool is_in_step(const Head& head);

  enum class End { oldest, newest };
  std::vector<Row> pending(End from, size_t limit);
  bool is_pending(Row row);
  size_t pending_count();

  // Offers each passage's row, scored by how many of its sign bits are the query's.
  void scan(const Head& head, const encoder::SignBits& query, Shortlist& shortlist);

  // Of the memory's closest passage. Absent while it has no vector.
  std::optional<Closeness> closeness(Row row, const encoder::PackedVector& query);

  // For each of the query's words, the cosine to the nearest word of a passage; averaged. One vector for a whole
  // passage blurs its details, and this finds them: "voucher" beside "coupon".
  float word_likeness(const Closeness& closest, std::span<const encoder::SignBits> query_words);

private:
  Database& m_database;
  PackedTable<encoder::SignBits> m_signs; // By slot.
  PackedTable<Row> m_owners;              // By slot; 0 once the vector is gone.
};

} // namespace lumen
