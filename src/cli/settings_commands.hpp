#pragma once

#include "cli/command.hpp"

// What `lumen config` does, for `lumen setup` and the dashboard as well.
namespace lumen::cli {

// Also as its flag or its variable spells it: brief-tokens, brief_tokens.
const Setting& setting_named(std::string_view key);

// A value as config.json holds it: the present one, or one that a person typed.
Json setting_value(const Setting& setting, const Settings& settings);
Json parse_setting_value(const Setting& setting, std::string_view text, const Environment& environment);

// Such a value as a person reads it.
std::string setting_text(const Json& value);

// Null unsets it. Returns a line that says what was done.
std::string change_setting(const Invocation& invocation, const Setting& setting, const Json& value);

// Every setting and permission with its origin, as they are in the argument `project`.
Json describe_config(const Invocation& invocation);

// Sets the argument `key` to `value`, or unsets it. Gives key, value, and in `done` a line that says so.
Json change_config(const Invocation& invocation);

// Prints what describe_config gives.
int list_settings(Invocation& invocation);

Command setup_command();

} // namespace lumen::cli
