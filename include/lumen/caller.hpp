#pragma once

#include "lumen/remote.hpp"

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lumen {

enum class Door { mcp, cli, hook, import, http, dashboard };
inline constexpr std::array<std::string_view, 6> k_door_names{"mcp", "cli", "hook", "import", "http", "dashboard"};

constexpr std::string_view name_of(Door door) {
  return k_door_names.at(static_cast<size_t>(door));
}

// Told how far a long step has come. `total` is 0 where it is not known.
using Progress = std::function<void(std::string_view step, size_t done, size_t total)>;

// What a caller may do at the most.
enum class Access {
  user,  // The person, who is bound by no permission. An agent's door makes this `write`.
  write, // What the permissions allow.
  read,  // Of that, only what reads.
};

// Who is calling, and from where.
struct Caller {
  Door door = Door::cli;
  std::string client;               // As the client names itself: for display, never for access.
  std::string pinned_project;       // A name or a folder that the server was started with.
  std::vector<std::string> folders; // Where the client says it works, as paths or file: URIs, most trusted first.
  std::string default_project;      // For clients that have no folder. Created by its first write.
  Access access = Access::user;
  Progress progress = [](std::string_view, size_t, size_t) {};

  // Translates a path as the client writes it, which matters for a Windows client of a server in WSL.
  std::function<std::string(std::string_view)> local_path = [](std::string_view path) { return std::string(path); };

  // Present behind a token. `client` is then the token's name, and `folders` count for nothing.
  std::optional<Remote> remote;

  // An agent's replies are bounded and name tools; a person's name commands.
  bool is_agent() const { return door == Door::mcp || door == Door::hook; }

  // Whether it changes global memories without the project's grant: the person has chosen the scope by hand.
  bool needs_no_grant() const { return door == Door::import || door == Door::dashboard; }

  // Whether permissions apply.
  bool is_bound() const { return is_agent() || access != Access::user; }
};

} // namespace lumen
