#pragma once

#include "encoder/vectors.hpp"
#include "search/packed_table.hpp"
#include "search/passages.hpp"

namespace lumen {

class Shortlist;

// How near a memory's closest passage is to a query.
struct Closeness {
  float cosine;
  int64_t passage;
  float likeness = 0;            // These two are set by compare_words.
  std::optional<uint32_t> focus; // The byte of the content around which the words most like the query's stand.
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

  // The vector of the title and the first passage, unless it is pending.
  std::optional<encoder::PackedVector> first_vector(Row row);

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

  // Likeness is, for each of the query's words, the cosine to the passage's nearest word; averaged. One vector for a
  // whole passage blurs its details, and this finds them: "voucher" beside "coupon".
  void compare_words(Closeness& closest, std::span<const encoder::SignBits> query_words);

private:
  Database& m_database;
  PackedTable<encoder::SignBits> m_signs; // By slot.
  PackedTable<Row> m_owners;              // By slot; 0 once the vector is gone.
};

} // namespace lumen
