#include "store/history/change_log.hpp"

#include "base/format.hpp"

#include <map>
#include <set>

namespace lumen {
namespace {

// The seq of the first revision that the change wrote or brought.
int64_t start_of(Store& store, std::string_view change) {
  return store.database().number(
      "SELECT min(first) FROM (SELECT min(seq) AS first FROM revisions WHERE change_set = ?1 "
      "UNION ALL SELECT min(seq) FROM arrivals WHERE change_set = ?1)",
      change);
}

// A revision that an import brought along is listed as that import's, and is found by its own author and change too.
SqlStatement query_revisions(Store& store, std::string_view columns, const ChangeFilter& filter) {
  return store.database().query(
      formatted("SELECT {} FROM revisions AS made LEFT JOIN arrivals AS came USING (seq) "
                "WHERE seq >= ?6 AND ((NOT away AND ?1 IN ('', made.change_set) AND ?2 IN ('', made.run) "
                "AND (?3 = '' OR ?3 = iif(made.client = '', door, made.client) COLLATE NOCASE) AND ?4 IN ('', door) "
                "AND made.changed_at >= ?5) "
                "OR (came.changed_at >= ?5 AND ?1 IN ('', came.change_set) AND ?2 IN ('', came.run) "
                "AND (?3 = '' OR ?3 = iif(came.client = '', 'import', came.client) COLLATE NOCASE) "
                "AND ?4 IN ('', 'import'))) ORDER BY made.seq DESC",
                columns),
      filter.change, filter.run, filter.client, filter.door, filter.since.value_or(Time::min()),
      filter.change.empty() ? 0 : start_of(store, filter.change));
}

} // namespace

std::vector<Change> latest_changes(Store& store, const ChangeFilter& filter, size_t limit) {
  std::vector<Change> changes;
  std::map<std::string, std::set<Row>, std::less<>> rows;
  // The batches of an import or an undo lie between other changes, so counting reads back to the earliest start.
  int64_t start = INT64_MAX;
  SqlStatement found =
      query_revisions(store,
                      "ifnull(came.change_set, made.change_set), ifnull(came.changed_at, made.changed_at), "
                      "ifnull(came.client, made.client), iif(came.run IS NULL, door, 'import'), branch, git_commit, "
                      "ifnull(came.run, made.run), row, revision, seq",
                      filter);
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
      start = std::min(start, start_of(store, changes.back().id));
    } else if (found.integer(9) < start) {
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

void note_arrival(Store& store, int64_t seq, const Change& import) {
  store.database().run("INSERT INTO arrivals VALUES (?, ?, ?, ?, ?)", seq, import.id, import.time, import.author.client,
                       import.author.run);
}

std::string importing_change(Store& store, Row row, int revision) {
  SqlStatement found = store.database().query(
      "SELECT ifnull(came.change_set, iif(door = 'import', made.change_set, '')) FROM revisions AS made "
      "LEFT JOIN arrivals AS came USING (seq) WHERE row = ? AND revision = ?",
      row, revision);
  return found.step() ? found.text(0) : "";
}

} // namespace lumen
