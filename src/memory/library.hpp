#pragma once

#include "base/settings.hpp"
#include "lumen/caller.hpp"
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
  bool has_changed = false; // By this process, since it last looked whether a backup is due.
};

using CollectionPtr = std::shared_ptr<Collection>;

// Everything under the data folder, opened as it is needed. For one thread at a time.
class Library {
public:
  Library(Settings settings, Environment environment);

  const Settings& settings() const { return m_settings; }
  const Environment& environment() const { return m_environment; }
  ProjectDirectory& projects() { return m_projects; }

  // While it lasts, the library holds only what a remote caller's token reaches: other projects are unknown, and
  // global memory without its right is as if nothing had been saved there. So no operation has to know of tokens.
  class Restriction {
  public:
    Restriction(Library& library, const Caller& caller);
    Restriction(const Restriction&) = delete;
    Restriction& operator=(const Restriction&) = delete;
    ~Restriction();

  private:
    Library& m_library;
  };

  // No project stands for the global store.
  Path store_file(const std::optional<Project>& project) const;

  // Null if nothing was ever saved there.
  CollectionPtr open(const std::optional<Project>& project);
  CollectionPtr open_or_create(const std::optional<Project>& project);

  std::vector<CollectionPtr> opened() const;

  // Null while there is no data folder: reading before anything was saved leaves no trace.
  // Null also for a token that does not reach everything, since the log speaks of all projects.
  ActivityLog* activity();

  // The same for any token, for use with a GivenRecord only.
  ActivityLog* activity_for_hooks();

  // For a server of many projects: more stores stay open, and share the memory that a few would have.
  void expect_many_projects() { m_serves_many = true; }

  // After a `moved` error: closes every store and reads the settings' data folder anew.
  void reset(Settings settings);

private:
  void restrict_to(const Rights* rights);
  bool reaches(const std::optional<Project>& project) const;
  CollectionPtr find_open(const std::optional<Project>& project);
  CollectionPtr load(const std::optional<Project>& project);

  Settings m_settings;
  Environment m_environment;
  ProjectDirectory m_projects;
  std::unique_ptr<ActivityLog> m_activity;
  std::vector<CollectionPtr> m_open; // The most recently used last.
  const Rights* m_rights = nullptr;
  bool m_serves_many = false;
};

} // namespace lumen
