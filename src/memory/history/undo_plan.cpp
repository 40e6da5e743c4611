#include "base/text.hpp"
#include "memory/history/revisions.hpp"
#include "memory/history/undo.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace lumen {
namespace {

using Made = std::pair<std::string, int>;

bool has_same_values(const Memory& earlier, const Memory& now) {
  Memory memory = earlier;
  memory.row = now.row;
  memory.revision = now.revision;
  memory.author = now.author;
  memory.key = now.key;
  return memory == now;
}

// The revision whose state of things this one only repeats, or 0 if it undid the memory's creation. Absent for an edit.
std::optional<int> repeated_by(Store& store, const Revision& revision) {
  const Memory& memory = revision.memory;
  const int first = is_undo(revision.change_set) ? 1 : std::max(1, memory.revision - 1);
  for (int number = memory.revision - 1; number >= first; --number) {
    const Revision earlier = revision_of(store, memory, number);
    if (was_here(earlier) == was_here(revision) && has_same_values(earlier.memory, memory)) {
      return number;
    }
  }
  return is_undo(revision.change_set) ? std::optional(0) : std::nullopt;
}

class Planner {
public:
  Planner(Session& session, const ChangeFilter& filter, UndoReach reach)
      : m_session(session), m_collections(own_and_global(session)) {
    for (const CollectionPtr& collection : m_collections) {
      add_revisions(collection, filter);
    }
    const auto& own = session.target().project;
    for (const Project& project :
         reach == UndoReach::here ? std::vector<Project>() : session.library().projects().all()) {
      if (!own || own->id != project.id) {
        add_project(project, filter);
      }
    }
    std::ranges::sort(m_made);
  }

  UndoPlan finish() && {
    for (auto first = m_made.begin(); first != m_made.end(); ++m_plan.memories) {
      const auto end = std::find_if(first, m_made.end(), [&](const Made& made) { return made.first != first->first; });
      add_memory({first, end});
      first = end;
    }
    std::erase_if(m_plan.steps, [this](UndoStep& step) { return !keeps_links_whole(step); });
    return std::move(m_plan);
  }

private:
  bool add_revisions(const CollectionPtr& collection, const ChangeFilter& filter) {
    collection->store.head();
    const size_t before = m_made.size();
    for (Made& made : revisions_made(collection->store, filter)) {
      m_written_in.try_emplace(made.first, collection.get());
      m_made.push_back(std::move(made));
    }
    add_documents(collection, filter);
    return m_made.size() > before;
  }

  void add_documents(const CollectionPtr& collection, const ChangeFilter& filter) {
    Documents documents(collection->store);
    std::set<std::pair<DocumentKind, std::string>> written;
    for (const StoredDocument& revision : documents.written_by(filter)) {
      written.emplace(revision.kind, revision.name);
    }
    for (const auto& [kind, name] : written) {
      std::vector<StoredDocument> history = documents.history(kind, name, Extent::whole);
      const int latest = history.back().revision;
      while (!history.empty() && is_among(history.back(), filter)) {
        history.pop_back();
      }
      ++m_plan.memories;
      if (history.empty()) {
        m_plan.documents.push_back({collection, latest, {.kind = kind, .name = name, .is_removed = true}});
      } else if (history.back().revision != latest) {
        m_plan.documents.push_back({collection, latest, std::move(history.back())});
      } else if (!is_undo(history.back().change_set)) {
        m_plan.spared.push_back({name, "it was changed afterwards"});
      }
    }
  }

  void add_project(const Project& project, const ChangeFilter& filter) try {
    if (const CollectionPtr other = m_session.library().open(project); other && add_revisions(other, filter)) {
      m_collections.push_back(other);
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::damaged) {
      throw;
    }
    m_plan.spared.push_back({project.id, error.what()});
  }

  // The store in which the memory was at that revision, or is now.
  std::optional<Located> home_of(const std::string& id, std::optional<int> revision) const {
    // An import can give one id to a memory in each of several projects.
    std::vector<CollectionPtr> collections = m_collections;
    std::ranges::stable_partition(collections,
                                  [&](const CollectionPtr& one) { return one.get() == m_written_in.at(id); });
    for (const CollectionPtr& collection : collections) {
      auto memory = collection->store.find(id);
      if (memory &&
          (revision ? *revision <= memory->revision && was_here(revision_of(collection->store, *memory, *revision))
                    : memory->state != State::moved)) {
        return Located{collection, std::move(*memory)};
      }
    }
    return std::nullopt;
  }

