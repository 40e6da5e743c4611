#pragma once

#include "base/permissions.hpp"
#include "project/git.hpp"

#include <functional>

namespace lumen {

inline constexpr std::string_view k_project_file_name = ".lumen.json";

// What a project's .lumen.json says. It comes with a clone, so it is a request and not a grant.
struct ProjectFile {
  std::string name;
  bool allow_global = false;
  bool paused = false;
  Permissions permissions; // Like `paused`, they can only tighten what the user has set.
};

// Absent if the folder has none. Throws, naming the file, if it is invalid.
std::optional<ProjectFile> read_project_file(const Path& root);

// A project as it lies on disk.
struct Workspace {
  Path root;             // The top of this checkout.
  Path main_root;        // The same, except in a linked worktree.
  std::string subfolder; // Where in it the caller is, with forward slashes. Empty at the top.
  std::optional<Repository> repository;
  std::string remote;
  std::string identity; // See Alias.
  ProjectFile file;

  // The file's, or else the folder's.
  std::string name() const;
};

// The project that `folder` is in: the nearest git checkout at or above it, a submodule counting as part of its
// parent. Outside git, the nearest folder that has a .lumen.json or that `is_known` accepts, or else the outermost one
// with a manifest such as package.json. Never the home folder or the root. Throws if the .lumen.json is invalid.
std::optional<Workspace> find_workspace(const Path& folder, const Environment& environment,
                                        const std::function<bool(const Path&)>& is_known);

// Returns the name trimmed, or throws if it cannot name a project.
std::string checked_project_name(std::string_view name);

} // namespace lumen
