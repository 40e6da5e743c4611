#include "store/history/change_log.hpp"

#include "base/format.hpp"

#include <map>
#include <set>

namespace lumen {
namespace {

SqlStatement query_revisions(Store& store, std::string_view columns, const ChangeFilter& filter) {
  return store.database().query(
      formatted("SELECT {} FROM revisions WHERE NOT away AND ?1 IN ('', change_set) AND ?2 IN ('', run) "
                "AND (?3 = '' OR ?3 = iif(client = '', door, client) COLLATE NOCASE) AND ?4 IN ('', door) "
                "AND changed_at >= ?5 ORDER BY seq DESC",
                columns),
      filter.change, filter.run, filter.client, filter.door, filter.since.value_or(Time::min()));
}

} // namespace

std::vector<Change> latest_changes(Store& store, const ChangeFilter& filter, size_t limit) {
  std::vector<Change> changes;
  std::map<std::string, std::set<Row>, std::less<>> rows;
  // The batches of an import or an undo lie between other changes, so counting those reads to the end.
  bool has_batches = false;
  SqlStatement found =
      query_revisions(store, "change_set, changed_at, client, door, branch, git_commit, run, row, revision", filter);
  while (found.step()) {
    if (const auto known = rows.find(found.view(0)); known != rows.end()) {
      known->second.insert(found.row(7));
    } else if (changes.size() < limit) {
      rows[found.text(0)] = {found.row(7)};
      changes.push_back({.id = found.text(0),
                         .time = found.time(1),
                         .author = {found.text(2), found.text(3), found.text(4), found.text(5), found.text(6)},
                         .row = found.row(7),
                         .revision = static_cast<int>(found.integer(8))});
      has_batches = has_batches || changes.back().author.door == "import" || is_undo(changes.back().id);
    } else if (!has_batches) {
      break;
    }
  }
  for (Change& change : changes) {
    change.memories = rows[change.id].size();
  }
  return changes;
}

std::vector<std::pair<std::string, int>> revisions_made(Store& store, const ChangeFilter& filter) {
  std::vector<std::pair<std::string, int>> made;
  for (SqlStatement found = query_revisions(store, "id, revision", filter); found.step();) {
    made.emplace_back(found.text(0), static_cast<int>(found.integer(1)));
  }
  return made;
}

} // namespace lumen
