#include "project/workspace.hpp"

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/lines.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

constexpr size_t k_longest_name = 100;
constexpr std::array<std::string_view, 4> k_tops{k_project_file_name, ".hg", ".jj", ".svn"};
constexpr std::array<std::string_view, 12> k_manifests{
    "package.json", "pyproject.toml",   "Cargo.toml",     "go.mod",  "go.work",       "pom.xml",
    "build.gradle", "build.gradle.kts", "CMakeLists.txt", "Gemfile", "composer.json", "requirements.txt"};

bool has_any(const Path& folder, std::span<const std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) { return path_exists(folder / name); });
}

Workspace describe(const Path& root, const Path& folder, std::optional<Repository> repository) {
  Workspace workspace{.root = root, .main_root = root, .repository = std::move(repository)};
  if (folder != root) {
    workspace.subfolder = repair_utf8(to_generic_utf8(folder.lexically_relative(root)));
  }
  if (const auto& git = workspace.repository) {
    if (git->is_linked_worktree()) {
      // ".git" in the main checkout, or ".bare" beside the worktrees; any other name is a bare repository's own.
      const bool is_inside = to_utf8(git->common_folder.filename()).starts_with('.');
      workspace.main_root = is_inside ? git->common_folder.parent_path() : git->common_folder;
    }
    workspace.remote = read_remote(*git);
  }
  workspace.identity = file_identity(workspace.repository ? workspace.repository->common_folder : root);
  auto file = read_project_file(root);
  if (!file && workspace.main_root != root) {
    file = read_project_file(workspace.main_root);
  }
  workspace.file = file.value_or(ProjectFile{});
  return workspace;
}

std::optional<bool> flag_in(const Json& file, std::string_view key) {
  const Json& flag = member(file, key);
  return flag.is_null() ? false : parse_boolean(flag.is_string() ? flag.get<std::string>() : flag.dump());
}

} // namespace

std::optional<ProjectFile> read_project_file(const Path& root) {
  const Path path = root / k_project_file_name;
  const auto text = read_text_file(path, size_t{64} << 10U);
  if (!text) {
    return std::nullopt;
  }
  try {
    const Json file = trim(*text).empty() ? Json::object() : parse_json(*text);
    const Json& name = member(file, "name");
    const auto allowed = flag_in(file, "allowGlobal");
    const auto paused = flag_in(file, "paused");
    if (!paused) {
      fail(ErrorCode::invalid, "paused must be true or false");
    }
    if (!file.is_object() || (!name.is_null() && !name.is_string()) || !allowed) {
      fail(ErrorCode::invalid, R"(it must look like {{"name": "my-project", "allowGlobal": false}})");
    }
    return ProjectFile{trim(string_at(file, "name")).empty() ? "" : checked_project_name(string_at(file, "name")),
                       *allowed, *paused, permissions_in(file)};
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", to_utf8(path), error.what());
  }
}

std::string Workspace::name() const {
  const Path folder = main_root.extension() == ".git" ? main_root.stem() : main_root.filename();
  return file.name.empty() ? shorten(one_line(to_utf8(folder)), k_longest_name) : file.name;
}

std::optional<Workspace> find_workspace(const Path& folder, const Environment& environment,
                                        const std::function<bool(const Path&)>& is_known) {
  std::error_code unreachable;
  const Path start = fs::canonical(folder, unreachable);
  // Where the real path of the folder starts with the home folder's, that is a real path too.
  const Path named_home = environment.home();
  const bool is_real = std::ranges::mismatch(named_home, start).in1 == named_home.end();
  const Path home = is_real ? named_home : fs::canonical(named_home, unreachable);
  std::vector<Path> candidates;
  std::optional<std::pair<Path, Repository>> submodule;
  for (Path at = start; at.has_relative_path() && at != home; at = at.parent_path()) {
    if (auto repository = repository_at(at)) {
      if (!repository->is_submodule()) {
        return describe(at, start, std::move(repository));
      }
      submodule.emplace(at, std::move(*repository));
    }
    candidates.push_back(at);
  }
  if (submodule) {
    return describe(submodule->first, start, submodule->second);
  }
  for (const Path& candidate : candidates) {
    if (has_any(candidate, k_tops) || is_known(candidate)) {
      return describe(candidate, start, std::nullopt);
    }
  }
  // A stray manifest in the temporary folder must not make one project of everything in it.
  const Path temporary = fs::canonical(fs::temp_directory_path(unreachable), unreachable);
  std::ranges::reverse(candidates);
  for (const Path& candidate : candidates) {
    if (candidate != temporary && has_any(candidate, k_manifests)) {
      return describe(candidate, start, std::nullopt);
    }
  }
  return std::nullopt;
}

std::string checked_project_name(std::string_view name) {
  std::string clean = one_line(name);
  if (clean.empty() || count_characters(clean) > k_longest_name) {
    fail(ErrorCode::invalid, "a project's name has 1 to {} characters", k_longest_name);
  }
  return clean;
}

} // namespace lumen
