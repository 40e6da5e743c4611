#include "install/installer.hpp"

#include "base/base64.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "base/uri.hpp"
#include "install/config_file.hpp"
#include "install/places.hpp"

#include <algorithm>

namespace lumen {
namespace {

using FileParts = std::vector<std::pair<Path, Parts>>;

FileParts files_of(const AgentClient& client, const InstallRequest& request) {
  const ClientDescriptor& descriptor = *client.descriptor;
  const PlaceFinder finder(descriptor, client.host, request.project);
  FileParts files;
  const auto place = [&]<typename Spec>(const Spec& spec, const Spec* Parts::* part) {
    for (const Path& path :
         request.action == InstallAction::install ? finder.files(spec.places) : finder.candidates(spec.places)) {
      const auto known = std::ranges::find(files, path, &FileParts::value_type::first);
      (known == files.end() ? files.emplace_back(path, Parts()) : *known).second.*part = &spec;
    }
  };
  for (const ServerSpec& server : descriptor.servers) {
    place(server, &Parts::server);
  }
  if (descriptor.approvals) {
    place(*descriptor.approvals, &Parts::approvals);
  }
  if (descriptor.hooks) {
    place(*descriptor.hooks, &Parts::hooks);
  }
  return files;
}

// The file that turns Lumen's plugin on, if one does.
std::optional<Path> plugin_switch(const AgentClient& client) {
  const auto& plugin = client.descriptor->plugin;
  const PlaceFinder finder(*client.descriptor, client.host, std::nullopt);
  for (const Path& file : plugin ? finder.candidates(plugin->places) : std::vector<Path>()) {
    try {
      if (Document(read_file(file).value_or(""), syntax_of(file)).at(plugin->key) == true) {
        return file;
      }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): it is reported where it is read for its other parts.
    }
  }
  return std::nullopt;
}

Wiring wiring_of(const AgentClient& client, const InstallRequest& request) {
  Wiring wiring{.client = client.id, .command = client.host.launcher, .tools = request.tools};
  wiring.command.insert(wiring.command.end(), request.command.begin(), request.command.end());
  if (client.host.platform == Platform::windows && client.descriptor->hooks) {
    const std::string& shell = client.descriptor->hooks->windows_shell;
    wiring.shell = shell == "bash" ? Shell::git_bash : shell == "cmd" ? Shell::cmd : Shell::powershell;
  }
  return wiring;
}

// Clients expand variables in a command, and some pass it through a shell, with no way to escape either.
void check_command(const AgentClient& client, const Strings& command) {
  Strings unsafe = client.descriptor->unsafe;
  unsafe.emplace_back("${");
  if (client.host.platform == Platform::windows) {
    std::ranges::copy(client.descriptor->unsafe_on_windows, std::back_inserter(unsafe));
  }
  for (const std::string& word : command) {
    for (const std::string& part : unsafe) {
      if (word.contains(part)) {
        fail(ErrorCode::invalid, "{} would misread the '{}' in {}; use a path without it", client.name, part, word);
      }
    }
  }
}

Strings names_of(const Parts& parts) {
  Strings names{parts.server != nullptr ? "server" : "", parts.approvals != nullptr ? "approvals" : "",
                parts.hooks != nullptr ? "hooks" : ""};
  std::erase(names, "");
  return names;
}

void add_advice(ClientReport& report, const AgentClient& client, const InstallRequest& request) {
  const ClientDescriptor& descriptor = *client.descriptor;
  if (request.project && report.files.empty()) {
    report.notes.emplace_back("It has no project file to edit; install without --local.");
  }
  if (!descriptor.link.empty() && !request.project) {
    const ServerSpec& server = descriptor.servers[0];
    Document servers("", Syntax::json);
    add_parts(servers, {.server = &server}, wiring_of(client, request));
    report.link = replace_all(descriptor.link, "{servers}", percent_encoded(to_base64(dump_json(servers.root()))));
  }
  for (const FileReport& file : report.files) {
    if (file.is_written()) {
      for (const std::string& note : {request.project ? descriptor.project_note : descriptor.note,
                                      std::ranges::count(file.parts, "hooks") > 0 ? descriptor.hooks_note : ""}) {
        if (!note.empty() && std::ranges::count(report.notes, note) == 0) {
          report.notes.push_back(note);
        }
      }
    }
  }
}

} // namespace

bool ClientReport::is_written() const {
  return std::ranges::any_of(files, &FileReport::is_written);
}

bool ClientReport::has_failure() const {
  return std::ranges::count(files, FileOutcome::failed, &FileReport::outcome) > 0;
}

FoundClients find_clients(const Machine& machine, Sides sides) {
  FoundClients found;
  std::vector<Host> hosts{own_host(machine)};
  try {
    if (const auto windows = sides == Sides::all ? windows_side(machine) : std::nullopt) {
      hosts.push_back(*windows);
    }
  } catch (const Error& error) {
    found.warning = formatted("the clients on the Windows side are left out: {}", error.what());
  }
  for (const std::string& id : descriptor_ids()) {
    const auto descriptor = std::make_shared<const ClientDescriptor>(load_descriptor(id));
    for (const Host& host : hosts) {
      found.clients.push_back({id, descriptor->name + (host.is_windows_side() ? " (Windows)" : ""), host,
                               PlaceFinder(*descriptor, host, std::nullopt).is_client_installed(), descriptor});
    }
  }
  return found;
}

