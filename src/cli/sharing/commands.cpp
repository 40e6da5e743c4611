#include "cli/sharing/commands.hpp"

#include "base/format.hpp"
#include "base/lines.hpp"
#include "base/streams.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "http/sharing/tokens.hpp"

namespace lumen::cli {

std::vector<Command> sharing_commands() {
  std::vector<Command> commands = token_commands();
  commands.insert(commands.begin(), {ui_command(), serve_http_command()});
  commands.push_back(connect_command());
  return commands;
}

std::vector<Parameter> token_parameters() {
  return {{"token_file", Type::text, "Read the token from this file, or - for the standard input"},
          {"token", Type::text, "The token. Other users can see it here, but not in LUMEN_TOKEN"}};
}

std::string text_of_file(const Invocation& invocation, std::string_view parameter) {
  if (!invocation.arguments.has(parameter)) {
    return "";
  }
  constexpr size_t limit = size_t{1} << 20U;
  const std::string& name = invocation.arguments.text(parameter);
  std::string text =
      read_all(decoded(name == "-" ? read_input : open_file(invocation.environment.resolve(name))), limit, name);
  if (trim(text).empty()) {
    fail(ErrorCode::invalid, "{} is empty", name == "-" ? "the standard input" : name);
  }
  return text;
}

std::string given_token(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  if (arguments.has("token") && arguments.has("token_file")) {
    throw UsageError("give --token or --token-file, not both");
  }
  const std::string token = arguments.has("token")        ? arguments.text("token")
                            : arguments.has("token_file") ? text_of_file(invocation, "token_file")
                                                          : invocation.environment.get("LUMEN_TOKEN").value_or("");
  return token.empty() ? "" : http::checked_token(token);
}

} // namespace lumen::cli
