#include "base/prompts.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "install/project_files.hpp"
#include "operations/connected/connections.hpp"
#include "operations/operation.hpp"
#include "transfer/enrolment.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

Grant grant_of(const Arguments& arguments) {
  if (arguments.flag("allow_global") && arguments.flag("no_allow_global")) {
    throw UsageError("give --allow-global or --no-allow-global, not both");
  }
  return arguments.flag("allow_global")      ? Grant::allow
         : arguments.flag("no_allow_global") ? Grant::withdraw
                                             : Grant::keep;
}

Target target_of(Session& session, const std::string& named) {
  try {
    return resolve_target_or_chat(named.empty() ? "." : named, session.caller(), session.library().projects(),
                                  session.library().environment());
  } catch (const Error& error) {
    if (error.code() == ErrorCode::no_project) {
      fail(error.code(), "the home folder and the root are never a project; run 'lumen init' in a project's folder");
    }
    throw;
  }
}

Json grant_by_name(Session& session, const Target& target, const Arguments& arguments) {
  if (grant_of(arguments) == Grant::keep || arguments.has("name")) {
    throw UsageError("with a project's name as --project, give just --allow-global or --no-allow-global");
  }
  const Project project = apply_grant(
      session, target.project ? *target.project : session.library().projects().find_or_create(target.new_name),
      grant_of(arguments));
  return {{"project", project.name},
          {"project_id", project.id},
          {"allow_global", project.allow_global},
          {"has_folders", !project.values_of(AliasKind::folder).empty()},
          {"files", Json::array()}};
}

void confirm_join(const Project& project) {
  const std::string folders = one_line(join(project.values_of(AliasKind::folder), ", "));
  if (can_ask() && !ask_yes_no(formatted("Project {} exists{}. Share its memories with this folder?", project.name,
                                         folders.empty() ? "" : " in " + folders),
                               Answer::yes)) {
    fail(ErrorCode::refused, "nothing was changed; give this folder a name of its own with --name");
  }
}

Json init_folder(Session& session, const Target& target, const Arguments& arguments) {
  const Path& root = target.workspace->root;
  const Grant grant = grant_of(arguments);
  const Enrolment plan = plan_enrolment(session.library().projects(), target, arguments.text("name"), grant);
  std::vector<PlannedFile> planned = plan_instruction_files(root);
  planned.insert(planned.begin(), plan_project_file(root / k_project_file_name, plan.name, plan.allow_global));
  if (plan.joins) {
    confirm_join(*plan.joins);
  }
  Json files = Json::array();
  for (const PlannedFile& file : planned) {
    files.push_back({{"path", to_utf8(file.path)}, {"outcome", write_planned(file)}});
  }
  const auto [project, merged] = enrol(session, *target.workspace, plan, grant);
  return {{"project", project.name},  {"project_id", project.id},
          {"folder", to_utf8(root)},  {"joined", plan.joins.has_value()},
          {"merged", merged},         {"allow_global", project.allow_global && plan.allow_global},
          {"files", std::move(files)}};
}

std::string render(const Json& result) {
  const std::string_view project = string_at(result, "project");
  const std::string folder = one_line(string_at(result, "folder"));
  std::string text;
  if (member(result, "joined") == true) {
    text = formatted("{} joined project {}, and brought {}.\n", folder, project,
                     count_of(result["merged"].get<size_t>(), "memory", "memories"));
  } else if (!folder.empty()) {
    text = formatted("{} is project {}.\n", folder, project);
  }
  for (const Json& file : result["files"]) {
    text +=
        formatted("  {:10} {}\n", string_at(file, "outcome"),
                  to_utf8(to_path(string_at(file, "path")).lexically_relative(to_path(string_at(result, "folder")))));
  }
  if (result["allow_global"] == false) {
    return text + formatted("Project {} reads global memories; --allow-global would let it change them.", project);
  }
  return text + formatted("Project {} may change global memories{}; --no-allow-global withdraws that.", project,
                          member(result, "has_folders") == true ? " (in a folder, if its .lumen.json agrees)" : "");
}

int run_init(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  Json result;
  invocation.service.with_session(invocation.caller, "", [&](Session& session) {
    const Target target = target_of(session, arguments.text("project"));
    result = target.workspace ? init_folder(session, target, arguments) : grant_by_name(session, target, arguments);
    if (arguments.has("name") &&
        Connections(session.settings().config_file, session.library().environment()).find(target) != nullptr) {
      print_note("The server goes by the repository, and keeps the name that it has for it. To rename or join projects "
                 "there, run 'lumen projects rename' or 'merge' on the server.");
    }
  });
  if (invocation.form == Form::text) {
    print(render(result));
  }
  if (result.contains("folder")) {
    const std::string scan = invocation.service.call(operation_named("init_project"), {{"project", result["folder"]}},
                                                     invocation.caller, invocation.form);
    if (invocation.form == Form::text) {
      print(scan);
    } else {
      result["scan"] = parse_json(scan);
    }
  }
  if (invocation.form == Form::json) {
    print(pretty_json(result));
  }
  return 0;
}

} // namespace

Command init_command() {
  return {.name = "init",
          .group = "Set-up",
          .summary = "Name this project, tell its agents about Lumen, and scan it",
          .examples = "lumen init\nlumen init --name shop --allow-global\nlumen init --allow-global --project personal",
          .parameters = {{"name", Type::text, "The project's name; this folder joins a project that has it"},
                         {"allow_global", Type::flag, "Let this project add and change global memories"},
                         {"no_allow_global", Type::flag, "Withdraw that right"},
                         {"project", Type::text, "Another folder, or the name of a project to grant the right to"}},
          .run = run_init};
}

} // namespace lumen::cli
