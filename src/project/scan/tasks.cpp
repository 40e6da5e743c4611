#include "base/format.hpp"
#include "base/text.hpp"
#include "base/word_list.hpp"
#include "project/scan/package.hpp"

namespace lumen::scan {
namespace {

constexpr WordList k_directives{"set export import mod alias include ifeq ifneq ifdef ifndef define override FORCE"};

bool is_task_name(std::string_view name) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
  return !name.empty() && name[0] != '_' && name.find_first_not_of(allowed) == std::string_view::npos &&
         !k_directives.has(name);
}

// Make's rules and just's recipes both open a line with a name and a colon. A comment after `##`, or on the line
// above, describes one.
std::optional<Package> read_tasks(const Folder& folder, const std::string& file, std::string_view program) {
  const std::string text = folder.text(file).value_or("");
  Package package{.manifest = file};
  std::string_view comment;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with('#')) {
      comment = line;
      continue;
    }
    if (line.starts_with(".PHONY") || line.starts_with('[')) {
      continue;
    }
    const size_t colon = line.find(':');
    const std::string_view head = line.substr(0, colon);
    const std::string_view name = head.substr(0, head.find(' ')).substr(head.starts_with('@') ? 1 : 0);
    const bool assigns = line.substr(head.size()).starts_with(":=") || line.substr(head.size()).starts_with("::=") ||
                         (program == "make" && head.contains('='));
    if (colon != std::string_view::npos && !assigns && is_task_name(name)) {
      comment = !line.contains("##") ? comment : line.substr(line.find("##"));
      comment.remove_prefix(std::min(comment.find_first_not_of("#-= "), comment.size()));
      package.commands.push_back({formatted("{} {}", program, name), std::string(comment)});
    }
    comment = {};
  }
  return package.commands.empty() ? std::nullopt : std::optional(package);
}

} // namespace

std::optional<Package> read_make(const Folder& folder) {
  return read_tasks(folder, folder.first_of({"GNUmakefile", "makefile", "Makefile"}), "make");
}

std::optional<Package> read_just(const Folder& folder) {
  return read_tasks(folder, folder.first_of({"justfile", "Justfile", ".justfile"}), "just");
}

std::optional<Package> read_compose(const Folder& folder) {
  Package package{.manifest =
                      folder.first_of({"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"})};
  const Value manifest = folder.document(package.manifest).value_or(Value());
  const Value& services = manifest["services"];
  if (services.children.empty()) {
    return std::nullopt;
  }
  package.stack = {"Docker Compose"};
  package.commands = {{"docker compose up", "starts " + join(services.names(), ", ")}};
  for (const Value& service : services.children) {
    const std::string& image = service["image"].text;
    package.dependencies.push_back(image.substr(0, image.find('@')));
  }
  return package;
}

} // namespace lumen::scan
