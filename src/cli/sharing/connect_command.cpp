#include "base/format.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/sharing/commands.hpp"
#include "cli/sharing/upload.hpp"
#include "http/origins.hpp"
#include "http/sharing/courier.hpp"
#include "http/sharing/tokens.hpp"
#include "memory/session.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

// No target stands for all projects. A name that this machine does not know may be the server's.
Target chosen_project(Invocation& invocation) {
  const std::string& name = invocation.arguments.text("project");
  Target target;
  try {
    if (!name.empty()) {
      invocation.service.with_session(invocation.caller, name, [&](Session& session) { target = session.target(); });
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_found || name.find_first_of("/\\") != std::string::npos) {
      throw;
    }
    target.new_name = checked_project_name(name);
  }
  return target;
}

std::string subject_of(const Target& target) {
  return target.exists() ? formatted("Project {} uses", target.name()) : "All projects use";
}

// What is not given again is taken from an earlier connection to the same server.
Connection connection_from(const Invocation& invocation, const Connections& connections, const Target& target) {
  Connection connection{http::checked_url(invocation.arguments.text("url")), given_token(invocation),
                        text_of_file(invocation, "ca")};
  std::vector<const Connection*> earlier{connections.find(target)};
  for (const Connections::Entry& entry : connections.entries()) {
    earlier.push_back(&entry.connection);
  }
  for (const Connection* known : earlier) {
    if (known != nullptr && known->url == connection.url) {
      connection.token = connection.token.empty() ? known->token : connection.token;
      connection.trusted = connection.trusted.empty() ? known->trusted : connection.trusted;
    }
  }
  if (connection.token.empty() && !can_ask()) {
    throw UsageError("give the token from 'lumen token add' in LUMEN_TOKEN or with --token-file");
  }
  if (connection.token.empty()) {
    connection.token = http::checked_token(ask_line("Token, from 'lumen token add' on the server:").value_or(""));
  }
  return connection;
}

int connect_to_server(Invocation& invocation, Connections& connections, const Target& target) {
  Connection connection = connection_from(invocation, connections, target);
  if (http::travels_in_the_clear(connection.url)) {
    print_note("That address is neither https nor on a tailnet, so the token and the memories travel unencrypted.");
  }
  const Json token = http::Courier().ask_about_token(connection);
  connection.is_read_only = member(token, "may_write") != true;
  connections.set(target, connection);
  if (invocation.form == Form::text) {
    const bool has_exceptions = !target.exists() && connections.entries().size() > 1;
    print(formatted("{} the memory at {}, with {}.{}", subject_of(target), connection.url, describe_rights(token),
                    has_exceptions ? " Those that were connected by themselves stay as they are." : ""));
  }
  Json result = offer_upload(invocation, connections, target, token);
  if (invocation.form == Form::json) {
    result.update(
        {{"server", connection.url}, {"project", target.exists() ? Json(target.name()) : Json()}, {"token", token}});
    print(pretty_json(result));
  }
  return 0;
}

void disconnect(const Invocation& invocation, Connections& connections, const Target& target) {
  if (!target.exists()) {
    connections.clear();
  } else if (connections.own_entry({}) != nullptr) {
    connections.set(target, {});
  } else {
    connections.remove(target);
  }
  if (invocation.form == Form::text) {
    print(formatted("{} this machine's memory. What was saved on a server stays there.", subject_of(target)));
  }
}

int show_connections(const Invocation& invocation, const Settings& settings) {
  const Checks checks = check_connections(settings);
  Json entries = Json::array();
  for (const Check& check : checks) {
    entries.push_back({{"subject", check.subject}, {"detail", check.detail}, {"ok", check.fix.empty()}});
    if (invocation.form == Form::text) {
      print(formatted("{}: {}{}", check.subject, check.detail, check.fix.empty() ? "" : "\n  Fix: " + check.fix));
    }
  }
  if (invocation.form == Form::json) {
    print(pretty_json({{"connections", std::move(entries)}}));
  } else if (checks.empty() && !invocation.arguments.flag("off")) {
    print("All projects use this machine's memory. 'lumen connect URL' joins a server.");
  }
  const bool has_failure = std::ranges::count(checks, Check::Verdict::failed, &Check::verdict) > 0;
  return has_failure && !invocation.arguments.flag("off") ? 1 : 0;
}

int run_connect(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  if (arguments.has("url") && arguments.flag("off")) {
    throw UsageError("give a server's address or --off, not both");
  }
  if (arguments.flag("upload") && arguments.flag("no_upload")) {
    throw UsageError("give --upload or --no-upload, not both");
  }
  if (arguments.flag("upload") && !arguments.has("url")) {
    throw UsageError("--upload goes with the server's address");
  }
  const Settings settings = load_settings(invocation.environment, invocation.folders);
  if (arguments.has("url") || arguments.flag("off")) {
    Connections connections(settings.config_file, invocation.environment);
    const Target target = chosen_project(invocation);
    if (arguments.has("url")) {
      return connect_to_server(invocation, connections, target);
    }
    disconnect(invocation, connections, target);
  }
  return show_connections(invocation, settings);
}

} // namespace

Command connect_command() {
  std::vector<Parameter> parameters{
      {"url", Type::text, "The server's address; without one, shows the connections"},
      {"project", Type::text, "Only this project or folder; default: all projects"},
      {"upload", Type::flag, "Upload the memories that the server lacks, without asking"},
      {"no_upload", Type::flag, "Upload nothing, and do not ask"},
      {"ca", Type::text, "Trust the certificate authority in this PEM file, and no other"},
      {"off", Type::flag, "Go back to this machine's memory"}};
  std::ranges::copy(token_parameters(), std::back_inserter(parameters));
  return {.name = "connect",
          .group = k_sharing_group,
          .summary = "Use a server's memory in place of this machine's",
          .examples = "lumen connect http://desk:4318\nlumen connect https://memory.example.com --project . --upload\n"
                      "lumen connect --off",
          .parameters = std::move(parameters),
          .positional = {"url"},
          .run = run_connect};
}

} // namespace lumen::cli
