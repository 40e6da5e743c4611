// The part of Relay that tells a server which project a call is about.
#include "base/format.hpp"
#include "base/ids.hpp"
#include "operations/connected/relay.hpp"

namespace lumen {

// Without a remote, a server knows a project by its name or its path. So that a move or a new name orphans nothing, it
// is always told those of the first contact.
Relay::FirstContact Relay::first_contact(const Target& target) {
  const Workspace& workspace = target.workspace.value();
  FirstContact first{target.name(), to_utf8(workspace.main_root)};
  Outbox* facts = workspace.identity.empty() ? nullptr : outbox();
  if (facts == nullptr) {
    return first;
  }
  const std::string key = "first " + workspace.identity;
  const std::string known = facts->fact(key);
  if (const size_t line_end = known.find('\n'); line_end != std::string::npos) {
    return {known.substr(0, line_end), known.substr(line_end + 1)};
  }
  // An entry outlasts a reset.
  if (const auto* entry = m_connections.own_entry(target);
      entry != nullptr && entry->remote.empty() && entry->identity == workspace.identity) {
    first = {entry->name, entry->folder};
  }
  if (remote_of(target).empty()) {
    facts->keep_fact(key, first.name + "\n" + first.folder);
  }
  return first;
}

// A name that is given to a folder outside git is how other machines share it.
std::string Relay::name_on_server(const Target& target) {
  const auto& workspace = target.workspace;
  const bool is_named_for_sharing = workspace && !workspace->repository && !workspace->file.name.empty() &&
                                    workspace->file.name != to_utf8(workspace->main_root.filename());
  return !workspace || is_named_for_sharing ? target.name() : first_contact(target).name;
}

// With the project's name in place of the folder or id that means something only on this machine.
Arguments Relay::addressed(Arguments arguments, const Route& route) {
  if (route.is_only_named || arguments.has("project")) {
    arguments.set("project", name_on_server(route.target));
  }
  return arguments;
}

// Git walks the whole history for it, so it is kept.
std::string Relay::root_commit_of(const Target& target) {
  const auto& workspace = target.workspace;
  std::string recorded = target.project ? target.project->root_commit : "";
  if (!workspace || !workspace->repository) {
    return recorded;
  }
  const std::string key = formatted("root {} {}", workspace->identity, to_utf8(workspace->main_root));
  Outbox* facts = outbox();
  std::string root = facts != nullptr ? facts->fact(key) : "";
  root = root.empty() ? find_root_commit(*workspace->repository, m_library.environment()) : root;
  if (facts != nullptr) {
    facts->keep_fact(key, root);
  }
  return is_known_root(root) || recorded.empty() ? root : recorded;
}

Checkout Relay::checkout_of(const Target& target) {
  const auto& workspace = target.workspace;
  const GitHead head = workspace && workspace->repository ? read_head(*workspace->repository) : GitHead{};
  const std::string remote = remote_of(target);
  std::string root = root_commit_of(target);
  // Two folders that only share a name stay apart, as they do on this machine.
  if (root.size() <= 1 && remote.empty() && workspace && workspace->file.name.empty()) {
    root = formatted("{}{:016x}", k_folder_mark, stable_hash(first_contact(target).folder));
  }
  return {.name = name_on_server(target),
          .remote = remote,
          .root_commit = root,
          .subfolder = workspace ? workspace->subfolder : "",
          .branch = head.branch,
          .commit = head.commit,
          .allows_global = may_write_global(target.project, workspace) &&
                           (!target.elsewhere || may_write_global(target.callers_project, target.elsewhere))};
}

} // namespace lumen
