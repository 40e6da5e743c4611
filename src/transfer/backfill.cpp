#include "transfer/backfill.hpp"

#include "transfer/projects.hpp"
#include "transfer/sources/source.hpp"

#include <algorithm>

namespace lumen {
namespace {

constexpr int k_deepest_searched = 4;

void add_with_parents(std::vector<Path>& folders, Path folder) {
  for (; folder.has_relative_path(); folder = folder.parent_path()) {
    if (folder.has_filename()) {
      folders.push_back(folder);
    }
  }
}

class HashSearch {
public:
  explicit HashSearch(std::vector<Backfilled>& wanted) : m_wanted(wanted) {}

  void try_folder(const Path& folder) {
    const std::string name = std::string(k_unnamed_prefix) + lumencore_hash(folder);
    for (Backfilled& one : m_wanted) {
      one.folder = one.unnamed.name == name && is_folder(folder) ? folder : one.folder;
    }
  }

  void try_under(const Path& folder, int depth) {
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
      const std::string name = to_utf8(entry.path().filename());
      if (entry.is_directory(unreadable) && !name.starts_with('.') && name != "node_modules" && !is_done()) {
        try_folder(entry.path());
        if (depth > 1 && !is_link(entry)) {
          try_under(entry.path(), depth - 1);
        }
      }
    }
  }

private:
  bool is_done() const {
    return std::ranges::all_of(m_wanted, [](const Backfilled& one) { return one.folder.has_value(); });
  }

  std::vector<Backfilled>& m_wanted;
};

void join_folders_project(Session& session, Backfilled& one) {
  ProjectDirectory& projects = session.library().projects();
  const Environment& environment = session.library().environment();
  // LumenCore takes the home folder for a project, and Lumen does not.
  one.joined =
      *one.folder == environment.home()
          ? projects.find_or_create("personal")
          : projects.find_or_create(resolve_target(to_utf8(*one.folder), {}, projects, environment).workspace.value());
  one.memories = merge_projects(session, one.unnamed, *one.joined);
}

} // namespace

std::vector<Path> known_folders(Library& library) {
  std::vector<Path> folders;
  add_with_parents(folders, library.environment().working_folder);
  for (const Project& project : library.projects().all()) {
    std::ranges::transform(project.values_of(AliasKind::folder), std::back_inserter(folders), to_path);
  }
  return folders;
}

std::vector<Backfilled> backfill(Session& session, std::span<const Path> folders, bool is_dry_run) {
  std::vector<Backfilled> unnamed;
  for (Project& project : session.library().projects().all()) {
    if (project.name.starts_with(k_unnamed_prefix) && project.name.size() == k_unnamed_prefix.size() + 16) {
      unnamed.push_back({std::move(project)});
    }
  }
  std::vector<Path> candidates = known_folders(session.library());
  HashSearch search(unnamed);
  for (const Path& folder : folders) {
    // It hashed the path with its links resolved, or as it was given.
    for (const Path& spelling : {folder, fs::canonical(folder)}) {
      add_with_parents(candidates, spelling);
      search.try_under(spelling, k_deepest_searched);
    }
  }
  std::ranges::for_each(candidates, [&](const Path& folder) { search.try_folder(folder); });
  for (Backfilled& one : unnamed) {
    if (one.folder && !is_dry_run) {
      join_folders_project(session, one);
    }
  }
  return unnamed;
}

} // namespace lumen
