#pragma once

#include "memory/session.hpp"

// Changes to whole projects. Each is safe while servers run.
namespace lumen {

// Changes the catalog's record, and the copy of it that the project's store keeps.
Project change_project(Session& session, const Project& project, const std::function<void(Project&)>& edit);

// A name that a person gave or confirmed is claimed; one that came from a folder or a cloned file is not.
void claim_name(Project& project, const std::string& name);
bool has_claimed(const Project& project, std::string_view name);

// The projects that are called so now, in any case, leaving out the one with the id `except`.
std::vector<Project> namesakes(ProjectDirectory& projects, std::string_view name, std::string_view except);

// Refuses a name that another project has.
Project rename_project(Session& session, const Project& project, std::string_view name);

// Gives `into` the memories, folders, remotes and names of `from`, though not its grant, and removes `from`. If it is
// cut short both stay whole, and it can be run again. Returns how many memories `from` had.
size_t merge_projects(Session& session, const Project& from, const Project& into);

// Deletes the project and its memories for good.
void remove_project(Session& session, const Project& project);

} // namespace lumen
