#include "memory/session.hpp"

#include "base/ids.hpp"
#include "base/text.hpp"

namespace lumen {
namespace {

// Ids get copied with the brackets that replies put around them, and typed without their "m_".
std::string id_prefix(std::string_view typed) {
  std::string id = to_lower_ascii(trim(prefix(typed, 100)));
  std::erase_if(id, [](char byte) { return byte == '[' || byte == ']'; });
  if (!id.starts_with("m_")) {
    id.insert(0, "m_");
  }
  if (id.size() < 3 || id.size() > k_memory_id_size || id.find_first_not_of(k_id_characters, 2) != std::string::npos) {
    fail(ErrorCode::invalid, "{} is not a memory's id; an id is m_ and twelve letters or digits", quote(typed));
  }
  return id;
}

[[noreturn]] void refuse_global(std::string_view project, std::string_view where) {
  fail(ErrorCode::refused,
       "project {} may not change global memories, which every project reads. Use the project scope, or have the user "
       "allow it with 'lumen init --allow-global' {}",
       project, where);
}

} // namespace

Session::Session(Library& library, const Caller& caller, Target target, Time now, const std::string& run)
    : m_library(library), m_caller(caller), m_target(std::move(target)), m_now(now),
      m_run(caller.remote ? caller.remote->run : run), m_subfolder(m_target.workspace  ? m_target.workspace->subfolder
                                                                   : m_target.checkout ? m_target.checkout->subfolder
                                                                                       : "") {}

const Stamp& Session::stamp() {
  if (!m_stamp) {
    const auto& workspace = m_target.workspace;
    const auto& checkout = m_target.checkout;
    const GitHead head = workspace && workspace->repository ? read_head(*workspace->repository)
                         : checkout                         ? GitHead{checkout->branch, checkout->commit}
                                                            : GitHead{};
    m_stamp = {{m_caller.client, std::string(name_of(m_caller.door)), head.branch, head.commit, m_run},
               random_id("c_"),
               m_now};
  }
  m_stamp->gate = m_gate;
  redactor().redact(m_stamp->author.client);
  m_stamp->redactor = m_redactor;
  return *m_stamp;
}

void Session::act_for(Author author, std::string subfolder) {
  m_stamp = {std::move(author), random_id("c_"), m_now};
  m_subfolder = std::move(subfolder);
}

Redactor& Session::redactor() {
  if (!m_redactor) {
    const auto& remote = m_caller.remote;
    m_redactor =
        std::make_shared<Redactor>(RedactionRules{settings().redact_secrets || (remote && remote->redacts_secrets),
                                                  settings().redact_personal || (remote && remote->redacts_personal)});
  }
  return *m_redactor;
}

std::vector<Scope> Session::scopes(std::optional<Scope> named) const {
  const bool has_global = !m_caller.remote || m_caller.remote->rights.has_global;
  if (named == Scope::global && !has_global) {
    fail(ErrorCode::refused, "this token has no access to global memory");
  }
  if ((named == Scope::project || !has_global) && !m_target.exists()) {
    fail(ErrorCode::no_project, "no project is known here; name one with {}",
         m_caller.is_agent() ? "`project`" : "--project");
  }
  if (named || !m_target.exists()) {
    return {named.value_or(Scope::global)};
  }
  const bool skips_global = m_caller.remote && m_caller.remote->skips_global;
  return settings().recall_global && has_global && !skips_global ? std::vector{Scope::project, Scope::global}
                                                                 : std::vector{Scope::project};
}

std::vector<CollectionPtr> Session::readable(std::optional<Scope> named) {
  std::vector<CollectionPtr> collections;
  for (const Scope scope : scopes(named)) {
    if (scope == Scope::global || m_target.project) {
      collections.push_back(m_library.open(scope == Scope::global ? std::nullopt : m_target.project));
    }
  }
  std::erase(collections, nullptr);
  return collections;
}

Scope Session::default_scope() const {
  return m_target.exists() || m_caller.is_agent() || m_caller.door == Door::http ? Scope::project : Scope::global;
}

void Session::check_token_may_write(Scope scope) const {
  const Rights& rights = m_caller.remote->rights;
  const auto& checkout = m_caller.remote->checkout;
  if (!rights.may_write) {
    fail(ErrorCode::refused, "this token is read-only");
  }
  if (!m_target.exists() && (scope == Scope::project || m_caller.is_agent())) {
    fail(ErrorCode::no_project, "no project is known, so nothing was changed. Give the name of one as `project`");
  }
  if (scope == Scope::global && !rights.has_global) {
    fail(ErrorCode::refused, "this token has no access to global memory; use the project scope");
  }
  if (scope == Scope::global && checkout && !checkout->allows_global && !m_caller.needs_no_grant() && m_needs_grant) {
    refuse_global(checkout->name, "in its folder");
  }
}

void Session::check_may_write(Scope scope) {
  if (m_caller.remote) {
    check_token_may_write(scope);
    return;
  }
  if (!m_target.exists()) {
    if (m_caller.is_agent()) {
      fail(ErrorCode::no_project,
           "no project is known, so nothing was changed. Call again with `project`: the absolute "
           "path of the folder you are working in, or the name of an existing project");
    }
    if (scope == Scope::project) {
      fail(ErrorCode::no_project, "this folder is in no project; name one with --project, or run 'lumen init' here");
    }
    return;
  }
  if (scope == Scope::project || m_caller.needs_no_grant() || !m_needs_grant) {
    return;
  }
  const auto require_grant = [](const std::optional<Project>& project, const std::optional<Workspace>& workspace,
                                const std::string& name) {
    if (!may_write_global(project, workspace)) {
      refuse_global(name, workspace ? "in " + one_line(to_utf8(workspace->root)) : "and --project " + quote(name));
    }
  };
  // Naming another project must not lend the caller that one's right.
  if (const auto& elsewhere = m_target.elsewhere) {
    require_grant(m_library.projects().find(*elsewhere), elsewhere, elsewhere->name());
  }
  require_grant(m_target.project, m_target.workspace, m_target.name());
}

CollectionPtr Session::writable(Scope scope) {
  check_may_write(scope);
  if (scope == Scope::global) {
    return m_library.open_or_create(std::nullopt);
  }
  if (m_target.checkout) {
    m_target.project = m_library.projects().find_or_create(*m_target.checkout);
  } else if (!m_target.project) {
    ProjectDirectory& projects = m_library.projects();
    m_target.project =
        m_target.workspace ? projects.find_or_create(*m_target.workspace) : projects.find_or_create(m_target.new_name);
  }
  return m_library.open_or_create(m_target.project);
}

Located Session::locate(std::string_view id) {
  const std::string start = id_prefix(id);
  std::vector<std::string> matches;
  CollectionPtr home;
  for (const Scope scope : {Scope::project, Scope::global}) {
    if (scope == Scope::project ? !m_target.exists() : m_caller.remote && !m_caller.remote->rights.has_global) {
      continue;
    }
    for (const CollectionPtr& collection : readable(scope)) {
      const ReadTransaction snapshot(collection->store.database());
      collection->store.head();
      for (std::string& match : collection->store.ids_starting_with(start, 5)) {
        if (start.size() == k_memory_id_size) {
          return {collection, collection->store.find(match).value()};
        }
        home = collection;
        matches.push_back(std::move(match));
      }
    }
  }
  if (matches.size() > 1) {
    fail(ErrorCode::invalid, "several ids start with {}, such as {}; give more of it", start, join(matches, ", "));
  }
  // It may have been erased since.
  std::optional<Memory> memory = matches.empty() ? std::nullopt : home->store.find(matches.front());
  if (!memory) {
    fail(ErrorCode::not_found, "there is no memory {} in {}global memory. Find its id with {}", start,
         m_target.exists() ? formatted("project {} or ", m_target.name()) : "",
         m_caller.is_agent() ? "recall; for another project's, pass `project`"
                             : "'lumen recall'; for another project's, add --project");
  }
  return {home, std::move(*memory)};
}

void Session::note_use(const std::optional<Project>& owner, const Memory& memory) {
  touched.push_back(memory.id);
  if (m_caller.door == Door::mcp || m_caller.door == Door::http) {
    used.emplace_back(owner ? owner->id : "", memory.row);
  }
}

std::string place_name(std::string_view project) {
  return project.empty() ? "global memory" : formatted("project {}", project);
}

std::string place_name(const Collection& collection) {
  return place_name(collection.project ? collection.project->name : "");
}

} // namespace lumen
