#include "memory/tallies.hpp"

#include "base/format.hpp"
#include "base/ids.hpp"
#include "store/history/change_log.hpp"
#include "store/review/proposals.hpp"
#include "store/whole_file.hpp"

#include <sstream>

namespace lumen {

Tallies::Tallies(Library& library, Time now)
    : m_library(library), m_now(now), m_cache([&library] { return library.activity(); }, "") {}

Tally Tallies::of(const Project& project) {
  const uint64_t question = stable_hash("tally " + project.id);
  const auto stamp = stamp_at_rest(m_library.store_file(project));
  Tally tally;
  if (const auto known = stamp ? m_cache.find(question) : std::nullopt; known && known->stamp == stamp) {
    int64_t next_expiry = 0;
    if (std::istringstream(known->answer) >> tally.memories >> tally.proposals >> tally.changed_at >> tally.change >>
            next_expiry &&
        to_milliseconds(m_now) < next_expiry) {
      return tally;
    }
  }
  const CollectionPtr collection = m_library.open(project);
  if (!collection) {
    return {};
  }
  Store& store = collection->store;
  const ReadTransaction snapshot(store.database());
  const Change latest = latest_change(store).value_or(Change());
  tally = {store.count_current(m_now), static_cast<int64_t>(Proposals(store).count()), to_milliseconds(latest.time),
           stable_hash(latest.id)};
  if (stamp) {
    m_cache.put(question, {*stamp, formatted("{} {} {} {} {}", tally.memories, tally.proposals, tally.changed_at,
                                             tally.change, to_milliseconds(store.next_expiry(m_now)))});
  }
  return tally;
}

} // namespace lumen
