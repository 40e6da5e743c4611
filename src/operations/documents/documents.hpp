#pragma once

#include "memory/documents/documents.hpp"
#include "operations/operation.hpp"

// The operations on persona files and skills.
namespace lumen {

std::vector<Operation> document_reading_operations();
std::vector<Operation> document_writing_operations();
Operation update_persona_operation();
Operation resources_operation();

// name, kind and scope, and then `more`. Without a kind, the name tells.
std::vector<Parameter> address_parameters(std::initializer_list<Parameter> more);
DocumentAddress address_from(Session& session, const Arguments& arguments);

// kind, name, scope, project, project_id, revision, removed, size, description, manual, fingerprint and authorship.
Json document_summary(const PlacedDocument& placed);

// The same with `content`, and for a skill the path, size and mode of its `files`.
Json document_details(const PlacedDocument& placed);

// "persona file SOUL.md in global memory"
std::string describe_document(const Json& summary);

// For get_memory: a persona file, a skill, or as "skill/path" a file of one. Null if `typed` names none.
Json document_named(Session& session, std::string_view typed, std::optional<int> revision);

// The diff of the text, and then of each file that differs. Null stands for no document.
std::string document_diff(const StoredDocument* before, const StoredDocument& after);

} // namespace lumen
