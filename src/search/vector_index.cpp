#include "search/vector_index.hpp"

#include "search/shortlist.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lumen {
namespace {

// A vector's key is its row, then the number of its passage, so a memory's vectors lie together.
constexpr int64_t k_keys_per_row = 1 << 16;

// Each further passage is another chance to be close by accident.
constexpr float k_later_passage_discount = 0.03F;

int64_t key_of(Row row, size_t passage) {
  return row * k_keys_per_row + static_cast<int64_t>(passage);
}

encoder::PackedVector as_vector(Bytes bytes) {
  encoder::PackedVector vector{};
  std::copy_n(bytes.begin(), std::min(bytes.size(), sizeof vector), reinterpret_cast<std::byte*>(&vector));
  return vector;
}

// A value that was rounded to zero may have had either sign.
bool has_signs(const encoder::PackedVector& vector, const encoder::SignBits& signs) {
  return std::ranges::equal(vector.values, encoder::unfold(signs).values,
                            [](int value, int sign) { return value * sign >= 0; });
}

template <typename Value>
std::vector<Value> values_in(Bytes bytes) {
  std::vector<Value> values(bytes.size() / sizeof(Value));
  std::copy_n(bytes.begin(), values.size() * sizeof(Value), reinterpret_cast<std::byte*>(values.data()));
  return values;
}

struct Likeness {
  uint32_t place;
  float cosine;
};

// Long queries have many weak likenesses, which the square keeps from outweighing one strong one.
std::optional<uint32_t> thickest_place(std::span<const Likeness> likenesses) {
  constexpr int64_t reach = 100;
  std::optional<uint32_t> best;
  float best_weight = 0;
  for (const Likeness& centre : likenesses) {
    float weight = 0;
    for (const Likeness& other : likenesses) {
      weight += std::abs(int64_t{other.place} - centre.place) <= reach ? other.cosine * other.cosine : 0;
    }
    if (centre.place != k_in_title && weight > best_weight) {
      best = centre.place;
      best_weight = weight;
    }
  }
  return best;
}

} // namespace

VectorIndex::VectorIndex(Database& database)
    : m_database(database), m_signs(database, "vector_signs"), m_owners(database, "vector_owners") {}

void VectorIndex::recreate() {
  m_signs.recreate();
  m_owners.recreate();
  m_database.exec(R"sql(
    DROP TABLE IF EXISTS vectors;
    CREATE TABLE vectors (key INTEGER PRIMARY KEY, slot INTEGER, first_byte INTEGER, end_byte INTEGER, vector BLOB);
    DROP TABLE IF EXISTS word_vectors;
    CREATE TABLE word_vectors (key INTEGER PRIMARY KEY, signs BLOB, places BLOB);
    DROP TABLE IF EXISTS vector_slots;
    CREATE TABLE vector_slots (used INTEGER NOT NULL);
    INSERT INTO vector_slots VALUES (0);
    DROP TABLE IF EXISTS pending_vectors;
    CREATE TABLE pending_vectors (row INTEGER PRIMARY KEY);
  )sql");
}

void VectorIndex::set(Row row, const PassageVectors& vectors) {
  const std::vector<uint32_t> old_slots =
      m_database.rows("SELECT slot FROM vectors WHERE key >= ? AND key < ?", key_of(row, 0), key_of(row + 1, 0));
  for (size_t i = 0; i < old_slots.size(); ++i) {
    m_signs.edit(old_slots[i]) = {};
    m_owners.edit(old_slots[i]) = 0;
    m_database.run("DELETE FROM vectors WHERE key = ?", key_of(row, i));
    m_database.run("DELETE FROM word_vectors WHERE key = ?", key_of(row, i));
  }
  for (size_t i = 0; i < vectors.passages.size(); ++i) {
    const auto& [range, meaning] = vectors.passages[i];
    const bool reuses_slot = i < old_slots.size();
    const auto slot =
        reuses_slot ? old_slots[i] : static_cast<uint32_t>(m_database.number("SELECT used FROM vector_slots"));
    if (!reuses_slot) {
      m_database.run("UPDATE vector_slots SET used = used + 1 WHERE rowid = 1");
    }
    const encoder::PackedVector packed = encoder::pack(meaning.whole);
    m_database.run("INSERT INTO vectors VALUES (?, ?, ?, ?, ?)", key_of(row, i), slot, range.begin, range.end,
                   Bytes(std::as_bytes(std::span(&packed, 1))));
    m_database.run("INSERT INTO word_vectors VALUES (?, ?, ?)", key_of(row, i), std::as_bytes(std::span(meaning.words)),
                   std::as_bytes(std::span(meaning.places)));
    m_signs.edit(slot) = encoder::sign_bits(meaning.whole);
    m_owners.edit(slot) = row;
  }
  m_database.run(vectors.is_complete ? "DELETE FROM pending_vectors WHERE row = ?"
                                     : "INSERT OR IGNORE INTO pending_vectors VALUES (?)",
                 row);
}

void VectorIndex::flush(int64_t seq) {
  m_signs.flush(seq);
  m_owners.flush(seq);
}

void VectorIndex::discard() {
  m_signs.discard();
  m_owners.discard();
}

