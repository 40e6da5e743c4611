#pragma once

#include "project/anchors/cited_files.hpp"

#include <chrono>

namespace lumen {

// Finds what became of a path that is no longer there. Git answers for renames that are staged or committed, and the
// files' content for the others. It is slow, and for one call.
class RenameFinder {
public:
  RenameFinder(const Workspace& workspace, const Environment& environment, CitedFiles& files)
      : m_workspace(workspace), m_environment(environment), m_files(files) {}

  // From here on, whatever is not found within this time counts as not there.
  void allow(std::chrono::milliseconds time) { m_deadline = std::chrono::steady_clock::now() + time; }
  bool is_out_of_time() const { return std::chrono::steady_clock::now() >= m_deadline; }

  // Its path now. Empty if it is gone, and the same path if a sparse checkout only leaves it out.
  std::string follow(std::string path, const Sketch& sketch);

  // The earlier paths that git knows of a file, or of what is staged in a folder.
  std::vector<std::string> former_paths(const std::string& path);

private:
  struct Change {
    char status; // Git's letter: A, D, M, R and so on.
    std::string path;
    std::string new_path; // For R.
  };
  using Changes = std::vector<Change>;

  std::optional<std::string> git(std::vector<std::string> arguments);
  const Changes& changes(const std::vector<std::string>& arguments);
  const Changes& staged();
  static std::optional<std::string> new_path_in(const Changes& changes, const std::string& path);

  std::string follow_uncommitted(const std::string& path, const Sketch& sketch);
  const std::vector<std::string>& uncommitted_paths();
  const std::vector<std::string>& all_paths();
  std::string most_alike(const std::string& path, const Sketch& sketch, std::span<const std::string> candidates);

  const Workspace& m_workspace;
  const Environment& m_environment;
  CitedFiles& m_files;
  std::chrono::steady_clock::time_point m_deadline;
  std::map<std::vector<std::string>, Changes> m_changes;
  std::optional<std::vector<std::string>> m_uncommitted_paths;
  std::optional<std::vector<std::string>> m_all_paths;
};

} // namespace lumen
