#include "project/scan.hpp"

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "project/scan/excerpt.hpp"
#include "project/scan/notes.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace lumen {
namespace scan {
namespace {

constexpr size_t k_max_folders = 200;

constexpr std::array k_package_readers{read_node, read_python, read_rust, read_go, read_maven, read_gradle, read_cmake};
constexpr std::array k_task_readers{read_just, read_make, read_compose};

// A manifest in one of these is not part of the product, unless a workspace says so.
constexpr WordList k_side_folders{"test tests testdata fixtures example examples sample samples demo demos doc docs "
                                  "template templates vendor third_party thirdparty 3rdparty external extern deps "
                                  "build out bench benches benchmarks fuzz contrib"};

class Surveyor {
public:
  explicit Surveyor(Tree& tree) : m_tree(tree) {}

  Survey run() {
    m_survey.readme = read_readme({m_tree, ""});
    visit("", Role::independent);
    look_below("", 2);
    std::ranges::stable_partition(m_survey.packages, [](const Package& package) { return package.folder.empty(); });
    return std::move(m_survey);
  }

private:
  enum class Role { independent, member };

  void visit(const std::string& path, Role role) {
    if (!m_visited.insert(path).second) {
      return;
    }
    if (m_package_folders.size() == k_max_folders) {
      m_survey.unread_folders += role == Role::member ? 1 : 0;
      return;
    }
    const Folder folder{m_tree, path};
    std::vector<Package> packages;
    const auto read_with = [&](const auto& readers) {
      for (const auto reader : readers) {
        if (auto package = reader(folder)) {
          packages.push_back(std::move(*package));
        }
      }
    };
    read_with(k_package_readers);
    if (path.empty() || !packages.empty()) {
      m_package_folders.insert(path);
      read_with(k_task_readers);
    }
    std::vector<std::string> members;
    for (Package& package : packages) {
      members.append_range(m_tree.expand(path, package.members));
      exclude(path, package.members);
      package.folder = path;
      if (role == Role::member) {
        package.usual_commands.clear();
      }
      m_survey.packages.push_back(std::move(package));
    }
    for (const std::string& member : members) {
      visit(member, Role::member);
    }
  }

  // What a workspace leaves out is not to be found by looking around either.
  void exclude(const std::string& path, const std::vector<std::string>& patterns) {
    for (const std::string& pattern : patterns) {
      if (pattern.starts_with('!')) {
        const auto folders = m_tree.expand(path, std::array{pattern.substr(1)});
        m_visited.insert(folders.begin(), folders.end());
      }
    }
  }

  // Finds packages that no workspace lists, such as frontend/ beside backend/.
  void look_below(const std::string& path, int levels) {
    for (const std::string& name : m_tree.list(path).folders) {
      const std::string child = Folder{m_tree, path} / name;
      if (!k_side_folders.has(to_lower_ascii(name))) {
        visit(child, Role::independent);
        if (levels > 1 && !m_package_folders.contains(child)) {
          look_below(child, levels - 1);
        }
      }
    }
  }

  Tree& m_tree;
  Survey m_survey;
  std::set<std::string> m_visited;
  std::set<std::string> m_package_folders;
};

} // namespace
} // namespace scan

Scan scan_project(const Path& root) {
  scan::Tree tree(root);
  // Before a large workspace can use up the budget.
  tree.expand("", std::array{std::string("*/*")});
  const scan::Survey survey = scan::Surveyor(tree).run();
  Scan result{.notes = {{"overview", "Project overview", scan::overview_note(survey)},
                        {"stack", "Tech stack and dependencies", scan::stack_note(survey)},
                        {"commands", "Commands to build, test and run", scan::commands_note(survey)},
                        {"layout", "Project layout", scan::layout_note(survey, tree)}}};
  std::erase_if(result.notes, [](const ScanNote& note) { return note.content.empty(); });
  for (const std::string& warning : tree.warnings()) {
    result.warnings.push_back(scan::excerpt(warning, 400));
  }
  return result;
}

} // namespace lumen
