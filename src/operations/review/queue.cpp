#include "operations/review/queue.hpp"

#include "base/ids.hpp"
#include "base/text.hpp"
#include "memory/documents/names.hpp"
#include "memory/tallies.hpp"
#include "memory/writer.hpp"
#include "operations/review/recorder.hpp"
#include "operations/review/rules.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

void take_off_queue(Collection& collection, const Proposal& proposal) {
  if (!Proposals(collection.store).remove(proposal.id)) {
    fail(ErrorCode::not_found, "{} was approved or rejected meanwhile", proposal.id);
  }
}

[[noreturn]] void refuse_stale(const Waiting& waiting, std::string_view cause) {
  fail(ErrorCode::refused, "{0} is out of date: {1}. Nothing was changed; drop it with 'lumen review reject {0}'",
       waiting.proposal.id, cause);
}

// Lets through only what was reviewed, judged under the write lock.
class ApprovalGate : public Recorder {
public:
  ApprovalGate(Session& session, const Waiting& waiting) : Recorder(session), m_waiting(waiting) {}

  bool has_committed() const { return m_has_committed; }

  void before_commit(Collection& collection) override {
    std::vector<ProposedChange> reviewed = m_waiting.proposal.changes;
    for (const ProposedChange& change : changes()) {
      const auto same = std::ranges::find_if(reviewed, [&](const ProposedChange& other) {
        return other.subject == change.subject && other.base == change.base && other.action == change.action &&
               other.title == change.title && other.scope == change.scope;
      });
      if (same == reviewed.end()) {
        refuse_stale(m_waiting, formatted("it would now {} {}, which is not what was reviewed", change.action,
                                          change.subject.empty() ? quote(change.title) : change.subject));
      }
      reviewed.erase(same);
    }
    if (collection.scope() == m_waiting.collection->scope()) {
      take_off_queue(collection, m_waiting.proposal);
      m_has_committed = true;
    }
  }

private:
  const Waiting& m_waiting;
  bool m_has_committed = false;
};

} // namespace

std::vector<std::string> for_each_waiting(Session& session, Among among, std::string_view id_start,
                                          const std::function<void(Waiting)>& visit) {
  Library& library = session.library();
  const std::optional<Project>& own = session.target().project;
  std::vector<std::optional<Project>> owners;
  if (among == Among::all_projects) {
    std::ranges::copy(library.projects().all(), std::back_inserter(owners));
  } else if (own) {
    owners.push_back(own);
  }
  owners.emplace_back();
  std::vector<std::string> unreadable;
  Tallies tallies(library, session.now());
  for (const std::optional<Project>& owner : owners) {
    try {
      const bool is_wanted = may_read(session, "list_memories", owner) && (!owner || tallies.of(*owner).proposals > 0);
      const CollectionPtr collection = is_wanted ? library.open(owner) : nullptr;
      if (!collection) {
        continue;
      }
      const ReadTransaction snapshot(collection->store.database());
      collection->store.head();
      Proposals queue(collection->store);
      for (const std::string& id : queue.ids_starting_with(id_start)) {
        Proposal proposal = queue.find(id).value();
        std::optional<Project> project = owner ? owner : library.projects().with_id(proposal.project);
        if (among == Among::all_projects || (project && own && project->id == own->id)) {
          visit({collection, std::move(proposal), std::move(project)});
        }
      }
    } catch (const Error& error) {
      if (error.code() == ErrorCode::moved) {
        throw;
      }
      unreadable.emplace_back(error.what());
    }
  }
  return unreadable;
}

Waiting find_waiting(Session& session, Among among, std::string_view id) {
  std::string start = to_lower_ascii(trim(prefix(id, 100)));
  start.insert(0, start.starts_with("q_") ? "" : "q_");
  std::optional<Waiting> found;
  size_t matches = 0;
  const auto unreadable = for_each_waiting(session, among, start, [&](Waiting waiting) {
    found = std::move(waiting);
    ++matches;
  });
  if (matches > 1) {
    fail(ErrorCode::invalid, "several proposals start with {}; give more of the id", quote(start));
  }
  if (!found) {
    fail(ErrorCode::not_found, "no proposal {} waits; 'lumen review list' shows those that do{}", quote(id),
         unreadable.empty() ? "" : ". Not searched: " + join(unreadable, "; "));
  }
  return std::move(*found);
}

size_t count_waiting(Session& session) {
  const std::optional<Project>& project = session.target().project;
  if (!project) {
    return 0;
  }
  const CollectionPtr own = session.library().open(project);
  const CollectionPtr global = session.library().open(std::nullopt);
  return (own ? Proposals(own->store).count() : 0) + (global ? Proposals(global->store).count_from(project->id) : 0);
}

std::string why_stale(Session& session, const Waiting& waiting) {
  for (const ProposedChange& change : waiting.proposal.changes) {
    if (change.subject.empty()) {
      continue;
    }
    const bool is_global = change.scope == Scope::global;
    const CollectionPtr home =
        is_global || waiting.project ? session.library().open(is_global ? std::nullopt : waiting.project) : nullptr;
    if (!is_memory_id(change.subject)) {
      const DocumentKind kind = change.subject.contains('.') ? DocumentKind::persona : DocumentKind::skill;
      const int latest = home ? Documents(home->store).latest_revision(kind, change.subject) : 0;
      if (latest != change.base) {
        return formatted("{} was changed since, and is at revision {}", change.title, latest);
      }
      continue;
    }
    const std::optional<Memory> present = home ? home->store.find(change.subject) : std::nullopt;
    if (!present) {
      return formatted("{} is gone", change.subject);
    }
    if (present->revision != change.base) {
      return formatted("{} was at revision {} and is now at {}", change.subject, change.base, present->revision);
    }
  }
  return "";
}

Json approve(Session& session, const Waiting& waiting) {
  if (const std::string cause = why_stale(session, waiting); !cause.empty()) {
    refuse_stale(waiting, cause);
  }
  const Proposal& proposal = waiting.proposal;
  const Operation& operation = operation_named(proposal.operation);
  Session rerun(session.library(), session.caller(), {.project = waiting.project}, session.now(), proposal.author.run);
  refuse_if_blocked(decide(operation.name, rerun), operation.name, session.caller());
  Author author = proposal.author;
  author.door = "review";
  rerun.act_for(std::move(author), proposal.folder);
  rerun.waive_grant();
  ApprovalGate gate(rerun, waiting);
  Json result = operation.execute(rerun, proposal.arguments);
  if (!gate.has_committed()) {
    reject(session, waiting);
  }
  result["project"] = waiting.project ? Json(waiting.project->name) : Json();
  std::ranges::copy(rerun.touched, std::back_inserter(session.touched));
  return result;
}

void reject(Session& session, const Waiting& waiting) {
  Writer writer(*waiting.collection, session.stamp());
  take_off_queue(*waiting.collection, waiting.proposal);
  writer.commit();
}

} // namespace lumen
