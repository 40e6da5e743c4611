#include "memory/library.hpp"

#include "store/backups/backups.hpp"
#include "store/page_cache.hpp"

#include <algorithm>

namespace lumen {
namespace {

// Each takes three file descriptors.
constexpr size_t k_most_open = 16;
constexpr size_t k_most_open_for_many = 64;
constexpr size_t k_shared_cache_kibibytes = size_t{96} << 10U;

// A project leaves the catalog before its files go, and the config names a new data folder before those of the old
// one go. A call that had resolved its store just before would fail on the vanishing files, or make them anew where
// nobody looks for them.
void while_in_place(Library& library, const std::optional<Project>& project, const std::function<void()>& use_files) {
  const auto check = [&] {
    if (project && !library.projects().with_id(project->id)) {
      fail(ErrorCode::moved, "project {} was merged or removed meanwhile; try again", project->name);
    }
    if (is_outdated(library.settings())) {
      fail(ErrorCode::moved, "the settings changed meanwhile; try again");
    }
  };
  try {
    use_files();
  } catch (const Error&) {
    check();
    throw;
  }
  check();
}

} // namespace

Library::Library(Settings settings, Environment environment)
    : m_settings(std::move(settings)), m_environment(std::move(environment)),
      m_projects(m_settings.data_dir, m_environment) {}

Library::Restriction::Restriction(Library& library, const Caller& caller) : m_library(library) {
  library.restrict_to(caller.remote ? &caller.remote->rights : nullptr);
}

Library::Restriction::~Restriction() {
  m_library.restrict_to(nullptr);
}

void Library::restrict_to(const Rights* rights) {
  m_rights = rights;
  m_projects.restrict_to(rights);
}

bool Library::reaches(const std::optional<Project>& project) const {
  return m_rights == nullptr || (project ? m_rights->reaches(project->id) : m_rights->has_global);
}

Path Library::store_file(const std::optional<Project>& project) const {
  return project ? m_projects.store_file(*project) : m_settings.data_dir / "global" / k_store_file_name;
}

CollectionPtr Library::find_open(const std::optional<Project>& project) {
  const auto found = std::ranges::find_if(m_open, [&](const CollectionPtr& open) {
    return project ? open->project && open->project->id == project->id : !open->project;
  });
  if (found == m_open.end()) {
    return nullptr;
  }
  if ((*found)->store.database().is_stale()) {
    m_open.erase(found);
    return nullptr;
  }
  std::rotate(found, found + 1, m_open.end());
  m_open.back()->project = project;
  return m_open.back();
}

CollectionPtr Library::load(const std::optional<Project>& project) {
  CollectionPtr collection;
  while_in_place(*this, project, [&] { collection = std::make_shared<Collection>(store_file(project), project); });
  if (m_open.size() == (m_serves_many ? k_most_open_for_many : k_most_open)) {
    m_open.erase(m_open.begin());
  }
  m_open.push_back(std::move(collection));
  for (const CollectionPtr& open : m_serves_many ? std::span(m_open) : std::span<CollectionPtr>()) {
    limit_page_cache(open->store.database(), k_shared_cache_kibibytes / m_open.size());
  }
  return m_open.back();
}

CollectionPtr Library::open(const std::optional<Project>& project) {
  if (!reaches(project)) {
    return nullptr;
  }
  if (CollectionPtr collection = find_open(project)) {
    return collection;
  }
  // A file that cannot be reached is an error, not an empty store.
  std::error_code error;
  const Path file = store_file(project);
  const bool is_there = fs::exists(file, error);
  if (error) {
    fail(ErrorCode::system, "cannot use {}: {}", to_utf8(file), error.message());
  }
  return is_there || restoring_command(file) ? load(project) : nullptr;
}

CollectionPtr Library::open_or_create(const std::optional<Project>& project) {
  if (!reaches(project) || (m_rights != nullptr && !m_rights->may_write)) {
    fail(ErrorCode::refused, "this token may not write to {}", project ? "that project" : "global memory");
  }
  if (CollectionPtr collection = find_open(project)) {
    return collection;
  }
  while_in_place(*this, project, [&] { create_private_folders(store_file(project).parent_path()); });
  return load(project);
}

std::vector<CollectionPtr> Library::opened() const {
  std::vector<CollectionPtr> open = m_open;
  std::erase_if(open, [&](const CollectionPtr& collection) { return !reaches(collection->project); });
  return open;
}

ActivityLog* Library::activity() {
  return m_rights == nullptr || m_rights->reaches_everything() ? activity_for_hooks() : nullptr;
}

ActivityLog* Library::activity_for_hooks() {
  if (!m_activity || m_activity->database().is_stale()) {
    m_activity.reset();
    if (is_folder(m_settings.data_dir)) {
      m_activity = std::make_unique<ActivityLog>(m_settings.data_dir / "activity.db");
    }
  }
  return m_activity.get();
}

void Library::reset(Settings settings) {
  m_activity.reset();
  m_open.clear();
  m_settings = std::move(settings);
  m_projects = ProjectDirectory(m_settings.data_dir, m_environment);
  m_projects.restrict_to(m_rights);
}

} // namespace lumen
