#include "project/kinship.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace lumen {

bool has_identity_of(const Project& project, const Workspace& workspace) {
  return !workspace.identity.empty() && std::ranges::contains(project.aliases, workspace.identity, &Alias::identity);
}

bool Kinship::continues(const Project& project, const Workspace& workspace) const {
  const std::vector<std::string> remotes = project.values_of(AliasKind::remote);
  if (has_identity_of(project, workspace) || std::ranges::contains(remotes, workspace.remote)) {
    return true;
  }
  if (is_known_root(project.root_commit)) {
    return !held_root(workspace, {project.root_commit}).empty();
  }
  return workspace.remote.empty() || remotes.empty();
}

std::string Kinship::held_root(const Workspace& workspace, const std::vector<std::string>& roots) const {
  if (!workspace.repository || roots.empty()) {
    return "";
  }
  const std::string question =
      join(roots, " ") + workspace.identity + read_head(*workspace.repository).commit + to_utf8(workspace.root);
  if (!m_held_roots.contains(question)) {
    m_held_roots.emplace(question, first_held(*workspace.repository, roots, m_environment));
  }
  return m_held_roots.at(question);
}

} // namespace lumen
