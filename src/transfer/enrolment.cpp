#include "transfer/enrolment.hpp"

#include "base/text.hpp"
#include "transfer/projects.hpp"

#include <algorithm>

namespace lumen {
namespace {

// Whether the project is called so only because its folder is.
bool is_named_by_chance(const Project& project, std::string_view name) {
  const std::vector<std::string> folders = project.values_of(AliasKind::folder);
  return !has_claimed(project, name) && !folders.empty() && std::ranges::none_of(folders, [](const auto& folder) {
    return path_exists(to_path(folder) / k_project_file_name);
  });
}

// A clone may carry a name that the project has had.
std::vector<Project> named_by_file(ProjectDirectory& projects, const Workspace& workspace, std::string_view own_id) {
  const std::string& name = workspace.file.name;
  std::vector<Project> found = namesakes(projects, name, own_id);
  if (found.empty()) {
    found = projects.all();
    std::erase_if(found, [&](const Project& other) { return other.id == own_id || !has_claimed(other, name); });
  }
  if (fold(name) == fold(to_utf8(workspace.main_root.filename()))) {
    std::erase_if(found, [&](const Project& other) { return is_named_by_chance(other, name); });
  }
  return found;
}

std::optional<Project> the_one(std::vector<Project> candidates, std::string_view name) {
  const auto is_unclaimed = [&](const Project& project) { return !has_claimed(project, name); };
  if (!std::ranges::all_of(candidates, is_unclaimed)) {
    std::erase_if(candidates, is_unclaimed);
  }
  if (candidates.size() > 1) {
    fail(ErrorCode::invalid,
         "{} projects are named {}; rename one with 'lumen projects rename', or choose another name with --name",
         candidates.size(), quote(name));
  }
  return candidates.empty() ? std::nullopt : std::optional(std::move(candidates.front()));
}

// The name goes into .lumen.json, where it would ask to join the project that has it.
std::string unused_name(ProjectDirectory& projects, const std::string& wanted, std::string_view own_id) {
  std::string name = wanted;
  for (int number = 2; !namesakes(projects, name, own_id).empty(); ++number) {
    name = formatted("{}-{}", prefix(wanted, 90), number);
  }
  return name;
}

} // namespace

Enrolment plan_enrolment(ProjectDirectory& projects, const Target& folder, std::string_view name, Grant grant) {
  const Workspace& workspace = folder.workspace.value();
  const std::optional<Project>& own = folder.project;
  const std::string own_id = own ? own->id : "";
  Enrolment plan{.name = name.empty() ? workspace.file.name : checked_project_name(name)};
  if (plan.name.empty()) {
    const bool is_settled = own && has_claimed(*own, own->name);
    plan.name = is_settled ? own->name : unused_name(projects, folder.name(), own_id);
  } else if (own && has_claimed(*own, plan.name) && (name.empty() || fold(own->name) == fold(plan.name))) {
    plan.keeps_name = name.empty();
  } else {
    plan.joins = the_one(
        name.empty() ? named_by_file(projects, workspace, own_id) : namesakes(projects, plan.name, own_id), plan.name);
    // A file that names the project as it once was does not undo a rename or a merge.
    plan.keeps_name = plan.joins || (own && name.empty() && fold(own->name) != fold(plan.name));
  }
  // Joining a project must not lend its grant to a cloned file.
  const bool would_borrow = plan.joins && plan.joins->allow_global && !may_write_global(own, workspace);
  plan.allow_global = grant == Grant::keep ? workspace.file.allow_global && !would_borrow : grant == Grant::allow;
  return plan;
}

Enrolled enrol(Session& session, const Workspace& workspace, const Enrolment& plan, Grant grant) {
  Enrolled enrolled{session.library().projects().find_or_create(workspace)};
  if (plan.joins && plan.joins->id != enrolled.project.id) {
    enrolled.merged = merge_projects(session, enrolled.project, *plan.joins);
    enrolled.project = *plan.joins;
  }
  enrolled.project = change_project(session, enrolled.project, [&](Project& project) {
    const std::string present = project.name;
    claim_name(project, plan.name);
    project.name = plan.keeps_name ? present : plan.name;
  });
  enrolled.project = apply_grant(session, enrolled.project, grant);
  return enrolled;
}

Project apply_grant(Session& session, const Project& project, Grant grant) {
  return grant == Grant::keep ? project : change_project(session, project, [&](Project& changed) {
    changed.allow_global = grant == Grant::allow;
  });
}

} // namespace lumen
