// config and its subcommands.
#include "cli/settings_commands.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/review/config_entries.hpp"
#include "operations/review/rules.hpp"
#include "transfer/data_folder.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen::cli {
namespace {

constexpr std::string_view k_data_dir = "dataDir";

Json describe(const Setting& setting, const Settings& settings) {
  const auto origin = settings.origins.find(setting.key);
  return {{"key", setting.key},
          {"value", setting_value(setting, settings)},
          {"origin", origin == settings.origins.end() ? "default" : origin->second},
          {"variable", setting.variable},
          {"description", setting.description}};
}

Settings load(const Invocation& invocation) {
  return load_settings(invocation.environment, invocation.folders);
}

// Null removes the key.
void write_value(const Path& file, const Setting& setting, const Json& value) {
  const KeyPath key{std::string(setting.key)};
  edit_config(file, [&](Document& config) { value.is_null() ? config.remove(key) : config.set(key, value); });
}

// Returns how many memories it moved.
int64_t change_data_dir(const Invocation& invocation, const Setting& setting, const Json& value) {
  const Path file = config_file_of(invocation.environment, invocation.folders);
  // A blank value is the only bad one, and no data can have gone there.
  if (const Json stored = Document(read_file(file).value_or(""), Syntax::json).at({std::string(k_data_dir)});
      stored.is_string() && trim(setting_text(stored)).empty()) {
    write_value(file, setting, nullptr);
  }
  const Settings settings = load(invocation);
  const Path target =
      value.is_null() ? default_data_dir(invocation.environment, invocation.folders) : to_path(setting_text(value));
  if (describe(setting, settings)["origin"] == setting.variable) {
    fail(ErrorCode::refused, "{} names the data folder and would go on doing so; unset it first", setting.variable);
  }
  const int64_t moved =
      move_data(settings.data_dir, target, [&] { write_value(file, setting, value); }, invocation.caller.progress);
  if (const auto kind = network_filesystem(target)) {
    print_note(formatted("lumen: {} is on a network file system ({}), whose locks may fail", to_utf8(target), *kind));
  }
  return moved;
}

std::string describe_change(std::string_view key, const Json& value, std::string_view project) {
  return formatted("{} {}{}", key,
                   !value.is_null()  ? "is now " + setting_text(value)
                   : project.empty() ? "is back at its default"
                                     : "has no value of its own",
                   project.empty() ? "" : formatted(" in project {}", project));
}

int get(Invocation& invocation) {
  const std::string& key = invocation.arguments.text("key");
  const Settings common = load(invocation);
  const Target target = config_target(invocation);
  const auto tool = permission_named(key);
  if (tool) {
    check_permission(*tool, Permission::allow);
  }
  const Json entry = tool ? describe_permission(*tool, common, target)
                          : describe(setting_named(key), settings_in(common, target.project, target.workspace));
  print(invocation.form == Form::json ? pretty_json(entry) : setting_text(entry["value"]));
  return 0;
}

// Any name that the file has can be unset, so that a misspelt one can be repaired.
std::pair<Json, std::string> change_permission(const Invocation& invocation, const std::string& tool) {
  Json value;
  if (invocation.arguments.has("value")) {
    const Permission permission = parse_permission(tool, invocation.arguments.text("value"));
    check_permission(tool, permission);
    value = name_of(permission);
  } else if (!read_file(config_file_of(invocation.environment, invocation.folders))
                  .value_or("")
                  .contains(dump_json(tool))) {
    check_permission(tool, Permission::allow);
  }
  const std::string project = write_config_value(invocation, {"permissions", tool}, value);
  return {value, describe_change("permissions." + tool, value, project) + "."};
}

int set_or_unset(Invocation& invocation) {
  const Json result = change_config(invocation);
  const Json& value = result["value"];
  const auto tool = permission_named(string_at(result, "key"));
  print(invocation.form == Form::json ? pretty_json(result) : std::string(string_at(result, "done")));
  try {
    const Settings settings = load(invocation);
    check_permissions(settings);
    if (tool && !value.is_null()) {
      const Json holds = describe_permission(*tool, settings, config_target(invocation));
      if (holds["value"] != value) {
        print_note(formatted("lumen: {} still holds, by {}", setting_text(holds["value"]), string_at(holds, "origin")));
      }
    }
  } catch (const Error& error) {
    print_note(formatted("lumen: still to be repaired: {}", std::string_view(error.what())));
  }
  return 0;
}

} // namespace

const Setting& setting_named(std::string_view key) {
  std::vector<std::string> keys;
  for (const Setting& setting : all_settings()) {
    if (fold(setting.key) == fold(replace_all(replace_all(key, "-", ""), "_", ""))) {
      return setting;
    }
    keys.emplace_back(setting.key);
  }
  const std::string near = std::ranges::count(permission_keys(), key) > 0
                               ? formatted("; did you mean 'permissions.{}'?", key)
                               : suggestion(key, keys);
  fail(ErrorCode::not_found, "there is no setting {}{}", quote(key),
       near.empty() ? "; 'lumen config' lists them" : near);
}

