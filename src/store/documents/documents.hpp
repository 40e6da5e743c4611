#pragma once

#include "store/history/change_log.hpp"

namespace lumen {

enum class DocumentKind { persona, skill };
inline constexpr std::array<std::string_view, 2> k_document_kind_names{"persona", "skill"};

constexpr std::string_view name_of(DocumentKind kind) {
  return k_document_kind_names.at(static_cast<size_t>(kind));
}

// A file of a skill other than its SKILL.md.
struct Attachment {
  std::string path; // Inside the skill's folder, with forward slashes.
  std::string bytes;
  bool is_executable = false;

  bool operator==(const Attachment&) const = default;
};

// A persona file or a skill, as one revision left it.
struct StoredDocument {
  DocumentKind kind = DocumentKind::persona;
  std::string name; // "SOUL.md", "release-notes". Names that differ only in case or accents are one name.
  int revision = 0;
  bool is_removed = false;
  std::string content;           // The Markdown file, or the skill's SKILL.md.
  std::vector<Attachment> files; // In the order of their paths.
  Author author;
  std::string change_set;
  Time changed_at{};

  // From a skill's front matter, so that listing parses nothing.
  std::string description;
  bool is_manual = false; // The model is not to pick it by itself.

  std::string arrival; // The import that brought it, if it was made in another store.

  // These two are set by the store.
  std::string fingerprint; // Equal for equal name, content and files.
  size_t size = 0;         // Of the content, in bytes.
};

// How much of a document is read.
enum class Extent {
  summary, // Neither content nor files.
  text,
  whole,
};

// The persona files and skills of one store, with every revision. It applies no rules: memory/documents does. Methods
// that write need a WriteTransaction.
class Documents {
public:
  explicit Documents(Store& store) : m_database(store.database()) {}

  // Those that are not removed, by name.
  std::vector<StoredDocument> current(DocumentKind kind, Extent extent);

  // Removed ones too.
  std::vector<std::string> names(DocumentKind kind);

  // 0 if there never was one of that name. `lumen erase` can take any revision, and then the last that is left counts.
  int latest_revision(DocumentKind kind, std::string_view name);

  std::optional<StoredDocument> find(DocumentKind kind, std::string_view name, int revision, Extent extent);

  // Oldest first.
  std::vector<StoredDocument> history(DocumentKind kind, std::string_view name, Extent extent);

  // The summaries of the revisions that those changes made, oldest first.
  std::vector<StoredDocument> written_by(const ChangeFilter& filter);

  // Stores the revision with the number, author and time that it has. The number must be a new one.
  void add(const StoredDocument& document);

private:
  std::vector<StoredDocument> read(SqlStatement rows, Extent extent);

  Database& m_database;
};

bool is_among(const StoredDocument& revision, const ChangeFilter& filter);

// After rows were deleted from `documents` or `document_revisions`: deletes what only those referred to.
void drop_unused_document_parts(Database& database);

} // namespace lumen
