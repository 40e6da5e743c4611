#include "project/anchors/renames.hpp"

#include "base/text.hpp"
#include "project/scan/tree.hpp"
#include "store/anchors.hpp"

#include <algorithm>
#include <set>

namespace lumen {
namespace {

constexpr int k_most_renames_in_a_row = 16;
constexpr size_t k_most_compared = 2000;
constexpr double k_alike = 0.5;
constexpr double k_alike_with_same_name = 0.3;

// How much of a name a rename has kept.
enum class NameKept { nothing, extension, stem, all };

std::string_view last_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

NameKept name_kept(std::string_view old_path, std::string_view new_path) {
  const std::string_view a = last_name(old_path);
  const std::string_view b = last_name(new_path);
  const size_t a_dot = std::min(a.rfind('.'), a.size());
  const size_t b_dot = std::min(b.rfind('.'), b.size());
  return a == b                                     ? NameKept::all
         : a.substr(0, a_dot) == b.substr(0, b_dot) ? NameKept::stem
         : a.substr(a_dot) == b.substr(b_dot)       ? NameKept::extension
                                                    : NameKept::nothing;
}

std::string literal(const std::string& path) {
  return ":(literal)" + path;
}

} // namespace

std::optional<std::string> RenameFinder::git(std::vector<std::string> arguments) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(m_deadline - std::chrono::steady_clock::now());
  return m_workspace.repository && left.count() > 0
             ? run_git_in(m_workspace.root, std::move(arguments), m_environment, "", left)
             : std::nullopt;
}

const RenameFinder::Changes& RenameFinder::changes(const std::vector<std::string>& arguments) {
  const auto [place, is_new] = m_changes.try_emplace(arguments);
  if (is_new) {
    std::vector<std::string> command = arguments;
    command.insert(command.begin() + 1, {"-z", "-M", "--name-status", "--no-ext-diff", "--no-textconv"});
    const std::string output = git(std::move(command)).value_or("");
    const std::vector<std::string_view> fields = split(output, '\0');
    for (size_t at = 0; at + 2 < fields.size(); at += 2) {
      const std::string_view status = trim(fields[at]);
      Change& change =
          place->second.emplace_back(Change{status.empty() ? '?' : status[0], std::string(fields[at + 1])});
      if (change.status == 'R') {
        change.new_path = fields[++at + 1];
      }
    }
  }
  return place->second;
}

const RenameFinder::Changes& RenameFinder::staged() {
  return changes({"diff-index", "--cached", "HEAD", "--"});
}

// A folder has gone where most of its files went under their own names. Empty if the path was deleted, and absent if
// these changes did not remove it.
std::optional<std::string> RenameFinder::new_path_in(const Changes& changes, const std::string& path) {
  std::map<std::string, size_t> votes;
  size_t removed = 0;
  for (const Change& change : changes) {
    if (!is_within(change.path, path)) {
      continue;
    }
    if (change.status != 'R' && change.status != 'D') {
      return std::nullopt;
    }
    ++removed;
    const std::string_view inner = std::string_view(change.path).substr(path.size());
    if (change.status == 'R' && change.new_path.ends_with(inner)) {
      ++votes[change.new_path.substr(0, change.new_path.size() - inner.size())];
    }
  }
  const auto most = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
  return removed == 0 ? std::nullopt
                      : std::optional(most != votes.end() && 2 * most->second >= removed ? most->first : "");
}

std::string RenameFinder::follow(std::string path, const Sketch& sketch) {
  const std::string cited = path;
  for (int renames = 0; renames < k_most_renames_in_a_row && !path.empty(); ++renames) {
    if (m_files.at(path).kind != Presence::Kind::missing) {
      return m_files.at(path).exists() ? path : "";
    }
    if (const auto next = new_path_in(staged(), path); next && !next->empty()) {
      path = *next;
      continue;
    }
    const std::string commit(trim(git({"rev-list", "-1", "HEAD", "--", literal(path)}).value_or("")));
    if (commit.empty()) {
      return most_alike(path, sketch, all_paths());
    }
    const auto next = new_path_in(changes({"diff-tree", "-r", "--no-commit-id", commit, "--"}), path);
    if (!next) {
      const bool is_sparse = git({"ls-files", "-t", "--", literal(path)}).value_or("").starts_with("S ");
      return is_sparse ? cited : follow_uncommitted(path, sketch);
    }
    path = *next;
  }
  return "";
}

