// The one file that includes CLI11.
#include "cli/command_line.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/command_options.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>

namespace lumen::cli {
namespace {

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

void add_option(CLI::App& app, const Option& option, Typed& typed) {
  const std::string names = option.is_positional() ? option.placeholder : join(option.flags, ",");
  if (option.placeholder.empty()) {
    app.add_flag_callback(names, [&] { typed[option.name].emplace_back(option.implied); }, option.help);
    return;
  }
  const auto keep = [&](const CLI::results_t& values) {
    std::ranges::transform(values, std::back_inserter(typed[option.name]), unshielded);
    return true;
  };
  CLI::Option* added =
      app.add_option(names, keep, option.help)->type_name(option.is_positional() ? "" : option.placeholder);
  if (option.takes_many) {
    added->take_all();
  }
  if (option.takes_many && option.is_positional()) {
    added->expected(1, -1)->allow_extra_args();
  }
}

std::string take_value(Typed& typed, const std::string& name) {
  const auto taken = typed.extract(name);
  return taken ? taken.mapped().front() : "";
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
  const std::string similar = suggestion(name, flags);
  throw UsageError(formatted("there is no option {}{}", quote(name),
                             similar.empty() ? "; put -- before text that starts with a dash" : similar));
}

} // namespace

CommandLine read_command_line(const Command& command, std::vector<std::string> words) {
  CommandLine line;
  CLI::App app("", formatted("lumen {}", command.name));
  app.allow_extras();
  // Without this, "/etc/hosts" would be an option on Windows.
  app.allow_windows_style_options(false);
  app.usage("Usage: " + usage_of(command));
  const std::vector<Option> options = options_of(command);
  for (const Option& option : options) {
    add_option(app, option, line.typed);
  }
  words = shielded(std::move(words));
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    for (const std::string& word : words) {
      if (word.starts_with("-h") && word != "-h") {
        refuse_extra(app, word);
      }
    }
    line.help = formatted("{}.\n\n{}\n{}", command.summary, examples_of(command),
                          replace_all(trim(app.help()), "\n\n\n", "\n\n"));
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
  line.folders = {take_value(line.typed, "home"), take_value(line.typed, "config_dir")};
  line.form = take_value(line.typed, "json").empty() ? Form::text : Form::json;
  return line;
}

} // namespace lumen::cli
