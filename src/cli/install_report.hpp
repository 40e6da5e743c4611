#pragma once

#include "cli/command.hpp"
#include "install/installer.hpp"

// What install and uninstall print.
namespace lumen::cli {

struct ClientResult {
  const AgentClient& client;
  ClientReport report;
};

struct InstallResult {
  std::optional<FileReport> settings; // Lumen's own config file, if it had to change.
  std::vector<ClientResult> clients;
  std::vector<std::string> notes;

  bool has_failure() const;
};

void print_clients(std::span<const AgentClient> clients, const Installations& installed, const Invocation& invocation);

void print_result(const InstallResult& result, const InstallRequest& request, const Invocation& invocation);

// Each client, whether it is there, and the files that connect it.
Json describe_clients(std::span<const AgentClient> clients, const Installations& installed);

} // namespace lumen::cli
