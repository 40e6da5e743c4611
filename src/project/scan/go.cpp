#include "base/text.hpp"
#include "project/scan/package.hpp"

namespace lumen::scan {
namespace {

// The first argument of each `keyword` directive, on a line of its own or in a block, but for indirect ones.
std::vector<std::string> directives(std::string_view text, std::string_view keyword) {
  std::vector<std::string> arguments;
  bool in_block = false;
  for (const std::string_view line : split(text, '\n')) {
    const auto words = fields(line.substr(0, line.find("//")), " \t\"(");
    if (words.empty() || line.contains("// indirect")) {
      continue;
    }
    if (words[0] == ")") {
      in_block = false;
    } else if (in_block) {
      arguments.push_back(words[0]);
    } else if (words[0] == keyword && words.size() == 1) {
      in_block = true;
    } else if (words[0] == keyword && words[1] != ")") {
      arguments.push_back(words[1]);
    }
  }
  return arguments;
}

} // namespace

std::optional<Package> read_go(const Folder& folder) {
  const auto module = folder.text("go.mod");
  const auto workspace = folder.text("go.work");
  if (!module && !workspace) {
    return std::nullopt;
  }
  const std::string& text = module ? *module : *workspace;
  Package package{.manifest = module ? "go.mod" : "go.work", .name = join(directives(text, "module"), " ")};
  package.stack = {with_version("Go", join(directives(text, "go"), " "))};
  package.dependencies = directives(text, "require");
  package.members = directives(workspace.value_or(""), "use");
  // `./...` stops at the edge of a module, so each member has these for itself.
  if (module) {
    package.commands = {{"go build ./..."}, {"go test ./..."}, {"go vet ./..."}};
  }
  if (folder.has("main.go")) {
    package.commands.push_back({"go run ."});
  }
  for (const std::string& program : folder.tree.list(folder / "cmd").folders) {
    package.commands.push_back({"go run ./cmd/" + program});
  }
  return package;
}

} // namespace lumen::scan
