#pragma once

#include "base/json.hpp"
#include "store/documents/documents.hpp"

// What every source yields, what an export holds, and what travels between a command and the store.
namespace lumen {

inline constexpr std::string_view k_export_format = "lumen";
inline constexpr int k_export_version = 1;

// A project as a source knows it. Its folders may be another machine's.
struct SourceProject {
  std::string name;
  std::vector<std::string> remotes;
  std::vector<std::string> folders;
  std::string root_commit;
  std::string local_id; // For one that is this machine's own. It is never exported.
};

struct Record {
  std::string position;          // "line 3", "notes/a.md"
  std::optional<size_t> project; // Among the source's.
  std::optional<Scope> scope;

  // Without an id it is known by its text alone.
  Memory memory;
  std::vector<std::string> supersedes;
  Usage usage;
  bool is_deleted = false; // In the source. It is never added, and a copy from an earlier import goes to the trash.

  // Only Lumen's own records have these: the change that made `memory` what it is, and the revisions before that.
  std::string change_set;
  Time changed_at{};
  std::vector<Revision> earlier;

  // In place of all that, a persona file or a skill: its revisions, oldest first.
  std::vector<StoredDocument> document;
};

// The id of what another tool calls `key`. It is the same on every machine, so a second import finds the first one's
// memories, and links can be set before their targets are stored.
std::string id_for(std::string_view tool, std::string_view key);

// As docs/moving.md describes them. Fields that are empty are left out, and reading throws on one of the wrong kind.
Json json_of_record(const Record& record);
Record record_from_json(const Json& object);
Json json_of_project(const SourceProject& project);
SourceProject project_from_json(const Json& object);

} // namespace lumen
