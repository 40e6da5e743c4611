#include "memory/handover.hpp"

namespace lumen {

// Always locked in the same order, so that two moves in opposite directions cannot wait for each other: projects by
// their ids, and then global memory.
Handover::Handover(Collection& from, Collection& to, const Stamp& stamp)
    : m_is_source_first(from.project && (!to.project || from.project->id < to.project->id)),
      m_first(m_is_source_first ? from : to, stamp), m_second(m_is_source_first ? to : from, stamp) {}

// No commit spans two files, so the memory is first put into its new store and only then marked as moved in the old.
Memory Handover::commit(const Memory& before, Memory after, const PassageVectors& vectors) {
  // With the edit in it, since this is the revision that a memory which moves back will show for the move.
  Memory left = after;
  left.state = State::moved;
  left.folder = before.folder;
  left.key = before.key;
  std::vector<Revision> history = source().store().revisions(before.row, before.revision, before.revision);
  for (Revision& revision : history) {
    revision.is_away = true;
  }
  after = target().adopt(std::move(after), history, vectors);
  if (const Usage usage = source().store().usage(before.row); usage.last_accessed) {
    const int64_t counted = target().store().usage(after.row).access_count;
    target().store().add_usage(after.row, usage.access_count - counted, *usage.last_accessed);
  }
  source().change(before, std::move(left));
  target().commit();
  source().commit();
  return after;
}

} // namespace lumen
