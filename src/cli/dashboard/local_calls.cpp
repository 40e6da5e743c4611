#include "cli/dashboard/local_calls.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/install_report.hpp"
#include "cli/review/config_entries.hpp"
#include "cli/settings_commands.hpp"

#include <nlohmann/json.hpp>

#include <mutex>

namespace lumen::cli {
namespace {

// As if `given` had been typed after 'lumen config'.
Json with_config_arguments(const Invocation& invocation, Json given, Json (*command)(const Invocation&)) {
  const std::array parameters{Parameter{"key", Type::text}, Parameter{"value", Type::text},
                              Parameter{"project", Type::text}};
  Arguments arguments = read_arguments(parameters, given, system_time(), Misspelt::refuse);
  return command({invocation.environment,
                  invocation.folders,
                  Form::json,
                  given,
                  std::move(arguments),
                  {.door = Door::dashboard},
                  invocation.service});
}

Json change_from_dashboard(const Invocation& invocation) {
  if (!permission_named(invocation.arguments.text("key")) &&
      setting_named(invocation.arguments.text("key")).key == "dataDir") {
    fail(ErrorCode::refused, "the data folder is moved by 'lumen config set dataDir FOLDER'");
  }
  static std::mutex one_edit_at_a_time;
  const std::lock_guard lock(one_edit_at_a_time);
  return change_config(invocation);
}

} // namespace

http::LocalCalls local_calls(const Invocation& invocation) {
  return {{"config", [&](const Json& given) { return with_config_arguments(invocation, given, describe_config); }},
          {"config-set",
           [&](const Json& given) { return with_config_arguments(invocation, given, change_from_dashboard); }},
          {"clients", [&](const Json& /*given*/) {
             const std::vector<AgentClient> clients = find_clients({invocation.environment}, Sides::own).clients;
             return describe_clients(clients, find_installations(clients, std::nullopt));
           }}};
}

} // namespace lumen::cli
