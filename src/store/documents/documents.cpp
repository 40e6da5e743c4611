#include "store/documents/documents.hpp"

#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/text.hpp"
#include "store/columns.hpp"

#include <algorithm>

// The first parameter says whether the content is wanted.
#define SELECT_REVISIONS                                                                                               \
  "SELECT number, kind, name, revision, removed, changed_at, change_set, client, door, branch, git_commit, run, "      \
  "fingerprint, manual, description, octet_length(content), CASE WHEN ?1 THEN content ELSE '' END, arrival "           \
  "FROM document_revisions "

namespace lumen {
namespace {

Bytes bytes_of(std::string_view text) {
  return std::as_bytes(std::span(text));
}

std::string fingerprint_of(const StoredDocument& document) {
  std::string parts = formatted("{} {}", document.name, stable_hash(document.content));
  for (const Attachment& file : document.files) {
    parts += formatted("\n{} {} {}", file.path, stable_hash(file.bytes), file.is_executable);
  }
  return formatted("{:016x}", stable_hash(parts));
}

// Revisions share the files that did not change.
int64_t blob_with(Database& database, std::string_view bytes) {
  const uint64_t hash = stable_hash(bytes);
  if (const int64_t known =
          database.number("SELECT number FROM document_blobs WHERE hash = ? AND bytes = ?", hash, bytes_of(bytes))) {
    return known;
  }
  database.run("INSERT INTO document_blobs VALUES (NULL, ?, ?)", hash, bytes_of(bytes));
  return database.last_row();
}

} // namespace

std::vector<StoredDocument> Documents::read(SqlStatement rows, Extent extent) {
  std::vector<StoredDocument> documents;
  while (rows.step()) {
    StoredDocument& document = documents.emplace_back(
        StoredDocument{.kind = from_name<DocumentKind>(k_document_kind_names, rows.view(1)).value(),
                       .name = rows.text(2),
                       .revision = static_cast<int>(rows.integer(3)),
                       .is_removed = rows.integer(4) != 0,
                       .content = rows.text(16),
                       .author = {rows.text(7), rows.text(8), rows.text(9), rows.text(10), rows.text(11)},
                       .change_set = rows.text(6),
                       .changed_at = rows.time(5),
                       .description = rows.text(14),
                       .is_manual = rows.integer(13) != 0,
                       .arrival = rows.text(17),
                       .fingerprint = rows.text(12),
                       .size = static_cast<size_t>(rows.integer(15))});
    if (extent != Extent::whole) {
      continue;
    }
    SqlStatement files = m_database.query("SELECT path, bytes, executable FROM document_files JOIN document_blobs "
                                          "ON blob = number WHERE revision = ? ORDER BY path",
                                          rows.integer(0));
    while (files.step()) {
      document.files.push_back({files.text(0), files.text(1), files.integer(2) != 0});
    }
  }
  return documents;
}

std::vector<StoredDocument> Documents::current(DocumentKind kind, Extent extent) {
  return read(m_database.query(SELECT_REVISIONS "JOIN documents USING (kind, key, revision) "
                                                "WHERE kind = ?2 AND NOT removed ORDER BY key",
                               extent != Extent::summary, name_of(kind)),
              extent);
}

std::vector<std::string> Documents::names(DocumentKind kind) {
  return texts_of(m_database.query(
      "SELECT name, max(revision) FROM document_revisions WHERE kind = ? GROUP BY key ORDER BY key", name_of(kind)));
}

int Documents::latest_revision(DocumentKind kind, std::string_view name) {
  return static_cast<int>(
      m_database.number("SELECT revision FROM documents WHERE kind = ? AND key = ?", name_of(kind), fold(name)));
}

std::optional<StoredDocument> Documents::find(DocumentKind kind, std::string_view name, int revision, Extent extent) {
  std::vector<StoredDocument> found =
      read(m_database.query(SELECT_REVISIONS "WHERE kind = ?2 AND key = ?3 AND revision = ?4",
                            extent != Extent::summary, name_of(kind), fold(name), revision),
           extent);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<StoredDocument> Documents::history(DocumentKind kind, std::string_view name, Extent extent) {
  return read(m_database.query(SELECT_REVISIONS "WHERE kind = ?2 AND key = ?3 ORDER BY revision",
                               extent != Extent::summary, name_of(kind), fold(name)),
              extent);
}

std::vector<StoredDocument> Documents::written_by(const ChangeFilter& filter) {
  std::vector<StoredDocument> revisions =
      read(m_database.query(SELECT_REVISIONS "ORDER BY number", false), Extent::summary);
  std::erase_if(revisions, [&filter](const StoredDocument& revision) { return !is_among(revision, filter); });
  return revisions;
}

void Documents::add(const StoredDocument& document) {
  const std::string key = fold(document.name);
  const Author& author = document.author;
  m_database.run("INSERT INTO documents VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET revision = max(revision, ?3)",
                 name_of(document.kind), key, document.revision);
  m_database.run("INSERT INTO document_revisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 name_of(document.kind), key, document.revision, document.name, document.is_removed,
                 document.changed_at, document.change_set, author.client, author.door, author.branch, author.commit,
                 author.run, fingerprint_of(document), document.is_manual, document.arrival, document.description,
                 document.content);
  const int64_t revision = m_database.last_row();
  for (const Attachment& file : document.files) {
    m_database.run("INSERT INTO document_files VALUES (?, ?, ?, ?)", revision, file.path, file.is_executable,
                   blob_with(m_database, file.bytes));
  }
}

bool is_among(const StoredDocument& revision, const ChangeFilter& filter) {
  const auto agrees = [](const std::string& wanted, const std::string& value) {
    return wanted.empty() || wanted == value;
  };
  const Author& author = revision.author;
  // What an import brought from another store has its own author, and is that import's work here.
  return !revision.arrival.empty()
             ? filter.change == revision.arrival
             : agrees(filter.change, revision.change_set) && agrees(filter.run, author.run) &&
                   agrees(filter.door, author.door) &&
                   agrees(fold(filter.client), fold(author.client.empty() ? author.door : author.client)) &&
                   revision.changed_at >= filter.since.value_or(Time::min());
}

void drop_unused_document_parts(Database& database) {
  database.exec("DELETE FROM documents WHERE (kind, key) NOT IN (SELECT kind, key FROM document_revisions);"
                "UPDATE documents SET revision = (SELECT max(revision) FROM document_revisions AS kept "
                "WHERE kept.kind = documents.kind AND kept.key = documents.key);"
                "DELETE FROM document_files WHERE revision NOT IN (SELECT number FROM document_revisions);"
                "DELETE FROM document_blobs WHERE number NOT IN (SELECT blob FROM document_files)");
}

} // namespace lumen