PassageVectors VectorIndex::get(Row row) {
  PassageVectors vectors{.is_complete = !is_pending(row)};
  SqlStatement stored =
      m_database.query("SELECT first_byte, end_byte, vector, signs, places FROM vectors JOIN word_vectors USING (key) "
                       "WHERE key >= ? AND key < ? ORDER BY key",
                       key_of(row, 0), key_of(row + 1, 0));
  while (stored.step()) {
    const encoder::PackedVector packed = as_vector(stored.bytes(2));
    Meaning meaning{.words = values_in<encoder::SignBits>(stored.bytes(3)),
                    .places = values_in<uint32_t>(stored.bytes(4))};
    for (size_t i = 0; i < packed.values.size(); ++i) {
      meaning.whole[i] = packed.scale * static_cast<float>(packed.values[i]);
    }
    vectors.passages.push_back({{stored.row(0), stored.row(1)}, std::move(meaning)});
  }
  return vectors;
}

std::optional<encoder::PackedVector> VectorIndex::first_vector(Row row) {
  SqlStatement stored = m_database.query("SELECT vector FROM vectors WHERE key = ?", key_of(row, 0));
  return stored.step() ? std::optional(as_vector(stored.bytes(0))) : std::nullopt;
}

bool VectorIndex::is_in_step(const Head& head) {
  m_signs.catch_up(head);
  m_owners.catch_up(head);
  size_t count = 0;
  SqlStatement stored = m_database.query("SELECT vectors.key / ?1, slot, vector, end_byte <= octet_length(content) "
                                         "FROM vectors LEFT JOIN memories ON row = vectors.key / ?1",
                                         k_keys_per_row);
  for (; stored.step(); ++count) {
    if (stored.integer(3) == 0 || stored.bytes(2).size() != sizeof(encoder::PackedVector) ||
        m_owners[stored.row(1)] != stored.row(0) || !has_signs(as_vector(stored.bytes(2)), m_signs[stored.row(1)])) {
      return false;
    }
  }
  for (size_t slot = 0; slot < m_owners.size(); ++slot) {
    count -= m_owners[slot] != 0 ? 1 : 0;
  }
  return count == 0 && m_database.number("SELECT 1 FROM memories WHERE row NOT IN pending_vectors AND NOT EXISTS "
                                         "(SELECT 1 FROM vectors WHERE vectors.key = row * ?)",
                                         k_keys_per_row) == 0;
}

std::vector<Row> VectorIndex::pending(End from, size_t limit) {
  return m_database.rows(from == End::oldest ? "SELECT row FROM pending_vectors ORDER BY row LIMIT ?"
                                             : "SELECT row FROM pending_vectors ORDER BY row DESC LIMIT ?",
                         limit);
}

bool VectorIndex::is_pending(Row row) {
  return m_database.number("SELECT 1 FROM pending_vectors WHERE row = ?", row) != 0;
}

size_t VectorIndex::pending_count() {
  return static_cast<size_t>(m_database.number("SELECT count(*) FROM pending_vectors"));
}

void VectorIndex::scan(const Head& head, const encoder::SignBits& query, Shortlist& shortlist) {
  m_owners.catch_up(head);
  std::array<uint16_t, PackedTable<Row>::k_block_size> distances{};
  // A memory's passages lie in a few runs of slots. Each run offers only its best, or one long memory could fill the
  // whole list.
  Row owner = 0;
  float best = 0;
  m_signs.for_each_block(head, [&](size_t block, const auto& signs) {
    encoder::hamming_distances(query, signs, distances);
    for (size_t i = 0; i < distances.size(); ++i) {
      if (const float score = -static_cast<float>(distances[i]); score >= shortlist.bar()) {
        if (const Row row = m_owners[block * distances.size() + i]; row != owner) {
          shortlist.offer(std::exchange(best, score), std::exchange(owner, row));
        }
        best = std::max(best, score);
      }
    }
  });
  shortlist.offer(best, owner);
}

std::optional<Closeness> VectorIndex::closeness(Row row, const encoder::PackedVector& query) {
  std::optional<Closeness> best;
  SqlStatement vectors = m_database.query("SELECT vector, key FROM vectors WHERE key >= ? AND key < ?", key_of(row, 0),
                                          key_of(row + 1, 0));
  while (vectors.step()) {
    const float cosine = encoder::cosine(query, as_vector(vectors.bytes(0))) - (best ? k_later_passage_discount : 0);
    if (!best || cosine > best->cosine) {
      best = {cosine, vectors.integer(1)};
    }
  }
  return best;
}

void VectorIndex::compare_words(Closeness& closest, std::span<const encoder::SignBits> query_words) {
  SqlStatement stored = m_database.query("SELECT signs, places FROM word_vectors WHERE key = ?", closest.passage);
  if (!stored.step()) {
    return;
  }
  const auto words = values_in<encoder::SignBits>(stored.bytes(0));
  const auto places = values_in<uint32_t>(stored.bytes(1));
  if (words.empty() || places.size() != words.size()) {
    return;
  }
  std::vector<uint16_t> distances(words.size());
  std::vector<Likeness> likenesses;
  for (const encoder::SignBits& word : query_words) {
    encoder::hamming_distances(word, words, distances);
    const auto nearest = std::ranges::min_element(distances);
    // The share of signs that differ is about the angle between two vectors over pi.
    const float cosine = std::cos(std::numbers::pi_v<float> * static_cast<float>(*nearest) / encoder::k_dimensions);
    closest.likeness += cosine / static_cast<float>(query_words.size());
    likenesses.push_back({places[static_cast<size_t>(nearest - distances.begin())], cosine});
  }
  closest.focus = thickest_place(likenesses);
}

} // namespace lumen
