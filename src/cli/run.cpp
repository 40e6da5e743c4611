#include "cli/run.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "cli/command_help.hpp"
#include "cli/command_line.hpp"
#include "cli/completion.hpp"
#include "cli/progress.hpp"
#include "http/sharing/courier.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen::cli {
namespace {

bool is_help_flag(std::string_view word) {
  return word == "-h" || word == "--help";
}

// For words that name no command. Throws unless they ask for a list of commands.
std::string general_help(std::span<const Command> commands, std::span<const std::string> words) {
  if (words.empty() || is_help_flag(words[0])) {
    return overview(commands);
  }
  if (words.size() == 2 && is_help_flag(words[1])) {
    if (words[0] == "--json") {
      return pretty_json(describe_commands(commands));
    }
    if (std::string list = list_subcommands(commands, words[0]); !list.empty()) {
      return list;
    }
  }
  refuse_command(commands, words[0]);
}

// Several words are one text, so that a query needs no quotes.
Json as_arguments(const Command& command, const Typed& typed) {
  Json given = Json::object();
  for (const auto& [name, values] : typed) {
    const bool is_list = std::ranges::find(command.parameters, name, &Parameter::name)->type == Type::list;
    given[name] = join(values, is_list ? "," : " ");
  }
  return given;
}

int run_command(std::span<const Command> commands, const Command& command, Words words) {
  const std::string subcommands = list_subcommands(commands, command.name);
  if (const auto next = start_of_name(words); !subcommands.empty() && next != words.end() && !next->starts_with('-')) {
    refuse_command(commands, std::string(command.name));
  }
  const CommandLine line = read_command_line(command, std::move(words));
  if (!line.help.empty()) {
    print(subcommands.empty() ? line.help : line.help + "\n\n" + subcommands);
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
    if (words.size() == 1 &&
        (words[0] == "--version" || words[0] == "-V" || words[0] == "-v" || words[0] == "version")) {
      print(formatted("lumen {}", version()));
      return 0;
    }
    const std::vector<Command> commands = all_commands();
    if (!words.empty() && words[0] == "__complete") {
      return complete(commands, {words.begin() + 1, words.end()});
    }
    const Command* command = take_command(commands, words);
    if (command == nullptr) {
      print(general_help(commands, std::span(start_of_name(words), words.end())));
      return 0;
    }
    help = formatted("lumen {} --help", command->name);
    may_fail = command->may_fail;
    return run_command(commands, *command, std::move(words));
  } catch (const UsageError& error) {
    print_note(formatted("lumen: {}\nSee '{}'.", std::string_view(error.what()), help));
    return may_fail ? 2 : 0;
  } catch (const std::exception& error) {
    print_note(formatted("lumen: {}", one_line(error.what())));
    return may_fail ? 1 : 0;
  }
}

} // namespace lumen::cli
