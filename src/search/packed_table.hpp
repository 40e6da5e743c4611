#pragma once

#include "base/format.hpp"
#include "store/store.hpp"

#include <bit>
#include <cstring>
#include <utility>

namespace lumen {

// An array of small entries, kept in SQLite in blocks so that a cold process loads it in a few reads, and mirrored in
// memory. The mirror is only ever filled from the database, so other processes' writes, this one's and rollbacks are
// all one case. Entries that were never written are zero.
template <typename Entry>
class PackedTable {
  static_assert(std::is_trivially_copyable_v<Entry> && std::endian::native == std::endian::little);

public:
  static constexpr size_t k_block_size = 1024;
  using Block = std::array<Entry, k_block_size>;

  PackedTable(Database& database, std::string_view name)
      : m_database(database), m_name(name),
        m_read_changed(formatted("SELECT block, entries FROM {} WHERE seq > ?", name)) {}

  void recreate() {
    m_database.exec(
        formatted("DROP TABLE IF EXISTS {0};"
                  "CREATE TABLE {0} (block INTEGER PRIMARY KEY, seq INTEGER NOT NULL, entries BLOB NOT NULL)",
                  m_name)
            .c_str());
  }

  // Brings the mirror to `head`, inside the transaction that read it. Returns whether anything changed.
  bool catch_up(const Head& head) {
    bool changed = head.generation != m_generation || head.seq < m_seq;
    if (changed) {
      m_blocks.clear();
      m_seq = -1;
    }
    if (head.seq != m_seq) {
      for (SqlStatement blocks = m_database.query(m_read_changed, m_seq); blocks.step(); changed = true) {
        while (m_blocks.size() < blocks.row(0)) {
          m_blocks.push_back(std::make_unique<Block>());
        }
        if (m_blocks.size() == blocks.row(0)) {
          m_blocks.push_back(std::make_unique_for_overwrite<Block>());
        }
        copy(blocks.bytes(1), *m_blocks[blocks.row(0)]);
      }
    }
    m_seq = head.seq;
    m_generation = head.generation;
    return changed;
  }

  // Shows each block as of `head`. The first time they are only passed through, since filling the mirror costs more
  // than reading them, and many processes ask just once.
  template <typename Visit>
  void for_each_block(const Head& head, Visit visit) {
    if (std::exchange(m_was_read, true)) {
      catch_up(head);
      for (size_t number = 0; number < m_blocks.size(); ++number) {
        visit(number, block(number));
      }
    } else {
      pass_through(visit);
    }
  }

  // Shows each stored block, and keeps none.
  template <typename Visit>
  void pass_through(Visit visit) {
    const auto passing = std::make_unique_for_overwrite<Block>();
    for (SqlStatement blocks = m_database.query(m_read_changed, -1); blocks.step();) {
      copy(blocks.bytes(1), *passing);
      visit(blocks.row(0), *passing);
    }
  }

  size_t size() const { return m_blocks.size() * k_block_size; }
  size_t block_count() const { return m_blocks.size(); }
  const Block& block(size_t number) const { return *m_blocks[number]; }
  Entry operator[](size_t at) const { return at < size() ? block(at / k_block_size)[at % k_block_size] : Entry{}; }

  // These three belong to a write transaction: edits are held until they are flushed or discarded.
  Entry& edit(size_t at) {
    const auto [edited, is_new] = m_edited.try_emplace(at / k_block_size);
    if (is_new) {
      SqlStatement stored =
          m_database.query(formatted("SELECT entries FROM {} WHERE block = ?", m_name), edited->first);
      if (stored.step()) {
        copy(stored.bytes(0), edited->second);
      }
    }
    return edited->second[at % k_block_size];
  }

  void flush(int64_t seq) {
    // An update of equal size, unlike a replacement, lets SQLite write only the pages that differ.
    for (const auto& [number, entries] : m_edited) {
      const Bytes bytes = std::as_bytes(std::span(entries));
      if (m_database.run(formatted("UPDATE {} SET seq = ?, entries = ? WHERE block = ?", m_name), seq, bytes, number) ==
          0) {
        m_database.run(formatted("INSERT INTO {} VALUES (?, ?, ?)", m_name), number, seq, bytes);
      }
    }
    discard();
  }

  void discard() { m_edited.clear(); }

private:
  void copy(Bytes stored, Block& into) const {
    if (stored.size() != sizeof into) {
      fail(ErrorCode::damaged, "the search index of {} is damaged; run 'lumen reindex'", to_utf8(m_database.path()));
    }
    std::memcpy(into.data(), stored.data(), sizeof into);
  }

  Database& m_database;
  std::string m_name;
  std::string m_read_changed;
  std::vector<std::unique_ptr<Block>> m_blocks;
  std::map<size_t, Block> m_edited;
  bool m_was_read = false;
  int64_t m_seq = -1;
  int64_t m_generation = -1;
};

} // namespace lumen
