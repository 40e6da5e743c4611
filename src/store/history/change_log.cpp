#include "store/history/change_log.hpp"

#include "base/format.hpp"

#include <algorithm>
#include <map>

namespace lumen {
namespace {

// Of the revisions that the change wrote or brought, in rising order. This reads only indexes.
std::vector<int64_t> seqs_of(Store& store, std::string_view change) {
  std::vector<int64_t> seqs;
  for (SqlStatement found = store.database().query("SELECT seq FROM revisions WHERE change_set = ?1 UNION ALL "
                                                   "SELECT seq FROM arrivals WHERE change_set = ?1 ORDER BY 1",
                                                   change);
       found.step();) {
    seqs.push_back(found.integer(0));
  }
  return seqs;
}

int64_t first_seq_of(Store& store, std::string_view change) {
  return store.database().number("SELECT min(seq) FROM (SELECT min(seq) AS seq FROM revisions WHERE change_set = ?1 "
                                 "UNION ALL SELECT min(seq) FROM arrivals WHERE change_set = ?1)",
                                 change);
}

// Past a few thousand revisions, it is quicker to go through a whole index than through their wide rows.
size_t count_memories_among(Store& store, std::span<const int64_t> seqs) {
  const bool is_large = seqs.back() - seqs.front() > 2000;
  size_t count = 0;
  std::optional<Row> counted;
  for (SqlStatement found =
           store.database().query(formatted("SELECT seq, row FROM revisions {} seq BETWEEN ? AND ? ORDER BY row",
                                            std::string_view(is_large ? "INDEXED BY sqlite_autoindex_revisions_1 WHERE"
                                                                      : "NOT INDEXED WHERE NOT away AND")),
                                  seqs.front(), seqs.back());
       found.step();) {
    if (std::ranges::binary_search(seqs, found.integer(0)) && counted != found.row(1)) {
      counted = found.row(1);
      ++count;
    }
  }
  return count;
}

// The batches of an import or an undo lie between other changes. This is where the one that ends at `seq` starts.
int64_t start_of_batch(std::span<const int64_t> seqs, int64_t seq) {
  auto at = std::ranges::lower_bound(seqs, seq);
  while (at != seqs.begin() && at[-1] == *at - 1) {
    --at;
  }
  return *at;
}

// A revision that an import brought along is listed as that import's, and is found by its own author and change too.
SqlStatement query_revisions(Store& store, std::string_view columns, const ChangeFilter& filter, int64_t last_seq) {
  const int64_t first_seq = filter.change.empty() ? 0 : first_seq_of(store, filter.change);
  return store.database().query(
      formatted("SELECT {} FROM revisions AS made LEFT JOIN arrivals AS came USING (seq) "
                "WHERE seq BETWEEN ?6 AND ?7 AND ((NOT away AND ?1 IN ('', made.change_set) AND ?2 IN ('', made.run) "
                "AND (?3 = '' OR ?3 = iif(made.client = '', door, made.client) COLLATE NOCASE) AND ?4 IN ('', door) "
                "AND made.changed_at >= ?5) "
                "OR (came.changed_at >= ?5 AND ?1 IN ('', came.change_set) AND ?2 IN ('', came.run) "
                "AND (?3 = '' OR ?3 = iif(came.client = '', 'import', came.client) COLLATE NOCASE) "
                "AND ?4 IN ('', 'import'))) ORDER BY made.seq DESC",
                columns),
      filter.change, filter.run, filter.client, filter.door, filter.since.value_or(Time::min()), first_seq, last_seq);
}

// Its change and its seq.
std::optional<std::pair<Change, int64_t>> last_revision(Store& store, const ChangeFilter& filter, int64_t last_seq) {
  SqlStatement found =
      query_revisions(store,
                      "ifnull(came.change_set, made.change_set), ifnull(came.changed_at, made.changed_at), "
                      "ifnull(came.client, made.client), iif(came.run IS NULL, door, 'import'), branch, git_commit, "
                      "ifnull(came.run, made.run), row, revision, seq",
                      filter, last_seq);
  if (!found.step()) {
    return std::nullopt;
  }
  return std::pair(Change{.id = found.text(0),
                          .time = found.time(1),
                          .author = {found.text(2), found.text(3), found.text(4), found.text(5), found.text(6)},
                          .row = found.row(7),
                          .revision = static_cast<int>(found.integer(8))},
                   found.integer(9));
}

} // namespace

std::optional<Change> latest_change(Store& store, const ChangeFilter& filter) {
  return last_revision(store, filter, INT64_MAX).transform([](auto last) { return std::move(last.first); });
}

std::vector<Change> latest_changes(Store& store, const ChangeFilter& filter, size_t limit) {
  std::vector<Change> changes;
  std::map<std::string, std::vector<int64_t>> listed;
  for (int64_t last_seq = INT64_MAX; changes.size() < limit;) {
    auto last = last_revision(store, filter, last_seq);
    if (!last) {
      break;
    }
    auto& [change, seq] = *last;
    std::vector<int64_t>& seqs = listed[change.id];
    if (seqs.empty()) {
      seqs = seqs_of(store, change.id);
      change.memories = count_memories_among(store, seqs);
      changes.push_back(std::move(change));
    }
    last_seq = start_of_batch(seqs, seq) - 1;
  }
  return changes;
}

std::vector<std::pair<std::string, int>> revisions_made(Store& store, const ChangeFilter& filter) {
  std::vector<std::pair<std::string, int>> made;
  for (SqlStatement found = query_revisions(store, "id, revision", filter, INT64_MAX); found.step();) {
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
