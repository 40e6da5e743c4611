#pragma once

#include "base/environment.hpp"

#include <chrono>
#include <span>

// What Lumen needs to know of a git repository. Only the functions that take an Environment run git.
namespace lumen {

struct Repository {
  Path git_folder;    // This checkout's own.
  Path common_folder; // Shared by all worktrees.

  bool is_linked_worktree() const { return git_folder != common_folder; }
  bool is_submodule() const;
};

// The repository whose checkout has `folder` as its top.
std::optional<Repository> repository_at(const Path& folder);

struct GitHead {
  std::string branch; // Empty when detached.
  std::string commit; // Empty before the first commit, and where the refs are not plain files.
};

GitHead read_head(const Repository& repository);

// Whether a local branch of that name exists.
bool has_branch(const Repository& repository, const std::string& branch);

// Whether it is another branch than the main one, which is main, master, trunk or the default of `origin`. Where there
// is none of these, no branch is a side branch.
bool is_side_branch(const Repository& repository, const std::string& branch);

// The normalised address of `origin`, or else of the first remote. Empty if there is none.
std::string read_remote(const Repository& repository);

// One form for all ways to write an address: "git@Host:Team/App.git" and "https://me:pw@host/team/app/" both become
// "host/team/app". A local path becomes absolute, taken from `base`.
std::string normalise_remote(std::string_view address, const Path& base);

// Empty before the first commit, and "-" if it cannot be had: git is missing or slow, or the clone is shallow.
std::string find_root_commit(const Repository& repository, const Environment& environment);

// The first of the commits that the repository has, or "". Unlike the above, this does not walk the history.
std::string first_held(const Repository& repository, std::span<const std::string> commits,
                       const Environment& environment);

// The output of a git command that only reads, run at the top of a checkout. Absent if it fails or passes the limit.
std::optional<std::string> run_git_in(const Path& top, std::vector<std::string> arguments, Environment environment,
                                      std::string_view input, std::chrono::milliseconds limit);

} // namespace lumen
