#include "memory/writer.hpp"

#include "base/ids.hpp"
#include "memory/documents/documents.hpp"
#include "memory/fields.hpp"
#include "memory/gate.hpp"
#include "memory/history/checked_history.hpp"
#include "store/history/change_log.hpp"

#include <thread>

namespace lumen {

Writer::Writer(Collection& collection, Stamp stamp, Durability durability)
    : m_collection(collection), m_stamp(std::move(stamp)), m_transaction(collection.store.database(), durability),
      m_head(collection.index.head()), m_first_seq(m_head.seq) {}

Writer::~Writer() {
  m_collection.index.discard();
}

// Returns the vectors that may be stored: none, if they were computed from text that redaction then changed.
const PassageVectors& Writer::admit(Memory& memory, const PassageVectors& vectors, const Memory& stored) const {
  static const PassageVectors pending;
  const std::string encoded = memory.title + memory.content;
  validate(memory, redactor(), stored);
  return encoded == memory.title + memory.content ? vectors : pending;
}

Memory Writer::add(Memory memory, const PassageVectors& vectors) {
  const PassageVectors& fitting = admit(memory, vectors);
  memory.id = memory.id.empty() ? random_id("m_") : memory.id;
  if (memory.created_at == Time()) {
    memory.created_at = memory.updated_at == Time() ? now() : memory.updated_at;
  }
  memory.updated_at = std::max(memory.updated_at, memory.created_at);
  return save(nullptr, std::move(memory), fitting);
}

Memory Writer::change(const Memory& before, Memory after, const PassageVectors& vectors) {
  const PassageVectors& fitting = admit(after, vectors, before);
  if (after == before) {
    return after;
  }
  // The date that a memory shows is that of what it says; its revision has the date of a change of state.
  if (after.state == before.state) {
    after.updated_at = now();
  }
  return save(&before, std::move(after), fitting);
}

Memory Writer::revert(const Memory& before, Memory earlier, const PassageVectors& vectors) {
  const PassageVectors& fitting = admit(earlier, vectors, before);
  earlier.row = before.row;
  earlier.revision = before.revision;
  return save(&before, std::move(earlier), fitting);
}

Memory Writer::adopt(Memory memory, std::span<const Revision> history, const PassageVectors& vectors) {
  const PassageVectors& fitting = admit(memory, vectors);
  const std::optional<Memory> earlier = store().find(memory.id);
  const int known = earlier ? earlier->revision : 0;
  memory.row = earlier ? earlier->row : 0;
  memory.revision = std::max(memory.revision, known);
  // Numbers for the older revisions are set aside first, so that seq rises with a memory's history.
  int64_t seq = m_head.seq;
  m_head.seq += static_cast<int64_t>(history.size());
  Memory adopted = save(earlier ? &*earlier : nullptr, std::move(memory), fitting);
  for (Revision revision : history) {
    if (revision.memory.revision > known) {
      validate(revision.memory, redactor(), adopted);
      revision.memory.row = adopted.row;
      store().add_revision(revision, ++seq);
    }
  }
  return adopted;
}

Memory Writer::bring(const Memory* before, const CheckedHistory& history) {
  Memory after = history.latest().memory;
  after.row = before != nullptr ? before->row : 0;
  if (history.latest().change_set.empty()) {
    return save(before, std::move(after), {});
  }
  place(before, after, {});
  for (Revision revision : history.revisions().subspan(before != nullptr ? static_cast<size_t>(before->revision) : 0)) {
    revision.memory.row = after.row;
    store().add_revision(revision, ++m_head.seq);
    note_arrival(store(), m_head.seq, {m_stamp.change_set, now(), m_stamp.author});
  }
  return after;
}

Memory Writer::save(const Memory* before, Memory after, const PassageVectors& vectors) {
  ++after.revision;
  after.author = m_stamp.author;
  place(before, after, vectors);
  store().add_revision({after, m_stamp.change_set, now()}, ++m_head.seq);
  return after;
}

void Writer::place(const Memory* before, Memory& after, const PassageVectors& vectors) {
  // Files and branches are those of one project.
  if (!m_collection.project) {
    after.anchors.clear();
    after.side_branch.clear();
  }
  if (m_stamp.gate != nullptr) {
    m_stamp.gate->sees(m_collection, before, after);
  }
  store().put(after);
  m_collection.index.update(before, after, vectors);
  m_head.active += after.state == State::active ? 1 : 0;
  m_head.active -= before != nullptr && before->state == State::active ? 1 : 0;
}

StoredDocument Writer::put(StoredDocument document) {
  validate(document, redactor());
  Documents documents(store());
  document.revision = documents.latest_revision(document.kind, document.name);
  const auto before = documents.find(document.kind, document.name, document.revision, Extent::whole);
  if (before ? before->is_removed == document.is_removed && before->content == document.content &&
                   before->files == document.files
             : document.is_removed) {
    return before.value_or(document);
  }
  ++document.revision;
  document.author = m_stamp.author;
  document.change_set = m_stamp.change_set;
  document.changed_at = now();
  document.arrival.clear();
  if (m_stamp.gate != nullptr) {
    m_stamp.gate->sees(m_collection, before ? &*before : nullptr, document);
  }
  documents.add(document);
  m_collection.has_changed = true;
  return documents.find(document.kind, document.name, document.revision, Extent::whole).value_or(document);
}

void Writer::set_vectors(Row row, const PassageVectors& vectors) {
  m_collection.index.vectors().set(row, vectors);
  ++m_head.seq;
}

void Writer::commit() {
  if (m_stamp.gate != nullptr) {
    m_stamp.gate->before_commit(m_collection);
  }
  if (m_head.seq != m_first_seq) {
    m_collection.index.flush(m_head.seq);
    store().set_head(m_head);
  }
  if (m_collection.project) {
    if (const std::string record = to_record(*m_collection.project); record != store().project_record()) {
      store().set_project_record(record);
    }
  }
  m_transaction.commit();
  m_collection.has_changed = m_collection.has_changed || m_head.seq != m_first_seq;
}

// Longer than a waiting writer sleeps between tries, so that it gets the lock.
void let_others_write() {
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

} // namespace lumen
