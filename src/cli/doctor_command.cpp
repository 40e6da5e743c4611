#include "base/format.hpp"
#include "base/lines.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/sharing/commands.hpp"
#include "install/client_checks.hpp"
#include "operations/review/rules.hpp"
#include "project/workspace.hpp"
#include "transfer/health.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen::cli {
namespace {

using enum Check::Verdict;

constexpr std::array<std::string_view, 3> k_verdict_names{"ok", "warning", "failed"};

void check_keys(const Path& file, const std::string& text, Checks& checks) {
  std::vector<std::string> known{"permissions", "projects"};
  for (const Setting& setting : all_settings()) {
    known.emplace_back(setting.key);
  }
  const Json config = trim(text).empty() ? Json::object() : parse_json(text);
  for (const auto& [key, value] : config.items()) {
    if (std::ranges::count(known, key) == 0) {
      checks.push_back({warning, "settings", formatted("{} is no setting{}", quote(key), suggestion(key, known)),
                        "correct or remove it in " + to_utf8(file)});
    }
  }
}

std::optional<Settings> check_settings(const Invocation& invocation, Checks& checks) try {
  Settings settings = load_settings(invocation.environment, invocation.folders);
  check_permissions(settings);
  const auto text = read_text_file(settings.config_file);
  checks.push_back({ok, "settings", text ? to_utf8(settings.config_file) : "no file, so the defaults"});
  check_keys(settings.config_file, text.value_or(""), checks);
  return settings;
} catch (const Error& error) {
  checks.push_back({failed, "settings", error.what(), "correct it there; then the data can be checked"});
  return std::nullopt;
}

std::optional<Path> check_workspace(const Environment& environment, Checks& checks) try {
  const auto workspace = find_workspace(environment.working_folder, environment, [](const Path&) { return false; });
  for (const auto& [key, permission] : workspace ? workspace->file.permissions : Permissions()) {
    check_permission(key, permission);
  }
  return workspace ? std::optional(workspace->root) : std::nullopt;
} catch (const Error& error) {
  checks.push_back({failed, "this project", error.what(), "correct the file, or delete it and run 'lumen init'"});
  return std::nullopt;
}

Checks run_checks(const Invocation& invocation) {
  Checks checks;
  const auto settings = check_settings(invocation, checks);
  const auto project = check_workspace(invocation.environment, checks);
  if (!settings) {
    return checks;
  }
  try {
    std::ranges::move(check_data(*settings, invocation.caller.progress), std::back_inserter(checks));
  } catch (const fs::filesystem_error& error) {
    checks.push_back({failed, "data folder",
                      formatted("cannot read {}: {}", to_utf8(error.path1()), error.code().message()),
                      "make it your user's own, with mode 0700"});
  }
  checks.append_range(check_connections(*settings));
  std::ranges::move(check_clients({invocation.environment}, project, settings->data_dir), std::back_inserter(checks));
  return checks;
}

int run_doctor(Invocation& invocation) {
  const Checks checks = run_checks(invocation);
  const auto failures = static_cast<size_t>(std::ranges::count(checks, failed, &Check::verdict));
  Json entries = Json::array();
  std::string text;
  for (const Check& check : checks) {
    const std::string_view verdict = k_verdict_names.at(static_cast<size_t>(check.verdict));
    entries.push_back({{"status", verdict},
                       {"subject", check.subject},
                       {"detail", check.detail},
                       {"fix", check.fix.empty() ? Json() : Json(check.fix)}});
    text += formatted("{:8} {}: {}\n", verdict, check.subject, one_line(check.detail));
    text += check.fix.empty() ? "" : formatted("{:8} Fix: {}\n", std::string_view(), one_line(check.fix));
  }
  print(invocation.form == Form::json
            ? pretty_json({{"ok", failures == 0}, {"checks", std::move(entries)}})
            : text + (failures == 0 ? "No check failed." : count_of(failures, "check", "checks") + " failed."));
  return failures == 0 ? 0 : 1;
}

} // namespace

Command doctor_command() {
  return {.name = "doctor",
          .group = "Set-up",
          .summary = "Check the settings, the data and each connected client",
          .examples = "lumen doctor\nlumen doctor --json",
          .run = run_doctor};
}

} // namespace lumen::cli
