#include "transfer/projects.hpp"

#include "base/relocation.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "memory/writer.hpp"
#include "store/review/proposals.hpp"
#include "transfer/conversations/removal.hpp"
#include "transfer/data_folder.hpp"

#include <algorithm>

namespace lumen {
namespace {

constexpr std::string_view k_claimed = "claimed";

// How long the target's own writers wait at most, the commit aside.
constexpr std::chrono::milliseconds k_batch_time(100);

// A memory that went from one project to the other leaves a tombstone, and a merge that was cut short leaves copies.
bool has_already(Store& store, const Revision& latest) {
  const std::optional<Memory> copy = store.find(latest.memory.id);
  if (!copy || latest.memory.state == State::moved) {
    return copy.has_value();
  }
  const std::vector<Revision> same = store.revisions(copy->row, latest.memory.revision, 1);
  return !same.empty() && same[0].memory.revision == latest.memory.revision && same[0].change_set == latest.change_set;
}

// A key stays with the memory that has it. One that says the very same as that memory is superseded by it.
void yield_key(Store& store, Memory& memory) {
  for (const Memory& holder : store.find_by_key_prefix(memory.key)) {
    if (holder.key != memory.key || holder.id == memory.id) {
      continue;
    }
    memory.key.clear();
    if (holder.state == State::active && memory.state == State::active && holder.title == memory.title &&
        holder.content == memory.content) {
      memory.state = State::superseded;
      memory.superseded_by = holder.id;
    }
    return;
  }
}

void copy_memory(Collection& from, Memory memory, Writer& writer) {
  const Row row = memory.row;
  const std::vector<Revision> history = from.store.revisions(row, memory.revision, memory.revision);
  if (!history.empty() && has_already(writer.store(), history.back())) {
    return;
  }
  if (!memory.key.empty()) {
    yield_key(writer.store(), memory);
  }
  const Row copy = writer.adopt(std::move(memory), history, from.index.vectors().get(row)).row;
  if (const Usage usage = from.store.usage(row); usage.last_accessed) {
    const int64_t counted = writer.store().usage(copy).access_count;
    writer.store().add_usage(copy, std::max<int64_t>(usage.access_count - counted, 0), *usage.last_accessed);
  }
}

size_t copy_memories(Session& session, Collection& from, Collection& into) {
  const ReadTransaction snapshot(from.store.database());
  from.index.head();
  std::vector<Row> rows;
  from.store.for_each_row(Order::oldest, [&](Row row, SortKey /*key*/) {
    rows.push_back(row);
    return true;
  });
  std::ranges::sort(rows);
  size_t count = 0;
  for (size_t done = 0; done < rows.size(); let_others_write()) {
    session.caller().progress("Merging", done, rows.size());
    Writer writer(into, session.stamp());
    const auto deadline = std::chrono::steady_clock::now() + k_batch_time;
    do {
      Memory memory = from.store.at(rows[done]);
      count += memory.state == State::moved ? 0 : 1;
      copy_memory(from, std::move(memory), writer);
    } while (++done < rows.size() && std::chrono::steady_clock::now() < deadline);
    writer.commit();
  }
  return count;
}

void copy_proposals(Session& session, Collection& from, Collection& into) {
  Writer writer(into, session.stamp());
  Proposals source(from.store);
  for (const std::string& id : source.ids_starting_with("")) {
    Proposal proposal = source.find(id).value();
    proposal.project = into.project->id;
    Proposals(into.store).add(proposal);
  }
  writer.commit();
}

void take_aliases(Project& project, const Project& from) {
  for (const Alias& alias : from.aliases) {
    const auto is_same = [&](const Alias& own) { return own.kind == alias.kind && own.value == alias.value; };
    if (std::ranges::none_of(project.aliases, is_same)) {
      project.aliases.push_back(alias);
    }
  }
}

// Before anything changes: a project that has left the catalog cannot be named for a second try.
void check_dissolvable(Library& library, const Project& project) {
  if (k_platform == Platform::windows) {
    library.reset(library.settings());
    check_deletable(library.store_file(project));
  }
}

// The project leaves the catalog first, so that a server which meets the retired store finds where to go instead.
void dissolve(Library& library, const Project& project, std::unique_ptr<HeldStore> store) {
  library.projects().remove(project.id);
  if (store) {
    store->retire();
  }
  store.reset();
  library.reset(library.settings());
  delete_store(library.store_file(project));
}

} // namespace

Project change_project(Session& session, const Project& project, const std::function<void(Project&)>& edit) {
  Project changed = session.library().projects().change(project.id, edit);
  Writer(*session.library().open_or_create(changed), session.stamp()).commit();
  return changed;
}

void claim_name(Project& project, const std::string& name) {
  set_name(project, name);
  for (Alias& alias : project.aliases) {
    if (alias.kind == AliasKind::name && alias.value == fold(name)) {
      alias.identity = k_claimed;
    }
  }
}

bool has_claimed(const Project& project, std::string_view name) {
  return std::ranges::count(project.aliases, Alias{AliasKind::name, fold(name), std::string(k_claimed)}) > 0;
}

std::vector<Project> namesakes(ProjectDirectory& projects, std::string_view name, std::string_view except) {
  std::vector<Project> found = projects.all();
  std::erase_if(found, [&](const Project& other) { return other.id == except || fold(other.name) != fold(name); });
  return found;
}

Project rename_project(Session& session, const Project& project, std::string_view name) {
  const std::string clean = checked_project_name(name);
  if (!namesakes(session.library().projects(), clean, project.id).empty()) {
    fail(ErrorCode::refused, "there is a project {} already; to make one of the two, use 'lumen projects merge'",
         quote(clean));
  }
  return change_project(session, project, [&](Project& changed) { claim_name(changed, clean); });
}

size_t merge_projects(Session& session, const Project& from, const Project& into) {
  if (from.id == into.id) {
    fail(ErrorCode::invalid, "both are project {}; 'lumen projects' lists the ids", from.name);
  }
  Library& library = session.library();
  const MaintenanceLock only_one(session.settings().data_dir);
  check_dissolvable(library, from);
  CollectionPtr source = library.open_or_create(from);
  auto held = std::make_unique<HeldStore>(library.store_file(from));
  const size_t count = copy_memories(session, *source, *library.open_or_create(into));
  copy_proposals(session, *source, *library.open_or_create(into));
  source.reset();
  const Project latest = library.projects().with_id(from.id).value_or(from);
  change_project(session, into, [&](Project& merged) { take_aliases(merged, latest); });
  move_conversations(session.settings().data_dir, from.id, into.id);
  dissolve(library, from, std::move(held));
  for (const CollectionPtr merged = library.open_or_create(into); count > 500 && merged->index.merge_some();) {
    let_others_write();
  }
  return count;
}

void remove_project(Session& session, const Project& project) {
  const MaintenanceLock only_one(session.settings().data_dir);
  check_dissolvable(session.library(), project);
  erase_conversations_of(session.settings().data_dir, project.id);
  const Path file = session.library().store_file(project);
  create_private_folders(file.parent_path());
  dissolve(session.library(), project, hold_unless_damaged(file));
}

} // namespace lumen
