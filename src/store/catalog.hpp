#pragma once

#include "store/database.hpp"

namespace lumen {

enum class AliasKind { name, remote, folder };
inline constexpr std::array<std::string_view, 3> k_alias_kind_names{"name", "remote", "folder"};

// Something that a project is known by.
struct Alias {
  AliasKind kind;
  std::string value;    // A folded name, a normalised remote, or an absolute path.
  std::string identity; // For a folder: its repository's file_identity. For a name: see claim_name.

  bool operator==(const Alias&) const = default;
};

struct Project {
  std::string id;
  std::string name;          // Two projects may have the same.
  std::string root_commit;   // Empty before the first commit, and "-" if it cannot be had.
  bool allow_global = false; // Granted on this machine, by `lumen init --allow-global`.
  std::vector<Alias> aliases;

  std::vector<std::string> values_of(AliasKind kind) const;
  bool operator==(const Project&) const = default;
};

inline bool is_known_root(std::string_view root_commit) {
  return !root_commit.empty() && root_commit != "-";
}

inline constexpr std::string_view k_catalog_name = "catalog.db";

// The list of projects. Methods that write need a WriteTransaction.
class Catalog {
public:
  explicit Catalog(const Path& file);

  Database& database() { return m_database; }

  bool is_empty();
  std::vector<Project> all();
  std::optional<Project> find(std::string_view id);
  std::vector<Project> known_as(AliasKind kind, std::string_view value);

  // Adds or replaces the project. It takes its remotes and folders from any other project that has them.
  void put(const Project& project);
  void remove(std::string_view id);

private:
  std::vector<Project> projects(SqlStatement ids);

  Database m_database;
};

} // namespace lumen
