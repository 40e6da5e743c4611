#include "base/format.hpp"
#include "base/text.hpp"
#include "base/word_list.hpp"
#include "project/scan/package.hpp"

#include <array>
#include <set>

namespace lumen::scan {
namespace {

using Named = std::pair<std::string_view, std::string_view>;

constexpr std::array<Named, 6> k_lock_files{{{"pnpm-lock.yaml", "pnpm"},
                                             {"pnpm-workspace.yaml", "pnpm"},
                                             {"yarn.lock", "yarn"},
                                             {"bun.lock", "bun"},
                                             {"bun.lockb", "bun"},
                                             {"package-lock.json", "npm"}}};

constexpr std::array<Named, 20> k_node_frameworks{{
    {"next", "Next.js"},
    {"nuxt", "Nuxt"},
    {"astro", "Astro"},
    {"@sveltejs/kit", "SvelteKit"},
    {"@angular/core", "Angular"},
    {"@nestjs/core", "NestJS"},
    {"react", "React"},
    {"react-native", "React Native"},
    {"vue", "Vue"},
    {"svelte", "Svelte"},
    {"electron", "Electron"},
    {"express", "Express"},
    {"fastify", "Fastify"},
    {"hono", "Hono"},
    {"vite", "Vite"},
    {"tailwindcss", "Tailwind CSS"},
    {"turbo", "Turborepo"},
    {"vitest", "Vitest"},
    {"jest", "Jest"},
    {"@playwright/test", "Playwright"},
}};

constexpr WordList k_managers{"npm pnpm yarn bun"};

// The package manager runs these by itself.
constexpr WordList k_lifecycle{"prepare prepublishOnly prepublish prepack postpack preinstall install postinstall"};

// With its version if one is pinned. A member of a workspace uses its root's.
std::string package_manager(const Folder& folder, const Value& manifest) {
  const auto pinned = fields(manifest["packageManager"].text, "@+");
  if (pinned.size() > 1 && k_managers.has(pinned[0])) {
    return with_version(pinned[0], pinned[1]);
  }
  std::optional<size_t> closest;
  std::string_view manager = "npm";
  for (const auto& [file, name] : k_lock_files) {
    if (const auto holder = folder.nearest_with(file); holder && holder->path.size() > closest) {
      closest = holder->path.size();
      manager = name;
    }
  }
  const Folder root{folder.tree, ""};
  if (!closest && !folder.path.empty()) {
    return package_manager(root, root.document("package.json").value_or(Value()));
  }
  return std::string(manager);
}

// "^18.2.0" gives "18", and "workspace:*" nothing.
std::string major_version(std::string_view range) {
  range.remove_prefix(std::min(range.find_first_not_of("^~>=v "), range.size()));
  return std::string(range.substr(0, range.find_first_not_of("0123456789", range.starts_with("0.") ? 2 : 0)));
}

std::vector<Command> script_commands(const Value& scripts, std::string_view manager) {
  const auto listed = scripts.names();
  const std::set<std::string, std::less<>> names(listed.begin(), listed.end());
  std::vector<Command> commands;
  for (const Value& script : scripts.children) {
    const std::string_view name = script.name;
    const bool is_hook = (name.starts_with("pre") && names.contains(name.substr(3))) ||
                         (name.starts_with("post") && names.contains(name.substr(4)));
    if (!is_hook && !k_lifecycle.has(name) && !name.empty() && !name.starts_with("//") && !script.text.empty()) {
      commands.push_back({formatted("{} run {}", manager, name), script.text});
    }
  }
  return commands;
}

} // namespace

std::optional<Package> read_node(const Folder& folder) {
  const auto document = folder.document("package.json");
  if (!document) {
    return std::nullopt;
  }
  const Value& manifest = *document;
  Package package{
      .manifest = "package.json", .name = manifest["name"].text, .description = manifest["description"].text};
  const auto dependency = [&](std::string_view name) -> const Value& {
    return manifest[manifest["dependencies"].has(name) ? "dependencies" : "devDependencies"][name];
  };
  const bool is_typed = folder.has("tsconfig.json") || !dependency("typescript").name.empty();
  const std::string manager = package_manager(folder, manifest);
  const std::string engine = manifest["engines"]["node"].text;
  package.stack = {is_typed ? "TypeScript" : "JavaScript",
                   with_version("Node.js", engine.empty() ? one_line(folder.text(".nvmrc").value_or("")) : engine),
                   manager};
  for (const auto& [name, title] : k_node_frameworks) {
    if (const Value& used = dependency(name); !used.name.empty()) {
      package.stack.push_back(with_version(title, major_version(used.text)));
    }
  }
  package.dependencies = manifest["dependencies"].names();
  package.development = manifest["devDependencies"].names();
  std::erase_if(package.development, [](const std::string& name) { return name.starts_with("@types/"); });

  const std::string program = fields(manager).front();
  package.usual_commands = {{program + " install"}};
  package.commands = script_commands(manifest["scripts"], program);

  package.members = manifest["workspaces"].texts();
  package.members.append_range(manifest["workspaces"]["packages"].texts());
  if (const auto workspace = folder.document("pnpm-workspace.yaml")) {
    package.members.append_range((*workspace)["packages"].texts());
  }
  return package;
}

} // namespace lumen::scan
