#pragma once

#include "cli/command.hpp"

namespace lumen::cli {

inline constexpr std::string_view k_sharing_group = "Sharing";

Command ui_command();
Command serve_http_command();
std::vector<Command> token_commands();

// --token and --token-file.
std::vector<Parameter> token_parameters();

// What those or LUMEN_TOKEN give, or else nothing.
std::string given_token(const Invocation& invocation);

// The text of the file that a parameter names, or nothing if it is not given. Throws if the file is missing or empty.
std::string text_of_file(const Invocation& invocation, std::string_view parameter);

} // namespace lumen::cli
