#include "cli/install_report.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

namespace lumen::cli {
namespace {

std::string_view name_of(FileOutcome outcome) {
  constexpr std::array<std::string_view, 5> names{"failed", "unchanged", "created", "changed", "deleted"};
  return names.at(static_cast<size_t>(outcome));
}

std::string short_path(const Path& file, const Environment& environment) {
  const Path home = environment.home();
  return to_utf8(is_inside(file, home) ? "~" / file.lexically_relative(home) : file);
}

Json to_json(const AgentClient& client) {
  return {{"id", client.id}, {"name", client.name}, {"windows_side", client.host.is_windows_side()}};
}

Json to_json(const FileReport& file) {
  return {{"path", to_utf8(file.path)},
          {"outcome", name_of(file.outcome)},
          {"parts", file.parts},
          {"backup", file.backup ? Json(to_utf8(*file.backup)) : Json()},
          {"diff", file.diff.empty() ? Json() : Json(file.diff)},
          {"error", file.error.empty() ? Json() : Json(file.error)}};
}

Json to_json(const InstallResult& result, WriteMode mode) {
  Json clients = Json::array();
  for (const auto& [client, report] : result.clients) {
    Json item = to_json(client);
    item.update({{"files", Json::array()},
                 {"notes", report.notes},
                 {"link", report.link.empty() ? Json() : Json(report.link)}});
    for (const FileReport& file : report.files) {
      item["files"].push_back(to_json(file));
    }
    clients.push_back(std::move(item));
  }
  return {{"dry_run", mode == WriteMode::dry_run},
          {"clients", clients},
          {"settings", result.settings ? to_json(*result.settings) : Json()},
          {"notes", result.notes}};
}

void print_file(const FileReport& file, WriteMode mode, const Environment& environment) {
  const std::string path = short_path(file.path, environment);
  if (file.outcome == FileOutcome::failed) {
    print_note(formatted("lumen: left {} alone: {}", path, file.error));
  } else if (mode == WriteMode::dry_run && file.is_written()) {
    print(formatted("--- {}\n+++ {}\n{}", file.outcome == FileOutcome::created ? "/dev/null" : path,
                    file.outcome == FileOutcome::deleted ? "/dev/null" : path,
                    file.diff.substr(0, file.diff.size() - 1)));
  } else {
    print(formatted("  {:9} {} ({})", name_of(file.outcome), path, join(file.parts, ", ")));
  }
}

std::string summary(const InstallResult& result, const InstallRequest& request) {
  size_t done = 0;
  size_t failed = 0;
  bool has_backup = false;
  for (const auto& [client, report] : result.clients) {
    failed += report.has_failure() ? 1 : 0;
    done += !report.has_failure() && report.is_written() ? 1 : 0;
    has_backup |= std::ranges::any_of(report.files, [](const FileReport& file) { return file.backup.has_value(); });
  }
  if (request.mode == WriteMode::dry_run) {
    return "This was a dry run: nothing was written.";
  }
  const std::string count = count_of(done, "client", "clients");
  std::string text = done == 0 ? "No client was connected or disconnected."
                     : request.action == InstallAction::install
                         ? formatted("Connected {}. Restart any that are running.", count)
                         : formatted("Removed Lumen from {}. Your memories are kept.", count);
  if (done == 0 && failed == 0) {
    text = "Nothing needed changing.";
  }
  if (has_backup) {
    text += "\nEach changed file has a backup " +
            (request.project ? formatted("in {}.", to_utf8(request.backup_folder)) : "beside it, named *.lumen.bak.");
  }
  return text + (failed == 0 ? ""
                             : formatted("\n{} not done: fix what is named above, and run this again.",
                                         count_of(failed, "client is", "clients are")));
}

} // namespace

bool InstallResult::has_failure() const {
  return std::ranges::any_of(clients, &ClientReport::has_failure, &ClientResult::report);
}

Json describe_clients(std::span<const AgentClient> clients, const Installations& installed) {
  Json list = Json::array();
  for (const AgentClient& client : clients) {
    std::vector<std::string> files;
    for (const InstalledEntry& entry : installed.entries) {
      if (entry.name == client.name) {
        files.push_back(to_utf8(entry.file));
      }
    }
    list.push_back(to_json(client));
    list.back().update({{"detected", client.is_detected}, {"connected", !files.empty()}, {"files", files}});
  }
  return {{"clients", std::move(list)}};
}

void print_clients(std::span<const AgentClient> clients, const Installations& installed, const Invocation& invocation) {
  const Json described = describe_clients(clients, installed);
  std::vector<std::string> lines;
  for (size_t i = 0; i < clients.size(); ++i) {
    const AgentClient& client = clients[i];
    std::vector<std::string> shown;
    for (const Json& file : described["clients"][i]["files"]) {
      shown.push_back(short_path(to_path(file.get<std::string>()), invocation.environment));
    }
    if (client.is_detected || !client.host.is_windows_side()) {
      lines.push_back(formatted("{:15} {:28} {}", client.id, client.name,
                                !shown.empty()       ? "connected: " + join(shown, ", ")
                                : client.is_detected ? "found"
                                                     : "not found"));
    }
  }
  print(invocation.form == Form::json ? pretty_json(described) : join(lines, "\n"));
  for (const UnreadableConfig& config : installed.unreadable) {
    print_note(formatted("lumen: cannot read {}: {}", short_path(config.file, invocation.environment), config.error));
  }
}

void print_result(const InstallResult& result, const InstallRequest& request, const Invocation& invocation) {
  if (invocation.form == Form::json) {
    print(pretty_json(to_json(result, request.mode)));
    return;
  }
  if (result.settings) {
    print("Lumen");
    print_file(*result.settings, request.mode, invocation.environment);
  }
  for (const auto& [client, report] : result.clients) {
    print(client.name);
    for (const FileReport& file : report.files) {
      print_file(file, request.mode, invocation.environment);
    }
    for (const std::string& note : report.notes) {
      print("  " + note);
    }
    if (!report.link.empty()) {
      print("  Open this link to add Lumen: " + report.link);
    }
  }
  std::vector<std::string> closing = result.notes;
  if (!result.clients.empty()) {
    closing.insert(closing.begin(), "\n" + summary(result, request));
  }
  print(join(closing, "\n"));
}

} // namespace lumen::cli
