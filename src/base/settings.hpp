#pragma once

#include "base/environment.hpp"

#include <span>
#include <string>
#include <variant>

namespace lumen {

// What the command line says about where Lumen's files are.
struct FolderFlags {
  std::string home;       // --home: both folders in one.
  std::string config_dir; // --config-dir
};

// The user's settings: each from its LUMEN_* variable, else from config.json, else its default.
struct Settings {
  Path config_file;
  fs::file_time_type config_time; // When it had last been written, just before it was read.
  Path data_dir;
  bool recall_global = true;
  bool meaning = true;
  bool hints = true;
  int brief_tokens = 1000;

  // For each key that is not at its default: the variable's name or the file's path.
  std::map<std::string, std::string, std::less<>> origins;
};

struct Setting {
  std::string_view key;
  std::string_view variable;
  std::string_view description;
  std::variant<bool Settings::*, int Settings::*, Path Settings::*> field;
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
