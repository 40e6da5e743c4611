#include "base/settings.hpp"

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/lines.hpp"
#include "base/system.hpp"
#include "base/text.hpp"

#include <nlohmann/json.hpp>

#include <array>
#include <charconv>

namespace lumen {
namespace {

constexpr std::array<Setting, 5> k_settings{{
    {"dataDir", "LUMEN_DATA_DIR", "The folder that holds the memories", &Settings::data_dir},
    {"recallGlobal", "LUMEN_RECALL_GLOBAL", "Whether recall and the brief include global memories",
     &Settings::recall_global},
    {"briefTokens", "LUMEN_BRIEF_TOKENS", "The size of the brief, in tokens", &Settings::brief_tokens},
    {"meaning", "LUMEN_MEANING", "Whether search uses the language model as well as words", &Settings::meaning},
    {"hints", "LUMEN_HINTS", "Whether the prompt hook adds memories to a prompt", &Settings::hints},
}};

enum class Folder { config, data };

Path default_folder(const Environment& environment, Folder folder) {
  const bool is_config = folder == Folder::config;
  if (k_platform == Platform::macos) {
    return environment.home() / "Library" / "Application Support" / "lumen";
  }
  if (k_platform == Platform::windows) {
    const auto base = environment.get(is_config ? "APPDATA" : "LOCALAPPDATA");
    return (base ? to_path(*base) : environment.home() / "AppData" / (is_config ? "Roaming" : "Local")) / "lumen";
  }
  // The XDG specification says to ignore a relative path.
  const Path base = to_path(environment.get(is_config ? "XDG_CONFIG_HOME" : "XDG_DATA_HOME").value_or(""));
  return (base.is_absolute() ? base : environment.home() / (is_config ? ".config" : ".local/share")) / "lumen";
}

fs::file_time_type written_at(const Path& file) {
  std::error_code missing;
  return fs::last_write_time(file, missing);
}

Json read_config(const Path& file) {
  const std::string text = read_text_file(file).value_or("");
  try {
    Json config = trim(text).empty() ? Json::object() : parse_json(text);
    if (!config.is_object()) {
      fail(ErrorCode::invalid, "it must hold a JSON object");
    }
    return config;
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", to_utf8(file), error.what());
  }
}

} // namespace

std::span<const Setting> all_settings() {
  return k_settings;
}

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = to_lower_ascii(trim(text));
  if (word == "true" || word == "yes" || word == "on" || word == "1") {
    return true;
  }
  return word == "false" || word == "no" || word == "off" || word == "0" ? std::optional(false) : std::nullopt;
}

void parse_setting(const Setting& setting, std::string_view text, const Environment& environment, Settings& settings) {
  text = trim(text);
  if (const auto* flag = std::get_if<bool Settings::*>(&setting.field)) {
    const auto value = parse_boolean(text);
    if (!value) {
      fail(ErrorCode::invalid, "{} must be true or false, not {}", setting.key, quote(text));
    }
    settings.** flag = *value;
  } else if (const auto* tokens = std::get_if<int Settings::*>(&setting.field)) {
    int value = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, value).ptr != end || value < k_min_brief_tokens ||
        value > k_max_brief_tokens) {
      fail(ErrorCode::invalid, "{} must be a whole number from {} to {}, not {}", setting.key, k_min_brief_tokens,
           k_max_brief_tokens, quote(text));
    }
    settings.** tokens = value;
  } else if (text.empty()) {
    fail(ErrorCode::invalid, "{} must name a folder", setting.key);
  } else {
    settings.*std::get<Path Settings::*>(setting.field) = environment.resolve(text);
  }
}

std::string home_of(const Environment& environment, const FolderFlags& flags) {
  return flags.home.empty() ? environment.get("LUMEN_HOME").value_or("") : flags.home;
}

Path config_file_of(const Environment& environment, const FolderFlags& flags) {
  const std::string folder = flags.config_dir.empty() ? home_of(environment, flags) : flags.config_dir;
  return (folder.empty() ? default_folder(environment, Folder::config) : environment.resolve(folder)) / "config.json";
}

Path default_data_dir(const Environment& environment, const FolderFlags& flags) {
  const std::string home = home_of(environment, flags);
  return home.empty() ? default_folder(environment, Folder::data) : environment.resolve(home);
}

bool is_outdated(const Settings& settings) {
  return written_at(settings.config_file) != settings.config_time;
}

Settings load_settings(const Environment& environment, const FolderFlags& flags) {
  Settings settings;
  settings.config_file = config_file_of(environment, flags);
  settings.data_dir = default_data_dir(environment, flags);

  settings.config_time = written_at(settings.config_file);
  const Json config = read_config(settings.config_file);
  for (const Setting& setting : k_settings) {
    const auto variable = environment.get(setting.variable);
    const Json& stored = member(config, setting.key);
    const bool flag_wins = setting.key == "dataDir" && !flags.home.empty();
    const bool from_variable = variable && !flag_wins;
    if (!from_variable && stored.is_null()) {
      continue;
    }
    const std::string& origin = settings.origins[std::string(setting.key)] =
        from_variable ? setting.variable : to_utf8(settings.config_file);
    try {
      if (from_variable) {
        parse_setting(setting, *variable, environment, settings);
      } else {
        // A relative path in the file must not depend on where a client starts the server.
        const Environment beside_file{environment.variables, settings.config_file.parent_path()};
        parse_setting(setting, stored.is_string() ? stored.get<std::string>() : dump_json(stored), beside_file,
                      settings);
      }
    } catch (const Error& error) {
      fail(error.code(), "{}: {}", origin, error.what());
    }
  }
  return settings;
}

} // namespace lumen
