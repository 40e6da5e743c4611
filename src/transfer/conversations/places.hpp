#pragma once

#include "base/secrets/secrets.hpp"
#include "project/target.hpp"

namespace lumen {

// What follows from the folder that a conversation was held in.
struct ConversationPlace {
  std::string project; // Its id, or empty.
  bool is_paused = false;
  RedactionRules rules;
};

// Finds projects as a call from that folder would, and starts those that have no memory yet.
class ConversationPlaces {
public:
  ConversationPlaces(const Settings& settings, const Environment& environment)
      : m_settings(settings), m_environment(environment), m_projects(settings.data_dir, environment) {}

  // `folder` may be gone, or be the SHA-256 of a path. Throws `invalid` if its .lumen.json cannot be read.
  const ConversationPlace& of(const std::string& folder);

  bool has_project(std::string_view id) { return !id.empty() && m_projects.with_id(id); }

  // Lets the hash of this folder's path stand for it, as that of a project's own folder does.
  void learn(const std::string& folder);

private:
  Target target_of(const Path& folder);
  Path path_of(const std::string& folder);

  const Settings& m_settings;
  const Environment& m_environment;
  ProjectDirectory m_projects;
  std::map<std::string, ConversationPlace> m_places;
  std::map<std::string, std::string> m_by_hash;
  bool m_has_hashed_projects = false;
};

} // namespace lumen
