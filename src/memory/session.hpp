#pragma once

#include "memory/library.hpp"
#include "memory/redaction/redactor.hpp"
#include "project/target.hpp"

namespace lumen {

// A memory, and where it is.
struct Located {
  CollectionPtr collection;
  Memory memory;
};

class Gate;

// What one call's revisions have in common.
struct Stamp {
  Author author;
  std::string change_set;
  Time time{};
  Gate* gate = nullptr; // Sees each change, and may stop the commit.
  std::shared_ptr<Redactor> redactor = std::make_shared<Redactor>(RedactionRules());
};

// One call: who makes it, when, and about which project. It decides which stores the call may read and write.
class Session {
public:
  Session(Library& library, const Caller& caller, Target target, Time now, const std::string& run);

  Library& library() { return m_library; }
  const Settings& settings() const { return settings_in(m_library.settings(), m_target.project, m_target.workspace); }
  const Caller& caller() const { return m_caller; }
  const Target& target() const { return m_target; }
  Time now() const { return m_now; }
  const std::string& subfolder() const { return m_subfolder; }

  // Reads git's HEAD on first use.
  const Stamp& stamp();

  // The call's changes pass through `gate`, which must outlive them. Call before the first write.
  void guard_with(Gate* gate) { m_gate = gate; }

  // For a change that a person reviews, which needs no grant to be in the global scope.
  void waive_grant() { m_needs_grant = false; }

  // What the call writes is recorded as that author's, saved from that subfolder.
  void act_for(Author author, std::string subfolder);

  // Follows the settings, and has the tally of this call.
  Redactor& redactor();

  // What a read covers. With no scope named: the project, then global unless the settings leave it out.
  std::vector<Scope> scopes(std::optional<Scope> named) const;

  // The stores of those scopes that exist.
  std::vector<CollectionPtr> readable(std::optional<Scope> named = std::nullopt);

  // Where a memory goes when its scope is not named: the project, or for a person outside any project, global.
  Scope default_scope() const;

  // Throws if the call may not change memories in that scope.
  void check_may_write(Scope scope);

  // Checks as above, and creates the project and its store if need be.
  CollectionPtr writable(Scope scope);

  // By id or by a prefix that only one id has, in the project and then in global. Throws if there is none.
  Located locate(std::string_view id);

  // Records that a memory was shown. To an agent that asked for it, that counts as an access.
  void note_use(const std::optional<Project>& owner, const Memory& memory);

  std::vector<std::string> touched;              // The ids that the call saved or showed, for the activity log.
  std::vector<std::pair<std::string, Row>> used; // Each access, by its project's id, which is empty for global.
  std::string rule;                              // The permission rule that decided, for the activity log.
  std::string_view outcome;                      // For the same, where "ok" or "error" does not say it.

private:
  void check_token_may_write(Scope scope) const;

  Library& m_library;
  const Caller& m_caller;
  Target m_target;
  Time m_now;
  std::string m_run;
  std::string m_subfolder;
  std::optional<Stamp> m_stamp;
  Gate* m_gate = nullptr;
  bool m_needs_grant = true;
  std::shared_ptr<Redactor> m_redactor;
};

// "project shop", or for no name "global memory".
std::string place_name(std::string_view project);
std::string place_name(const Collection& collection);

} // namespace lumen
