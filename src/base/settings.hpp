#pragma once

#include "base/environment.hpp"
#include "base/permissions.hpp"

#include <span>
#include <string>
#include <variant>
#include <vector>

namespace lumen {

// What the command line says about where Lumen's files are.
struct FolderFlags {
  std::string home;       // --home: both folders in one.
  std::string config_dir; // --config-dir
};

// How long a new memory lasts if it is given no expiry.
struct Lifetime {
  std::string text = "never"; // Or a span, such as "90d".
};

// The user's settings: each from its LUMEN_* variable, else from the project's entry in config.json, else from the top
// of that file, else its default.
struct Settings {
  Path config_file;
  fs::file_time_type config_time; // When it had last been written, just before it was read.
  Path data_dir;
  bool recall_global = true;
  bool meaning = true;
  bool hints = true;
  bool redact_secrets = true;
  bool redact_personal = false;
  int brief_tokens = 1000;
  bool paused = false;
  Lifetime lifetime;
  Permissions permissions;

  // The settings as they are in each project that has an entry. `entry` is filled only in those.
  std::vector<Settings> projects;
  struct {
    std::string id;
    std::string folder; // By which the entry outlives the removal of its project.
    Permissions permissions;
  } entry;

  // For each key that is not at its default: the variable's name or the file's path.
  std::map<std::string, std::string, std::less<>> origins;
};

// Whether a project can have its own value.
enum class Reach { user, project };

struct Setting {
  std::string_view key;
  std::string_view variable;
  std::string_view description;
  std::variant<bool Settings::*, int Settings::*, Path Settings::*, Lifetime Settings::*> field;
  Reach reach = Reach::user;
};

inline constexpr int k_min_brief_tokens = 100;
inline constexpr int k_max_brief_tokens = 20000;

std::span<const Setting> all_settings();

// What --home or else LUMEN_HOME says, as typed; empty if neither is given.
std::string home_of(const Environment& environment, const FolderFlags& flags);

// Reads nothing.
Path config_file_of(const Environment& environment, const FolderFlags& flags);

// Where the data is when no setting says. Reads nothing.
Path default_data_dir(const Environment& environment, const FolderFlags& flags);

// Throws, naming the file or variable and the key, if a value cannot be read. Creates nothing.
Settings load_settings(const Environment& environment, const FolderFlags& flags);

// Whether the config file has changed since the settings were loaded.
bool is_outdated(const Settings& settings);

// Reads a value as a person types it ("off", "1500", "~/memory") into `settings`, or throws.
void parse_setting(const Setting& setting, std::string_view text, const Environment& environment, Settings& settings);

// Reads true, yes, on or 1 and their opposites, in any case.
std::optional<bool> parse_boolean(std::string_view text);

} // namespace lumen
