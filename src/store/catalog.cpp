#include "store/catalog.hpp"

#include "store/schema.hpp"

namespace lumen {
namespace {

std::string_view name_of(AliasKind kind) {
  return k_alias_kind_names.at(static_cast<size_t>(kind));
}

} // namespace

std::vector<std::string> Project::values_of(AliasKind kind) const {
  std::vector<std::string> values;
  for (const Alias& alias : aliases) {
    if (alias.kind == kind) {
      values.push_back(alias.value);
    }
  }
  return values;
}

Catalog::Catalog(const Path& file) : m_database(file, catalog_migrations()) {}

bool Catalog::is_empty() {
  return m_database.number("SELECT 1 FROM projects") == 0;
}

std::vector<Project> Catalog::all() {
  return projects(m_database.query("SELECT id FROM projects ORDER BY name COLLATE NOCASE, id"));
}

std::vector<Project> Catalog::known_as(AliasKind kind, std::string_view value) {
  return projects(m_database.query("SELECT project FROM aliases WHERE kind = ? AND value = ?", name_of(kind), value));
}

std::vector<Project> Catalog::projects(SqlStatement ids) {
  std::vector<Project> found;
  while (ids.step()) {
    if (auto project = find(ids.view(0))) {
      found.push_back(std::move(*project));
    }
  }
  return found;
}

std::optional<Project> Catalog::find(std::string_view id) {
  SqlStatement found = m_database.query("SELECT name, root_commit, allow_global FROM projects WHERE id = ?", id);
  if (!found.step()) {
    return std::nullopt;
  }
  Project project{std::string(id), found.text(0), found.text(1), found.integer(2) != 0};
  SqlStatement aliases = m_database.query("SELECT kind, value, identity FROM aliases WHERE project = ?", id);
  while (aliases.step()) {
    project.aliases.push_back({from_name<AliasKind>(k_alias_kind_names, aliases.view(0)).value_or(AliasKind::name),
                               aliases.text(1), aliases.text(2)});
  }
  return project;
}

void Catalog::put(const Project& project) {
  remove(project.id);
  m_database.run("INSERT INTO projects VALUES (?, ?, ?, ?)", project.id, project.name, project.root_commit,
                 project.allow_global);
  for (const Alias& alias : project.aliases) {
    if (alias.kind != AliasKind::name) {
      m_database.run("DELETE FROM aliases WHERE kind = ? AND value = ?", name_of(alias.kind), alias.value);
    }
    m_database.run("INSERT OR REPLACE INTO aliases VALUES (?, ?, ?, ?)", name_of(alias.kind), alias.value, project.id,
                   alias.identity);
  }
}

void Catalog::remove(std::string_view id) {
  m_database.run("DELETE FROM projects WHERE id = ?", id);
  m_database.run("DELETE FROM aliases WHERE project = ?", id);
}

} // namespace lumen
