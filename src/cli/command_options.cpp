#include "cli/command_options.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace lumen::cli {
namespace {

// For parameters that have no description but their default, since a model needs none and the tool list is kept short.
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
    {"limit", "How many to show"},
    {"max_tokens", "The longest reply"},
    {"min_importance", "1 to 5"},
    {"new_id", "The memory that replaces it"},
    {"new_text", "What takes the place of --old-text"},
    {"offset", "How many to skip"},
    {"old_id", "The memory to retire"},
    {"remove_tags", "Take these tags off"},
    {"revision", "A revision's number"},
    {"source", "Where it came from"},
    {"tags", "Separated by commas, or given again"},
    {"title", "One line"},
    {"until", "Last updated on or before: UTC date or 7d"},
});

constexpr auto k_path_parameters =
    std::to_array<std::string_view>({"ca", "config_dir", "data_dir", "file", "files", "folder", "folders", "home",
                                     "output", "path", "tls_cert", "tls_key", "token_file"});

constexpr Parameter k_json{"json", Type::flag, "Print the result as JSON"};
constexpr Parameter k_home{"home", Type::text, "Keep settings and data in this folder"};
constexpr Parameter k_config_dir{"config_dir", Type::text, "Read config.json from this folder"};

std::string flag_of(std::string_view name) {
  return (name.size() == 1 ? "-" : "--") + replace_all(name, "_", "-");
}

std::string help_of(const Parameter& parameter) {
  std::string help(parameter.description);
  for (const auto& [name, text] : k_help_for_people) {
    if (name == parameter.name && (help.empty() || help.starts_with("Default "))) {
      help.insert(0, formatted("{}{}", text, help.empty() ? "" : ". "));
    }
  }
  if (parameter.type == Type::choice) {
    const std::vector<std::string> choices(parameter.choices.begin(), parameter.choices.end());
    help = join(choices, ", ") + (help.empty() ? "" : ". " + help);
  }
  return help;
}

std::string placeholder_of(Type type) {
  switch (type) {
  case Type::flag:
    return "";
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

Option flag_option(const Parameter& parameter) {
  const bool takes_path = std::ranges::contains(k_path_parameters, parameter.name);
  Option option{.name = std::string(parameter.name),
                .flags = {flag_of(parameter.name)},
                .placeholder = takes_path ? "PATH" : placeholder_of(parameter.type),
                .implied = "true",
                .help = help_of(parameter),
                .choices = parameter.choices,
                .is_required = parameter.need == Parameter::Need::required,
                .takes_many = parameter.type == Type::list,
                .takes_path = takes_path};
  if (!parameter.alias.empty()) {
    option.flags.push_back(flag_of(parameter.alias));
  }
  return option;
}

Option positional_option(const Parameter& parameter) {
  Option option = flag_option(parameter);
  option.flags.clear();
  option.placeholder = option.name;
  for (char& letter : option.placeholder) {
    letter = static_cast<char>(std::toupper(letter));
  }
  option.takes_many = option.takes_many || option.name == "content" || option.name == "query";
  return option;
}

Option common_option(const Parameter& parameter) {
  Option option = flag_option(parameter);
  option.is_common = true;
  return option;
}

} // namespace

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options;
  options.reserve(command.parameters.size());
  for (const std::string_view name : command.positional) {
    options.push_back(positional_option(*std::ranges::find(command.parameters, name, &Parameter::name)));
  }
  for (const Parameter& parameter : command.parameters) {
    if (!std::ranges::contains(command.positional, parameter.name)) {
      options.push_back(flag_option(parameter));
    }
    if (parameter.name == "scope") {
      options.push_back(
          {.name = "scope", .flags = {"--global"}, .implied = "global", .help = "Short for --scope global"});
    }
  }
  if (command.prints_results) {
    options.push_back(common_option(k_json));
  }
  options.insert(options.end(), {common_option(k_home), common_option(k_config_dir)});
  return options;
}

std::string usage_of(const Command& command) {
  std::string usage = formatted("lumen {}", command.name);
  for (const Option& option : options_of(command)) {
    if (option.is_positional()) {
      const std::string words = option.placeholder + (option.takes_many ? "..." : "");
      usage += option.is_required ? " " + words : " [" + words + "]";
    }
  }
  return usage + " [OPTIONS]";
}

} // namespace lumen::cli
