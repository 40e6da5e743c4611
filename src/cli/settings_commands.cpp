// setup and config.
#include "base/format.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "install/editors/document.hpp"
#include "transfer/data_folder.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen::cli {
namespace {

using Type = Parameter::Type;

constexpr std::string_view k_data_dir = "dataDir";

// Also as its flag or its variable spells it: brief-tokens, brief_tokens.
const Setting& setting_named(std::string_view key) {
  std::vector<std::string> keys;
  for (const Setting& setting : all_settings()) {
    if (fold(setting.key) == fold(replace_all(replace_all(key, "-", ""), "_", ""))) {
      return setting;
    }
    keys.emplace_back(setting.key);
  }
  const std::string near = suggestion(key, keys);
  fail(ErrorCode::not_found, "there is no setting {}{}", quote(key),
       near.empty() ? "; 'lumen config' lists them" : near);
}

Json value_of(const Setting& setting, const Settings& settings) {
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

std::string as_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : dump_json(value);
}

Json describe(const Setting& setting, const Settings& settings) {
  const auto origin = settings.origins.find(setting.key);
  return {{"key", setting.key},
          {"value", value_of(setting, settings)},
          {"origin", origin == settings.origins.end() ? "default" : origin->second},
          {"variable", setting.variable},
          {"description", setting.description}};
}

Json parse_value(const Setting& setting, std::string_view text, const Environment& environment) {
  Settings parsed;
  parse_setting(setting, text, environment, parsed);
  return value_of(setting, parsed);
}

Settings load(const Invocation& invocation) {
  return load_settings(invocation.environment, invocation.folders);
}

// Null removes the key. It reads no other key, so a bad value can be repaired.
void write_value(const Path& file, const Setting& setting, const Json& value) {
  const std::string before = read_file(file).value_or("");
  std::string after;
  try {
    Document config(before, Syntax::json);
    const KeyPath key{std::string(setting.key)};
    value.is_null() ? config.remove(key) : config.set(key, value);
    after = config.text();
  } catch (const Error& error) {
    fail(error.code(), "cannot edit {}: {}", to_utf8(file), error.what());
  }
  if (after != before) {
    create_private_folders(file.parent_path());
    replace_file(file, after);
  }
}

// Returns how many memories it moved.
int64_t change_data_dir(const Invocation& invocation, const Setting& setting, const Json& value) {
  const Path file = config_file_of(invocation.environment, invocation.folders);
  // A blank value is the only bad one, and no data can have gone there.
  if (const Json stored = Document(read_file(file).value_or(""), Syntax::json).at({std::string(k_data_dir)});
      stored.is_string() && trim(as_text(stored)).empty()) {
    write_value(file, setting, nullptr);
  }
  const Settings settings = load(invocation);
  const Path target =
      value.is_null() ? default_data_dir(invocation.environment, invocation.folders) : to_path(as_text(value));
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

// Returns a line that says what was done.
std::string change(const Invocation& invocation, const Setting& setting, const Json& value) {
  const std::string done = value.is_null() ? formatted("{} is back at its default", setting.key)
                                           : formatted("{} is now {}", setting.key, as_text(value));
  if (setting.key == k_data_dir) {
    const auto moved = static_cast<size_t>(change_data_dir(invocation, setting, value));
    return done + (moved == 0 ? "." : formatted("; {} moved there.", count_of(moved, "memory", "memories")));
  }
  write_value(config_file_of(invocation.environment, invocation.folders), setting, value);
  if (invocation.environment.get(setting.variable)) {
    print_note(formatted("lumen: {} is set, and wins over the file", setting.variable));
  }
  return done + ".";
}

int list(Invocation& invocation) {
  const Settings settings = load(invocation);
  Json all = Json::array();
  std::string text = formatted("Settings are kept in {}.", to_utf8(settings.config_file));
  for (const Setting& setting : all_settings()) {
    const Json& entry = all.emplace_back(describe(setting, settings));
    text += formatted("\n\n{} = {}  ({})\n  {}", setting.key, as_text(entry["value"]), string_at(entry, "origin"),
                      setting.description);
  }
  print(invocation.form == Form::json
            ? pretty_json({{"config_file", to_utf8(settings.config_file)}, {"settings", std::move(all)}})
            : text);
  return 0;
}

int get(Invocation& invocation) {
  const Json entry = describe(setting_named(invocation.arguments.text("key")), load(invocation));
  print(invocation.form == Form::json ? pretty_json(entry) : as_text(entry["value"]));
  return 0;
}

int set_or_unset(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const Setting& setting = setting_named(arguments.text("key"));
  const Json value =
      arguments.has("value") ? parse_value(setting, arguments.text("value"), invocation.environment) : Json();
  const std::string done = change(invocation, setting, value);
  print(invocation.form == Form::json ? pretty_json({{"key", setting.key}, {"value", value}}) : done);
  try {
    load(invocation);
  } catch (const Error& error) {
    print_note(formatted("lumen: still to be repaired: {}", std::string_view(error.what())));
  }
  return 0;
}

struct Question {
  std::string_view key;
  std::string_view flag;
  std::string_view text;
};

constexpr std::array<Question, 3> k_questions{{
    {k_data_dir, "data_dir", "Folder for the memories"},
    {"recallGlobal", "recall_global", "Include global memories in recall and the brief: yes or no"},
    {"briefTokens", "brief_tokens", "Size of the brief, in tokens"},
}};

// Null keeps what there is.
Json ask(const Question& question, const Invocation& invocation) {
  const Setting& setting = setting_named(question.key);
  const Json present = value_of(setting, load(invocation));
  const std::string shown = present.is_boolean() ? (present == true ? "yes" : "no") : as_text(present);
  while (const auto line = ask_line(formatted("{} [{}]", question.text, shown))) {
    try {
      const std::string word = to_lower_ascii(*line);
      const std::string typed = present.is_boolean() && word == "y"   ? "yes"
                                : present.is_boolean() && word == "n" ? "no"
                                                                      : *line;
      const Json value = line->empty() ? present : parse_value(setting, typed, invocation.environment);
      return value == present ? Json() : value;
    } catch (const Error& error) {
      print_note(error.what());
    }
  }
  fail(ErrorCode::refused, "cancelled; nothing was changed");
}

// Every answer is checked before the first is applied.
int setup(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const bool asks = !arguments.flag("yes") &&
                    std::ranges::none_of(k_questions, [&](const Question& one) { return arguments.has(one.flag); });
  if (asks && !can_ask()) {
    throw UsageError("there is no terminal to ask on; give --data-dir, --recall-global, --brief-tokens or --yes");
  }
  if (asks) {
    print_note("Enter keeps what is in brackets.");
  }
  std::vector<Json> answers;
  answers.reserve(k_questions.size());
  for (const Question& question : k_questions) {
    answers.push_back(
        asks ? ask(question, invocation)
        : arguments.has(question.flag)
            ? parse_value(setting_named(question.key), arguments.text(question.flag), invocation.environment)
            : Json());
  }
  for (size_t i = 0; i < answers.size(); ++i) {
    const std::string done =
        answers[i].is_null() ? "" : change(invocation, setting_named(k_questions.at(i).key), answers[i]);
    if (!done.empty() && invocation.form == Form::text) {
      print(done);
    }
  }
  if (invocation.form == Form::json) {
    return list(invocation);
  }
  print("Lumen is set up. 'lumen install' connects your agents, and 'lumen config' lists every setting.");
  return 0;
}

} // namespace

std::vector<Command> settings_commands() {
  constexpr std::string_view group = "Set-up";
  constexpr Parameter key{"key", Type::text, "A setting that 'lumen config' lists", Parameter::Need::required};
  std::vector<Parameter> flags{{"yes", Type::flag, "Ask nothing, and keep what no flag changes"}};
  for (const Question& question : k_questions) {
    flags.push_back({question.flag, Type::text, question.text});
  }
  return {{.name = "setup",
           .group = group,
           .summary = "Choose the data folder, what recall covers and the brief's size",
           .examples = "lumen setup\nlumen setup --data-dir ~/memory --recall-global no --brief-tokens 1500",
           .parameters = std::move(flags),
           .run = setup},
          {.name = "config",
           .group = group,
           .summary = "List each setting and where it comes from",
           .examples = "lumen config",
           .run = list},
          {.name = "config get",
           .group = group,
           .summary = "Print one setting",
           .examples = "lumen config get dataDir",
           .parameters = {key},
           .positional = {"key"},
           .run = get},
          {.name = "config set",
           .group = group,
           .summary = "Change a setting; a new dataDir moves the data",
           .examples = "lumen config set briefTokens 1500\nlumen config set hints off",
           .parameters = {key, {"value", Type::text, "Its new value", Parameter::Need::required}},
           .positional = {"key", "value"},
           .run = set_or_unset},
          {.name = "config unset",
           .group = group,
           .summary = "Put a setting back to its default",
           .examples = "lumen config unset briefTokens",
           .parameters = {key},
           .positional = {"key"},
           .run = set_or_unset}};
}

} // namespace lumen::cli
