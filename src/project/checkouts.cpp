// The part of ProjectDirectory that finds a connected client's repository.
#include "base/text.hpp"
#include "project/directory.hpp"

namespace lumen {
namespace {

bool is_commit(const std::string& root) {
  return is_known_root(root) && !root.starts_with(k_folder_mark);
}

// Whether a project of the checkout's name is the checkout's, though no remote says so.
bool is_same_repository(const Project& namesake, const Checkout& checkout) {
  if ((is_commit(namesake.root_commit) && is_commit(checkout.root_commit)) ||
      (is_known_root(namesake.root_commit) && checkout.root_commit.starts_with(k_folder_mark))) {
    return namesake.root_commit == checkout.root_commit;
  }
  return namesake.values_of(AliasKind::remote).empty();
}

} // namespace

std::optional<Project> ProjectDirectory::match(const Checkout& checkout) {
  const ReadTransaction snapshot(m_catalog->database());
  if (auto cloned = known_as(AliasKind::remote, checkout.remote); !cloned.empty()) {
    return std::move(cloned.front());
  }
  std::vector<Project> namesakes = known_as(AliasKind::name, fold(checkout.name));
  std::erase_if(namesakes, [&](const Project& project) { return !is_same_repository(project, checkout); });
  const auto best = std::ranges::max_element(
      namesakes, {}, [&](const Project& project) { return project.root_commit == checkout.root_commit; });
  return best == namesakes.end() ? std::nullopt : std::optional(std::move(*best));
}

Project ProjectDirectory::learn(Project project, const Checkout& checkout) {
  if (project.name.empty()) {
    set_name(project, checked_project_name(checkout.name));
  }
  // Others' clones follow a remote, so a limited token must not draw another repository's into its own project.
  const bool may_claim = !is_limited() || fold(checkout.remote).ends_with("/" + fold(project.name));
  if (!checkout.remote.empty() && may_claim && m_catalog->known_as(AliasKind::remote, checkout.remote).empty()) {
    project.aliases.push_back({AliasKind::remote, checkout.remote});
  }
  if ((!is_commit(project.root_commit) && is_commit(checkout.root_commit)) || project.root_commit.empty()) {
    project.root_commit = checkout.root_commit;
  }
  return project;
}

std::optional<Project> ProjectDirectory::find(const Checkout& checkout) {
  return existing_catalog() != nullptr ? match(checkout) : std::nullopt;
}

Project ProjectDirectory::find_or_create(const Checkout& checkout) {
  if (auto known = find(checkout); known && learn(*known, checkout) == *known) {
    return std::move(*known);
  }
  WriteTransaction transaction(catalog().database());
  const auto known = match(checkout);
  Project project = learn(known ? *known : new_project(), checkout);
  m_catalog->put(project);
  transaction.commit();
  return project;
}

} // namespace lumen
