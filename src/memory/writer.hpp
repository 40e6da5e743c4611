#pragma once

#include "memory/session.hpp"
#include "store/documents/documents.hpp"

namespace lumen {

class CheckedHistory;

// The end of the one write pipeline: every change of a memory, at every door, is validated, redacted and saved here.
// One transaction takes the row, its revision and its index entries. Holds the store's write lock from construction, so
// whatever is slow comes before; nothing is kept unless commit succeeds.
class Writer {
public:
  Writer(Collection& collection, Stamp stamp, Durability durability = Durability::durable);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  Store& store() { return m_collection.store; }
  Time now() const { return m_stamp.time; }
  Redactor& redactor() const { return *m_stamp.redactor; }

  // Validates the memory, and gives it the id and the dates that it lacks. `vectors` are of its text, or are empty.
  Memory add(Memory memory, const PassageVectors& vectors = {});

  // `before` must have been read under this lock. Writes nothing if `after` is no different.
  Memory change(const Memory& before, Memory after, const PassageVectors& vectors = {});

  // Gives the memory the values of one of its revisions again, the date among them.
  Memory revert(const Memory& before, Memory earlier, const PassageVectors& vectors = {});

  // Takes over a memory from another store with its id and its revisions. Safe to repeat.
  Memory adopt(Memory memory, std::span<const Revision> history, const PassageVectors& vectors = {});

  // Validates a persona file or a skill, and makes it the next revision of its name, unless it is no different.
  StoredDocument put(StoredDocument document);

  // Stores the revisions that come after `before`, which is null for a new memory, under the id that they have. Those
  // that name a change keep it and their author; any other is this call's. Vectors are left pending.
  Memory bring(const Memory* before, const CheckedHistory& history);

  void set_vectors(Row row, const PassageVectors& vectors);

  void commit();

private:
  const PassageVectors& admit(Memory& memory, const PassageVectors& vectors, const Memory& stored = {}) const;
  Memory save(const Memory* before, Memory after, const PassageVectors& vectors);
  void place(const Memory* before, Memory& after, const PassageVectors& vectors);

  Collection& m_collection;
  Stamp m_stamp;
  WriteTransaction m_transaction;
  Head m_head;
  int64_t m_first_seq;
};

// Call between the transactions of a long job.
void let_others_write();

} // namespace lumen
