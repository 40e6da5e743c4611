#include "base/settings.hpp"

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/lines.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

#include <nlohmann/json.hpp>

#include <array>
#include <charconv>

namespace lumen {
namespace {

constexpr auto k_settings = std::to_array<Setting>({
    {"dataDir", "LUMEN_DATA_DIR", "The folder that holds the memories", &Settings::data_dir},
    {"recallGlobal", "LUMEN_RECALL_GLOBAL", "Whether recall and the brief include global memories",
     &Settings::recall_global, Reach::project},
    {"briefTokens", "LUMEN_BRIEF_TOKENS", "The size of the brief, in tokens", &Settings::brief_tokens, Reach::project},
    {"lifetime", "LUMEN_LIFETIME", "How long a new memory lasts if it is given no expiry", &Settings::lifetime,
     Reach::project},
    {"paused", "LUMEN_PAUSED", "Whether all saving and recalling is paused", &Settings::paused, Reach::project},
    {"redactSecrets", "LUMEN_REDACT_SECRETS", "Whether keys, tokens and passwords are replaced before saving",
     &Settings::redact_secrets, Reach::project},
    {"redactPersonal", "LUMEN_REDACT_PERSONAL", "Whether emails, phone numbers, IP addresses and Turkish IDs are too",
     &Settings::redact_personal, Reach::project},
    {"meaning", "LUMEN_MEANING", "Whether search uses the language model as well as words", &Settings::meaning},
    {"hints", "LUMEN_HINTS", "Whether the prompt hook adds memories to a prompt", &Settings::hints, Reach::project},
});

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

// `table` is the file's top or a project's entry. Returns its permissions.
Permissions read_table(const Json& table, Reach reach, const std::string& origin, const Environment& environment,
                       Settings& settings) try {
  if (!table.is_object()) {
    fail(ErrorCode::invalid, "it must be a JSON object");
  }
  for (const Setting& setting : k_settings) {
    const Json& stored = member(table, setting.key);
    const auto known = settings.origins.find(setting.key);
    if (stored.is_null() || (known != settings.origins.end() && known->second == setting.variable)) {
      continue;
    }
    if (setting.reach < reach) {
      fail(ErrorCode::invalid, "{} cannot be set for one project", setting.key);
    }
    // A relative path in the file must not depend on where a client starts the server.
    const Environment beside_file{environment.variables, settings.config_file.parent_path()};
    parse_setting(setting, stored.is_string() ? stored.get<std::string>() : dump_json(stored), beside_file, settings);
    settings.origins[std::string(setting.key)] = origin;
  }
  return permissions_in(table);
} catch (const Error& error) {
  fail(error.code(), "{}: {}", origin, error.what());
}

std::vector<Settings> read_projects(const Json& entries, const Environment& environment, const Settings& common) {
  if (!entries.is_null() && !entries.is_object()) {
    fail(ErrorCode::invalid, "{}: projects must be a JSON object, with an entry for a project's id",
         to_utf8(common.config_file));
  }
  std::vector<Settings> projects;
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
    Settings& own = projects.emplace_back(common);
    const std::string origin = formatted("{}, project {}", to_utf8(common.config_file), one_line(entry.key()));
    own.entry = {entry.key(), std::string(string_at(*entry, "folder")),
                 read_table(*entry, Reach::project, origin, environment, own)};
  }
  return projects;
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
  } else if (const auto* lifetime = std::get_if<Lifetime Settings::*>(&setting.field)) {
    const std::string span = to_lower_ascii(text);
    if (span != "never" && parse_duration(span).value_or(std::chrono::minutes(0)).count() <= 0) {
      fail(ErrorCode::invalid, "{} must be a span such as 12h, 90d or 6mo, or never, not {}", setting.key, quote(text));
    }
    settings.** lifetime = {span};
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
    const bool flag_wins = setting.key == "dataDir" && !flags.home.empty();
    if (variable && !flag_wins) {
      settings.origins[std::string(setting.key)] = setting.variable;
      try {
        parse_setting(setting, *variable, environment, settings);
      } catch (const Error& error) {
        fail(error.code(), "{}: {}", setting.variable, error.what());
      }
    }
  }
  settings.permissions = read_table(config, Reach::user, to_utf8(settings.config_file), environment, settings);
  settings.projects = read_projects(member(config, "projects"), environment, settings);
  return settings;
}

} // namespace lumen
