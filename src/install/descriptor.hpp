#pragma once

#include "install/editors/document.hpp"

#include <nlohmann/json.hpp>

#include <map>
#include <optional>

// What a file of clients/ says. clients/README.md describes each field.
namespace lumen {

using Strings = std::vector<std::string>;

// Patterns for the files that hold one part of Lumen's set-up.
struct Places {
  Strings user;
  Strings project;
  bool takes_all = false;   // Every file that is present, and not only the first.
  bool is_optional = false; // If none is present, the last is not created.
};

struct ServerSpec {
  Places places;
  std::vector<KeyPath> keys; // The tables that may hold the servers.
  Json entry;
  std::string nested; // The key under which the client may have moved the command.
  Strings args;
};

struct ApprovalSpec {
  Places places;
  KeyPath key;
  Json item;  // What the list at `key` gains for each tool; or else
  Json value; // what `key`, which then names the tool, is set to.
  bool needs_list = false;
};

struct PluginSpec {
  Places places;
  KeyPath key;
};

struct HookSpec {
  Places places;
  std::map<std::string, std::string> events; // The client's name for each of Lumen's.
  Json entry;
  Json defaults;
  std::string windows_shell;
  std::string prompt_after;
  Json reply;
  Json guests;
};

struct ClientDescriptor {
  std::string id;
  std::string name;
  Strings commands;
  Strings detect;
  std::map<std::string, Strings, std::less<>> paths;
  Strings unsafe;
  Strings unsafe_on_windows;
  std::string lock_suffix;
  std::string link;
  std::string note;
  std::string project_note;
  std::string hooks_note;
  std::vector<ServerSpec> servers;
  std::optional<ApprovalSpec> approvals;
  std::optional<HookSpec> hooks;
  std::optional<PluginSpec> plugin;
};

// In alphabetical order. Parses nothing.
Strings descriptor_ids();

// Throws, suggesting near names, if there is no such client.
ClientDescriptor load_descriptor(std::string_view id);

// Replaces a string that is a placeholder, such as "{args}", by its value, and one inside a string by its text.
Json fill_template(const Json& shape, const std::map<std::string, Json>& values);

} // namespace lumen
