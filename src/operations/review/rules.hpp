#pragma once

#include "operations/operation.hpp"
#include "project/target.hpp"

namespace lumen {

// Whether a call may go ahead, and the rule that says so.
struct Ruling {
  enum class Source { person, usual, config, project, repository, client, read_only, command, paused };

  Permission permission = Permission::allow;
  Source source = Source::usual;
  std::string key;     // In the permissions: a tool's name, "read" or "write".
  std::string project; // The name of the project that the rule belongs to.

  // For the activity log: "default", "config:forget", ".lumen.json:write".
  std::string rule() const;

  // Where a rule of the permissions stands: "permissions.forget in the user's config".
  std::string origin() const;
};

// The one place where permissions are decided. `settings` are the user's, not a project's.
//
// In a project, its entry in the config wins over the top of the config, and in each a tool's name wins over "read" or
// "write". Its .lumen.json can make that stricter. A caller that names another project is held to the stricter of the
// two. A pause blocks. The person is bound by nothing but a pause, under which they can still browse and remove.
Ruling decide(const Operation& operation, const Caller& caller, const Settings& settings, const Target& target);

// The same, for the session's caller and project.
Ruling decide(std::string_view operation, Session& session);

// The tools that are not blocked. A pause hides none, so that they are there when it ends.
std::vector<const Operation*> tools_offered(const Caller& caller, const Settings& settings, const Target& target);

// What the permissions alone say of a tool in a project, whoever calls and whether or not it is paused.
Ruling permission_of(const Operation& tool, const Settings& settings, const Target& target);

// Throws, saying which rule forbids it, if the ruling is to block.
void refuse_if_blocked(const Ruling& ruling, std::string_view operation, const Caller& caller);

// What can be given a permission: "read", "write" and each tool.
std::vector<std::string> permission_keys();

// Throws if the key is none of those, or asks about what only reads, since there is no change to review.
void check_permission(std::string_view key, Permission permission);

// Checks every permission of the config, and names the file.
void check_permissions(const Settings& settings);

// For an operation that looks into other projects than its own: whether their rules let the caller use that tool.
bool may_read(Session& session, std::string_view tool, const std::optional<Project>& project);

} // namespace lumen