std::vector<AgentClient> clients_named(std::span<const AgentClient> clients, std::span<const std::string> ids) {
  Strings wanted;
  for (const std::string& id : ids) {
    wanted.push_back(load_descriptor(to_lower_ascii(trim(id))).id);
  }
  std::vector<AgentClient> named;
  for (const AgentClient& client : clients) {
    const bool is_anywhere = std::ranges::any_of(
        clients, [&](const AgentClient& other) { return other.id == client.id && other.is_detected; });
    if (std::ranges::count(wanted, client.id) > 0 &&
        (is_anywhere ? client.is_detected : !client.host.is_windows_side())) {
      named.push_back(client);
    }
  }
  return named;
}

ClientReport configure_client(const AgentClient& client, const InstallRequest& request) {
  // A project's files are also for teammates who lack the plugin.
  if (request.action == InstallAction::install && !request.project && plugin_switch(client)) {
    return {.notes = {"Lumen's plugin is on there, and brings the server and the hooks already."}};
  }
  const Wiring wiring = wiring_of(client, request);
  const WriteRules rules{request.mode, request.project.has_value(), client.descriptor->lock_suffix};
  ClientReport report;
  for (const auto& [path, all] : files_of(client, request)) {
    const auto file = request.project ? ConfigFile::of_project(*request.project, path, request.backup_folder)
                                      : ConfigFile::with_backup_beside(path);
    const Parts chosen{all.server, request.with_approvals ? all.approvals : nullptr,
                       request.with_hooks ? all.hooks : nullptr};
    if (names_of(chosen).empty()) {
      continue;
    }
    report.files.push_back(change_file(file, rules, [&] {
      if (request.action == InstallAction::install) {
        check_command(client, wiring.command);
      }
      return plan_change(file, request.action, all, chosen, wiring);
    }));
    report.files.back().parts = names_of(chosen);
    if (const std::string& note = report.files.back().note;
        !note.empty() && !std::ranges::contains(report.notes, note)) {
      report.notes.push_back(note);
    }
  }
  std::erase_if(report.files, [](const FileReport& file) {
    return file.outcome == FileOutcome::unchanged && !path_exists(file.path);
  });
  if (request.action == InstallAction::install) {
    add_advice(report, client, request);
  }
  return report;
}

FileReport record_data_dir(const Path& config_file, const Path& data_dir, WriteMode mode) {
  FileReport report = change_file(ConfigFile::with_backup_beside(config_file), {.mode = mode}, [&] {
    const auto before = read_file(config_file);
    Document config(before.value_or(""), Syntax::json);
    config.set({"dataDir"}, to_utf8(data_dir));
    return FileChange{before, config.text()};
  });
  report.parts = {"dataDir"};
  return report;
}

bool has_stale_hooks(std::span<const AgentClient> clients, const InstalledEntry& entry,
                     const std::optional<Path>& project) {
  const AgentClient& client = *std::ranges::find(clients, entry.name, &AgentClient::name);
  const InstallRequest request{.action = InstallAction::uninstall, .project = project};
  const auto serve = std::ranges::find(entry.command, "serve");
  Wiring wiring = wiring_of(client, request);
  wiring.command.assign(entry.command.begin(), serve);
  return serve != entry.command.end() && std::ranges::any_of(files_of(client, request), [&](const auto& placed) {
           const auto& [file, parts] = placed;
           try {
             return parts.hooks != nullptr &&
                    has_stale_hook(Document(read_file(file).value_or(""), syntax_of(file)), *parts.hooks, wiring);
           } catch (const Error&) {
             return false; // find_installations reports the file.
           }
         });
}

Installations find_installations(std::span<const AgentClient> clients, const std::optional<Path>& project) {
  Installations found;
  for (const AgentClient& client : clients) {
    if (project && client.host.is_windows_side()) {
      continue;
    }
    if (const auto file = project || client.host.is_windows_side() ? std::nullopt : plugin_switch(client)) {
      found.entries.push_back(
          {.client = client.id, .name = client.name, .file = *file, .command = {"lumen", "serve"}, .is_plugin = true});
    }
    for (const auto& [file, parts] : files_of(client, {.action = InstallAction::uninstall, .project = project})) {
      try {
        const Document document(read_file(file).value_or(""), syntax_of(file));
        if (const auto command = parts.server != nullptr ? recorded_command(document, *parts.server) : std::nullopt) {
          found.entries.push_back({.client = client.id,
                                   .name = client.name,
                                   .file = file,
                                   .command = *command,
                                   .is_windows_side = client.host.is_windows_side(),
                                   .variables = recorded_variables(document, *parts.server),
                                   .is_turned_off = is_turned_off(document, *parts.server)});
        }
      } catch (const Error& error) {
        found.unreadable.push_back({client.id, file, error.what()});
      }
    }
  }
  return found;
}

} // namespace lumen
