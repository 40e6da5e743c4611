#include "transfer/conversations/places.hpp"

#include "base/digest.hpp"

#include <utility>

namespace lumen {

void ConversationPlaces::learn(const std::string& folder) {
  m_by_hash.emplace(sha256_of(folder), folder);
}

Path ConversationPlaces::path_of(const std::string& folder) {
  if (to_path(folder).is_absolute()) {
    return to_path(folder);
  }
  if (!std::exchange(m_has_hashed_projects, true)) {
    for (const Project& project : m_projects.all()) {
      for (const std::string& own : project.values_of(AliasKind::folder)) {
        learn(own);
      }
    }
  }
  const auto known = m_by_hash.find(folder);
  return known != m_by_hash.end() && to_path(known->second).is_absolute() ? to_path(known->second) : Path();
}

// A folder that is gone, such as a removed worktree, belongs to the project that was or is around it.
Target ConversationPlaces::target_of(const Path& folder) {
  const auto is_known = [this](const Path& at) { return m_projects.knows_folder(at); };
  for (Path at = folder; at.has_relative_path(); at = at.parent_path()) {
    if (is_folder(at)) {
      auto workspace = find_workspace(at, m_environment, is_known);
      return {workspace ? m_projects.find(*workspace) : std::nullopt, workspace};
    }
    if (is_known(at)) {
      return {m_projects.find(to_utf8(at))};
    }
  }
  return {};
}

const ConversationPlace& ConversationPlaces::of(const std::string& folder) {
  if (const auto known = m_places.find(folder); known != m_places.end()) {
    return known->second;
  }
  Target target = target_of(path_of(folder));
  const Settings& settings = settings_in(m_settings, target.project, target.workspace);
  const bool is_paused = settings.paused || (target.workspace && target.workspace->file.paused);
  if (target.workspace && !target.project && !is_paused) {
    target.project = m_projects.find_or_create(*target.workspace);
  }
  // Nobody chose to save this text, so keys go from it even where memories may keep them.
  return m_places[folder] = {
             target.project ? target.project->id : "", is_paused, {.personal = settings.redact_personal}};
}

} // namespace lumen
