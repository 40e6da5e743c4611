#include "project/git.hpp"

#include "base/process.hpp"
#include "base/text.hpp"
#include "lumen/error.hpp"

#include <algorithm>

namespace lumen {
namespace {

// A file that cannot be read tells as little as one that is missing.
std::string read_small_file(const Path& path) {
  try {
    return std::string(trim(read_file(path).value_or("")));
  } catch (const Error&) {
    return "";
  }
}

Path real_path(const Path& path) {
  std::error_code unreachable;
  const Path real = fs::weakly_canonical(path, unreachable);
  return unreachable ? path : real.has_filename() ? real : real.parent_path();
}

bool is_hash(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::string read_ref(const Repository& repository, const std::string& ref) {
  if (std::string loose = read_small_file(repository.common_folder / to_path(ref)); is_hash(loose)) {
    return loose;
  }
  const std::string packed = "\n" + read_small_file(repository.common_folder / "packed-refs") + "\n";
  const size_t end = packed.find(" " + ref + "\n");
  const size_t begin = end == std::string::npos ? end : packed.rfind('\n', end) + 1;
  return begin == end ? "" : packed.substr(begin, end - begin);
}

// Without quotes, escapes and a trailing comment.
std::string config_value(std::string_view text) {
  std::string value;
  bool in_quotes = false;
  for (size_t i = 0; i < text.size() && (in_quotes || (text[i] != '#' && text[i] != ';')); ++i) {
    if (text[i] == '"') {
      in_quotes = !in_quotes;
    } else {
      value += text[i] == '\\' && i + 1 < text.size() ? text[++i] : text[i];
    }
  }
  return std::string(trim(value));
}

std::optional<std::string> run_git(const Repository& repository, std::vector<std::string> arguments,
                                   const Environment& environment, std::string_view input = "") {
  arguments.insert(arguments.begin(), "--git-dir=.");
  const auto output =
      run_git_in(repository.git_folder, std::move(arguments), environment, input, std::chrono::seconds(2));
  return output ? std::optional<std::string>(trim(*output)) : std::nullopt;
}

} // namespace

std::optional<std::string> run_git_in(const Path& top, std::vector<std::string> arguments, Environment environment,
                                      std::string_view input, std::chrono::milliseconds limit) {
  std::erase_if(environment.variables, [](const auto& variable) { return variable.first.starts_with("GIT_"); });
  // A partial clone would go to the network for a commit that it lacks.
  environment.variables.insert({{"GIT_NO_LAZY_FETCH", "1"}, {"GIT_ALLOW_PROTOCOL", "none"}});
  environment.working_folder = top;
  // That setting names a program, which git would run when it reads the index.
  arguments.insert(arguments.begin(), {"git", "-c", "core.fsmonitor="});
  try {
    ProcessResult result = run_process(arguments, environment, input, limit);
    return result.status == 0 ? std::optional(std::move(result.output)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool Repository::is_submodule() const {
  return !is_linked_worktree() && git_folder.filename() != ".git" &&
         std::ranges::find(git_folder, "modules") != git_folder.end();
}

std::optional<Repository> repository_at(const Path& folder) {
  const Path dot_git = folder / ".git";
  std::error_code missing;
  const fs::file_status status = fs::status(dot_git, missing);
  if (fs::is_directory(status)) {
    return Repository{dot_git, dot_git};
  }
  constexpr std::string_view key = "gitdir:";
  const std::string link = fs::is_regular_file(status) ? read_small_file(dot_git) : "";
  if (!link.starts_with(key)) {
    return std::nullopt;
  }
  const Path git_folder = real_path(folder / to_path(trim(std::string_view(link).substr(key.size()))));
  const std::string common = read_small_file(git_folder / "commondir");
  return Repository{git_folder, common.empty() ? git_folder : real_path(git_folder / to_path(common))};
}

GitHead read_head(const Repository& repository) {
  const std::string head = read_small_file(repository.git_folder / "HEAD");
  constexpr std::string_view key = "ref: refs/heads/";
  // ".invalid" is what a repository with reftable storage leaves in this file.
  if (!head.starts_with(key) || head.ends_with("/.invalid")) {
    return {"", is_hash(head) ? head : ""};
  }
  return {one_line(head.substr(key.size())), read_ref(repository, head.substr(5))};
}

bool has_branch(const Repository& repository, const std::string& branch) {
  return !branch.contains("..") && !read_ref(repository, "refs/heads/" + branch).empty();
}

bool is_side_branch(const Repository& repository, const std::string& branch) {
  const std::array<std::string, 3> usual{"main", "master", "trunk"};
  if (branch.empty() || std::ranges::count(usual, branch) > 0) {
    return false;
  }
  const std::string of_origin = read_small_file(repository.common_folder / "refs" / "remotes" / "origin" / "HEAD");
  return of_origin.empty() ? std::ranges::any_of(usual, [&](const auto& name) { return has_branch(repository, name); })
                           : of_origin != "ref: refs/remotes/origin/" + branch;
}

std::string read_remote(const Repository& repository) {
  const std::string config = read_small_file(repository.common_folder / "config");
  std::string section;
  std::string address;
  for (std::string_view line : split(config, '\n')) {
    line = trim(line);
    if (line.starts_with('[')) {
      section = to_lower_ascii(line);
    } else if (const size_t equals = line.find('='); section.starts_with("[remote ") && equals != std::string::npos &&
                                                     to_lower_ascii(trim(line.substr(0, equals))) == "url") {
      const bool is_origin = section.starts_with("[remote \"origin\"]");
      if (address.empty() || is_origin) {
        address = config_value(line.substr(equals + 1));
      }
      if (is_origin) {
        break;
      }
    }
  }
  return address.empty() ? "" : normalise_remote(address, repository.common_folder.parent_path());
}

std::string normalise_remote(std::string_view address, const Path& base) {
  address.remove_prefix(address.starts_with("file://") ? 7 : 0);
  const size_t colon = address.find(':');
  // "C:\src" has a drive, not a host.
  if (colon == std::string_view::npos || colon == 1 || address.find('/') < colon) {
    const Path local = real_path(base / to_path(address));
    return to_utf8(local.filename() == ".git" ? local.parent_path() : local);
  }
  const bool is_url = address.substr(colon).starts_with("://");
  address.remove_prefix(is_url ? colon + 3 : 0);
  const size_t host_end = std::min(address.find(is_url ? '/' : ':'), address.size());
  std::string_view host = address.substr(0, host_end);
  host.remove_prefix(host.rfind('@') + 1);
  // The port goes, since one repository has another for SSH than for HTTPS.
  host = host.substr(0, host.find(':', host.starts_with('[') ? host.find(']') : 0));
  std::string_view path = address.substr(host_end, address.find('?', host_end) - host_end);
  path.remove_prefix(std::min(path.find_first_not_of(":/"), path.size()));
  path = path.substr(0, path.find_last_not_of('/') + 1);
  path.remove_suffix(path.ends_with(".git") ? 4 : 0);
  return to_lower_ascii(std::string(host) + "/" + std::string(path));
}

std::string find_root_commit(const Repository& repository, const Environment& environment) {
  if (const GitHead head = read_head(repository); !head.branch.empty() && head.commit.empty()) {
    return "";
  }
  if (path_exists(repository.common_folder / "shallow")) {
    return "-";
  }
  const auto root = run_git(repository, {"rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"}, environment);
  return root && is_hash(*root) ? *root : "-";
}

std::string first_held(const Repository& repository, std::span<const std::string> commits,
                       const Environment& environment) {
  const std::string kinds =
      run_git(repository, {"cat-file", "--batch-check"}, environment, join(commits, "\n") + "\n").value_or("");
  const auto held =
      std::ranges::find_if(commits, [&](const std::string& commit) { return kinds.contains(commit + " commit "); });
  return held == commits.end() ? "" : *held;
}

} // namespace lumen
