#include "install/client_checks.hpp"

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "install/installer.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

using enum Check::Verdict;
using Words = std::vector<std::string>;

constexpr std::chrono::seconds k_longest_start(10);

constexpr std::string_view k_handshake =
    R"({"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},)"
    R"("clientInfo":{"name":"lumen-doctor","version":"1"}}})"
    "\n"
    R"({"jsonrpc":"2.0","method":"notifications/initialized"})"
    "\n"
    R"({"jsonrpc":"2.0","id":2,"method":"tools/list"})"
    "\n";

// What a client that filters the environment passes on.
Environment as_a_client_has_it(const Environment& own) {
  Environment bare{.working_folder = own.home()};
  for (const char* name : {"HOME", "PATH", "USER", "APPDATA", "LOCALAPPDATA", "PATHEXT", "SYSTEMROOT", "USERPROFILE"}) {
    if (const auto value = own.get(name)) {
      bare.variables[name] = *value;
    }
  }
  // With no vectors to compute, a server opens no store before its first call.
  bare.variables["LUMEN_MEANING"] = "off";
  return bare;
}

std::string output_of(const Words& command, const Environment& environment, std::string_view input) {
  ProcessResult result = run_process(command, environment, input, k_longest_start);
  if (result.status != 0) {
    fail(ErrorCode::system, "{} {}{}", command[0],
         result.status ? formatted("ended with status {}", *result.status) : "did not end by itself",
         trim(result.errors).empty() ? "" : ": " + shorten(one_line(result.errors), 300));
  }
  return std::move(result.output);
}

size_t count_tools(const Words& command, const Environment& environment) {
  const std::string output = output_of(command, environment, k_handshake);
  size_t count = 0;
  for (const std::string_view line : split(trim(output), '\n')) {
    const Json message = line.starts_with('{') ? parse_json(line) : Json();
    if (message.is_null() && !line.empty()) {
      fail(ErrorCode::system, "{} printed {}, which is no MCP message", command[0], quote(line));
    }
    const Json& tools = member(member(message, "result"), "tools");
    if (std::ranges::any_of(tools, [](const Json& tool) { return string_at(tool, "name") == "recall"; })) {
      count = tools.size();
    }
  }
  if (count == 0) {
    fail(ErrorCode::system, "{} did not list Lumen's tools", command[0]);
  }
  return count;
}

bool is_folder_flag(std::string_view word) {
  return word.starts_with("--home") || word.starts_with("--config-dir");
}

// The same program with the same folders, asked for its data folder. Empty for a script that hides the `serve`.
Words data_dir_question(const Words& command) {
  const auto serve = std::ranges::find(command, "serve");
  if (serve == command.end()) {
    return {};
  }
  Words question(command.begin(), serve);
  question.insert(question.end(), {"config", "get", "dataDir"});
  for (auto word = serve + 1; word != command.end(); ++word) {
    if (is_folder_flag(*word) || (is_folder_flag(word[-1]) && !word[-1].contains('='))) {
      question.push_back(*word);
    }
  }
  return question;
}

bool serves_this_program(const Words& command, const Environment& environment) {
  size_t at = 1;
  while (at < command.size() && (command[at] == "--home" || command[at] == "--config-dir")) {
    at += 2;
  }
  const Path named = to_path(command[0]);
  const Path program = named.is_absolute()       ? named
                       : named.has_parent_path() ? Path()
                                                 : environment.find_program(command[0]).value_or("");
  return at < command.size() && command[at] == "serve" && is_same_file(program, executable_path());
}

// Leaves the subject and the fix to the caller.
Check try_command(const Words& command, const Environment& environment, const Path& data_dir) try {
  const size_t tools = count_tools(command, environment);
  const Words question = data_dir_question(command);
  if (question.empty()) {
    return {ok, "", formatted("starts and lists {} tools", tools)};
  }
  const Path reached = to_path(trim(output_of(question, environment, "")));
  if (reached != data_dir && !is_same_file(reached, data_dir)) {
    return {failed, "", formatted("keeps its memories in {}, not in {}", to_utf8(reached), to_utf8(data_dir))};
  }
  return {ok, "", formatted("starts, lists {} tools and uses this data folder", tools)};
} catch (const Error& error) {
  return {failed, "", error.what()};
}

// What wsl.exe would run on this side.
Words own_side_of(const InstalledEntry& entry) {
  const Words& words = entry.command;
  const auto last_flag =
      std::ranges::find_if(words, [](const auto& word) { return word == "--exec" || word == "-e" || word == "--"; });
  return entry.is_windows_side && last_flag != words.end() ? Words(last_flag + 1, words.end()) : words;
}

void advise_on_plugin(Check& check, const InstalledEntry& plugin, const Installations& installed) {
  if (check.verdict != ok) {
    check.fix = "put lumen on the PATH, or turn the plugin off and run: lumen install --client " + plugin.client;
  } else if (std::ranges::count(installed.entries, plugin.name, &InstalledEntry::name) > 1) {
    check = {warning, check.subject, "Lumen is installed there too, so every tool is offered twice",
             "lumen uninstall --client " + plugin.client};
  }
}

} // namespace

Checks check_clients(const Machine& machine, const std::optional<Path>& project, const Path& data_dir) {
  const FoundClients found = find_clients(machine, Sides::all);
  const Environment bare = as_a_client_has_it(machine.environment);
  Checks checks;
  const auto check_entries = [&](const std::optional<Path>& folder) {
    const Installations installed = find_installations(found.clients, folder);
    for (const InstalledEntry& entry : installed.entries) {
      const Words command = own_side_of(entry);
      Environment environment = bare;
      environment.variables.insert(entry.variables.begin(), entry.variables.end());
      const bool may_start = !command.empty() && (!folder || serves_this_program(command, environment));
      checks.push_back(may_start ? try_command(command, environment, data_dir)
                                 : Check{warning, "", "not started, as its entry does not run this program"});
      Check& check = checks.back();
      if (check.verdict == ok && !entry.is_plugin && has_stale_hooks(found.clients, entry, folder)) {
        check = {warning, "", "its hooks run another command than its entry does"};
      }
      check.subject = entry.name + (folder ? " (this project)" : entry.is_plugin ? " (plugin)" : "");
      if (entry.is_plugin) {
        advise_on_plugin(check, entry, installed);
      } else if (check.verdict == ok && entry.is_turned_off) {
        check = {warning, check.subject, "Lumen is turned off there",
                 "turn it on in the client, or in " + to_utf8(entry.file)};
      } else if (check.verdict != ok) {
        check.detail += formatted(" ({})", to_utf8(entry.file));
        check.fix = formatted("lumen install --client {}{}{}", entry.client, folder ? " --local" : "",
                              entry.variables.empty() ? "" : ", and check the variables that the entry sets");
      }
    }
    for (const UnreadableConfig& config : installed.unreadable) {
      checks.push_back({warning, config.client, formatted("{}: {}", to_utf8(config.file), config.error),
                        "repair the file, then run: lumen install --client " + config.client});
    }
  };
  check_entries(std::nullopt);
  if (project) {
    check_entries(project);
  }
  if (checks.empty()) {
    checks.push_back({ok, "clients", "none has Lumen yet; 'lumen install' connects them"});
  }
  return checks;
}

} // namespace lumen
