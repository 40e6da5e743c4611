#include "store/activity.hpp"

#include "store/schema.hpp"

#include <sqlite3.h>

namespace lumen {

ActivityLog::ActivityLog(const Path& file) : m_database(file, activity_migrations()) {
  // A checkpoint syncs, and every short command ends by closing this file. The next process reads the WAL instead,
  // so it is kept small.
  sqlite3_db_config(m_database.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  const auto after_commit = [](void* /*unused*/, sqlite3* handle, const char* name, int pages) {
    if (pages >= 64) {
      sqlite3_wal_checkpoint_v2(handle, name, SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
    }
    return SQLITE_OK;
  };
  sqlite3_wal_hook(m_database.handle(), after_commit, nullptr);
}

void ActivityLog::append(std::span<const CallRecord> records) {
  WriteTransaction transaction(m_database, Durability::background);
  for (const CallRecord& call : records) {
    m_database.run("INSERT INTO calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", call.at, call.operation, call.project,
                   call.client, call.door, call.outcome, call.ids, call.rule);
  }
  m_database.run("DELETE FROM calls WHERE number <= ?", m_database.last_row() - k_max_call_records);
  transaction.commit();
}

std::vector<CallCount> ActivityLog::counts(std::string_view project) {
  std::vector<CallCount> counts;
  SqlStatement rows = m_database.query("SELECT operation, outcome, count(*), sum(ids != ''), min(at) FROM calls "
                                       "WHERE ?1 = '' OR project = ?1 GROUP BY operation, outcome",
                                       project);
  while (rows.step()) {
    counts.push_back({rows.text(0), rows.text(1), rows.integer(2), rows.integer(3), rows.time(4)});
  }
  return counts;
}

LatestCalls ActivityLog::latest(std::string_view project, int64_t after, int limit) {
  const ReadTransaction snapshot(m_database);
  LatestCalls latest{.last = m_database.number("SELECT max(number) FROM calls")};
  SqlStatement rows =
      m_database.query("SELECT at, operation, project, client, door, outcome, ids, rule, number FROM calls "
                       "WHERE number > ?2 AND (?1 = '' OR project = ?1) ORDER BY at DESC, number DESC LIMIT ?3",
                       project, after, limit);
  while (rows.step()) {
    latest.calls.push_back({rows.time(0), rows.text(1), rows.text(2), rows.text(3), rows.text(4), rows.text(5),
                            rows.text(6), rows.text(7), rows.integer(8)});
  }
  return latest;
}

CallSums ActivityLog::sums(Time since) {
  const ReadTransaction snapshot(m_database);
  CallSums sums;
  for (SqlStatement rows = m_database.query("SELECT at - at % 900000, operation, count(*) FROM calls "
                                            "WHERE at >= ? AND outcome = 'ok' GROUP BY 1, 2",
                                            since);
       rows.step();) {
    sums.periods.push_back({rows.time(0), rows.text(1), rows.integer(2)});
  }
  for (SqlStatement rows = m_database.query("SELECT operation, count(*), sum(outcome NOT IN ('ok', 'proposed')), "
                                            "sum(outcome = 'ok' AND ids != '') FROM calls WHERE at >= ? GROUP BY 1",
                                            since);
       rows.step();) {
    sums.operations.push_back({rows.text(0), rows.integer(1), rows.integer(2), rows.integer(3)});
  }
  for (SqlStatement rows = m_database.query("SELECT client, count(*), max(at) FROM calls "
                                            "WHERE at >= ? AND client != '' GROUP BY 1 ORDER BY 3 DESC",
                                            since);
       rows.step();) {
    sums.clients.push_back({rows.text(0), rows.integer(1), rows.time(2)});
  }
  return sums;
}

GivenRecord::GivenRecord(ActivityLog& log, uint64_t conversation, Time now)
    : m_database(log.database()), m_transaction(m_database, Durability::background), m_conversation(conversation),
      m_now(now) {
  m_database.run("DELETE FROM given WHERE at < ?", Time(now - std::chrono::days(30)));
}

bool GivenRecord::add(std::string_view what) {
  return m_database.run("INSERT OR IGNORE INTO given VALUES (?, ?, ?)", m_conversation, what, m_now) != 0;
}

std::optional<Time> GivenRecord::remove(std::string_view what) {
  const int64_t at =
      m_database.number("DELETE FROM given WHERE conversation = ? AND what = ? RETURNING at", m_conversation, what);
  return at == 0 ? std::nullopt : std::optional(from_milliseconds(at));
}

} // namespace lumen
