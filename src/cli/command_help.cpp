#include "cli/command_help.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/command_names.hpp"
#include "cli/command_options.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen::cli {
namespace {

std::string summary_line(const Command& command) {
  return formatted("\n  {:21} {}", command.name, command.summary);
}

} // namespace

std::string overview(std::span<const Command> commands) {
  std::string text = "Lumen is a local memory for coding agents.\n\nUsage: lumen COMMAND [OPTIONS]";
  std::vector<std::string_view> groups;
  for (const Command& command : commands) {
    if (!std::ranges::contains(groups, command.group)) {
      groups.push_back(command.group);
    }
  }
  for (const std::string_view group : groups) {
    text += formatted("\n\n{}:", group);
    for (const Command& command : commands) {
      text += command.group == group ? summary_line(command) : "";
    }
  }
  return text + "\n\nStart with 'lumen install'. 'lumen COMMAND --help' shows examples and options.";
}

std::string list_subcommands(std::span<const Command> commands, std::string_view name) {
  std::string lines;
  for (const Command* command : subcommands_of(commands, name)) {
    lines += summary_line(*command);
  }
  return lines.empty() ? "" : "Commands:" + lines;
}

Json describe_commands(std::span<const Command> commands) {
  Json described = Json::array();
  for (const Command& command : commands) {
    Json& entry = described.emplace_back();
    entry["name"] = command.name;
    entry["group"] = command.group;
    entry["summary"] = command.summary;
    entry["usage"] = usage_of(command);
    entry["examples"] = split(command.examples, '\n');
    for (const Option& option : options_of(command)) {
      entry["options"].push_back({{"flags", option.flags},
                                  {"placeholder", option.placeholder},
                                  {"help", option.help},
                                  {"common", option.is_common}});
    }
  }
  return {{"commands", std::move(described)}};
}

} // namespace lumen::cli
