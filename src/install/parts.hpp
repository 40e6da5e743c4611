#pragma once

#include "install/descriptor.hpp"
#include "install/launch.hpp"

// Lumen's parts of a client's config file: its server entry, its approved tools and its hooks.
namespace lumen {

// Those that one file holds.
struct Parts {
  const ServerSpec* server = nullptr;
  const ApprovalSpec* approvals = nullptr;
  const HookSpec* hooks = nullptr;
};

// What the parts are filled in with.
struct Wiring {
  std::string client;
  Strings command;
  Shell shell = Shell::posix;
  Strings tools;
};

Json server_entry(const ServerSpec& server, const Wiring& wiring);

// The command of Lumen's entry. Nullopt if there is no entry, and empty if it starts no program.
std::optional<Strings> recorded_command(const Document& document, const ServerSpec& server);

// The entry of Lumen's name, if it is not one that install writes: a URL, a script of the user's, another program.
std::optional<Json> other_entry(const Document& document, const ServerSpec& server, const Wiring& wiring);
void put_back(Document& document, const ServerSpec& server, const Json& entry);

bool is_turned_off(const Document& document, const ServerSpec& server);

// Whether one of Lumen's hooks runs another command than the wiring's.
bool has_stale_hook(const Document& document, const HookSpec& hooks, const Wiring& wiring);

// The variables that the user has given the entry, as far as they can say where Lumen's files are.
std::map<std::string, std::string> recorded_variables(const Document& document, const ServerSpec& server);

// Adds the parts, or brings them up to date. What the user has added to them, or has decided about a tool, stays.
void add_parts(Document& document, const Parts& parts, const Wiring& wiring);

// Leaves an other_entry. Also removes the tables and lists that this leaves empty, unless `original` has them.
void remove_parts(Document& document, const Parts& parts, const Wiring& wiring, const Json& original);

} // namespace lumen
