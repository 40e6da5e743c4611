#include "transfer/records/merging.hpp"

#include "base/text.hpp"
#include "memory/changes.hpp"
#include "memory/history/revisions.hpp"
#include "store/history/change_log.hpp"

#include <algorithm>

namespace lumen {
namespace {

using Step = Merge::Step;

std::vector<Revision> revisions_in(Record& record) {
  record.earlier.push_back({std::move(record.memory), record.change_set, record.changed_at});
  return std::move(record.earlier);
}

// Editors and git change line ends, and the space around a text.
bool reads_the_same(std::string_view a, std::string_view b) {
  return a == b || trim(replace_all(a, "\r", "")) == trim(replace_all(b, "\r", ""));
}

std::vector<Citation> named_files(const Memory& memory) {
  std::vector<Citation> files;
  for (const Anchor& anchor : memory.anchors) {
    if (anchor.mention.empty()) {
      files.push_back(anchor.place());
    }
  }
  return files;
}

// Dates, authors and fingerprints aside.
bool says_the_same(const Memory& a, const Memory& b) {
  const auto values = [](const Memory& m) {
    return std::tie(m.title, m.category, m.tags, m.importance, m.source, m.confidence, m.expires_at, m.state,
                    m.superseded_by, m.schedule);
  };
  return values(a) == values(b) && reads_the_same(a.content, b.content) && named_files(a) == named_files(b);
}

bool is_undone_import(Store& store, const Memory& memory) {
  return memory.revision > 1 && is_undo(revision_of(store, memory, memory.revision).change_set) &&
         !importing_change(store, memory.row, memory.revision - 1).empty();
}

bool continues(Store& store, const Incoming& incoming, const Memory& stored) {
  const auto revisions = incoming.history.revisions();
  const auto known = static_cast<size_t>(stored.revision);
  return revisions.size() > known &&
         revisions[known - 1].change_set == revision_of(store, stored, stored.revision).change_set;
}

// A source without history may go back to earlier values, so for it only those since its last import count.
std::optional<int> revision_that_said(Store& store, const Incoming& incoming, const Memory& stored) {
  for (int number = stored.revision; number > 0; --number) {
    const Memory then = revision_of(store, stored, number).memory;
    if (says_the_same(then, incoming.memory())) {
      return number;
    }
    if (!incoming.has_history() && then.author.door == name_of(Door::import)) {
      break;
    }
  }
  return std::nullopt;
}

Step step_for_stored(Store& store, const Incoming& incoming, const Memory& stored) {
  if (incoming.is_deleted) {
    const auto was_trashed = [](const Revision& revision) { return revision.memory.state == State::trashed; };
    const auto history = store.revisions(stored.row, stored.revision, stored.revision);
    return stored.state == State::active && std::ranges::none_of(history, was_trashed) ? Step::update : Step::leave_out;
  }
  if (continues(store, incoming, stored)) {
    return Step::extend;
  }
  if (stored.state == State::moved || says_the_same(stored, incoming.memory())) {
    return Step::keep;
  }
  if (is_undone_import(store, stored)) {
    return stored.state == State::trashed ? Step::revive : Step::update;
  }
  const bool stays_retired =
      stored.state != State::active && (incoming.memory().state == State::active || stored.state == State::trashed);
  return stays_retired || revision_that_said(store, incoming, stored) ? Step::keep : Step::update;
}

std::optional<Memory> holder_of_key(Store& store, const Memory& memory) {
  for (Memory& other : memory.key.empty() ? std::vector<Memory>() : store.find_by_key_prefix(memory.key)) {
    if (other.key == memory.key && other.id != memory.id) {
      return std::move(other);
    }
  }
  return std::nullopt;
}

Merge merge_by_text(Store& store, const Incoming& incoming) {
  const std::vector<Memory> twins = store.find_by_text(incoming.memory().title, incoming.memory().content);
  const auto is_undone = [&](const Memory& twin) {
    return twin.state == State::trashed && is_undone_import(store, twin);
  };
  return twins.empty()                           ? Merge{Step::add}
         : std::ranges::all_of(twins, is_undone) ? Merge{Step::revive, twins.front()}
                                                 : Merge{Step::keep};
}

Merge merge_under_new_id(Store& store, const Incoming& incoming, std::string_view change) {
  const Memory& memory = incoming.memory();
  if (incoming.is_deleted || memory.state != State::active) {
    return {incoming.is_deleted ? Step::leave_out : Step::add};
  }
  std::vector<Memory> twins = store.find_by_text(memory.title, memory.content);
  // Two machines' scans of one project are one note, even where they differ.
  if (auto holder = holder_of_key(store, memory)) {
    twins.push_back(std::move(*holder));
  }
  // One that it supersedes gives way to it. Each would otherwise be retired in favour of the other.
  std::erase_if(twins, [&](const Memory& twin) { return std::ranges::contains(incoming.supersedes, twin.id); });
  bool was_retired_here = false;
  for (Memory& twin : twins) {
    const std::string import = importing_change(store, twin.row, twin.revision);
    if (twin.state == State::active && (!incoming.has_history() || import != change)) {
      return {incoming.supersedes.empty() ? Step::keep : Step::add_as_twin, std::move(twin)};
    }
    was_retired_here = was_retired_here || (import.empty() && !is_undone_import(store, twin));
  }
  return {was_retired_here && !incoming.has_history() && incoming.supersedes.empty() ? Step::keep : Step::add};
}

void refuse_circle(Store& store, const Memory& memory) {
  constexpr int longest_followed = 1000;
  std::string next = memory.superseded_by;
  if (next.empty() || (next != memory.id && store.ids_superseded_by(memory.id).empty())) {
    return;
  }
  for (int links = 0; !next.empty() && links < longest_followed; ++links) {
    if (next == memory.id) {
      fail(ErrorCode::refused, "{} supersedes {} already, so the link back would form a circle", memory.id,
           memory.superseded_by);
    }
    next = store.find(next).value_or(Memory()).superseded_by;
  }
}

Memory updated_from(const Incoming& incoming, const Memory& stored, Time now) {
  Memory after = incoming.is_deleted ? stored : incoming.memory();
  after.id = stored.id;
  after.key = stored.key;
  after.created_at = stored.created_at;
  after.state = incoming.is_deleted ? State::trashed : after.state;
  if (!incoming.has_history()) {
    after.folder = after.folder.empty() ? stored.folder : after.folder;
    after.anchors = named_files(after) == named_files(stored) ? stored.anchors : after.anchors;
    after.updated_at = incoming.is_dated || incoming.is_deleted ? after.updated_at : now;
  }
  return after;
}

// A record with a history needs none of this: those that it supersedes say so themselves.
bool link_predecessors(Writer& writer, const Incoming& incoming, const Memory& successor) {
  bool are_all_linked = true;
  for (const std::string& id : incoming.has_history() ? std::vector<std::string>() : incoming.supersedes) {
    const auto old = writer.store().find(id);
    if (old && old->state == State::active && successor.state == State::active && id != successor.id) {
      link_successor(writer, *old, successor);
    } else if (!incoming.has_id) {
      are_all_linked = false;
    }
  }
  return are_all_linked;
}

} // namespace

Incoming::Incoming(Record record, Redactor& redactor, Time now)
    : has_id(!record.memory.id.empty()),
      is_dated(record.memory.created_at != Time() || record.memory.updated_at != Time()), is_deleted(record.is_deleted),
      usage(record.usage), supersedes(std::move(record.supersedes)), history(revisions_in(record), redactor, now) {}

Merge plan_merge(Store& store, const Incoming& incoming, std::string_view change) {
  std::optional<Memory> stored = incoming.has_id ? store.find(incoming.memory().id) : std::nullopt;
  Merge merge = stored            ? Merge{step_for_stored(store, incoming, *stored), stored}
                : incoming.has_id ? merge_under_new_id(store, incoming, change)
                                  : merge_by_text(store, incoming);
  if (merge.step != Step::keep && merge.step != Step::leave_out) {
    refuse_circle(store, incoming.memory());
  }
  return merge;
}

bool is_in_other_scope(Collection& other, const Incoming& incoming) {
  const auto stored = incoming.has_id ? other.store.find(incoming.memory().id) : std::nullopt;
  if (!stored || stored->state == State::moved || stored->state == State::trashed) {
    return false;
  }
  if (step_for_stored(other.store, incoming, *stored) != Step::keep) {
    fail(ErrorCode::refused, "{} is in {} here; move it with 'lumen edit {} --scope {}', and import again", stored->id,
         place_name(other), stored->id, name_of(other.project ? Scope::global : Scope::project));
  }
  return true;
}

std::optional<std::string> warning_of(Store& store, const Incoming& incoming, const Merge& merge) {
  if (!merge.stored || merge.stored->id != incoming.memory().id || merge.stored->state != State::active ||
      incoming.is_deleted || reads_the_same(merge.stored->content, incoming.memory().content)) {
    return std::nullopt;
  }
  const Memory& stored = *merge.stored;
  if (merge.step == Step::update && incoming.has_history()) {
    return formatted(
        "{0} was edited both here and there, and takes the imported text. For this one's: lumen restore {0} "
        "--revision {1}",
        stored.id, stored.revision);
  }
  const bool is_doubtful = merge.step == Step::keep && !incoming.has_history();
  return (is_doubtful ? revision_that_said(store, incoming, stored) : std::nullopt).transform([&stored](int revision) {
    return formatted("the source has an earlier text of {0}, which keeps its later one. To go back: lumen restore {0} "
                     "--revision {1}",
                     stored.id, revision);
  });
}

bool carry_out(Writer& writer, const Merge& merge, Incoming& incoming) {
  if (merge.step == Step::keep || merge.step == Step::leave_out) {
    return true;
  }
  if (merge.step == Step::update || merge.step == Step::revive) {
    const Memory after = writer.revert(*merge.stored, updated_from(incoming, *merge.stored, writer.now()));
    return merge.step == Step::update || link_predecessors(writer, incoming, after);
  }
  if (holder_of_key(writer.store(), incoming.memory())) {
    incoming.history.drop_key();
  }
  const Memory stored = writer.bring(merge.step == Step::extend ? &*merge.stored : nullptr, incoming.history);
  if (merge.step != Step::extend && incoming.usage.last_accessed) {
    writer.store().add_usage(stored.row, incoming.usage.access_count, *incoming.usage.last_accessed);
  }
  const bool is_linked = link_predecessors(writer, incoming, stored);
  if (merge.step == Step::add_as_twin) {
    link_successor(writer, stored, *merge.stored);
  }
  return is_linked;
}

} // namespace lumen
