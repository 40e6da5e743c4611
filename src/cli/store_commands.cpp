// The commands that look after the stores as a whole.
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "operations/connected/connections.hpp"
#include "store/backups/backups.hpp"
#include "transfer/data_folder.hpp"
#include "transfer/projects.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

constexpr std::string_view k_group = "Set-up";
constexpr auto k_required = Parameter::Need::required;
constexpr Parameter k_project{"project", Type::text, "A project's name, id or folder", k_required};
constexpr Parameter k_force{"force", Type::flag, "Delete without asking"};
constexpr Parameter k_dry_run{"dry_run", Type::flag, "Only say what would be deleted"};

// Runs `action` with a function that gives the project which an argument names.
template <typename Action>
int with_projects(Invocation& invocation, Action action) {
  invocation.service.with_session(invocation.caller, "", [&](Session& session) {
    ProjectDirectory& projects = session.library().projects();
    action(session, [&](std::string_view argument) {
      const std::string& name = invocation.arguments.text(argument);
      Target target = resolve_target(name, session.caller(), projects, invocation.environment);
      if (!target.project) {
        fail(ErrorCode::not_found, "{} is no project yet; 'lumen init' there starts one", quote(name));
      }
      return std::move(*target.project);
    });
  });
  return 0;
}

void report(const Invocation& invocation, const Json& result, std::string_view text) {
  print(invocation.form == Form::json ? pretty_json(result) : std::string(text));
}

int rename(Invocation& invocation) {
  return with_projects(invocation, [&](Session& session, const auto& named) {
    const Project before = named("project");
    const Project after = rename_project(session, before, invocation.arguments.text("name"));
    report(invocation, {{"id", after.id}, {"name", after.name}, {"former_name", before.name}},
           formatted("Renamed project {} to {}. Its former name still finds it.", before.name, after.name));
  });
}

int merge(Invocation& invocation) {
  return with_projects(invocation, [&](Session& session, const auto& named) {
    const Project from = named("from");
    const Project into = named("into");
    // The merged project would have the folders of both, and so take over a connection of either.
    const Connections connections(session.settings().config_file, invocation.environment);
    for (const Project& project : {from, into}) {
      if (connections.own_entry({project}) != nullptr) {
        fail(ErrorCode::refused,
             "project {} has a connection of its own, which a merge would give to both. Merge them on the server, or "
             "end it first with 'lumen connect --off'",
             project.name);
      }
    }
    const size_t count = merge_projects(session, from, into);
    report(invocation, {{"from", from.id}, {"into", into.id}, {"memories", count}},
           formatted("Merged project {} into {}: {}, and its folders and names.", from.name, into.name,
                     count_of(count, "memory", "memories")));
  });
}

// Null for a store that cannot be read, which may be just why it is deleted.
Json memories_in(std::span<const Path> stores) try {
  int64_t count = 0;
  for (const Path& file : stores) {
    check_not_lost(file);
    if (path_exists(file)) {
      Database database(file);
      count += has_tables(database) ? count_memories(database) : 0;
    }
  }
  return count;
} catch (const Error&) {
  return nullptr;
}

std::string describe_count(const Json& count) {
  return count.is_null() ? "an unknown number of memories" : count_of(count.get<size_t>(), "memory", "memories");
}

bool may_delete(const Arguments& arguments, std::string_view what) {
  return !arguments.flag("dry_run") &&
         (arguments.flag("force") || (can_ask() && ask_yes_no(formatted("Delete {} for good?", what), Answer::no)));
}

int remove(Invocation& invocation) {
  return with_projects(invocation, [&](Session& session, const auto& named) {
    const Project project = named("project");
    const Json count = memories_in(std::array{session.library().store_file(project)});
    const std::string what = formatted("project {} ({}) and {}", project.name, project.id, describe_count(count));
    const bool deletes = may_delete(invocation.arguments, what);
    if (deletes) {
      remove_project(session, project);
    } else if (!invocation.arguments.flag("dry_run")) {
      fail(ErrorCode::refused, "nothing was deleted; --force deletes {} for good", what);
    }
    report(invocation, {{"id", project.id}, {"name", project.name}, {"memories", count}, {"deleted", deletes}},
           formatted("{} {}.", std::string_view(deletes ? "Deleted" : "Would delete"), what));
  });
}

// Resolves no project, so that it works whatever is damaged.
int reset(Invocation& invocation) {
  const Path data_dir = load_settings(invocation.environment, invocation.folders).data_dir;
  std::vector<std::string> files;
  for (const Path& file : data_files(data_dir)) {
    files.push_back(to_utf8(file));
  }
  const Json count = memories_in(store_files(data_dir));
  const std::string what = formatted("{} in {}", describe_count(count), count_of(files.size(), "file", "files"));
  if (invocation.form == Form::text && !files.empty()) {
    print(join(files, "\n"));
  }
  const bool deletes = !files.empty() && may_delete(invocation.arguments, what);
  if (deletes) {
    delete_data(data_dir);
  }
  report(invocation, {{"data_dir", to_utf8(data_dir)}, {"files", files}, {"memories", count}, {"deleted", deletes}},
         files.empty() ? formatted("There is no data in {}.", to_utf8(data_dir))
         : deletes     ? formatted("Deleted {}. The settings and the clients' entries stay.", what)
                       : formatted("Nothing was deleted. 'lumen reset --force' deletes {} for good.", what));
  return 0;
}

} // namespace

std::vector<Command> store_commands() {
  std::vector<Command> commands = settings_commands();
  commands.insert(commands.begin(), init_command());
  commands.insert(
      commands.end(),
      {operation_command("status", {.name = "status", .group = k_group, .examples = "lumen status --json"}),
       doctor_command(),
       operation_command("projects", {.name = "projects", .group = k_group, .examples = "lumen projects"}),
       {.name = "projects rename",
        .group = k_group,
        .summary = "Give a project another name",
        .examples = "lumen projects rename api billing-api",
        .parameters = {k_project, {"name", Type::text, "Its new name", k_required}},
        .positional = {"project", "name"},
        .run = rename},
       {.name = "projects merge",
        .group = k_group,
        .summary = "Move all of one project into another",
        .examples = "lumen projects merge shop-old shop",
        .parameters = {{"from", Type::text, "The project that ends", k_required},
                       {"into", Type::text, "The project that takes its memories and folders", k_required}},
        .positional = {"from", "into"},
        .run = merge},
       {.name = "projects remove",
        .group = k_group,
        .summary = "Delete a project and its memories for good",
        .examples = "lumen projects remove scratch\nlumen projects remove scratch --force",
        .parameters = {k_project, k_force, k_dry_run},
        .positional = {"project"},
        .run = remove},
       operation_command("reindex", {.name = "reindex", .group = k_group, .examples = "lumen reindex --project shop"}),
       {.name = "reset",
        .group = k_group,
        .summary = "List all of Lumen's data, or with --force delete it",
        .examples = "lumen reset\nlumen reset --force",
        .parameters = {k_force, k_dry_run},
        .run = reset}});
  return commands;
}

} // namespace lumen::cli
