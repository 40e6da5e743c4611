#include "cli/completion.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/command_options.hpp"
#include "install/descriptor.hpp"
#include "operations/review/rules.hpp"
#include "project/directory.hpp"

#include <algorithm>

namespace lumen::cli {
namespace {

constexpr int k_offer_paths = 3;
constexpr std::array<std::string_view, 3> k_shells{"bash", "zsh", "fish"};

constexpr std::array<std::string_view, 3> k_shell_scripts{
#include "completions.inc"
};

// Words and their meanings.
using Candidates = std::map<std::string, std::string_view>;

// Where a command's words so far leave off.
struct Position {
  const Option* flag = nullptr; // One that still lacks its value.
  const Option* positional = nullptr;
  FolderFlags folders;
};

const Option* option_with_flag(std::span<const Option> options, std::string_view flag) {
  const auto found =
      std::ranges::find_if(options, [flag](const Option& option) { return std::ranges::contains(option.flags, flag); });
  return found == options.end() ? nullptr : &*found;
}

Position position_after(std::span<const Option> options, const Words& words) {
  Position position;
  auto next = options.begin();
  for (const std::string& word : words) {
    if (const Option* flag = std::exchange(position.flag, nullptr)) {
      position.folders.home = flag->name == "home" ? word : position.folders.home;
      position.folders.config_dir = flag->name == "config_dir" ? word : position.folders.config_dir;
    } else if (word.starts_with('-') && word != "-") {
      const Option* option = option_with_flag(options, word);
      position.flag = option != nullptr && !option->placeholder.empty() ? option : nullptr;
    } else if (next->is_positional() && !next->takes_many) {
      ++next;
    }
  }
  position.positional = next->is_positional() ? &*next : nullptr;
  return position;
}

Candidates next_name_words(std::span<const Command> commands, std::span<const std::string> typed) {
  const std::string start = typed.empty() ? "" : join(typed, " ") + " ";
  Candidates candidates;
  for (const Command& command : commands) {
    if (command.name.starts_with(start)) {
      const std::vector<std::string_view> rest = split(command.name.substr(start.size()), ' ');
      candidates.emplace(rest.front(), rest.size() == 1 ? command.summary : command.group);
    }
  }
  return candidates;
}

Candidates values_of(const Option& option, const FolderFlags& folders) {
  Candidates candidates;
  for (const std::string_view choice : option.choices) {
    candidates.emplace(choice, "");
  }
  if (option.name == "client") {
    for (const std::string& id : descriptor_ids()) {
      candidates.emplace(id, "");
    }
  } else if (option.name == "key") {
    for (const Setting& setting : all_settings()) {
      candidates.emplace(setting.key, setting.description);
    }
    for (const auto& key : permission_keys()) {
      candidates.emplace(formatted("permissions.{}", key), "");
    }
  } else if (option.name.ends_with("project") || option.name == "into" ||
             (option.name == "from" && option.is_required)) {
    const Environment environment = Environment::of_process();
    for (const Project& project : ProjectDirectory(load_settings(environment, folders).data_dir, environment).all()) {
      candidates.emplace(project.name, "");
    }
  }
  return candidates;
}

int print_script(Invocation& invocation) {
  print(trim(k_shell_scripts.at(invocation.arguments.choice<size_t>("shell", k_shells).value())));
  return 0;
}

} // namespace

int complete(std::span<const Command> commands, Words words) {
  if (words.empty()) {
    return 0;
  }
  std::string last = std::move(words.back());
  words.pop_back();
  std::string flag_part;
  if (const size_t equals = last.find('='); last.starts_with("--") && equals != std::string::npos) {
    words.push_back(last.substr(0, equals));
    flag_part = words.back() + "=";
    last.erase(0, equals + 1);
  }
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
  }
  Candidates candidates = next_name_words(commands, std::span(start_of_name(words), words.end()));
  const Command* command = take_command(commands, words);
  const std::vector<Option> options = options_of(command != nullptr ? *command : Command{.prints_results = false});
  const Position position = position_after(options, words);

  if (position.flag == nullptr && last.starts_with('-')) {
    candidates = {{"--help", "Show examples and options"}};
    for (const Option& option : options) {
      for (const std::string& flag : option.flags) {
        candidates.emplace(flag, option.help);
      }
    }
  } else if (const Option* option = position.flag != nullptr ? position.flag : position.positional) {
    if (option->takes_path) {
      return k_offer_paths;
    }
    candidates = values_of(*option, position.folders);
  }
  for (const auto& [word, meaning] : candidates) {
    if (word.starts_with(last)) {
      print(formatted("{}{}\t{}", flag_part, word, meaning));
    }
  }
  return 0;
}

Command completion_command() {
  return {
      .name = "completion",
      .group = "Set-up",
      .summary = "Print the script with which a shell completes Lumen's commands",
      .examples = "echo 'eval \"$(lumen completion bash)\"' >> ~/.bashrc\n"
                  "echo 'source <(lumen completion zsh)' >> ~/.zshrc\n"
                  "echo 'lumen completion fish | source' >> ~/.config/fish/config.fish",
      .parameters = {{.name = "shell", .type = Type::choice, .need = Parameter::Need::required, .choices = k_shells}},
      .positional = {"shell"},
      .run = print_script,
      .prints_results = false};
}

} // namespace lumen::cli
