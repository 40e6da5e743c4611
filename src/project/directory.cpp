#include "project/directory.hpp"

#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/text.hpp"
#include "store/store.hpp"

#include <algorithm>

namespace lumen {
namespace {

// No path, name or address holds this byte.
constexpr char k_separator = '\0';

bool has_alias(const Project& project, AliasKind kind, std::string_view value) {
  return std::ranges::any_of(project.aliases, [&](const Alias& a) { return a.kind == kind && a.value == value; });
}

std::optional<Project> first(std::vector<Project> projects) {
  return projects.empty() ? std::nullopt : std::optional(std::move(projects.front()));
}

std::optional<Project> from_record(std::string_view record) {
  const auto fields = split(record, k_separator);
  if (fields.size() < 4) {
    return std::nullopt;
  }
  Project project{std::string(fields[0]), std::string(fields[1]), std::string(fields[2]), fields[3] == "1"};
  for (size_t at = 4; at + 2 < fields.size(); at += 3) {
    project.aliases.push_back({from_name<AliasKind>(k_alias_kind_names, fields[at]).value_or(AliasKind::name),
                               std::string(fields[at + 1]), std::string(fields[at + 2])});
  }
  return project;
}

} // namespace

std::string to_record(const Project& project) {
  std::vector<std::string> fields{project.id, project.name, project.root_commit, project.allow_global ? "1" : "0"};
  for (const Alias& alias : project.aliases) {
    fields.insert(fields.end(),
                  {std::string(k_alias_kind_names.at(static_cast<size_t>(alias.kind))), alias.value, alias.identity});
  }
  return join(fields, std::string(1, k_separator));
}

void set_name(Project& project, const std::string& name) {
  project.name = name;
  if (!has_alias(project, AliasKind::name, fold(name))) {
    project.aliases.push_back({AliasKind::name, fold(name)});
  }
}

ProjectDirectory::ProjectDirectory(Path data_dir, Environment environment)
    : m_data_dir(std::move(data_dir)), m_environment(std::move(environment)) {}

Path ProjectDirectory::store_file(const Project& project) const {
  return m_data_dir / "projects" / project.id / k_store_file_name;
}

Catalog* ProjectDirectory::existing_catalog() {
  if (m_catalog && !m_catalog->database().is_stale()) {
    return m_catalog.get();
  }
  m_catalog.reset();
  return path_exists(m_data_dir / k_catalog_name) || path_exists(m_data_dir / "projects") ? &catalog() : nullptr;
}

Catalog& ProjectDirectory::catalog() {
  if (!m_catalog || m_catalog->database().is_stale()) {
    m_catalog.reset();
    create_private_folders(m_data_dir);
    m_catalog = std::make_unique<Catalog>(m_data_dir / k_catalog_name);
    if (m_catalog->is_empty() && is_folder(m_data_dir / "projects")) {
      adopt_stores();
    }
  }
  return *m_catalog;
}

void ProjectDirectory::adopt_stores() {
  std::vector<Project> found;
  for (const auto& entry : fs::directory_iterator(m_data_dir / "projects")) {
    try {
      if (const Path file = entry.path() / k_store_file_name; path_exists(file)) {
        Store store(file);
        store.head();
        if (auto project = from_record(store.project_record()); project && store_file(*project) == file) {
          found.push_back(std::move(*project));
        }
      }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a retired or damaged store must not hide the others.
    }
  }
  if (found.empty()) {
    return;
  }
  WriteTransaction transaction(m_catalog->database());
  for (const Project& project : found) {
    if (!m_catalog->find(project.id)) {
      m_catalog->put(project);
    }
  }
  transaction.commit();
}

std::vector<Project> ProjectDirectory::reachable(std::vector<Project> projects) const {
  std::erase_if(projects, [&](const Project& project) { return is_limited() && !m_rights->reaches(project.id); });
  return projects;
}

std::vector<Project> ProjectDirectory::known_as(AliasKind kind, std::string_view value) {
  return reachable(m_catalog->known_as(kind, value));
}

Project ProjectDirectory::new_project() const {
  if (m_rights != nullptr && (m_rights->projects || !m_rights->may_write)) {
    fail(ErrorCode::refused, "this token may not start a project");
  }
  return {random_id("p_")};
}

std::vector<Project> ProjectDirectory::all() {
  Catalog* known = existing_catalog();
  return known != nullptr ? reachable(known->all()) : std::vector<Project>();
}

std::vector<std::string> ProjectDirectory::names() {
  std::vector<std::string> found;
  std::ranges::transform(all(), std::back_inserter(found), &Project::name);
  return found;
}

std::optional<Project> ProjectDirectory::with_id(std::string_view id) {
  Catalog* known = existing_catalog();
  const bool is_hidden = is_limited() && !m_rights->reaches(std::string(id));
  return known != nullptr && !is_hidden ? known->find(id) : std::nullopt;
}

bool ProjectDirectory::knows_folder(const Path& folder) {
  Catalog* known = existing_catalog();
  return known != nullptr && !known->known_as(AliasKind::folder, to_utf8(folder)).empty();
}

std::optional<Project> ProjectDirectory::match_moved(const Workspace& workspace) {
  std::vector<Project> homeless;
  std::vector<std::string> roots;
  for (Project& project : m_catalog->all()) {
    if (has_identity_of(project, workspace)) {
      return std::move(project);
    }
    const auto is_there = [](const std::string& folder) { return path_exists(to_path(folder)); };
    if (is_known_root(project.root_commit) && std::ranges::none_of(project.values_of(AliasKind::folder), is_there)) {
      roots.push_back(project.root_commit);
      homeless.push_back(std::move(project));
    }
  }
  const auto rejoined = std::ranges::find(homeless, m_kinship.held_root(workspace, roots), &Project::root_commit);
  return rejoined == homeless.end() ? std::nullopt : std::optional(std::move(*rejoined));
}

std::optional<Project> ProjectDirectory::match(const Workspace& workspace) {
  const ReadTransaction snapshot(m_catalog->database());
  auto project = first(m_catalog->known_as(AliasKind::folder, to_utf8(workspace.main_root)));
  if (project && m_kinship.continues(*project, workspace)) {
    return project;
  }
  // The remote of a clone made from a local checkout is that checkout's folder.
  for (const AliasKind kind : {AliasKind::remote, AliasKind::folder}) {
    if (auto cloned = first(m_catalog->known_as(kind, workspace.remote))) {
      return cloned;
    }
  }
  return match_moved(workspace);
}

Project ProjectDirectory::learn(Project project, const Workspace& workspace) {
  const Alias folder{AliasKind::folder, to_utf8(workspace.main_root), workspace.identity};
  if (std::ranges::count(project.aliases, folder) == 0) {
    std::erase_if(project.aliases, [&](const Alias& alias) {
      return alias.kind == AliasKind::folder && (alias.value == folder.value || !path_exists(to_path(alias.value)));
    });
    project.aliases.push_back(folder);
  }
  // A remote or a name that another project has stays with that one.
  const auto is_free = [&](AliasKind kind, const std::string& value) {
    return !value.empty() && !has_alias(project, kind, value) && m_catalog->known_as(kind, value).empty();
  };
  if (is_free(AliasKind::remote, workspace.remote)) {
    project.aliases.push_back({AliasKind::remote, workspace.remote});
  }
  if (project.name.empty() || is_free(AliasKind::name, fold(workspace.file.name))) {
    set_name(project, workspace.name());
  }
  if (project.root_commit.empty() && workspace.repository) {
    project.root_commit = find_root_commit(*workspace.repository, m_environment);
  }
  return project;
}

std::optional<Project> ProjectDirectory::find(const Workspace& workspace) {
  auto known = existing_catalog() != nullptr ? match(workspace) : std::nullopt;
  if (!known) {
    return std::nullopt;
  }
  Project learnt = learn(*known, workspace);
  if (learnt != *known) {
    try {
      WriteTransaction transaction(m_catalog->database(), Durability::background);
      if (m_catalog->find(known->id) == known) {
        m_catalog->put(learnt);
        transaction.commit();
      }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the next call learns it again.
    }
  }
  return learnt;
}

Project ProjectDirectory::find_or_create(const Workspace& workspace) {
  WriteTransaction transaction(catalog().database());
  Project project = learn(match(workspace).value_or(Project{random_id("p_")}), workspace);
  m_catalog->put(project);
  transaction.commit();
  return project;
}

std::optional<Project> ProjectDirectory::find(std::string_view name) {
  if (existing_catalog() == nullptr) {
    return std::nullopt;
  }
  if (auto project = name.starts_with("p_") ? with_id(name) : std::nullopt) {
    return project;
  }
  for (const AliasKind kind : {AliasKind::folder, AliasKind::remote}) {
    if (auto project = first(known_as(kind, name))) {
      return project;
    }
  }
  const std::string folded = fold(trim(name));
  std::vector<Project> named = known_as(AliasKind::name, folded);
  const auto is_former = [&](const Project& project) { return fold(project.name) != folded; };
  if (!std::ranges::all_of(named, is_former)) {
    std::erase_if(named, is_former);
  }
  if (named.size() > 1) {
    std::vector<std::string> choices;
    choices.reserve(named.size());
    for (const Project& project : named) {
      const auto folders = project.values_of(AliasKind::folder);
      const auto places = folders.empty() || m_rights != nullptr ? project.values_of(AliasKind::remote) : folders;
      choices.push_back(formatted("{} ({})", project.id, one_line(join(places, ", "))));
    }
    fail(ErrorCode::invalid, "{} projects are named {}; give the folder or the id of one: {}", named.size(),
         quote(name), shorten(join(choices, "; "), 2000));
  }
  return first(std::move(named));
}

Project ProjectDirectory::find_or_create(std::string_view name) {
  WriteTransaction transaction(catalog().database());
  if (auto project = find(name)) {
    return std::move(*project);
  }
  Project project = new_project();
  set_name(project, checked_project_name(name));
  m_catalog->put(project);
  transaction.commit();
  return project;
}

Project ProjectDirectory::create(Project project) {
  project.id = new_project().id;
  WriteTransaction transaction(catalog().database());
  std::erase_if(project.aliases, [this](const Alias& alias) {
    return alias.kind != AliasKind::name && !m_catalog->known_as(alias.kind, alias.value).empty();
  });
  m_catalog->put(project);
  transaction.commit();
  return project;
}

void ProjectDirectory::refuse_unknown(std::string_view name) {
  const std::string near = suggestion(name, names());
  fail(ErrorCode::not_found, "there is no project or folder {}{}", quote(name),
       near.empty() ? "; to start a project, give the path of its folder" : near);
}

Project ProjectDirectory::change(std::string_view id, const std::function<void(Project&)>& edit) {
  WriteTransaction transaction(catalog().database());
  auto project = with_id(id);
  if (!project) {
    fail(ErrorCode::moved, "the project was merged or removed meanwhile; try again");
  }
  edit(*project);
  m_catalog->put(*project);
  transaction.commit();
  return std::move(*project);
}

void ProjectDirectory::remove(std::string_view id) {
  WriteTransaction transaction(catalog().database());
  if (with_id(id)) {
    m_catalog->remove(id);
  }
  transaction.commit();
}

} // namespace lumen
