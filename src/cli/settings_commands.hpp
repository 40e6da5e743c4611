#pragma once

#include "cli/command.hpp"

// What `lumen config` does, for the dashboard as well.
namespace lumen::cli {

// Also as its flag or its variable spells it: brief-tokens, brief_tokens.
const Setting& setting_named(std::string_view key);

// Every setting and permission with its origin, as they are in the argument `project`.
Json describe_config(const Invocation& invocation);

// Sets the argument `key` to `value`, or unsets it. Gives key, value, and in `done` a line that says so.
Json change_config(const Invocation& invocation);

} // namespace lumen::cli
