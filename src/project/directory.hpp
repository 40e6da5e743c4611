#pragma once

#include "lumen/remote.hpp"
#include "project/kinship.hpp"

namespace lumen {

// Says which project a workspace or a name stands for. Only the methods that create or save make any file.
class ProjectDirectory {
public:
  ProjectDirectory(Path data_dir, Environment environment);

  // Until null is passed, projects that the rights do not reach are not found, listed or changed.
  void restrict_to(const Rights* rights) { m_rights = rights; }

  Path store_file(const Project& project) const;

  std::vector<Project> all();
  std::vector<std::string> names();
  std::optional<Project> with_id(std::string_view id);
  bool knows_folder(const Path& folder);

  // By the workspace's folder, its remote or, after a move, its repository. Records what is new about it, if that
  // needs no waiting.
  std::optional<Project> find(const Workspace& workspace);
  Project find_or_create(const Workspace& workspace);

  // By its remote, or by its name where that is no other repository's. Only the second records what is new.
  std::optional<Project> find(const Checkout& checkout);
  Project find_or_create(const Checkout& checkout);

  // By id, by a present or former name in any case, by a remote, or by a folder that may be gone. Throws if several
  // match.
  std::optional<Project> find(std::string_view name);
  Project find_or_create(std::string_view name);

  // Gives it an id. A remote or a folder that another project has stays with that one.
  Project create(Project project);

  // For a name that find does not know: throws, suggesting near ones.
  [[noreturn]] void refuse_unknown(std::string_view name);

  // Applies `edit` to the project as it stands under the catalog's lock, and returns the result.
  Project change(std::string_view id, const std::function<void(Project&)>& edit);
  void remove(std::string_view id);

private:
  Catalog* existing_catalog();
  Catalog& catalog();
  void adopt_stores();
  bool is_limited() const { return m_rights != nullptr && m_rights->projects; }
  std::vector<Project> reachable(std::vector<Project> projects) const;
  std::vector<Project> known_as(AliasKind kind, std::string_view value);
  Project new_project() const;
  std::optional<Project> match(const Checkout& checkout);
  Project learn(Project project, const Checkout& checkout);
  std::optional<Project> match(const Workspace& workspace);
  std::optional<Project> match_moved(const Workspace& workspace);
  Project learn(Project project, const Workspace& workspace);

  Path m_data_dir;
  Environment m_environment;
  std::unique_ptr<Catalog> m_catalog;
  Kinship m_kinship{m_environment};
  const Rights* m_rights = nullptr;
};

// Gives the project this name. It is still found by its former ones.
void set_name(Project& project, const std::string& name);

// The project as text that its own store keeps, so that a lost catalog can be rebuilt.
std::string to_record(const Project& project);

} // namespace lumen
