#include "transfer/importer.hpp"

#include "memory/changes.hpp"
#include "memory/fields.hpp"

#include <algorithm>

namespace lumen {
namespace {

constexpr size_t k_batch_records = 2000;
constexpr size_t k_batch_bytes = size_t{1} << 20U;
constexpr size_t k_most_reported = 100;

// Returns whether the record is new.
bool store_record(Writer& writer, Record& record, Importer& importer) {
  if (!writer.store().find_by_text(record.memory.title, record.memory.content).empty()) {
    return false;
  }
  const auto old = record.supersedes.empty() ? std::nullopt : writer.store().find(record.supersedes);
  const Memory added = writer.add(std::move(record.memory));
  if (old && old->state == State::active) {
    link_successor(writer, *old, added);
  } else if (!record.supersedes.empty()) {
    importer.ignore_field("supersedes, where it names no current memory");
  }
  return true;
}

} // namespace

Importer::Importer(Session& session) : m_session(session) {
  if (const Path& data_dir = session.settings().data_dir; path_exists(Tombstones::file_in(data_dir))) {
    m_tombstones.emplace(data_dir);
  }
}

void Importer::add(Record record) {
  try {
    validate(record.memory, m_session.redactor());
    record.scope = record.scope.value_or(m_session.default_scope());
    m_session.check_may_write(*record.scope);
    if (m_tombstones && m_tombstones->has(record.memory)) {
      ++m_summary.erased;
      return;
    }
  } catch (const Error& error) {
    skip(record.line, error.what());
    return;
  }
  m_batch_bytes += record.memory.content.size();
  m_batch.push_back(std::move(record));
  if (m_batch.size() >= k_batch_records || m_batch_bytes >= k_batch_bytes) {
    commit_batch();
    let_others_write();
  }
}

void Importer::skip(size_t line, std::string reason) {
  if (++m_summary.skipped <= k_most_reported) {
    m_summary.first_skipped.push_back({line, std::move(reason)});
  }
}

void Importer::ignore_field(const std::string& name) {
  if (m_summary.ignored_fields.size() < k_most_reported) {
    m_summary.ignored_fields.insert(name);
  }
}

void Importer::commit_batch() {
  for (const Scope scope : {Scope::project, Scope::global}) {
    if (std::ranges::none_of(m_batch, [&](const Record& record) { return record.scope == scope; })) {
      continue;
    }
    const CollectionPtr collection = m_session.writable(scope);
    Writer writer(*collection, m_session.stamp());
    for (Record& record : m_batch) {
      if (record.scope == scope) {
        const bool is_new = store_record(writer, record, *this);
        ++(is_new ? m_summary.added : m_summary.already_stored);
        m_summary.added_to_global += is_new && scope == Scope::global ? 1 : 0;
      }
    }
    writer.commit();
    m_written.insert(collection);
  }
  m_batch.clear();
  m_batch_bytes = 0;
}

ImportSummary Importer::finish() {
  commit_batch();
  if (m_summary.added >= k_batch_records / 4) {
    for (const CollectionPtr& collection : m_written) {
      while (collection->index.merge_some()) {
        let_others_write();
      }
    }
  }
  return m_summary;
}

} // namespace lumen
