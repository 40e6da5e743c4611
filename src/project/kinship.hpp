#pragma once

#include "project/workspace.hpp"
#include "store/catalog.hpp"

#include <map>

namespace lumen {

// Whether the workspace is one that the project has had, wherever it has moved on its disk.
bool has_identity_of(const Project& project, const Workspace& workspace);

// Tells a project's repository from an unrelated one. It may have to ask git, and keeps the answers.
class Kinship {
public:
  explicit Kinship(Environment environment) : m_environment(std::move(environment)) {}

  // Whether what is now in a project's folder is that project still, and no unrelated clone.
  bool continues(const Project& project, const Workspace& workspace) const;

  // The first of the commits that the workspace's repository has, or "".
  std::string held_root(const Workspace& workspace, const std::vector<std::string>& roots) const;

private:
  Environment m_environment;
  mutable std::map<std::string, std::string> m_held_roots;
};

} // namespace lumen
