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
  return "--" + replace_all(name, "_", "-");
}

std::string help_of(const Parameter& parameter) {
  std::string help(parameter.description);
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
    typed[name] = values;
    return true;
  };
  if (std::ranges::find(command.positional, parameter.name) != command.positional.end()) {
    CLI::Option* option = app.add_option(name, keep, help_of(parameter))->type_name("");
    if (parameter.name == command.positional.back()) {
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
    app.add_flag_callback(
           "--global", [&typed] { typed["scope"] = {"global"}; }, "Short for --scope global")
        ->excludes(option);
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
  throw UsageError(word.starts_with('-') ? fill("there is no option {}{}", quote(word), suggestion(word, flags))
                                         : fill("{} is one argument too many", quote(word)));
}

} // namespace

CommandLine read_command_line(const Command& command, std::vector<std::string> words) {
  CommandLine line;
  CLI::App app("", fill("lumen {}", command.name));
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
  try {
    std::ranges::reverse(words);
    app.parse(std::move(words));
  } catch (const CLI::CallForHelp&) {
    line.help = fill("{}.\n\n{}\n{}", command.summary, examples_of(command), trim(app.help()));
    return line;
  } catch (const CLI::ParseError& error) {
    throw UsageError(one_line(error.what()));
  }
  for (const std::string& word : app.remaining()) {
    if (word != "--") {
      refuse_extra(app, word);
    }
  }
  return line;
}

} // namespace lumen::cli
