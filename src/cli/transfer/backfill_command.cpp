#include "base/text.hpp"
#include "cli/transfer/commands.hpp"
#include "transfer/backfill.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

std::string describe_backfilled(const Backfilled& one) {
  if (!one.folder) {
    return formatted("{}: not found. Name a folder at or above it, or use 'lumen projects rename' or 'merge'.",
                     one.unnamed.name);
  }
  return formatted(
      "{} is {}{}", one.unnamed.name, one_line(to_utf8(*one.folder)),
      one.joined ? formatted(": {} joined project {}.", count_of(one.memories, "memory", "memories"), one.joined->name)
                 : "");
}

int run_backfill(Invocation& invocation) {
  std::vector<Path> folders;
  for (const std::string& typed : invocation.arguments.list("folders")) {
    if (!is_folder(folders.emplace_back(invocation.environment.resolve(typed)))) {
      fail(ErrorCode::not_found, "there is no folder {}", quote(typed));
    }
  }
  if (folders.empty()) {
    folders = {invocation.environment.working_folder, invocation.environment.home()};
  }
  std::vector<Backfilled> projects;
  invocation.service.with_session(invocation.caller, "", [&](Session& session) {
    projects = backfill(session, folders, invocation.arguments.flag("dry_run"));
  });
  Json entries = Json::array();
  for (const Backfilled& one : projects) {
    entries.push_back({{"name", one.unnamed.name},
                       {"folder", one.folder ? Json(to_utf8(*one.folder)) : Json()},
                       {"joined", one.joined ? Json(one.joined->name) : Json()},
                       {"memories", one.memories}});
    if (invocation.form == Form::text) {
      print(describe_backfilled(one));
    }
  }
  if (invocation.form == Form::json) {
    print(pretty_json({{"projects", std::move(entries)}}));
  } else if (projects.empty()) {
    print("No project is known only by a LumenCore hash.");
  }
  return 0;
}

} // namespace

Command backfill_command() {
  return {.name = "backfill",
          .group = k_transfer_group,
          .summary = "Find the folders of projects that came from LumenCore without a name",
          .examples = "lumen backfill\nlumen backfill ~/code ~/work --dry-run",
          .parameters = {{"folders", Type::list, "Where to look, four levels deep; default: here and the home folder"},
                         {"dry_run", Type::flag, "Only show what is found"}},
          .positional = {"folders"},
          .run = run_backfill};
}

} // namespace lumen::cli
