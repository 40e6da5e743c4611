// The one file that includes CLI11.
#include "cli/command_line.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>

namespace lumen::cli {
namespace {

using Type = Parameter::Type;

std::string flag_of(std::string_view name) {
  return (name.size() == 1 ? "-" : "--") + replace_all(name, "_", "-");
}

// For parameters that have no description, since a model needs none and the tool list is kept short.
constexpr auto k_help_for_people = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"all_projects", "Search every project"},
    {"append", "Add this as a new line at the end"},
    {"confidence", "0 to 1"},
    {"expires_at", "ISO date, a span like 30d, or never"},
    {"files", "PATH or PATH:FIRST-LAST; replaces all, and none clears them"},
    {"due", "A local date or time, a span like 3d, or never"},
    {"id", "An id, or the start of one"},
    {"ids", "Ids, or the start of each"},
    {"importance", "1 to 5"},
    {"min_importance", "1 to 5"},
    {"new_id", "The memory that replaces it"},
    {"new_text", "What takes the place of --old-text"},
    {"offset", "How many to skip"},
    {"old_id", "The memory to retire"},
    {"remove_tags", "Take these tags off"},
    {"revision", "Default latest"},
    {"source", "Where it came from"},
    {"tags", "Separated by commas, or given again"},
    {"title", "One line"},
    {"until", "Last updated on or before: UTC date or 7d"},
});

// CLI11 reads "[a, b]" as a list, "{}" as an empty one, and "-h shows help" as a flag. Text is kept from it behind a
// byte that no argument can hold.
constexpr char k_shield = '\0';

std::vector<std::string> shielded(std::vector<std::string> words) {
  bool options_ended = false;
  for (std::string& word : words) {
    const size_t name_end = word.find_first_of("= \t\r\n");
    const bool has_value = name_end != std::string::npos && word[name_end] == '=' && word.starts_with("--");
    if (options_ended || !word.starts_with('-') || word == "-" || (name_end != std::string::npos && !has_value)) {
      word.insert(0, 1, k_shield);
    } else if (has_value) {
      word.insert(name_end + 1, 1, k_shield);
    }
    options_ended = options_ended || word == "--";
  }
  return words;
}

std::string unshielded(std::string word) {
  std::erase(word, k_shield);
  return word;
}

std::string help_of(const Parameter& parameter) {
  std::string help(parameter.description);
  for (const auto& [name, text] : k_help_for_people) {
    help = help.empty() && name == parameter.name ? text : help;
  }
  if (parameter.type == Type::choice) {
    const std::vector<std::string> choices(parameter.choices.begin(), parameter.choices.end());
    help = join(choices, ", ") + (help.empty() ? "" : ". " + help);
  }
  return help;
}

std::string value_name(Type type) {
  switch (type) {
  case Type::text:
    return "TEXT";
  case Type::choice:
    return "NAME";
  case Type::list:
    return "A,B";
  case Type::integer:
  case Type::number:
    return "N";
  default:
    return "WHEN";
  }
}

void add_parameter(CLI::App& app, const Command& command, const Parameter& parameter, Typed& typed) {
  const std::string name(parameter.name);
  const auto keep = [&typed, name](const CLI::results_t& values) {
    std::ranges::transform(values, std::back_inserter(typed[name]), unshielded);
    return true;
  };
  if (std::ranges::find(command.positional, parameter.name) != command.positional.end()) {
    CLI::Option* option = app.add_option(name, keep, help_of(parameter))->type_name("");
    if (parameter.type == Type::list || parameter.name == "content" || parameter.name == "query") {
      option->expected(1, -1)->allow_extra_args()->take_all();
    }
    return;
  }
  const std::string names = flag_of(name) + (parameter.alias.empty() ? "" : "," + flag_of(parameter.alias));
  if (parameter.type == Type::flag) {
    app.add_flag_callback(names, [&typed, name] { typed[name] = {"true"}; }, help_of(parameter));
    return;
  }
  CLI::Option* option = app.add_option(names, keep, help_of(parameter))->type_name(value_name(parameter.type));
  if (parameter.type == Type::list) {
    option->take_all();
  } else if (parameter.name == "scope") {
    app.add_flag_callback("--global", [&typed] { typed["scope"].emplace_back("global"); }, "Short for --scope global");
  }
}

std::string examples_of(const Command& command) {
  return command.examples.empty() ? "" : "Examples:\n  " + replace_all(command.examples, "\n", "\n  ") + "\n";
}

[[noreturn]] void refuse_extra(const CLI::App& app, const std::string& word) {
  std::vector<std::string> flags;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) {
      flags.push_back("--" + name);
    }
  }
  if (!word.starts_with('-')) {
    throw UsageError(formatted("{} is one argument too many", quote(word)));
  }
  const std::string name = word.substr(0, word.find('='));
  const std::string near = suggestion(name, flags);
  throw UsageError(formatted("there is no option {}{}", quote(name),
                             near.empty() ? "; put -- before text that starts with a dash" : near));
}

} // namespace

CommandLine read_command_line(const Command& command, std::vector<std::string> words) {
  CommandLine line;
  CLI::App app("", formatted("lumen {}", command.name));
  app.allow_extras();
  // Without this, "/etc/hosts" would be an option on Windows.
  app.allow_windows_style_options(false);
  for (const std::string_view name : command.positional) {
    add_parameter(app, command, *std::ranges::find(command.parameters, name, &Parameter::name), line.typed);
  }
  for (const Parameter& parameter : command.parameters) {
    if (std::ranges::find(command.positional, parameter.name) == command.positional.end()) {
      add_parameter(app, command, parameter, line.typed);
    }
  }
  if (command.prints_results) {
    app.add_flag_callback("--json", [&line] { line.form = Form::json; }, "Print the result as JSON");
  }
  app.add_option("--home", line.folders.home, "Keep settings and data in this folder")->type_name("FOLDER");
  app.add_option("--config-dir", line.folders.config_dir, "Read config.json from this folder")->type_name("FOLDER");
  words = shielded(std::move(words));
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    for (const std::string& word : words) {
      if (word.starts_with("-h") && word != "-h") {
        refuse_extra(app, word);
      }
    }
    line.help = formatted("{}.\n\n{}\n{}", command.summary, examples_of(command), trim(app.help()));
    return line;
  } catch (const CLI::ArgumentMismatch& error) {
    throw UsageError(formatted("{} takes one value", split(error.what(), ':').front()));
  } catch (const CLI::ParseError& error) {
    throw UsageError(one_line(error.what()));
  }
  for (const std::string& word : app.remaining()) {
    if (word != "--") {
      refuse_extra(app, word);
    }
  }
  if (const auto scope = line.typed.find("scope"); scope != line.typed.end() && scope->second.size() > 1) {
    throw UsageError("give --scope or --global, not both");
  }
  line.folders = {unshielded(line.folders.home), unshielded(line.folders.config_dir)};
  return line;
}

} // namespace lumen::cli