  // `made` are one memory's revisions, in rising order.
  void add_memory(std::span<const Made> made) {
    const std::string& id = made.front().first;
    const std::optional<Located> home = home_of(id, std::nullopt);
    if (!home) {
      m_plan.spared.push_back({id, "it has moved to another project"});
      return;
    }
    const auto& [collection, memory] = *home;
    UndoStep step{collection, id, memory.revision, memory.revision};
    for (int at = memory.revision; at >= made.front().second;) {
      if (std::ranges::binary_search(made, at, {}, &Made::second)) {
        step.target = --at;
        continue;
      }
      const Revision other = revision_of(collection->store, memory, at);
      const std::optional<int> repeated = repeated_by(collection->store, other);
      if (!repeated) {
        const Author& author = other.memory.author;
        m_plan.spared.push_back(
            {id, formatted("{} changed it afterwards, in revision {}",
                           shorten(one_line(author.client.empty() ? author.door : author.client), 60), at)});
        break;
      }
      at = *repeated;
    }
    add_step(std::move(step), memory);
  }

  void add_step(UndoStep step, const Memory& memory) {
    std::string successor;
    if (step.target == 0 ? memory.state == State::trashed : step.target == step.latest) {
      return;
    }
    if (step.target > 0) {
      const Revision target = revision_of(step.collection->store, memory, step.target);
      if (const auto then = was_here(target) ? std::nullopt : home_of(step.id, step.target)) {
        step.destination = then->collection;
      } else if (has_same_values(target.memory, memory)) {
        return;
      }
      successor = target.memory.superseded_by;
    }
    const bool is_imported = !importing_change(step.collection->store, memory.row, memory.revision).empty();
    const Author author = is_imported ? Author{.door = std::string(name_of(Door::import))} : memory.author;
    for (const CollectionPtr& written : {step.collection, step.destination}) {
      if (auto refusal = written ? refusal_to_undo(m_session, *written, author) : std::nullopt) {
        m_plan.spared.push_back({step.id, std::move(*refusal)});
        return;
      }
    }
    m_successors[step.id] = std::move(successor);
    m_plan.steps.push_back(std::move(step));
  }

  // As it will be after the undo. Empty for none.
  std::string successor_of(Store& store, const std::string& id) const {
    const auto planned = m_successors.find(id);
    return planned != m_successors.end() ? planned->second : store.find(id).value_or(Memory()).superseded_by;
  }

  // Links that others made since must lead neither into the trash nor round in a circle. Returns whether anything is
  // left of the step.
  bool keeps_links_whole(UndoStep& step) {
    Store& store = step.collection->store;
    if (step.target == 0) {
      for (const std::string& old : store.ids_superseded_by(step.id)) {
        if (!m_successors.contains(old) && store.find(old).value_or(Memory()).state == State::superseded) {
          m_plan.spared.push_back({step.id, formatted("it has taken the place of {}", old)});
          step.target = 1;
          return step.latest > 1;
        }
      }
      return true;
    }
    std::vector<std::string> seen;
    for (std::string next = successor_of(store, step.id); !next.empty() && std::ranges::count(seen, next) == 0;
         next = successor_of(store, next)) {
      if (next == step.id) {
        m_plan.spared.push_back({step.id, formatted("it has taken the place of {}", m_successors[step.id])});
        m_successors.erase(step.id);
        return false;
      }
      seen.push_back(next);
    }
    return true;
  }

  Session& m_session;
  std::vector<CollectionPtr> m_collections;
  std::vector<Made> m_made;
  std::unordered_map<std::string, const Collection*> m_written_in;
  std::unordered_map<std::string, std::string> m_successors; // For each step.
  UndoPlan m_plan;
};

} // namespace

UndoPlan plan_undo(Session& session, const ChangeFilter& filter, UndoReach reach) {
  return Planner(session, filter, reach).finish();
}

} // namespace lumen
