#pragma once

#include "install/installer.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>

namespace lumen::test {

// A home folder with no client in it and none on the PATH.
struct Home : Scratch {
  Machine machine{
      {{{"HOME", to_utf8(path())}, {"USERPROFILE", to_utf8(path())}}, path()}, Platform::gnu_linux, path() / "system"};
  InstallRequest request{
      .command = {"/opt/lumen"}, .backup_folder = path() / "backups", .tools = {"recall", "remember"}};

  ClientReport run(InstallAction action, const std::string& id) const {
    InstallRequest asked = request;
    asked.action = action;
    return configure_client(clients_named(clients(), std::vector{id}).at(0), asked);
  }
  ClientReport install(const std::string& id) const { return run(InstallAction::install, id); }
  ClientReport uninstall(const std::string& id) const { return run(InstallAction::uninstall, id); }

  std::string read(std::string_view relative) const { return read_file(*this / relative).value_or("no file"); }

  // Every file with its content.
  std::map<Path, std::string> snapshot() const {
    std::map<Path, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(path())) {
      if (entry.is_regular_file()) {
        files[entry.path()] = *read_file(entry.path());
      }
    }
    return files;
  }

  // Found once, because parsing every descriptor is slow under the sanitizers.
  const std::vector<AgentClient>& clients() const {
    if (m_clients.empty()) {
      m_clients = find_clients(machine, Sides::all).clients;
    }
    return m_clients;
  }

private:
  mutable std::vector<AgentClient> m_clients;
};

} // namespace lumen::test