Json setting_value(const Setting& setting, const Settings& settings) {
  return std::visit(
      [&](auto field) -> Json {
        if constexpr (std::is_same_v<decltype(field), Path Settings::*>) {
          return to_utf8(settings.*field);
        } else if constexpr (std::is_same_v<decltype(field), Lifetime Settings::*>) {
          return (settings.*field).text;
        } else {
          return settings.*field;
        }
      },
      setting.field);
}

std::string setting_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : dump_json(value);
}

Json parse_setting_value(const Setting& setting, std::string_view text, const Environment& environment) {
  Settings parsed;
  parse_setting(setting, text, environment, parsed);
  return setting_value(setting, parsed);
}

std::string change_setting(const Invocation& invocation, const Setting& setting, const Json& value) {
  if (invocation.arguments.has("project") && setting.reach == Reach::user &&
      (!value.is_null() || setting.key == k_data_dir)) {
    fail(ErrorCode::invalid, "{} is the same for all projects; leave out --project", setting.key);
  }
  if (setting.key == k_data_dir) {
    const auto moved = static_cast<size_t>(change_data_dir(invocation, setting, value));
    return describe_change(setting.key, value, "") +
           (moved == 0 ? "." : formatted("; {} moved there.", count_of(moved, "memory", "memories")));
  }
  const std::string project = write_config_value(invocation, {std::string(setting.key)}, value);
  if (invocation.environment.get(setting.variable)) {
    print_note(formatted("lumen: {} is set, and wins over the file", setting.variable));
  }
  return describe_change(setting.key, value, project) + ".";
}

int list_settings(Invocation& invocation) {
  const Json result = describe_config(invocation);
  const auto line = [](const Json& entry) {
    return formatted("{} = {}  ({})", string_at(entry, "key"), setting_text(entry["value"]),
                     string_at(entry, "origin"));
  };
  std::string text = formatted("Settings are kept in {}.", string_at(result, "config_file"));
  for (const Json& entry : result["settings"]) {
    text += formatted("\n\n{}\n  {}", line(entry), string_at(entry, "description"));
  }
  text += "\n\nWhat agents may do: allow, ask or block.";
  for (const Json& entry : result["permissions"]) {
    text += "\n" + line(entry);
  }
  text += result["projects"].empty() ? "" : "\n\nThese projects have settings of their own, which --project shows:";
  for (const Json& own : result["projects"]) {
    text += "\n" + one_line(formatted("{} {}", string_at(own, "id"), string_at(own, "folder")));
  }
  print(invocation.form == Form::json ? pretty_json(result) : text);
  return 0;
}

Json describe_config(const Invocation& invocation) {
  const Settings common = load(invocation);
  const Target target = config_target(invocation);
  const Settings& settings = settings_in(common, target.project, target.workspace);
  Json result{{"config_file", to_utf8(settings.config_file)}, {"projects", Json::array()}};
  for (const Setting& setting : all_settings()) {
    result["settings"].push_back(describe(setting, settings));
  }
  for (const std::string& name : permission_keys()) {
    result["permissions"].push_back(describe_permission(name, common, target));
  }
  if (!target.exists()) {
    for (const Settings& own : common.projects) {
      result["projects"].push_back({{"id", own.entry.id}, {"folder", own.entry.folder}});
    }
  }
  return result;
}

Json change_config(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  if (const auto tool = permission_named(arguments.text("key"))) {
    const auto [value, done] = change_permission(invocation, *tool);
    return {{"key", "permissions." + *tool}, {"value", value}, {"done", done}};
  }
  const Setting& setting = setting_named(arguments.text("key"));
  const Json value =
      arguments.has("value") ? parse_setting_value(setting, arguments.text("value"), invocation.environment) : Json();
  return {{"key", setting.key}, {"value", value}, {"done", change_setting(invocation, setting, value)}};
}

std::vector<Command> settings_commands() {
  constexpr std::string_view group = "Set-up";
  constexpr Parameter key{"key", Type::text, "A setting that 'lumen config' lists", Parameter::Need::required};
  constexpr Parameter project{"project", Type::text, "For this project or folder only; '.' is the current one"};
  return {setup_command(),
          {.name = "config",
           .group = group,
           .summary = "List each setting and where it comes from",
           .examples = "lumen config\nlumen config --project .",
           .parameters = {project},
           .run = list_settings},
          {.name = "config get",
           .group = group,
           .summary = "Print one setting",
           .examples = "lumen config get dataDir",
           .parameters = {key, project},
           .positional = {"key"},
           .run = get},
          {.name = "config set",
           .group = group,
           .summary = "Change a setting; a new dataDir moves the data",
           .examples = "lumen config set briefTokens 1500\nlumen config set permissions.forget ask\n"
                       "lumen config set paused true --project .",
           .parameters = {key, {"value", Type::text, "Its new value", Parameter::Need::required}, project},
           .positional = {"key", "value"},
           .run = set_or_unset},
          {.name = "config unset",
           .group = group,
           .summary = "Put a setting back to its default",
           .examples = "lumen config unset briefTokens",
           .parameters = {key, project},
           .positional = {"key"},
           .run = set_or_unset}};
}

} // namespace lumen::cli
