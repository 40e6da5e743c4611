#include "base/format.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/install_report.hpp"
#include "install/launch.hpp"
#include "operations/operation.hpp"
#include "project/workspace.hpp"
#include "transfer/sources/source.hpp"

#include <algorithm>

namespace lumen::cli {
namespace {

using Clients = std::vector<AgentClient>;

std::optional<Path> project_folder(const Invocation& invocation) {
  if (!invocation.arguments.flag("local")) {
    return std::nullopt;
  }
  if (invocation.arguments.flag("global")) {
    throw UsageError("give --global or --local, not both");
  }
  const Path& here = invocation.environment.working_folder;
  const auto workspace = find_workspace(here, invocation.environment, [](const Path&) { return false; });
  if (!workspace && (here == here.root_path() || is_same_file(here, invocation.environment.home()))) {
    fail(ErrorCode::no_project, "--local edits a project's files; run it in a project's folder");
  }
  return workspace ? workspace->root : here;
}

ClientReport preview(const AgentClient& client, InstallRequest request) {
  request.mode = WriteMode::dry_run;
  return configure_client(client, request);
}

// For install, those that are on this machine and have a place for Lumen; for uninstall, those that have Lumen.
Clients clients_to_offer(Clients clients, const InstallRequest& request) {
  std::erase_if(clients, [&](const AgentClient& client) {
    if (request.action == InstallAction::install) {
      return !client.is_detected || (request.project && preview(client, request).files.empty());
    }
    const ClientReport report = preview(client, request);
    return !report.is_written() && !report.has_failure();
  });
  return clients;
}

Clients ask_which_clients(const Clients& offered, InstallAction action) {
  std::vector<std::string> names;
  std::ranges::transform(offered, std::back_inserter(names), &AgentClient::name);
  const auto ticked = ask_which(
      action == InstallAction::install ? "Connect which clients to Lumen?" : "Remove Lumen from which clients?", names);
  if (!ticked || ticked->empty()) {
    fail(ErrorCode::refused, "no client was chosen, so nothing was changed");
  }
  Clients chosen;
  std::ranges::transform(*ticked, std::back_inserter(chosen), [&](size_t index) { return offered[index]; });
  return chosen;
}

// The clients whose files would differ with approvals and without.
std::string awaiting_approval(const Clients& clients, const InstallRequest& request) {
  InstallRequest without = request;
  without.with_approvals = false;
  const auto changes = [](const ClientReport& report) {
    std::string diffs;
    for (const FileReport& file : report.files) {
      diffs += file.diff;
    }
    return diffs;
  };
  std::vector<std::string> names;
  for (const AgentClient& client : clients) {
    if (changes(preview(client, request)) != changes(preview(client, without))) {
      names.push_back(client.name);
    }
  }
  return join(names, ", ");
}

// Makes `request` what the user has agreed to, asking where the flags do not say, and returns the clients for it.
Clients settle(const Clients& known, InstallRequest& request, const Invocation& invocation, InstallResult& result) {
  const std::vector<std::string>& named = invocation.arguments.list("client");
  Clients chosen = named.empty() ? clients_to_offer(known, request) : known;
  if (chosen.empty() || invocation.arguments.flag("yes") || request.mode == WriteMode::dry_run) {
    return chosen;
  }
  if (named.empty()) {
    if (!can_ask()) {
      throw UsageError("there is no terminal to ask on; give --yes for every client, or name some with --client");
    }
    chosen = ask_which_clients(chosen, request.action);
  }
  const bool may_approve = request.action == InstallAction::install && request.with_approvals;
  if (const std::string names = may_approve ? awaiting_approval(chosen, request) : ""; !names.empty()) {
    request.with_approvals =
        can_ask() && ask_yes_no(formatted("{} can be told to run Lumen's tools unasked.\nAllow those that read or add "
                                          "memories? Changing and deleting will still ask.",
                                          names),
                                Answer::yes);
    if (!request.with_approvals) {
      result.notes.emplace_back("No tool was approved; --yes approves those that read or add.");
    }
  }
  return chosen;
}

int configure(const Invocation& invocation, InstallAction action) {
  const Arguments& arguments = invocation.arguments;
  const Environment& environment = invocation.environment;
  InstallRequest request{.action = action,
                         .mode = arguments.flag("dry_run") ? WriteMode::dry_run : WriteMode::write,
                         .command = {to_utf8(executable_path())},
                         .project = project_folder(invocation),
                         .backup_folder = config_file_of(environment, invocation.folders).parent_path() / "backups",
                         .tools = harmless_tools(),
                         .with_approvals = !arguments.flag("no_approve"),
                         .with_hooks = !arguments.flag("no_hooks")};
  // A project's files are the same from both sides of WSL.
  auto [known, warning] =
      find_clients({environment}, arguments.flag("no_windows") || request.project ? Sides::own : Sides::all);
  if (!warning.empty()) {
    print_note("lumen: " + warning);
  }
  if (!arguments.list("client").empty()) {
    known = clients_named(known, arguments.list("client"));
  }
  if (arguments.flag("list")) {
    print_clients(known, find_installations(known, request.project), invocation);
    return 0;
  }

  Launch launch;
  if (action == InstallAction::install) {
    launch = plan_launch(executable_path(), environment, invocation.folders);
    request.command = request.project ? portable_command(launch, environment) : launch.command;
  }
  InstallResult result;
  const Clients chosen = settle(known, request, invocation, result);
  if (chosen.empty()) {
    result.notes.emplace_back(action == InstallAction::install
                                  ? "No agent client was found. 'lumen install --list' shows those that Lumen knows, "
                                    "and --client NAME connects one anyway."
                                  : "No client has Lumen in it.");
  } else if (launch.unrecorded_data_dir) {
    result.settings = record_data_dir(launch.config_file, *launch.unrecorded_data_dir, request.mode);
    if (result.settings->outcome == FileOutcome::failed) {
      fail(ErrorCode::system, "clients would not find the data folder: {}: {}", to_utf8(launch.config_file),
           result.settings->error);
    }
  }
  for (const AgentClient& client : chosen) {
    result.clients.push_back({client, configure_client(client, request)});
  }
  if (action == InstallAction::install && request.project &&
      std::ranges::any_of(result.clients, &ClientReport::is_written, &ClientResult::report)) {
    result.notes.emplace_back(request.command[0] == "lumen"
                                  ? "These files can be shared: they run 'lumen' from the PATH."
                                  : "These files name paths on this machine, so do not commit them as they are.");
  }
  if (action == InstallAction::install && !usual_sources(environment).empty()) {
    result.notes.emplace_back("Another tool keeps memories on this machine. 'lumen import' shows them, and asks.");
  }
  print_result(result, request, invocation);
  return result.has_failure() ? 1 : 0;
}

} // namespace

std::vector<Command> install_commands() {
  const std::vector<Parameter> parameters{
      {"list", Type::flag, "Show each client, and whether it is found and connected"},
      {"client", Type::list, "Only this client, such as claude-code, cursor or codex; repeatable"},
      {"yes", Type::flag, "Ask nothing: every client, and its approved tools"},
      {"dry_run", Type::flag, "Show the changes as a diff, and write nothing"},
      {"global", Type::flag, "Edit your own config files (the default)"},
      {"local", Type::flag, "Edit this project's config files"},
      {"no_approve", Type::flag, "Leave the clients' lists of approved tools as they are"},
      {"no_hooks", Type::flag, "Leave the clients' hooks as they are"},
      {"no_windows", Type::flag, "In WSL, leave out the clients on the Windows side"}};
  return {{.name = "install",
           .group = "Set-up",
           .summary = "Connect the agent clients on this machine",
           .examples = "lumen install\nlumen install --yes\nlumen install --client cursor --client codex --dry-run",
           .parameters = parameters,
           .run = [](Invocation& invocation) { return configure(invocation, InstallAction::install); }},
          {.name = "uninstall",
           .group = "Set-up",
           .summary = "Take Lumen out of the clients; the memories stay",
           .examples = "lumen uninstall\nlumen uninstall --client cursor",
           .parameters = parameters,
           .run = [](Invocation& invocation) { return configure(invocation, InstallAction::uninstall); }}};
}

} // namespace lumen::cli
