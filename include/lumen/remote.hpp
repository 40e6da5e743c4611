#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lumen {

// What a token allows.
struct Rights {
  bool is_owner = false; // Approves reviews and erases. An owner has all the other rights.
  bool may_write = false;
  bool has_global = false;
  std::optional<std::vector<std::string>> projects; // Their ids. Absent for all, future ones included.

  static Rights of_owner() { return {true, true, true, std::nullopt}; }

  bool reaches(const std::string& project_id) const {
    return !projects || std::ranges::count(*projects, project_id) > 0;
  }
  bool reaches_everything() const { return has_global && !projects; }
};

// Starts what stands for the root commit of a folder that has no repository, and no name but its own.
inline constexpr std::string_view k_folder_mark = "folder-";

// A project as a connected client found it in its own files. None of this is a path on the server.
struct Checkout {
  std::string name;
  std::string remote;      // Normalised.
  std::string root_commit; // Or a stand-in; see k_folder_mark.
  std::string subfolder;
  std::string branch;
  std::string commit;
  bool allows_global = false;
};

// A caller on the other side of the network. It names projects and never folders.
struct Remote {
  Rights rights;
  std::string run; // Stands for the server's own in what it writes, so that one client's changes can be told apart.
  std::optional<Checkout> checkout;

  // The tools that a connected client's own rules hold for review, or block. They only tighten the server's.
  std::vector<std::string> asked_tools;
  std::vector<std::string> blocked_tools;

  // The remotes or names of the other projects that its rules keep this call from.
  std::vector<std::string> closed_projects;

  // Its settings, where they store or show less than the server's.
  bool redacts_secrets = false;
  bool redacts_personal = false;
  bool skips_global = false;
};

} // namespace lumen
