#pragma once

#include "cli/command.hpp"
#include "install/editors/document.hpp"
#include "project/target.hpp"

// What `lumen config` needs for permissions, and for the settings of one project.
namespace lumen::cli {

// The project that --project names; without that flag, none.
Target config_target(const Invocation& invocation);

// Changes the config file in place. It checks no value, so that a bad one can be repaired.
void edit_config(const Path& file, const std::function<void(Document&)>& edit);

// Sets `key` at the top of the config, or with --project in that project's entry. Null removes it, and the tables that
// are then empty. Returns the project's name, if there is one.
std::string write_config_value(const Invocation& invocation, const KeyPath& key, const Json& value);

// What "permissions.forget" gives its permission to. Absent for any other kind of key.
std::optional<std::string> permission_named(std::string_view key);

// key, value and origin of what holds for an agent in `target`. `name` is one of permission_keys.
Json describe_permission(std::string_view name, const Settings& settings, const Target& target);

} // namespace lumen::cli
