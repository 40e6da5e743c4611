#pragma once

#include "memory/documents/names.hpp"
#include "memory/writer.hpp"

// The rules for persona files and skills. Each is global, unless the project has its own of that name.
namespace lumen {

// Redacts it and brings it into its stored form. Throws if it is past a limit, or is no text or no skill.
void validate(StoredDocument& document, Redactor& redactor);

struct PlacedDocument {
  std::optional<Project> project; // Absent for a global one.
  StoredDocument document;        // Revision 0 for a standard persona file that was never saved.
  bool is_shadowed = false;       // A global one, whose name the project has too.
};

// What names a document. Without a scope it is the project's if there is one, and otherwise the global one.
struct DocumentAddress {
  DocumentKind kind;
  std::string name; // As document_name gives it.
  std::optional<Scope> scope;
};

// Those that are not removed: persona files in the order of the brief, skills by name.
std::vector<PlacedDocument> current_documents(Session& session, DocumentKind kind, std::optional<Scope> scope,
                                              Extent extent);

// Absent if there is none, or it is removed.
std::optional<PlacedDocument> find_document(Session& session, const DocumentAddress& address, Extent extent);

// Throws, suggesting near names, where that is absent. With a revision, it finds a removed one too.
PlacedDocument require_document(Session& session, const DocumentAddress& address, std::optional<int> revision,
                                Extent extent);

// Oldest first, of a removed one too. Throws if there never was one.
std::vector<PlacedDocument> document_history(Session& session, const DocumentAddress& address, Extent extent);

struct EditedDocument {
  PlacedDocument placed;
  bool is_changed = false;
};

// `edit` runs under the write lock, on the latest revision or else on an empty document with the latest number.
EditedDocument edit_document(Session& session, const DocumentAddress& address,
                             const std::function<void(StoredDocument&)>& edit);

// The questionnaire that stands in for ONBOARDING.md until the user saves their own.
std::string_view default_onboarding();

} // namespace lumen
