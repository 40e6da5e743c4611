#pragma once

#include "project/scan/tree.hpp"

namespace lumen::scan {

struct Command {
  std::string line;
  std::string detail; // What it runs or does, if the manifest says.
};

// What one manifest says.
struct Package {
  std::string manifest; // Its file name.
  std::string name;
  std::string description;
  std::vector<std::string> stack; // Languages, runtimes and build tools, with their versions.
  std::vector<std::string> dependencies;
  std::vector<std::string> development; // Dependencies for development only.
  std::vector<Command> usual_commands;  // Those of the tool, which a workspace's members need not repeat.
  std::vector<Command> commands;        // Those that the manifest defines.
  std::vector<std::string> members;     // Workspace patterns, as Tree::expand takes them.
  std::string folder;                   // Set by the scan, not by a reader.
};

// Each gives nullopt where the folder has no usable manifest of its kind.
std::optional<Package> read_node(const Folder& folder);
std::optional<Package> read_python(const Folder& folder);
std::optional<Package> read_rust(const Folder& folder);
std::optional<Package> read_go(const Folder& folder);
std::optional<Package> read_maven(const Folder& folder);
std::optional<Package> read_gradle(const Folder& folder);
std::optional<Package> read_cmake(const Folder& folder);
std::optional<Package> read_make(const Folder& folder);
std::optional<Package> read_just(const Folder& folder);
std::optional<Package> read_compose(const Folder& folder);

// The README's title and opening, and the commands that it and CONTRIBUTING.md give for working on the project.
std::optional<Package> read_readme(const Folder& folder);

// From the `members` and `exclude` of a Cargo or uv workspace.
std::vector<std::string> workspace_members(const Value& workspace);

// "Rust 1.80", or "Rust" where the version is empty.
std::string with_version(std::string_view name, std::string_view version);

// The parts between any of the `separators`, without the empty ones.
std::vector<std::string> fields(std::string_view text, std::string_view separators = " \t\n");

// The text without what follows `marker` on a line, where that opens the line or follows a blank.
std::string without_comments(std::string_view text, std::string_view marker);

} // namespace lumen::scan
