// They work on this machine's files, whatever server it is connected to.
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/transfer/commands.hpp"
#include "memory/session.hpp"
#include "store/backups/backups.hpp"
#include "transfer/data_folder.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen::cli {
namespace {

struct BackedUpStore {
  std::string project; // Empty for global memory.
  Path file;
};

struct ChosenStores {
  Path data_dir;
  std::vector<BackedUpStore> stores;
};

enum class Unnamed { all_stores, this_store };

ChosenStores chosen_stores(const Invocation& invocation, Unnamed unnamed) {
  const Arguments& arguments = invocation.arguments;
  if (arguments.flag("global") && arguments.has("project")) {
    throw UsageError("give --project or --global, not both");
  }
  ChosenStores chosen;
  invocation.service.with_session(invocation.caller, arguments.text("project"), [&](Session& session) {
    Library& library = session.library();
    const Target& target = session.target();
    const BackedUpStore global{"", library.store_file(std::nullopt)};
    chosen = {session.settings().data_dir};
    if (unnamed == Unnamed::all_stores && !arguments.flag("global") && !arguments.has("project")) {
      for (const Project& project : library.projects().all()) {
        chosen.stores.push_back({project.name, library.store_file(project)});
      }
      chosen.stores.push_back(global);
    } else if (arguments.flag("global") || !target.exists()) {
      chosen.stores = {global};
    } else if (target.project) {
      chosen.stores = {{target.name(), library.store_file(target.project)}};
    }
  });
  return chosen;
}

Json json_of_backup(const BackedUpStore& store, const Backup& backup) {
  return {{"project", store.project.empty() ? Json() : Json(store.project)},
          {"name", backup.name()},
          {"taken_at", format_time(backup.taken_at)},
          {"reason", Backup::k_reason_names.at(static_cast<size_t>(backup.reason))},
          {"bytes", fs::file_size(backup.file)},
          {"file", to_utf8(backup.file)}};
}

void print_backups(const Invocation& invocation, const Json& backups, std::string_view if_none) {
  if (invocation.form == Form::json) {
    print(pretty_json({{"backups", backups}}));
    return;
  }
  Path folder;
  for (const Json& backup : backups) {
    if (const Path own = to_path(string_at(backup, "file")).parent_path(); std::exchange(folder, own) != own) {
      print(formatted("{}, in {}", place_name(string_at(backup, "project")), to_utf8(own)));
    }
    print(formatted("  {:32}  {:7.1f} MB", string_at(backup, "name"), backup["bytes"].get<double>() / 1e6));
  }
  if (backups.empty()) {
    print(if_none);
  }
}

int create_backups(Invocation& invocation) {
  if (invocation.arguments.has("daily")) {
    take_daily_backup(invocation.environment.resolve(invocation.arguments.text("daily")), system_time());
    return 0;
  }
  auto [data_dir, stores] = chosen_stores(invocation, Unnamed::all_stores);
  std::erase_if(stores,
                [](const BackedUpStore& store) { return !path_exists(store.file) && !restoring_command(store.file); });
  std::optional<MaintenanceLock> only_one;
  if (!stores.empty()) {
    only_one.emplace(data_dir);
  }
  Json taken = Json::array();
  for (size_t at = 0; at < stores.size(); ++at) {
    invocation.caller.progress("Backing up", at, stores.size());
    try {
      taken.push_back(json_of_backup(stores[at], take_backup(stores[at].file, Backup::Reason::manual, system_time())));
    } catch (const Error& error) {
      print_note(formatted("lumen: no backup of {}: {}", place_name(stores[at].project), one_line(error.what())));
    }
  }
  print_backups(invocation, taken, stores.empty() ? "There is nothing to back up yet." : "No backup was taken.");
  return taken.size() == stores.size() ? 0 : 1;
}

int list_backups(Invocation& invocation) {
  Json backups = Json::array();
  for (const BackedUpStore& store : chosen_stores(invocation, Unnamed::all_stores).stores) {
    for (const Backup& backup : backups_of(store.file)) {
      backups.push_back(json_of_backup(store, backup));
    }
  }
  print_backups(invocation, backups, "There are no backups yet. 'lumen backup create' takes one.");
  return 0;
}

Backup chosen_backup(const BackedUpStore& store, const std::string& typed) {
  const std::string name = to_utf8(to_path(typed).filename());
  for (const Backup& backup : backups_of(store.file)) {
    if (typed.empty() ? backup.reason < Backup::Reason::restore
                      : to_utf8(backup.file.filename()).starts_with(name) && !name.empty()) {
      return backup;
    }
  }
  fail(ErrorCode::not_found, "{} has no backup{}; 'lumen backup list' shows them, and --project or --global says whose",
       place_name(store.project), typed.empty() ? "" : " " + quote(typed));
}

int restore_from_backup(Invocation& invocation) {
  const auto [data_dir, stores] = chosen_stores(invocation, Unnamed::this_store);
  if (stores.empty()) {
    fail(ErrorCode::not_found, "this project has no memories, and so no backup");
  }
  const BackedUpStore& store = stores.front();
  const Backup backup = chosen_backup(store, invocation.arguments.text("name"));
  const std::string action = formatted("{} back to {}", place_name(store.project), backup.name());
  if (!invocation.arguments.flag("force") &&
      (invocation.form == Form::json || !can_ask() || !ask_yes_no(formatted("Put {}?", action), Answer::no))) {
    fail(ErrorCode::refused, "nothing was changed; --force puts {}", action);
  }
  const MaintenanceLock only_one(data_dir);
  const Json restored = json_of_backup(store, backup);
  const std::optional<Backup> former = restore_backup(store.file, backup, system_time());
  if (invocation.form == Form::json) {
    print(pretty_json({{"restored", restored}, {"former", former ? json_of_backup(store, *former) : Json()}}));
    return 0;
  }
  print(formatted("Put {}.", action));
  if (former) {
    print(former->reason == Backup::Reason::damaged
              ? formatted("The damaged file is now {}; delete it once you need it no more.", to_utf8(former->file))
              : formatted("What it held until now is the backup {}.", former->name()));
  }
  return 0;
}

} // namespace

std::vector<Command> backup_commands() {
  const Parameter project{"project", Type::text, "Only this project or folder; default: all"};
  const Parameter global{"global", Type::flag, "Only global memory"};
  return {
      {.name = "backup create",
       .group = k_transfer_group,
       .summary = "Take a verified snapshot, while agents go on writing",
       .examples = "lumen backup create",
       .parameters = {project, global, {"daily", Type::text, "For Lumen's own use: today's backup of this store file"}},
       .run = create_backups},
      {.name = "backup list",
       .group = k_transfer_group,
       .summary = "Show the backups",
       .examples = "lumen backup list --project shop",
       .parameters = {project, global},
       .run = list_backups},
      {.name = "backup restore",
       .group = k_transfer_group,
       .summary = "Put a project, or global memory, back to a backup",
       .examples = "lumen backup restore\nlumen backup restore 2027-01-08 --global --force",
       .parameters = {{"name", Type::text, "A backup's name or its start; default: the newest that no restore took"},
                      {"project", Type::text, "Name or folder; default: current"},
                      {"global", Type::flag, "Global memory, in place of a project"},
                      {"force", Type::flag, "Restore without asking"}},
       .positional = {"name"},
       .run = restore_from_backup}};
}

} // namespace lumen::cli
