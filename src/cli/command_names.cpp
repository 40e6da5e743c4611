#include "cli/command_names.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"

#include <algorithm>

namespace lumen::cli {
namespace {

// What other programs, or Lumen's tools, call a command. These are suggested, and never run.
constexpr auto k_other_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"add", "remember"},    {"save", "remember"}, {"note", "remember"}, {"search", "recall"}, {"find", "recall"},
    {"query", "recall"},    {"ls", "list"},       {"get", "show"},      {"update", "edit"},   {"delete", "forget"},
    {"remove", "forget"},   {"rm", "forget"},     {"log", "history"},   {"context", "brief"}, {"stats", "status"},
    {"settings", "config"}, {"mcp", "serve"},     {"dashboard", "ui"},  {"web", "ui"},
});

} // namespace

Words::iterator start_of_name(Words& words) {
  auto name = words.begin();
  while (name != words.end() && (name->starts_with("--home") || name->starts_with("--config-dir"))) {
    name += name->contains('=') || name + 1 == words.end() ? 1 : 2;
  }
  return name;
}

const Command* take_command(std::span<const Command> commands, Words& words) {
  const auto name = start_of_name(words);
  for (ptrdiff_t size = std::min<ptrdiff_t>(2, words.end() - name); size > 0; --size) {
    const auto found = std::ranges::find(commands, join(std::span(name, name + size), " "), &Command::name);
    if (found != commands.end()) {
      words.erase(name, name + size);
      return &*found;
    }
  }
  return nullptr;
}

std::vector<const Command*> subcommands_of(std::span<const Command> commands, std::string_view name) {
  std::vector<const Command*> found;
  for (const Command& command : commands) {
    if (command.name.starts_with(name) && command.name.substr(name.size()).starts_with(' ')) {
      found.push_back(&command);
    }
  }
  return found;
}

void refuse_command(std::span<const Command> commands, const std::string& name) {
  if (name.starts_with('-')) {
    throw UsageError(formatted("a command comes first, and options such as {} after it", quote(name)));
  }
  Words next_words;
  for (const Command* command : subcommands_of(commands, name)) {
    next_words.emplace_back(command->name.substr(name.size() + 1));
  }
  if (!next_words.empty()) {
    throw UsageError(formatted("'lumen {}' {}is followed by one of: {}", name,
                               std::ranges::contains(commands, name, &Command::name) ? "stands alone, or " : "",
                               join(next_words, ", ")));
  }
  for (const auto& [other, own] : k_other_names) {
    if (other == name) {
      throw UsageError(formatted("there is no command '{}'; did you mean '{}'?", name, own));
    }
  }
  Words first_words;
  for (const Command& command : commands) {
    first_words.emplace_back(split(command.name, ' ').front());
  }
  throw UsageError(formatted("there is no command {}{}", quote(name), suggestion(name, first_words)));
}

} // namespace lumen::cli
