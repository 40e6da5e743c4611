#pragma once

#include "base/settings.hpp"
#include "install/host.hpp"

#include <memory>

// Connects agent clients to Lumen by editing their config files, as the descriptors in clients/ say.
namespace lumen {

struct ClientDescriptor;

// A client on one host. In WSL each can be there twice.
struct AgentClient {
  std::string id;
  std::string name; // With " (Windows)" on the Windows side.
  Host host;
  bool is_detected = false;
  std::shared_ptr<const ClientDescriptor> descriptor;
};

enum class Sides { own, all };

struct FoundClients {
  std::vector<AgentClient> clients; // Every known client, detected or not.
  std::string warning;              // Why the Windows side is missing, in WSL.
};

FoundClients find_clients(const Machine& machine, Sides sides);

// A named client is taken wherever it is detected, and on Lumen's own side if that is nowhere. Throws, suggesting
// near names, for an unknown one.
std::vector<AgentClient> clients_named(std::span<const AgentClient> clients, std::span<const std::string> ids);

enum class InstallAction { install, uninstall };
enum class WriteMode { write, dry_run };

struct InstallRequest {
  InstallAction action = InstallAction::install;
  WriteMode mode = WriteMode::write;
  std::vector<std::string> command; // See launch.hpp.
  std::optional<Path> project;      // Edit this project's files and not the user's.
  Path backup_folder;               // For a project's files. Git may ignore those, and would not ignore a copy.
  std::vector<std::string> tools;   // Those that may run unasked.
  bool with_approvals = true;
  bool with_hooks = true;
};

enum class FileOutcome { failed, unchanged, created, changed, deleted };

struct FileReport {
  Path path;
  FileOutcome outcome = FileOutcome::failed;
  std::vector<std::string> parts; // What the request was about: "server", "approvals", "hooks".
  std::optional<Path> backup;
  std::string diff; // In a dry run.
  std::string error;
  std::string note;

  // Or would be, in a dry run.
  bool is_written() const { return outcome != FileOutcome::failed && outcome != FileOutcome::unchanged; }
};

struct ClientReport {
  std::vector<FileReport> files;
  std::vector<std::string> notes; // What the user still has to do.
  std::string link;               // For a client that has no file to edit.

  bool is_written() const;
  bool has_failure() const;
};

// A file that cannot be changed is left alone and reported; the others are still done.
ClientReport configure_client(const AgentClient& client, const InstallRequest& request);

// Sets dataDir in Lumen's own config file.
FileReport record_data_dir(const Path& config_file, const Path& data_dir, WriteMode mode);

struct InstalledEntry {
  std::string client; // Its id.
  std::string name;
  Path file;
  std::vector<std::string> command; // As recorded, variables unexpanded. Empty for an entry that holds a URL.
  bool is_windows_side = false;
  std::map<std::string, std::string> variables; // See recorded_variables.
  bool is_plugin = false;
  bool is_turned_off = false;
};

struct UnreadableConfig {
  std::string client;
  Path file;
  std::string error;
};

struct Installations {
  std::vector<InstalledEntry> entries;
  std::vector<UnreadableConfig> unreadable;
};

// Whether a hook of the entry's client runs another program than the entry does.
bool has_stale_hooks(std::span<const AgentClient> clients, const InstalledEntry& entry,
                     const std::optional<Path>& project);

// Lumen's server entries in the user's files or, given a project folder, in that project's. Changes nothing.
Installations find_installations(std::span<const AgentClient> clients, const std::optional<Path>& project);

} // namespace lumen
