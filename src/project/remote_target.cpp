// Which project a call over the network belongs to. Nothing here touches a file but the catalog.
#include "base/format.hpp"
#include "base/text.hpp"
#include "project/target.hpp"

namespace lumen {
namespace {

enum class Unknown { refused, made_by_a_write };

bool is_given(std::string_view name) {
  return !trim(name).empty() && !name.contains("${");
}

// For a limited token this reads the same whether or not the server has such a project.
[[noreturn]] void refuse_remote_name(std::string_view name, const Rights& rights, ProjectDirectory& projects) {
  const std::vector<std::string> names = projects.names();
  // Agents send the path of their folder, whose last part is often the name.
  const std::string_view last_part = name.substr(name.find_last_of("/\\") + 1);
  const std::string near = suggestion(last_part, names);
  const std::string known = names.empty() ? "" : "; it has " + shorten(join(names, ", "), 400);
  fail(ErrorCode::not_found, "{} has no project {}{}", rights.projects ? "this token" : "the server", quote(name),
       near.empty() ? known : near);
}

Target named_remotely(std::string_view name, Unknown unknown, const Rights& rights, ProjectDirectory& projects) {
  name = trim(name);
  if (auto project = projects.find(name)) {
    return {std::move(project)};
  }
  if (unknown == Unknown::refused || rights.projects) {
    refuse_remote_name(name, rights, projects);
  }
  return {.new_name = checked_project_name(name)};
}

Target checked_out(const Checkout& checkout, const Rights& rights, ProjectDirectory& projects) {
  Target target{.project = projects.find(checkout), .new_name = checkout.name, .checkout = checkout};
  if (!target.project && rights.projects) {
    if (std::ranges::contains(projects.all(), checkout.name, &Project::name)) {
      fail(ErrorCode::not_found, "this token's project {} is another repository than this one", quote(checkout.name));
    }
    refuse_remote_name(checkout.name, rights, projects);
  }
  return target;
}

} // namespace

Target resolve_remote_target(std::string_view named, const Caller& caller, ProjectDirectory& projects) {
  const Rights& rights = caller.remote->rights;
  const auto& checkout = caller.remote->checkout;
  const std::string& usual = is_given(caller.pinned_project) ? caller.pinned_project : caller.default_project;
  if (checkout && (trim(named).empty() || fold(trim(named)) == fold(checkout->name))) {
    return checked_out(*checkout, rights, projects);
  }
  if (!trim(named).empty()) {
    // A name that an agent typed may be a slip. One in a script or in a client's configuration is meant.
    const bool is_meant = caller.door == Door::http || fold(trim(named)) == fold(trim(usual));
    return named_remotely(named, is_meant ? Unknown::made_by_a_write : Unknown::refused, rights, projects);
  }
  if (is_given(usual)) {
    return named_remotely(usual, Unknown::made_by_a_write, rights, projects);
  }
  return rights.projects && rights.projects->size() == 1 ? Target{projects.with_id(rights.projects->front())}
                                                         : Target{};
}

} // namespace lumen
