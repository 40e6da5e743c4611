#pragma once

#include "memory/session.hpp"
#include "transfer/records/record.hpp"

namespace lumen {

struct ImportCounts {
  size_t added = 0;
  size_t updated = 0;
  size_t already_stored = 0;
  size_t erased = 0;  // Left out, as they were erased here before.
  size_t deleted = 0; // Left out, as they are deleted in the source.
};

inline constexpr std::array<std::pair<std::string_view, size_t ImportCounts::*>, 5> k_import_counts{{
    {"added", &ImportCounts::added},
    {"updated", &ImportCounts::updated},
    {"already_stored", &ImportCounts::already_stored},
    {"erased", &ImportCounts::erased},
    {"deleted", &ImportCounts::deleted},
}};

struct BatchOptions {
  Scope scope;
  std::string change; // The same for all batches of an import, so that one undo takes them back.
  std::string tool;   // Recorded as the client, where the caller has no name.
  bool is_dry_run = false;

  // Why the caller may only add memories, or may not write persona files and skills. Empty where it may.
  std::string refusal_to_change;
  std::string refusal_of_documents;
};

struct BatchResult {
  ImportCounts counts;
  size_t documents = 0; // Of those added.
  size_t unlinked = 0;  // Records whose `supersedes` named no current memory.
  std::vector<std::pair<size_t, std::string>> skips;
  std::vector<std::string> warnings; // Of what was written here and is replaced, or may have been meant to be.
};

// Passes a list of records through the write pipeline, in transactions short enough that agents keep writing. One that
// breaks a rule is skipped, and the rest go on. Vectors are left pending.
BatchResult import_batch(Session& session, const Json& records, const BatchOptions& options);

// The project that a source's stands for: by remote, folder or first commit, and by name where it has none of these.
std::optional<Project> find_project_of(ProjectDirectory& projects, const SourceProject& source);

// Starts one with the same name, remotes and folders, so that a checkout of it finds it.
Project create_project_of(ProjectDirectory& projects, const SourceProject& source);

} // namespace lumen
