#include "project/scan/notes.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "project/scan/excerpt.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace lumen::scan {
namespace {

constexpr size_t k_note_bytes = 3000;
constexpr size_t k_max_root_commands = 20;
constexpr size_t k_max_member_commands = 6;

// What an agent most often needs to run, most needed first.
constexpr std::array<std::string_view, 12> k_everyday_tasks{"test",  "pytest",    "ctest", "build",  "lint",    "dev",
                                                            "check", "typecheck", "start", "format", "install", "sync"};

// As many whole lines as fit, and how many were left out.
std::string fit(const std::vector<std::string>& lines, size_t bytes, size_t missing = 0) {
  std::string text;
  size_t count = 0;
  for (; count < lines.size() && text.size() + lines[count].size() < bytes; ++count) {
    text += "\n" + lines[count];
  }
  missing += lines.size() - count;
  return missing == 0 ? text : text + formatted("\n- … and {} more, left out", missing);
}

std::string place_of(const Package& package) {
  return excerpt(package.folder.empty() ? package.manifest : package.folder + "/", 120);
}

size_t rank_of(const Command& command) {
  size_t rank = k_everyday_tasks.size();
  for (const std::string& word : fields(command.line)) {
    rank = std::min<size_t>(rank, std::ranges::find(k_everyday_tasks, word) - k_everyday_tasks.begin());
  }
  return rank;
}

// Everyday ones first, and without those in `seen`, to which they are added.
std::vector<Command> commands_of(const Package& package, std::set<std::string>& seen) {
  std::vector<std::pair<size_t, Command>> ranked;
  for (const auto* list : {&package.usual_commands, &package.commands}) {
    for (const Command& command : *list) {
      if (seen.insert(command.line).second) {
        ranked.emplace_back(list == &package.usual_commands ? 0 : rank_of(command), command);
      }
    }
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
  std::vector<Command> commands;
  commands.reserve(ranked.size());
  for (auto& [rank, command] : ranked) {
    commands.push_back(std::move(command));
  }
  return commands;
}

std::vector<std::string> lines_of(const std::vector<Command>& commands) {
  std::vector<std::string> lines;
  lines.reserve(commands.size());
  for (const Command& command : commands) {
    lines.push_back("`" + excerpt(command.line, 70) + "`");
  }
  return lines;
}

// The first command for each everyday task, or else the first few.
std::string summary_of(const std::vector<Command>& commands) {
  std::map<size_t, Command> by_task;
  for (const Command& command : commands) {
    by_task.try_emplace(rank_of(command), command);
  }
  std::vector<Command> chosen;
  for (const auto& [rank, command] : by_task) {
    if (chosen.size() < 4 && (rank < k_everyday_tasks.size() || chosen.empty())) {
      chosen.push_back(command);
    }
  }
  return join(lines_of(chosen), ", ");
}

std::string root_section(const Package& package, const std::vector<Command>& commands) {
  std::vector<std::string> lines;
  for (const Command& command : std::span(commands).first(std::min(commands.size(), k_max_root_commands))) {
    lines.push_back(formatted("- `{}`{}{}", excerpt(command.line, 120), command.detail.empty() ? "" : ": ",
                              excerpt(command.detail, 80)));
  }
  return formatted("\nFrom {}:{}", package.manifest, fit(lines, k_note_bytes / 2, commands.size() - lines.size()));
}

// "Node.js >=20" gives "Node.js".
std::string_view unversioned(std::string_view item) {
  const size_t space = item.find(' ');
  const size_t version = item.find_first_of("0123456789<>=^~", space);
  return space == std::string_view::npos ? item : trim(item.substr(0, version));
}

} // namespace

std::string overview_note(const Survey& survey) {
  std::string name;
  std::vector<std::string> paragraphs;
  for (const Package& package : survey.packages) {
    if (package.folder.empty()) {
      name = name.empty() ? package.name : name;
      if (paragraphs.empty() && !trim(package.description).empty()) {
        paragraphs.push_back(package.description);
      }
    }
  }
  if (survey.readme) {
    name =
        survey.readme->name.empty() || (!name.empty() && survey.readme->name.size() > 30) ? name : survey.readme->name;
    paragraphs.append_range(fields(survey.readme->description, "\n"));
  }
  std::string note;
  for (const std::string& paragraph : paragraphs) {
    const std::string text = excerpt(paragraph, note.empty() ? 400 : 600);
    if (note.empty()) {
      note = fold(text).starts_with(fold(name)) ? text : formatted("{}: {}", excerpt(name, 80), text);
    } else if (note.size() < k_note_bytes / 3 &&
               !note.contains(text.substr(0, std::min<size_t>(text.size() - 1, 60)))) {
      note += "\n\n" + text;
    }
  }
  return note;
}

std::string stack_note(const Survey& survey) {
  std::vector<std::string> all;
  std::set<std::string_view> named;
  std::vector<std::string> lines;
  for (const Package& package : survey.packages) {
    std::vector<std::string> own;
    for (const std::string& item : package.stack) {
      if (named.insert(unversioned(item)).second) {
        all.push_back(item);
      }
      if (!package.folder.empty() && (item == all.back() || &item == package.stack.data())) {
        own.push_back(item);
      }
    }
    const size_t most = package.folder.empty() ? 25 : 8;
    std::vector<std::string> parts{listed(own, most)};
    const std::string dependencies = listed(package.dependencies, most);
    const std::string development = package.folder.empty() ? listed(package.development, most) : "";
    parts.push_back(dependencies.empty() ? "" : "uses " + dependencies);
    parts.push_back(development.empty() ? "" : "for development " + development);
    std::erase(parts, "");
    if (!parts.empty()) {
      lines.push_back(formatted("- `{}`: {}", place_of(package), shorten(join(parts, "; "), k_note_bytes / 2)));
    }
  }
  if (named.contains("TypeScript")) {
    std::erase(all, "JavaScript");
  }
  return all.empty() ? ""
                     : formatted("Built with {}.{}", listed(all, 12), fit(lines, k_note_bytes, survey.unread_folders));
}

std::string commands_note(const Survey& survey) {
  std::set<std::string> seen;
  std::vector<Command> at_root;
  std::vector<std::string> sections;
  const auto add_section = [&](const Package& package) {
    if (const auto commands = commands_of(package, seen); !commands.empty()) {
      at_root.insert(at_root.end(), commands.begin(), commands.end());
      sections.push_back(root_section(package, commands));
    }
  };
  std::vector<std::string> members;
  std::string first_member;
  for (const Package& package : survey.packages) {
    std::set<std::string> seen_here;
    if (package.folder.empty()) {
      add_section(package);
    } else if (const auto commands = commands_of(package, seen_here); !commands.empty()) {
      members.push_back(formatted("- `{}`: {}", place_of(package), listed(lines_of(commands), k_max_member_commands)));
      first_member =
          members.size() == 1 ? formatted("{} in `{}`", summary_of(commands), place_of(package)) : first_member;
    }
  }
  if (survey.readme) {
    add_section(*survey.readme);
  }
  if (at_root.empty() && members.empty()) {
    return "";
  }
  const std::string note = formatted("Main commands: {}.{}", at_root.empty() ? first_member : summary_of(at_root),
                                     fit(sections, k_note_bytes));
  return members.empty() ? note : formatted("{}\n\nIn a package's folder:{}", note, fit(members, k_note_bytes / 2));
}

std::string layout_note(const Survey& survey, Tree& tree) {
  std::vector<std::string> top;
  std::vector<std::string> folders;
  for (const std::string& folder : tree.list("").folders) {
    top.push_back("`" + folder + "/`");
    const Listing& listing = tree.list(folder);
    std::vector<std::string> inside;
    inside.reserve(listing.folders.size());
    for (const std::string& name : listing.folders) {
      inside.push_back(name + "/");
    }
    if (!inside.empty()) {
      folders.push_back(formatted("- `{}/`: {}", excerpt(folder, 120), listed(inside, 14)));
    }
  }
  std::vector<std::string> packages;
  std::set<std::string_view> described;
  for (const Package& package : survey.packages) {
    if (!package.folder.empty() && described.insert(package.folder).second) {
      packages.push_back(formatted("- `{}`: {}{}{}", place_of(package),
                                   excerpt(package.name.empty() ? package.manifest : package.name, 80),
                                   package.description.empty() ? "" : ". ", excerpt(package.description, 80)));
    }
  }
  if (top.empty()) {
    return "";
  }
  const std::string note = formatted("Top-level folders: {}.{}", listed(top, 16), fit(folders, k_note_bytes / 2));
  return packages.empty()
             ? note
             : formatted("{}\n\nPackages:{}", note, fit(packages, k_note_bytes * 2 / 3, survey.unread_folders));
}

} // namespace lumen::scan
