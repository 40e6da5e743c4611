#include "project/target.hpp"

#include "base/format.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "base/uri.hpp"

#include <algorithm>

namespace lumen {
namespace {

bool looks_like_path(std::string_view text) {
  return text.find_first_of("/\\") != std::string_view::npos || text == "." || text == ".." || text == "~";
}

class Resolver {
public:
  Resolver(const Caller& caller, ProjectDirectory& projects, const Environment& environment)
      : m_caller(caller), m_projects(projects), m_environment(environment) {}

  Target where_the_caller_is() const {
    // A client fills the pinned project in from a variable, which may be unset or may hold the home folder.
    if (const std::string pinned = m_caller.local_path(m_caller.pinned_project);
        folder_from_hint(pinned, m_environment)) {
      if (auto target = by_text(pinned, unpinned(), m_environment.working_folder)) {
        return std::move(*target);
      }
    }
    return unpinned();
  }

  Target named(std::string_view text) const {
    Target here = where_the_caller_is();
    const Path base =
        here.workspace ? here.workspace->root / to_path(here.workspace->subfolder) : m_environment.working_folder;
    auto target = by_text(text, here, base);
    if (!target) {
      fail(ErrorCode::no_project,
           "{} is the home folder or the root, which is never a project; give a project's own folder", quote(text));
    }
    if (!is_same(*target, here)) {
      target->callers_project = std::move(here.project);
      target->elsewhere = std::move(here.workspace);
    }
    return std::move(*target);
  }

private:
  static bool is_same(const Target& a, const Target& b) {
    return a.project && b.project ? a.project->id == b.project->id
                                  : a.workspace && b.workspace && a.workspace->main_root == b.workspace->main_root;
  }

  Target unpinned() const {
    for (const std::string& hint : m_caller.folders) {
      const auto folder = folder_from_hint(m_caller.local_path(hint), m_environment);
      if (auto target = folder ? around(*folder, {}) : std::nullopt) {
        return std::move(*target);
      }
    }
    if (auto target = around(m_environment.working_folder, {})) {
      return std::move(*target);
    }
    const std::string& name = m_caller.default_project;
    return name.empty() ? Target{} : Target{.project = m_projects.find(name), .new_name = name};
  }

  // `chosen` is a project's top even without a marker.
  std::optional<Target> around(const Path& folder, const Path& chosen) const {
    auto workspace = find_workspace(folder, m_environment, [&](const Path& at) { return m_projects.knows_folder(at); });
    if (!workspace && !chosen.empty()) {
      workspace = find_workspace(folder, m_environment, [&](const Path& at) { return at == chosen; });
    }
    if (!workspace) {
      return std::nullopt;
    }
    auto project = m_projects.find(*workspace);
    return Target{std::move(project), std::move(workspace)};
  }

  // The dashboard shows every project at once, and checks what each one's memories cite.
  Target in_its_folder(const Target& named) const {
    for (const std::string& folder : named.project->values_of(AliasKind::folder)) {
      if (auto target = is_folder(to_path(folder)) ? around(to_path(folder), {}) : std::nullopt;
          target && is_same(*target, named)) {
        return std::move(*target);
      }
    }
    return named;
  }

  // Absent for the home folder and the root.
  std::optional<Target> by_text(std::string_view text, const Target& here, const Path& base) const {
    text = trim(text);
    // The caller's own project comes first, since another may have the same name.
    const std::string folded = fold(text);
    if (here.exists() && (folded == fold(here.name()) || (here.workspace && folded == fold(here.workspace->name())))) {
      return here;
    }
    const auto folder = looks_like_path(text) ? folder_from_hint(text, {m_environment.variables, base}) : std::nullopt;
    if (folder && is_folder(*folder)) {
      return around(*folder, fs::canonical(*folder));
    }
    if (auto project = m_projects.find(text)) {
      Target target{std::move(project)};
      return is_same(target, here) ? here : m_caller.door == Door::dashboard ? in_its_folder(target) : target;
    }
    if (folder) {
      fail(ErrorCode::not_found, "there is no folder {}", quote(to_utf8(*folder)));
    }
    m_projects.refuse_unknown(text);
  }

  const Caller& m_caller;
  ProjectDirectory& m_projects;
  const Environment& m_environment;
};

} // namespace

std::optional<Path> folder_from_hint(std::string_view hint, const Environment& environment) {
  hint = trim(hint);
  if (hint.empty() || hint.contains("${")) {
    return std::nullopt;
  }
  if (!hint.starts_with("file://")) {
    return environment.resolve(hint);
  }
  hint.remove_prefix(hint.starts_with("file://localhost/") ? 16 : 7);
  const std::string path = percent_decoded(hint);
  if (!path.starts_with('/')) {
    return environment.resolve("//" + path);
  }
  const bool has_drive = k_platform == Platform::windows && path.size() > 2 && path[2] == ':';
  return environment.resolve(std::string_view(path).substr(has_drive ? 1 : 0));
}

Target resolve_target_or_chat(std::string_view named, const Caller& caller, ProjectDirectory& projects,
                              const Environment& environment) {
  constexpr std::string_view chat_project = "personal";
  const bool is_to_come = fold(named) == chat_project && !projects.find(named) &&
                          fold(resolve_target("", caller, projects, environment).name()) != chat_project;
  return is_to_come ? Target{.new_name = std::string(chat_project)}
                    : resolve_target(named, caller, projects, environment);
}

const Settings& settings_in(const Settings& settings, const std::optional<Project>& project,
                            const std::optional<Workspace>& workspace) {
  if (settings.projects.empty()) {
    return settings; // NOLINT(bugprone-return-const-ref-from-parameter): callers pass those that the library keeps.
  }
  std::vector<std::string> folders = project ? project->values_of(AliasKind::folder) : std::vector<std::string>();
  if (workspace) {
    folders.push_back(to_utf8(workspace->main_root));
  }
  const Settings* found = &settings;
  for (const Settings& own : settings.projects) {
    if (project && own.entry.id == project->id) {
      return own;
    }
    found = std::ranges::count(folders, own.entry.folder) > 0 ? &own : found;
  }
  return *found;
}

Target resolve_target(std::string_view named, const Caller& caller, ProjectDirectory& projects,
                      const Environment& environment) {
  if (caller.remote) {
    return resolve_remote_target(named, caller, projects);
  }
  const Resolver resolver(caller, projects, environment);
  return trim(named).empty() ? resolver.where_the_caller_is() : resolver.named(caller.local_path(named));
}

} // namespace lumen
