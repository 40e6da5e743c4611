#include "operations/review/rules.hpp"

#include "base/text.hpp"
#include "memory/session.hpp"

#include <algorithm>

namespace lumen {
namespace {

using RuleSource = Ruling::Source;

constexpr std::array<std::string_view, 9> k_source_names{"person", "default",   "config",  "project", ".lumen.json",
                                                         "client", "read-only", "command", "paused"};

// All that sets rules in one project.
struct RuleBook {
  const Settings& settings;
  std::string project;
  std::vector<std::pair<Path, ProjectFile>> files;
};

// A project that was only named is still held to the files in its folders.
RuleBook rules_of(const Settings& settings, const std::optional<Project>& project,
                  const std::optional<Workspace>& workspace) {
  RuleBook book{settings_in(settings, project, workspace), project     ? project->name
                                                           : workspace ? workspace->name()
                                                                       : ""};
  if (workspace) {
    book.files.emplace_back(workspace->root, workspace->file);
  } else if (project) {
    for (const std::string& folder : project->values_of(AliasKind::folder)) {
      book.files.emplace_back(to_path(folder), read_project_file(to_path(folder)).value_or(ProjectFile{}));
    }
  }
  return book;
}

void check_all(const Permissions& permissions, const Path& folder, std::string_view file) {
  try {
    for (const auto& [key, permission] : permissions) {
      check_permission(key, permission);
    }
  } catch (const Error& error) {
    fail(ErrorCode::invalid, "{}: {}", to_utf8(file.empty() ? folder : folder / file), error.what());
  }
}

// A rule for all that writes does not loosen a tool that asks by default.
std::optional<Ruling> ruling_in(const Permissions& permissions, const Operation& tool, RuleSource source,
                                const std::string& project) {
  if (const auto own = permissions.find(tool.name); own != permissions.end()) {
    return Ruling{own->second, source, own->first, project};
  }
  const auto shared = permissions.find(tool.effect == Effect::read ? "read" : "write");
  if (shared == permissions.end()) {
    return std::nullopt;
  }
  return shared->second < tool.usual ? Ruling{tool.usual} : Ruling{shared->second, source, shared->first, project};
}

void tighten(Ruling& ruling, std::optional<Ruling> other) {
  if (other && other->permission > ruling.permission) {
    ruling = std::move(*other);
  }
}

Ruling ruling_of(const RuleBook& book, const Operation& tool) {
  Ruling ruling =
      ruling_in(book.settings.entry.permissions, tool, RuleSource::project, book.project)
          .value_or(ruling_in(book.settings.permissions, tool, RuleSource::config, "").value_or(Ruling{tool.usual}));
  for (const auto& [folder, file] : book.files) {
    check_all(file.permissions, folder, k_project_file_name);
    if (auto asked = ruling_in(file.permissions, tool, RuleSource::repository, book.project);
        asked && asked->source == RuleSource::repository) {
      tighten(ruling, std::move(asked));
    }
  }
  return ruling;
}

std::optional<Ruling> pause_in(const RuleBook& book) {
  const bool by_file = std::ranges::any_of(book.files, [](const auto& entry) { return entry.second.paused; });
  if (!by_file && !book.settings.paused) {
    return std::nullopt;
  }
  const auto origin = book.settings.origins.find("paused");
  const bool by_variable = !by_file && origin->second == "LUMEN_PAUSED";
  return Ruling{Permission::block, RuleSource::paused,
                by_file       ? std::string(k_project_file_name)
                : by_variable ? origin->second
                              : "",
                book.project};
}

std::optional<Ruling> ruling_of_client(const Caller& caller, std::string_view tool) {
  const bool blocks = caller.remote && std::ranges::count(caller.remote->blocked_tools, tool) > 0;
  const bool asks = caller.remote && std::ranges::count(caller.remote->asked_tools, tool) > 0;
  return blocks || asks ? std::optional(Ruling{blocks ? Permission::block : Permission::ask, RuleSource::client,
                                               std::string(tool)})
                        : std::nullopt;
}

// For its own checkout, a client has sent its rules tool by tool.
bool is_closed_by_client(const Caller& caller, const Target& target) {
  if (!caller.remote || !target.project || target.checkout) {
    return false;
  }
  const std::vector<std::string> remotes = target.project->values_of(AliasKind::remote);
  return std::ranges::any_of(caller.remote->closed_projects, [&](const std::string& closed) {
    return std::ranges::contains(remotes, closed) || fold(closed) == fold(target.project->name);
  });
}

bool saves_or_recalls(const Operation& operation) {
  return operation.listing == Listing::core || operation.name == "import" ||
         (operation.listing == Listing::tool &&
          (operation.effect == Effect::add || operation.effect == Effect::change));
}

} // namespace

std::string Ruling::rule() const {
  return formatted("{}{}{}", k_source_names.at(static_cast<size_t>(source)), key.empty() ? "" : ":", key);
}

std::string Ruling::origin() const {
  return source == Source::usual        ? "its default"
         : source == Source::config     ? formatted("permissions.{} in the user's config", key)
         : source == Source::client     ? formatted("the connected client's own rule for {}", key)
         : source == Source::repository ? formatted("permissions.{} in the .lumen.json of project {}", key, project)
                                        : formatted("permissions.{} in the user's config for project {}", key, project);
}

Ruling decide(const Operation& operation, const Caller& caller, const Settings& settings, const Target& target) {
  if (operation.is_local && caller.remote) {
    return {Permission::block, RuleSource::command};
  }
  if (is_closed_by_client(caller, target)) {
    return {Permission::block, RuleSource::client, "this project"};
  }
  if (!caller.is_bound()) {
    const Ruling free{Permission::allow, RuleSource::person};
    return saves_or_recalls(operation) ? pause_in(rules_of(settings, target.project, target.workspace)).value_or(free)
                                       : free;
  }
  if (operation.listing == Listing::command && operation.follows.empty()) {
    return {Permission::block, RuleSource::command};
  }
  if (caller.access == Access::read && operation.effect != Effect::read) {
    return {Permission::block, RuleSource::read_only};
  }
  // A misspelt name must not leave its tool open.
  check_permissions(settings);
  std::vector<RuleBook> books{rules_of(settings, target.project, target.workspace)};
  if (target.elsewhere || target.callers_project) {
    books.push_back(rules_of(settings, target.callers_project, target.elsewhere));
  }
  const auto tools = operation.follows.empty() ? std::span(&operation.name, 1) : std::span(operation.follows);
  std::optional<Ruling> strictest;
  for (const RuleBook& book : books) {
    for (const std::string_view tool : tools) {
      Ruling ruling = ruling_of(book, tool == operation.name ? operation : operation_named(tool));
      if (!strictest || ruling.permission > strictest->permission) {
        strictest = std::move(ruling);
      }
    }
  }
  for (const std::string_view tool : tools) {
    tighten(*strictest, ruling_of_client(caller, tool));
    if (caller.access == Access::read && operation_named(tool).effect != Effect::read) {
      return {Permission::block, RuleSource::read_only};
    }
  }
  for (const RuleBook& book : books) {
    tighten(*strictest, pause_in(book));
  }
  return std::move(*strictest);
}

Ruling decide(std::string_view operation, Session& session) {
  return decide(operation_named(operation), session.caller(), session.library().settings(), session.target());
}

bool may_read(Session& session, std::string_view tool, const std::optional<Project>& project) {
  return !session.caller().is_bound() ||
         decide(operation_named(tool), session.caller(), session.library().settings(), {.project = project})
                 .permission != Permission::block;
}

std::vector<const Operation*> tools_offered(const Caller& caller, const Settings& settings, const Target& target) {
  std::vector<const Operation*> tools;
  for (const Operation& operation : all_operations()) {
    if (operation.listing == Listing::command || (operation.is_on != nullptr && !operation.is_on(settings))) {
      continue;
    }
    if (const Ruling ruling = decide(operation, caller, settings, target);
        ruling.permission != Permission::block || ruling.source == RuleSource::paused) {
      tools.push_back(&operation);
    }
  }
  return tools;
}

Ruling permission_of(const Operation& tool, const Settings& settings, const Target& target) {
  check_permissions(settings);
  return ruling_of(rules_of(settings, target.project, target.workspace), tool);
}

void refuse_if_blocked(const Ruling& ruling, std::string_view operation, const Caller& caller) {
  if (ruling.permission != Permission::block) {
    return;
  }
  switch (ruling.source) {
  case RuleSource::paused:
    fail(ErrorCode::refused, "Lumen is paused{}, so nothing is saved or recalled. {}",
         ruling.project.empty() ? "" : " for project " + ruling.project,
         caller.is_bound()     ? "Carry on without it"
         : !ruling.key.empty() ? formatted("{} says so", ruling.key)
                               : formatted("'lumen config set paused false{}' ends that",
                                           ruling.project.empty() ? "" : " --project PROJECT"));
  case RuleSource::read_only:
    fail(ErrorCode::refused, "this connection is read-only, so nothing was changed");
  case RuleSource::command:
    fail(ErrorCode::refused, "only the user may run {}{}", operation, caller.remote ? ", with an owner's token" : "");
  default:
    fail(ErrorCode::refused, "{} is blocked by {}", operation, ruling.origin());
  }
}

std::vector<std::string> permission_keys() {
  std::vector<std::string> keys{"read", "write"};
  for (const Operation& operation : all_operations()) {
    if (operation.listing != Listing::command) {
      keys.emplace_back(operation.name);
    }
  }
  return keys;
}

void check_permission(std::string_view key, Permission permission) {
  const auto tool = std::ranges::find(all_operations(), key, &Operation::name);
  const bool is_tool = tool != all_operations().end() && tool->listing != Listing::command;
  if (!is_tool && key != "read" && key != "write") {
    const std::string near = suggestion(key, permission_keys());
    fail(ErrorCode::not_found, "there is no tool {} to give a permission{}", quote(key),
         near.empty() ? "; there are " + join(permission_keys(), ", ") : near);
  }
  if (permission == Permission::ask && (is_tool ? tool->effect == Effect::read : key == "read")) {
    fail(ErrorCode::invalid, "permissions.{} must be allow or block: reading makes no change to ask about", key);
  }
}

void check_permissions(const Settings& settings) {
  check_all(settings.permissions, settings.config_file, "");
  for (const Settings& own : settings.projects) {
    check_all(own.entry.permissions, settings.config_file, "");
  }
}

} // namespace lumen
