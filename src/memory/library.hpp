#pragma once

#include "base/settings.hpp"
#include "project/directory.hpp"
#include "search/index.hpp"
#include "store/activity.hpp"

namespace lumen {

// One database of memories, open: a project's, or the global one.
struct Collection {
  Collection(const Path& file, std::optional<Project> owner) : project(std::move(owner)), store(file), index(store) {}

  Scope scope() const { return project ? Scope::project : Scope::global; }

  std::optional<Project> project;
  Store store;
  Index index;
};

using CollectionPtr = std::shared_ptr<Collection>;

// Everything under the data folder, opened as it is needed. For one thread at a time.
class Library {
public:
  Library(Settings settings, Environment environment);

  const Settings& settings() const { return m_settings; }
  const Environment& environment() const { return m_environment; }
  ProjectDirectory& projects() { return m_projects; }

  // No project stands for the global store.
  Path store_file(const std::optional<Project>& project) const;

  // Null if nothing was ever saved there.
  CollectionPtr open(const std::optional<Project>& project);
  CollectionPtr open_or_create(const std::optional<Project>& project);

  std::vector<CollectionPtr> opened() const;

  // Null while there is no data folder: reading before anything was saved leaves no trace.
  ActivityLog* activity();

  // After a `moved` error: closes every store and reads the settings' data folder anew.
  void reset(Settings settings);

private:
  CollectionPtr find_open(const std::optional<Project>& project);
  CollectionPtr load(const std::optional<Project>& project);

  Settings m_settings;
  Environment m_environment;
  ProjectDirectory m_projects;
  std::unique_ptr<ActivityLog> m_activity;
  std::vector<CollectionPtr> m_open; // The most recently used last.
};

} // namespace lumen
