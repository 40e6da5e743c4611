#include "cli/run.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "cli/command_line.hpp"
#include "cli/progress.hpp"
#include "http/sharing/courier.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen::cli {
namespace {

std::string overview(std::span<const Command> commands) {
  std::string text = "Lumen is a local memory for coding agents.\n\nUsage: lumen COMMAND [OPTIONS]";
  std::vector<std::string_view> groups;
  for (const Command& command : commands) {
    if (std::ranges::find(groups, command.group) == groups.end()) {
      groups.push_back(command.group);
    }
  }
  for (const std::string_view group : groups) {
    text += formatted("\n\n{}:", group);
    for (const Command& command : commands) {
      text += command.group == group ? formatted("\n  {:21} {}", command.name, command.summary) : "";
    }
  }
  return text + "\n\nStart with 'lumen install'. 'lumen COMMAND --help' shows examples and options.";
}

// Takes the command's name out of the words. Only the folder flags may come before it.
const Command* take_command(std::span<const Command> commands, std::vector<std::string>& words) {
  auto name = words.begin();
  while (name != words.end() && (name->starts_with("--home") || name->starts_with("--config-dir"))) {
    name += name->contains('=') || name + 1 == words.end() ? 1 : 2;
  }
  if (name == words.end() || *name == "-h" || *name == "--help") {
    return nullptr;
  }
  for (const ptrdiff_t size : {2, 1}) {
    const auto found = words.end() - name < size
                           ? commands.end()
                           : std::ranges::find(commands, join(std::span(name, name + size), " "), &Command::name);
    if (found != commands.end()) {
      words.erase(name, name + size);
      return &*found;
    }
  }
  if (name->starts_with('-')) {
    throw UsageError(formatted("a command comes first, and options such as {} after it", quote(*name)));
  }
  std::vector<std::string> names;
  std::vector<std::string> subcommands;
  for (const Command& command : commands) {
    names.emplace_back(command.name);
    if (command.name.starts_with(*name + " ")) {
      subcommands.emplace_back(command.name.substr(name->size() + 1));
    }
  }
  if (!subcommands.empty()) {
    throw UsageError(formatted("'lumen {}' is followed by one of: {}", *name, join(subcommands, ", ")));
  }
  throw UsageError(formatted("there is no command {}{}", quote(*name), suggestion(*name, names)));
}

// Several words are one text, so that a query needs no quotes.
Json as_arguments(const Command& command, const Typed& typed) {
  Json given = Json::object();
  for (const auto& [name, values] : typed) {
    const bool is_list = std::ranges::find(command.parameters, name, &Parameter::name)->type == Parameter::Type::list;
    given[name] = join(values, is_list ? "," : " ");
  }
  return given;
}

int run_command(const Command& command, std::vector<std::string> words) {
  const CommandLine line = read_command_line(command, std::move(words));
  if (!line.help.empty()) {
    print(line.help);
    return 0;
  }
  Json given = as_arguments(command, line.typed);
  Arguments arguments;
  try {
    arguments = read_arguments(command.parameters, given, system_time(), Misspelt::refuse);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  const Environment environment = Environment::of_process();
  Service service(line.folders, environment, system_time);
  const auto courier = std::make_shared<http::Courier>();
  if (command.prints_results) {
    courier->tell = print_note;
  }
  service.relay_by(courier);
  Invocation invocation{environment, line.folders, line.form, given, std::move(arguments), {.progress = show_progress},
                        service};
  const int status = command.run(invocation);
  clear_progress();
  return status;
}

} // namespace

int run(std::vector<std::string> words) noexcept {
  std::string help = "lumen --help";
  bool may_fail = true;
  try {
    if (!words.empty() && words[0] == "help") {
      words.erase(words.begin());
      words.emplace_back("--help");
    }
    if (words.size() == 1 && (words[0] == "--version" || words[0] == "version")) {
      print(formatted("lumen {}", version()));
      return 0;
    }
    const std::vector<Command> commands = all_commands();
    const Command* command = take_command(commands, words);
    if (command == nullptr) {
      print(overview(commands));
      return 0;
    }
    help = formatted("lumen {} --help", command->name);
    may_fail = command->may_fail;
    return run_command(*command, std::move(words));
  } catch (const UsageError& error) {
    print_note(formatted("lumen: {}\nSee '{}'.", std::string_view(error.what()), help));
    return may_fail ? 2 : 0;
  } catch (const std::exception& error) {
    print_note(formatted("lumen: {}", one_line(error.what())));
    return may_fail ? 1 : 0;
  }
}

} // namespace lumen::cli
