#pragma once

#include "base/settings.hpp"
#include "lumen/caller.hpp"
#include "project/directory.hpp"

namespace lumen {

// The project that a call is about.
struct Target {
  std::optional<Project> project;     // Absent until its first write, and where there is none.
  std::optional<Workspace> workspace; // Absent if it was only named.
  std::string new_name;               // A default project that has no folder and does not exist yet.

  // Where the caller is, if that is not the project that it named.
  std::optional<Workspace> elsewhere;
  std::optional<Project> callers_project;

  // In place of a workspace, for a connected client.
  std::optional<Checkout> checkout;

  bool exists() const { return project || workspace || !new_name.empty(); }
  std::string name() const { return project ? project->name : workspace ? workspace->name() : new_name; }
};

// Takes `named` (a name, an id or a folder) if it is given, and otherwise where the caller is: its pinned project, the
// first of its folders that is in a project, the working folder, its default project. Creates nothing.
Target resolve_target(std::string_view named, const Caller& caller, ProjectDirectory& projects,
                      const Environment& environment);

// The same, but "personal", which `lumen install` gives to chat apps, may be named before its first memory makes it.
Target resolve_target_or_chat(std::string_view named, const Caller& caller, ProjectDirectory& projects,
                              const Environment& environment);

// The settings as they are in a project: those of the entry with its id, else of one with a folder of its, else
// `settings` itself.
const Settings& settings_in(const Settings& settings, const std::optional<Project>& project,
                            const std::optional<Workspace>& workspace);

// What resolve_target does for a remote caller. Takes `named` as a name, an id or a remote, and otherwise the
// caller's checkout, its pinned or default project, or the only project of its token.
Target resolve_remote_target(std::string_view named, const Caller& caller, ProjectDirectory& projects);

// Both the grant on this machine and, where the workspace is at hand, its .lumen.json must say yes.
inline bool may_write_global(const std::optional<Project>& project, const std::optional<Workspace>& workspace) {
  return project && project->allow_global && (!workspace || workspace->file.allow_global);
}

// A folder as clients send it: a path or a file: URI. Absent for an unexpanded "${variable}".
std::optional<Path> folder_from_hint(std::string_view hint, const Environment& environment);

} // namespace lumen
