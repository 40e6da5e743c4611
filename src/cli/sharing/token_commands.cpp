#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/sharing/commands.hpp"
#include "http/sharing/tokens.hpp"
#include "memory/session.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

// A token holds ids, so that a later project of the same name is not its own. A name that is new starts a project.
std::vector<std::string> project_ids(Invocation& invocation) {
  std::vector<std::string> ids;
  invocation.service.with_session(invocation.caller, "", [&](Session& session) {
    ProjectDirectory& projects = session.library().projects();
    ids.clear();
    for (const std::string& name : invocation.arguments.list("project")) {
      const bool is_folder_name = name.find_first_of("/\\") != std::string::npos || name == ".";
      const Target target = is_folder_name || fold(name) == fold(session.target().name())
                                ? resolve_target(name, session.caller(), projects, invocation.environment)
                                : Target{projects.find(name)};
      if (!target.project && !target.workspace) {
        print_note(formatted("There was no project {}, so it starts here, empty.", quote(name)));
      }
      ids.push_back(target.project     ? target.project->id
                    : target.workspace ? projects.find_or_create(*target.workspace).id
                                       : projects.find_or_create(name).id);
    }
  });
  return ids;
}

Json describe_token(Invocation& invocation, const TokenRecord& token) {
  const Rights& rights = token.rights;
  Json names;
  if (rights.projects) {
    invocation.service.with_session(invocation.caller, "", [&](Session& session) {
      names = Json::array();
      for (const std::string& id : *rights.projects) {
        const auto project = session.library().projects().with_id(id);
        names.push_back(project ? project->name : id + " (removed)");
      }
    });
  }
  return {{"name", token.name},
          {"access", rights.is_owner    ? "owner"
                     : rights.may_write ? "read-write"
                                        : "read-only"},
          {"global", rights.has_global},
          {"projects", std::move(names)},
          {"created_at", format_time(token.created_at)}};
}

std::string reach_of(const Json& token) {
  const Json& projects = token["projects"];
  return (projects.is_null() ? "all projects" : join(projects.get<std::vector<std::string>>(), ", ")) +
         (token["global"] == true ? " and global memory" : "");
}

int add_token(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  if (arguments.flag("owner") && (arguments.flag("read_only") || arguments.has("project"))) {
    throw UsageError("an owner's token has every right, so --owner goes with neither --read-only nor --project");
  }
  const std::string& name = arguments.text("name");
  http::check_token_name(name);
  // An unset variable in a script must not widen the token to all projects.
  if (invocation.given.contains("project") && !arguments.has("project")) {
    throw UsageError("--project is empty; leave it out for a token that reaches all projects");
  }
  // Before a project is started for it.
  if (std::ranges::any_of(http::Tokens(invocation.folders, invocation.environment).all(),
                          [&name](const TokenRecord& token) { return fold(token.name) == fold(name); })) {
    fail(ErrorCode::refused, "there is a token {} already; revoke it first, or choose another name", quote(name));
  }
  Rights rights = arguments.flag("owner")
                      ? Rights::of_owner()
                      : Rights{.may_write = !arguments.flag("read_only"), .has_global = arguments.flag("global")};
  if (arguments.has("project")) {
    rights.projects = project_ids(invocation);
  }
  Json token = describe_token(invocation, {name, rights, system_time()});
  token["token"] = http::Tokens(invocation.folders, invocation.environment).add(name, rights);
  if (invocation.form == Form::text) {
    print_note(formatted("Token {} is {} for {}. It is not shown again:", name,
                         rights.is_owner ? "an owner's" : string_at(token, "access"), reach_of(token)));
  }
  print(invocation.form == Form::json ? pretty_json(token) : std::string(string_at(token, "token")));
  return 0;
}

int list_tokens(Invocation& invocation) {
  const std::vector<TokenRecord> records = http::Tokens(invocation.folders, invocation.environment).all();
  size_t width = 4;
  for (const TokenRecord& record : records) {
    width = std::max(width, record.name.size());
  }
  Json tokens = Json::array();
  std::string text = formatted("{:{}}  ACCESS      ADDED       REACHES", "NAME", width);
  for (const TokenRecord& record : records) {
    const Json& token = tokens.emplace_back(describe_token(invocation, record));
    text += formatted("\n{:{}}  {:10}  {}  {}", record.name, width, string_at(token, "access"),
                      format_day(record.created_at), reach_of(token));
  }
  print(invocation.form == Form::json ? pretty_json({{"tokens", std::move(tokens)}})
        : records.empty()             ? "No tokens yet. 'lumen token add NAME' makes one."
                                      : text);
  return 0;
}

int revoke_token(Invocation& invocation) {
  const std::string& name = invocation.arguments.text("name");
  http::Tokens(invocation.folders, invocation.environment).revoke(name);
  print(invocation.form == Form::json ? pretty_json({{"revoked", name}})
                                      : formatted("Revoked token {}. A running server refuses it from now on.", name));
  return 0;
}

} // namespace

std::vector<Command> token_commands() {
  constexpr Parameter name{"name", Type::text, "Whose it is, such as work-laptop", Parameter::Need::required};
  return {{.name = "token add",
           .group = k_sharing_group,
           .summary = "Make a token for a device or a person",
           .examples = "lumen token add work-laptop --global\nlumen token add ci --read-only --project shop",
           .parameters = {name,
                          {"read_only", Type::flag, "It may change nothing"},
                          {"project", Type::list, "It reaches only these projects; default: all"},
                          {"global", Type::flag, "It also reaches global memory"},
                          {"owner", Type::flag, "It has every right, and may approve reviews and erase"}},
           .positional = {"name"},
           .run = add_token},
          {.name = "token list",
           .group = k_sharing_group,
           .summary = "List the tokens and their rights",
           .examples = "lumen token list",
           .run = list_tokens},
          {.name = "token revoke",
           .group = k_sharing_group,
           .summary = "End a token at once",
           .examples = "lumen token revoke work-laptop",
           .parameters = {name},
           .positional = {"name"},
           .run = revoke_token}};
}

} // namespace lumen::cli
