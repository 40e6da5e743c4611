#pragma once

#include "base/checkup.hpp"
#include "cli/command.hpp"

namespace lumen::cli {

inline constexpr std::string_view k_sharing_group = "Sharing";

Command ui_command();
Command serve_http_command();
Command connect_command();

// Whether each server answers, and what waits in the outbox.
Checks check_connections(const Settings& settings);

// `token` is as Courier::ask_about_token gives it.
std::string describe_rights(const Json& token);

std::vector<Command> token_commands();

// --token and --token-file.
std::vector<Parameter> token_parameters();

// What those or LUMEN_TOKEN give, or else nothing.
std::string given_token(const Invocation& invocation);

// The text of the file that a parameter names, or nothing if it is not given. Throws if the file is missing or empty.
std::string text_of_file(const Invocation& invocation, std::string_view parameter);

} // namespace lumen::cli