// A file that was in the project all along is no rename, however alike.
std::string RenameFinder::follow_uncommitted(const std::string& path, const Sketch& sketch) {
  constexpr size_t most_size_digits = 7;
  std::string found = most_alike(path, sketch, uncommitted_paths());
  // The file may have been edited beyond recognition since it was cited.
  if (found.empty() && !uncommitted_paths().empty() &&
      trim(git({"cat-file", "-s", "HEAD:" + path}).value_or("")).size() <= most_size_digits) {
    found =
        most_alike(path, sketch_of_bytes(git({"cat-file", "blob", "HEAD:" + path}).value_or("")), uncommitted_paths());
  }
  return found;
}

const std::vector<std::string>& RenameFinder::uncommitted_paths() {
  if (!m_uncommitted_paths) {
    std::set<std::string> paths;
    const auto add_with_folders = [&paths](std::string_view path) {
      while (!path.empty() && paths.emplace(path).second) {
        path = path.substr(0, path.size() - std::min(path.size(), last_name(path).size() + 1));
      }
    };
    const std::string untracked = git({"ls-files", "-z", "--others", "--exclude-standard"}).value_or("");
    std::ranges::for_each(split(untracked, '\0'), add_with_folders);
    for (const Change& change : staged()) {
      add_with_folders(change.status == 'A' ? change.path : change.new_path);
    }
    m_uncommitted_paths.emplace(paths.begin(), paths.end());
  }
  return *m_uncommitted_paths;
}

const std::vector<std::string>& RenameFinder::all_paths() {
  if (!m_all_paths) {
    m_all_paths.emplace();
    scan::Tree tree(m_workspace.root);
    for (std::vector<std::string> folders{""}; !folders.empty() && !is_out_of_time();) {
      const scan::Folder folder{tree, std::move(folders.back())};
      folders.pop_back();
      for (const std::string& name : tree.list(folder.path).files) {
        m_all_paths->push_back(folder / name);
      }
      for (const std::string& name : tree.list(folder.path).folders) {
        folders.push_back(m_all_paths->emplace_back(folder / name));
      }
    }
  }
  return *m_all_paths;
}

// Empty unless one candidate is alike and ahead of all the others.
std::string RenameFinder::most_alike(const std::string& path, const Sketch& sketch,
                                     std::span<const std::string> candidates) {
  if (sketch == Sketch()) {
    return "";
  }
  std::vector<std::pair<NameKept, const std::string*>> ranked;
  for (const std::string& candidate : candidates) {
    ranked.emplace_back(name_kept(path, candidate), &candidate);
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& one) { return one.first; });
  ranked.resize(std::min(ranked.size(), k_most_compared));
  std::string found;
  std::pair<double, NameKept> best{};
  for (const auto& [kept, candidate] : ranked) {
    if (is_out_of_time()) {
      break;
    }
    const std::pair score(likeness(sketch, m_files.sketch(*candidate)), kept);
    if (score.first >= (kept == NameKept::all ? k_alike_with_same_name : k_alike) && score >= best) {
      found = score == best ? "" : *candidate;
      best = score;
    }
  }
  return found;
}

std::vector<std::string> RenameFinder::former_paths(const std::string& path) {
  std::vector<std::string> paths;
  for (const Change& change : staged()) {
    if (change.status == 'R' && is_within(change.new_path, path)) {
      paths.push_back(change.path);
    }
  }
  if (m_files.at(path).kind == Presence::Kind::file) {
    const std::string committed = literal(paths.empty() ? path : paths.front());
    for (const Change& change :
         changes({"log", "--follow", "--diff-filter=R", "--format=", "--no-show-signature", "HEAD", "--", committed})) {
      paths.push_back(change.path);
    }
  }
  return paths;
}

} // namespace lumen
